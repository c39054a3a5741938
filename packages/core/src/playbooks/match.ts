import { parseHost } from "../net/hosts.js";
import type { FieldRule } from "../structured/field-rule.js";
import { getHostname, getPort, stripWww } from "../url.js";
import type { Playbook } from "./playbook.js";

/** Normalizes an entry of `hosts` to a lookup key. A full URL is reduced to its host. */
export function toHostKey(entry: string): string | undefined {
  const host = parseHost(entry.replace(/^\s*https?:\/\//i, "").replace(/\/.*/s, ""));
  return host && stripWww(host.hostname) + (host.port === undefined ? "" : `:${host.port}`);
}

/** Lists the lookup keys that match `url`, most specific first. */
export function listHostKeys(url: URL): string[] {
  const labels = stripWww(getHostname(url)).split(".");
  return labels.map((_, i) => labels.slice(i).join(".")).flatMap((host) => [`${host}:${getPort(url)}`, host]);
}

export function coversUrl({ hosts }: Playbook, url: URL): boolean {
  const keys = listHostKeys(url);
  return hosts.some((host) => keys.includes(toHostKey(host) ?? ""));
}

/** Whether `entry` is the host of `url` rather than a parent domain. */
export const isExactHost = (entry: string, url: URL) =>
  listHostKeys(url)
    .slice(0, 2)
    .includes(toHostKey(entry) ?? "");

export interface PageClass {
  name: string;
  fields: Record<string, FieldRule>;
}

/** Finds the page class with fields and the longest matching path pattern, or else `default`. */
export function findPageClass({ genome, knowledge_schema = {} }: Playbook, url: URL): PageClass | undefined {
  const schemas = new Map(Object.entries(knowledge_schema));
  const path = normalizePath(url.pathname);
  const matchesPath = (pattern: string) =>
    pattern.endsWith("*") ? path.startsWith(pattern.slice(0, -1)) : path === pattern;
  const [best] = Object.entries(genome?.page_classes ?? {})
    .filter(([name, pattern]) => schemas.has(name) && matchesPath(normalizePath(pattern)))
    .sort(([, a], [, b]) => b.length - a.length);
  const name = best?.[0] ?? "default";
  const fields = schemas.get(name);
  return fields && { name, fields };
}

/** Patterns are written decoded, whereas `URL.pathname` is percent-encoded. */
export function normalizePath(path: string): string {
  try {
    return decodeURI(path).toLowerCase();
  } catch {
    return path.toLowerCase();
  }
}

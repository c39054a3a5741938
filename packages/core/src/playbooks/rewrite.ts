import { isWebUrl, toRequestUrl } from "../url.js";
import { isExactHost, normalizePath } from "./match.js";
import type { UrlRewrite } from "./playbook.js";

const PARAMETER = /\{(\w+)\*?\}/g;
const PARAMETER_SEGMENT = /^\{(\w+)(\*?)\}$/;
const PLACEHOLDER_URL = new URL("https://host.invalid/");

/** Applies the first rule that matches `url`. */
export function rewriteUrl(rules: readonly UrlRewrite[], url: URL): URL | undefined {
  for (const rule of rules) {
    const parameters = matchPattern(rule.from, url);
    if (!parameters || validateRewrite(rule)) continue;
    const target = fillTemplate(rule.to, url, (name) => parameters.get(name) ?? "");
    // A parameter that starts with a slash could otherwise change the host.
    if (target && target.origin === fillTemplate(rule.to, url, () => "a")?.origin) return toRequestUrl(target);
  }
  return undefined;
}

/** Returns an error message, or undefined if the rule is valid. */
export function validateRewrite({ from, to }: UrlRewrite): string | undefined {
  const { segments } = parsePattern(from);
  const isInvalidSegment = (segment: string, i: number) =>
    /[{}*]/.test(segment) && (!PARAMETER_SEGMENT.test(segment) || (segment.includes("*") && i < segments.length - 1));
  if (segments.length === 0 || segments.some(isInvalidSegment)) {
    return "from: expected a path in which {name} is a whole segment and {name*} is the last segment.";
  }
  const names = segments.map((segment) => PARAMETER_SEGMENT.exec(segment)?.[1]);
  const unknown = [...to.matchAll(PARAMETER)].find(([, name]) => !names.includes(name));
  if (unknown) return `to: the parameter ${unknown[0]} is not defined in from.`;
  const [first, second] = ["1", "2"].map((part) => fillTemplate(to, PLACEHOLDER_URL, () => part));
  if (!first || !isWebUrl(first) || !/^(\/|https?:)/i.test(to)) return "to: expected a path or an http(s) URL.";
  if (first.username || first.password) return "to: expected a URL without a username or password.";
  return first.origin === second?.origin ? undefined : "to: expected a literal host, without parameters.";
}

function parsePattern(from: string) {
  const [host = "", ...segments] = from.replace(/^https?:\/\//i, "").split("/");
  return { host, segments };
}

function matchPattern(from: string, url: URL): Map<string, string> | undefined {
  const { host, segments } = parsePattern(from);
  if (host !== "" && !isExactHost(host, url)) return undefined;
  const path = url.pathname.split("/").slice(1);
  const parameters = new Map<string, string>();
  for (const segment of segments) {
    const [, name, isRest] = PARAMETER_SEGMENT.exec(segment) ?? [];
    const part = path.splice(0, isRest ? path.length : 1).join("/");
    if (name ? part === "" : normalizePath(part) !== normalizePath(segment)) return undefined;
    if (name) parameters.set(name, part);
  }
  return path.length === 0 ? parameters : undefined;
}

function fillTemplate(to: string, base: URL, getParameter: (name: string) => string): URL | null {
  const queryIndex = to.includes("?") ? to.indexOf("?") : to.length;
  const filled = to.replace(PARAMETER, (_, name, index) =>
    // `&`, `=` and `+` are literal in a path, but are syntax in a query string.
    index < queryIndex ? getParameter(name) : getParameter(name).replace(/[&=+]/g, encodeURIComponent),
  );
  return URL.parse(filled, base.href);
}

import * as z from "zod";
import { OccamError } from "../failure.js";
import { parseHost } from "../net/hosts.js";

/** Connection and body headers, which the HTTP client sets. */
const RESERVED_HEADER =
  /^(host|content-length|content-type|transfer-encoding|connection|keep-alive|expect|upgrade|accept-encoding)$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;

/** Headers that describe the client or its preferences, and cannot authenticate it. */
const PUBLIC_HEADER =
  /^(accept(-language|-charset)?|user-agent|from|dnt|sec-gpc|cache-control|pragma|priority|save-data|upgrade-insecure-requests|sec-fetch-(dest|mode|site|user)|sec-ch-ua(-[a-z-]+)?)$/;

export const isPublicHeader = (name: string) => PUBLIC_HEADER.test(name);

export const hostListSchema = z
  .array(z.string().refine(parseHost, 'expected "host" or "host:port", with no scheme or path'))
  .min(1);

/** Returns the sendable headers by lowercase name. Throws for an invalid header, without quoting its value. */
export function normalizeHeaders(input: Record<string, unknown>, source: string): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [key, text] of Object.entries(input)) {
    const name = key.trim().toLowerCase();
    const value = typeof text === "string" ? text.trim() : "";
    if (value === "" || RESERVED_HEADER.test(name)) continue;
    if (!HEADER_NAME.test(name)) throw createSessionError(`${source}: expected each header name to be an HTTP token.`);
    if (!HEADER_VALUE.test(value)) {
      throw createSessionError(`${source} has a line break or another character that HTTP forbids in ${key.trim()}.`);
    }
    headers[name] = value;
  }
  return headers;
}

/** Looks up a field of a user-edited file, ignoring case and surrounding whitespace in its name. */
export function getField(record: unknown, name: string): unknown {
  return Object.entries(record ?? {}).find(([key]) => key.trim().toLowerCase() === name.toLowerCase())?.[1];
}

/** Parses the headers and `_occam.hosts` of a profile or the headers file. */
export function parseHeadersAndHosts(file: Record<string, unknown>, source: string) {
  const fields = Object.entries(file).filter(([key]) => !/^(storageState|_occam)$/i.test(key.trim()));
  const headers = normalizeHeaders(Object.fromEntries(fields), source);
  const hosts = hostListSchema.optional().safeParse(getField(getField(file, "_occam"), "hosts"));
  if (!hosts.success)
    throw createSessionError(`In ${source}, _occam.hosts must be a non-empty array of "host" or "host:port" entries.`);
  return { headers, hosts: hosts.data };
}

export const formatHostsLine = (host: string) => `"_occam": { "hosts": ["${host}"] }`;

export const createSessionError = (message: string) => new OccamError("invalid_session_profile", message);

import { isWebUrl } from "@occam/core/backend";
import { normalizeHeaders } from "@occam/core/operations";
import * as z from "zod";
import { ApiError } from "../http/errors.js";

const MAX_URL_LENGTH = 8192;
/** Every request is compared with each host of the session. */
const MAX_SESSION_HOSTS = 1000;
/** In `localhost:3000`, the colon starts a port. */
const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
/** A single word, such as a search handle, is not taken for a host. */
const BARE_HOST = /^(?:localhost\b|[^/?#]*[.:])/i;

export const urlField = z.string().describe("An http(s) URL. Without a scheme, http:// is assumed.");

/** Returns `text` as an absolute http(s) URL, or undefined if it is not one. */
export function findAbsoluteUrl(text: string): string | undefined {
  const trimmed = text.trim();
  const absolute = SCHEME.test(trimmed) || !BARE_HOST.test(trimmed) ? trimmed : `http://${trimmed}`;
  const url = absolute.length <= MAX_URL_LENGTH && URL.parse(absolute);
  return url && isWebUrl(url) ? absolute : undefined;
}

/** The error does not quote `text`, which may contain a password. */
export function toAbsoluteUrl(text: string, name = "url"): string {
  const url = findAbsoluteUrl(text);
  if (url) return url;
  throw new ApiError("invalid_url", `${name}: expected an http(s) URL of at most ${MAX_URL_LENGTH} characters.`);
}

/** Returns the sendable headers by lowercase name, or throws `invalid_arguments`. */
export function parseHeaders(headers: Record<string, string> = {}, name = "headers"): Record<string, string> {
  try {
    return normalizeHeaders(headers, name);
  } catch (error) {
    throw new ApiError("invalid_arguments", (error as Error).message);
  }
}

/** The `session` option that sends `headers` to the hosts of `urls`, and to no other. */
export function buildSessionOption(input: Record<string, string> | undefined, urls: readonly string[]) {
  const headers = parseHeaders(input);
  if (Object.keys(headers).length === 0) return {};
  const hosts = [...new Set(urls.map((url) => new URL(url).host))];
  if (hosts.length <= MAX_SESSION_HOSTS) return { session: { headers, hosts } };
  throw new ApiError(
    "invalid_arguments",
    `headers: expected URLs on at most ${MAX_SESSION_HOSTS} hosts, received ${hosts.length}.`,
  );
}

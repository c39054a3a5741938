import { OccamError } from "./failure.js";

/** Parses an HTTP(S) URL. Error messages never include `text`, which may contain a password. */
export function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text.trim(), base?.href);
  if (url && isWebUrl(url)) return url;
  const parameter = base ? `Redirect from ${base.host}` : "url";
  const received = url ? "another scheme" : "text that is not an absolute URL";
  const message = `${parameter}: expected an http:// or https:// URL, received ${received}.`;
  throw new OccamError("invalid_url", message, url ? { reason: "scheme" } : {});
}

export const isWebUrl = (url: URL) => url.protocol === "https:" || url.protocol === "http:";

/** Returns a copy of `url` without userinfo or fragment, as it is requested and reported. */
export function toRequestUrl(url: URL): URL {
  const requestUrl = new URL(url);
  requestUrl.username = requestUrl.password = requestUrl.hash = "";
  return requestUrl;
}

/** The client-side route in the fragment, such as `#/guide` or `#!guide`. The root route is the page itself: "". */
export function getHashRoute({ hash }: URL): string {
  if (hash[1] !== "/" && hash[1] !== "!") return "";
  const route = hash.replace(/:~:.*/s, "");
  return /^#!?\/?$/.test(route) ? "" : route;
}

/** Returns the URL that identifies a page: `toRequestUrl`, with its hash route. */
export const toPageUrl = (url: URL): URL => Object.assign(toRequestUrl(url), { hash: getHashRoute(url) });

/** Removes the username and password from `text`, even if it is not a valid URL. */
export function stripUserinfo(text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !isWebUrl(url)) return text.replace(/^(\s*(?:[a-z][a-z\d+.-]*:[/\\]+)?).*@/is, "$1");
  if (!url.username && !url.password) return text.trim();
  url.username = url.password = "";
  return url.href;
}

/** Returns the hostname for DNS lookup: without IPv6 brackets or a trailing dot. */
export const getHostname = (url: URL) => url.hostname.replace(/^\[|\]$|\.$/g, "");

/** Removes a leading `www.`, unless it is the registered name itself, as in `www.com`. */
export const stripWww = (host: string) => host.replace(/^www\.(?=.+\..)/i, "");

export const getPort = (url: URL) => Number(url.port || (url.protocol === "https:" ? 443 : 80));

/** Resolves `href` against `base`. Returns undefined unless the result is an http(s) URL. */
export function resolveHttpUrl(href: string | undefined, base: string | undefined): string | undefined {
  const url = href ? URL.parse(href, base) : undefined;
  return url && isWebUrl(url) ? url.href : undefined;
}

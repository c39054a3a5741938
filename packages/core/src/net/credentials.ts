import { unescape as percentDecode } from "node:querystring";
import { getPort } from "../url.js";
import { matchesHostList } from "./hosts.js";

/** A cookie in Playwright's format. A `domain` with a leading dot includes subdomains. */
export interface StoredCookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** In Unix seconds; -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: "Strict" | "Lax" | "None";
}

/** A browser's cookies and local storage, in Playwright's format. */
export interface StorageState {
  cookies: StoredCookie[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

/** Secret headers and cookies, with the hosts that may receive them. */
export interface Credential {
  /** `host` or `host:port`, subdomains included. */
  hosts: readonly string[];
  /** By lowercase name. May include `cookie`. */
  headers: Readonly<Record<string, string>>;
  /** Already filtered by `hosts`. Cookies are not scoped by port, so each request must still match `hosts`. */
  storageState?: StorageState;
}

/** Returns the credentials that match `url`, lowest precedence first; none for an HTTP URL if `wasOnHttps`. */
export function selectCredentials(url: URL, credentials: readonly Credential[], wasOnHttps: boolean): Credential[] {
  if (wasOnHttps && url.protocol !== "https:") return [];
  return credentials.filter(({ hosts }) => matchesHostList(url, hosts));
}

/** The host and port of `url`. On the default port, a credential also applies after a redirect to HTTPS. */
export const listOriginHosts = (url: URL) =>
  [getPort(url), ...(url.port ? [] : [443])].map((port) => `${url.hostname}:${port}`);

export const matchesCookieDomain = ({ domain }: StoredCookie, { hostname }: URL) =>
  domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : hostname === domain;

export const isExpired = ({ expires }: StoredCookie) => expires >= 0 && expires * 1000 <= Date.now();

/** Returns the `Authorization` header value for a URL's userinfo, if it has any. */
export function formatBasicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(percentDecode(`${username}:${password}`)).toString("base64")}`;
}

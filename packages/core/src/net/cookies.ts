import type { CookieJar } from "tough-cookie";
import { type Credential, isExpired, matchesCookieDomain, type StoredCookie } from "./credentials.js";

/** Cookies of one request and its redirects. Imports tough-cookie only if a response or a session has cookies. */
export class RequestCookies {
  #received?: CookieJar;

  async storeCookies(url: URL, setCookie: string | string[] = []): Promise<void> {
    for (const line of [setCookie].flat()) {
      this.#received ??= await createJar();
      await this.#received.setCookie(line, url, { ignoreError: true });
    }
  }

  /** Builds the `Cookie` header for `url`. A cookie from `Set-Cookie` overrides a session cookie of the same name. */
  async buildHeader(url: URL, credentials: readonly Credential[]): Promise<string> {
    const layers: (string | undefined)[] = [];
    for (const { storageState, headers } of credentials) {
      layers.push(storageState && (await serializeStoredCookies(url, storageState.cookies)), headers.cookie);
    }
    layers.push(await this.#received?.getCookieString(url));
    const getCookieName = (pair: string) => pair.split("=", 1)[0];
    let pairs: string[] = [];
    for (const layer of layers) {
      const newer = layer?.split(/;\s*/).filter(Boolean) ?? [];
      const replaced = new Set(newer.map(getCookieName));
      pairs = [...pairs.filter((pair) => !replaced.has(getCookieName(pair))), ...newer];
    }
    return pairs.join("; ");
  }
}

async function createJar(): Promise<CookieJar> {
  const { CookieJar } = await import("tough-cookie");
  return new CookieJar(undefined, { looseMode: true });
}

async function serializeStoredCookies(url: URL, cookies: readonly StoredCookie[]): Promise<string> {
  const { pathMatch } = await import("tough-cookie");
  const matchesUrl = (cookie: StoredCookie) =>
    matchesCookieDomain(cookie, url) &&
    pathMatch(url.pathname, cookie.path) &&
    (!cookie.secure || url.protocol === "https:") &&
    !isExpired(cookie);
  // RFC 6265bis: longer paths come first, and a cookie without a name has no "=".
  const pairs = cookies
    .filter(matchesUrl)
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => (name === "" ? value : `${name}=${value}`));
  // Header values are byte strings, and browsers encode cookies as UTF-8.
  return Buffer.from(pairs.join("; ")).toString("latin1");
}

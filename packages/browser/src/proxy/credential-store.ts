import { isIP } from "node:net";
import {
  type Credential,
  matchesCookieDomain,
  matchesHostList,
  type StoredCookie,
  selectCredentials,
} from "@occam/core/backend";

/** The credentials of one request, applied per host. */
export class CredentialStore {
  /** Whether the main frame has loaded an HTTPS URL. */
  hasUsedHttps = false;
  readonly #installedCookies = new Map<
    string,
    { cookie: StoredCookie; credential: Credential; added: Promise<void> }
  >();

  constructor(
    public credentials: readonly Credential[],
    private readonly addCookies: (cookies: StoredCookie[]) => Promise<void>,
  ) {}

  /** Returns the credential headers for `url`, and adds its cookies to the browser's cookie jar. */
  async applyCredentials(url: URL): Promise<Record<string, string>> {
    const credentials = selectCredentials(url, this.credentials, this.hasUsedHttps);
    await Promise.all(
      credentials.flatMap((credential) =>
        listCookies(credential, url).map((cookie) => this.#installCookie(cookie, credential)),
      ),
    );
    return Object.assign({}, ...credentials.map(({ headers }) => headers));
  }

  /** Names of the cookies that the jar would leak to `url`, because it ignores ports and schemes. */
  findForbiddenCookies(url: URL): Set<string> {
    const allowed = selectCredentials(url, this.credentials, this.hasUsedHttps);
    const forbidden = [...this.#installedCookies.values()].filter(
      ({ cookie, credential }) => !allowed.includes(credential) && matchesCookieDomain(cookie, url),
    );
    return new Set(forbidden.map(({ cookie }) => cookie.name));
  }

  /** Installs each cookie once, so that a value renewed by the site is not overwritten. */
  #installCookie(cookie: StoredCookie, credential: Credential): Promise<void> {
    const key = JSON.stringify([cookie.domain, cookie.path, cookie.name, cookie.value]);
    // Added individually, so that a cookie that Chromium rejects does not fail the others.
    const createEntry = () => ({ cookie, credential, added: this.addCookies([cookie]).catch(() => {}) });
    return this.#installedCookies.getOrInsertComputed(key, createEntry).added;
  }
}

function listCookies({ hosts, headers, storageState }: Credential, url: URL): StoredCookie[] {
  const stored = (storageState?.cookies ?? [])
    .filter((cookie) => matchesCookieDomain(cookie, url))
    .map((cookie) => (isDomainWithinHosts(cookie, hosts) ? cookie : { ...cookie, domain: url.hostname }));
  const fromHeader = parseCookieHeader(headers.cookie).map(({ name, value }): StoredCookie => {
    const secure = /^__(Host|Secure)-/i.test(name);
    return { name, value, domain: url.hostname, path: "/", expires: -1, httpOnly: false, secure, sameSite: "Lax" };
  });
  return [...stored, ...fromHeader];
}

/** A cookie for a parent domain would also be sent to sibling subdomains outside `hosts`. */
function isDomainWithinHosts({ domain }: StoredCookie, hosts: readonly string[]): boolean {
  const name = domain.replace(/^\./, "");
  return !isIP(name) && matchesHostList(new URL(`https://${name}`), hosts);
}

export function parseCookieHeader(header = ""): { name: string; value: string; pair: string }[] {
  return [...header.matchAll(/([^;=\s][^;=]*)=?([^;]*)/g)].map(([pair, name = "", value = ""]) => ({
    name: name.trim(),
    value: value.trim(),
    pair,
  }));
}

import { anyCookieSchema } from "./storage-state.js";

const SAME_SITE_VALUES = new Map([
  ["strict", "Strict"],
  ["none", "None"],
  ["no_restriction", "None"],
]);

/** Converts an item of the JSON array that cookie-editing extensions, Selenium and Puppeteer export. */
export function toPlaywrightCookie(item: unknown): unknown {
  const cookie = anyCookieSchema.safeParse(item).data;
  if (!cookie) return item;
  const { domain, hostOnly, secure, sameSite } = cookie;
  return {
    ...cookie,
    domain: typeof hostOnly === "boolean" ? domain.replace(/^\.?/, hostOnly ? "" : ".") : domain,
    expires: cookie.expires ?? cookie.expirationDate ?? cookie.expiry ?? -1,
    // Chromium rejects `SameSite=None` without `Secure`.
    sameSite: secure ? SAME_SITE_VALUES.get(String(sameSite).toLowerCase()) : undefined,
  };
}

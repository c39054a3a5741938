import { OccamError } from "../failure.js";
import { type Credential, isExpired, matchesCookieDomain } from "../net/credentials.js";
import { isPublicHeader } from "./headers.js";

/**
 * Throws if every stored cookie for `url` has expired and no header can log in instead, since the site would then
 * return its guest page. Returns a warning if only some have.
 */
export function checkCookieExpiry(id: string, credentials: readonly Credential[], url: URL): string[] {
  const storedCookies = credentials.flatMap(({ storageState }) => storageState?.cookies ?? []);
  const cookies = storedCookies.filter((cookie) => matchesCookieDomain(cookie, url));
  const expired = cookies.filter(isExpired);
  if (expired.length === 0) return [];
  const hint = "Log in again with `occam session login`, or import new cookies.";
  const hasSecretHeader = credentials.some(({ headers }) => !Object.keys(headers).every(isPublicHeader));
  if (expired.length < cookies.length || hasSecretHeader) {
    const names = [...new Set(expired.map(({ name }) => name))].slice(0, 5).join(", ");
    return [`session_cookies_expired: expired cookies of the profile ${id} were not sent: ${names}.`];
  }
  const expiredAt = new Date(Math.max(...expired.map(({ expires }) => expires)) * 1000).toISOString();
  const message = `All cookies of the session profile ${id} for ${url.hostname} have expired, the last at ${expiredAt}.`;
  throw new OccamError("invalid_session_profile", `${message} ${hint}`, { reason: "session_expired" });
}

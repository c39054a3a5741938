import * as z from "zod";
import type { StorageState, StoredCookie } from "../net/credentials.js";
import { matchesHostList, parseHost } from "../net/hosts.js";

/** The end of the year 9999, after which Playwright rejects a cookie. */
const MAX_EXPIRY_S = 253_402_300_799;
/** Chromium's cookie database counts microseconds from 1601. */
const CHROMIUM_EPOCH_OFFSET_S = 11_644_473_600;

/** Exporters write seconds, milliseconds or Chromium's microseconds, and 0 or -1 for a session cookie. */
function toExpirySeconds(expires: number): number {
  if (expires <= 0) return -1;
  if (expires <= MAX_EXPIRY_S) return expires;
  const seconds = expires / 1e6 > CHROMIUM_EPOCH_OFFSET_S ? expires / 1e6 - CHROMIUM_EPOCH_OFFSET_S : expires / 1000;
  return Math.min(seconds, MAX_EXPIRY_S);
}

const cookieText = z.string().regex(/^[^;\p{Cc}]*$/u, "expected no semicolon or control character");
export const anyCookieSchema = z.looseObject({ domain: z.string() });
const cookieSchema = z.object({
  name: cookieText,
  value: cookieText,
  domain: z.string().trim().toLowerCase().refine(parseHost, "expected a host name"),
  path: z.string().default("/"),
  expires: z.number().default(-1).transform(toExpirySeconds),
  httpOnly: z.boolean().default(false),
  secure: z.boolean().default(false),
  sameSite: z.enum(["Strict", "Lax", "None"]).catch("Lax"),
});

// A loose object preserves Playwright's IndexedDB snapshot.
const originSchema = z.looseObject({
  origin: z.url(),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
});

/**
 * Returns the cookies and origins that apply to at least one of `hosts`, or all of them without `hosts`. A cookie of
 * another host is not validated. Returns a description, without the value, if the state is invalid.
 */
export function parseStorageState(input: unknown, hosts: readonly string[] | undefined): StorageState | string {
  const isForOtherHost = (cookie: unknown) => {
    const domain = anyCookieSchema.safeParse(cookie).data?.domain.trim();
    return hosts && domain !== undefined && !matchesHosts(domain, hosts);
  };
  const { data, error } = z
    .object({
      cookies: z.array(z.preprocess((cookie) => (isForOtherHost(cookie) ? null : cookie), cookieSchema.nullable())),
      origins: z.array(originSchema).default([]),
    })
    .safeParse(input);
  if (!data) return `${error.issues[0]?.path.join(".") || "the top level"}: ${error.issues[0]?.message}`;
  return {
    cookies: data.cookies.filter((cookie) => cookie !== null),
    origins: data.origins.filter(({ origin }) => !hosts || matchesHostList(new URL(origin), hosts)),
  };
}

/** The hosts that the state has a cookie or local storage for. */
export function listStateHosts({ cookies, origins }: StorageState): string[] {
  const cookieDomains = cookies.map(({ domain }: StoredCookie) => domain.replace(/^\./, ""));
  return [...new Set([...cookieDomains, ...origins.map(({ origin }) => new URL(origin).host)])].filter(Boolean);
}

function matchesHosts(cookieDomain: string, hosts: readonly string[]): boolean {
  const domain = `.${parseHost(cookieDomain)?.hostname}`;
  const names = hosts.flatMap((host) => parseHost(host)?.hostname ?? []);
  return names.some((name) => domain.endsWith(`.${name}`) || (cookieDomain[0] === "." && `.${name}`.endsWith(domain)));
}

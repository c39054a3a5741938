import { hash, timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";

/** Whether a server that binds to `host` accepts connections from this machine only. */
export const isLoopbackHost = (host: string): boolean =>
  /^(localhost|::1)$/i.test(host) || (isIPv4(host) && host.startsWith("127."));

/** The credentials of an `Authorization: Bearer` header. */
export const findBearerToken = (authorization = ""): string | undefined => /^bearer +(.+)/i.exec(authorization)?.[1];

/** Compares in constant time. */
export function matchesToken(received: string | undefined, expected: string): boolean {
  // timingSafeEqual requires inputs of equal length.
  const hashToken = (text: string) => hash("sha256", text, "buffer");
  return timingSafeEqual(hashToken(received ?? ""), hashToken(expected));
}

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** Returns the `Location` header of a redirect response, or undefined for any other response. */
export function getRedirectTarget(status: number, headers: Readonly<Record<string, string>>): string | undefined {
  const target = REDIRECT_STATUSES.has(status) ? headers.location : undefined;
  return target === undefined ? undefined : escapeBytes(target);
}

/** Percent-encodes non-ASCII bytes: headers are decoded as Latin-1, but servers send raw UTF-8 in URLs. */
export function escapeBytes(headerValue: string): string {
  return headerValue.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

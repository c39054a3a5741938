/** The product token that robots.txt `User-agent` lines are matched against. */
export const PRODUCT_TOKEN = "Occam";
export const USER_AGENT = `Mozilla/5.0 (compatible; ${PRODUCT_TOKEN}/0.1; reads pages for AI agents)`;

/** Keeps the last value of each header. Omits `set-cookie`, so that cookies cannot leak into a result. */
export function flattenHeaders(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const flat: Record<string, string> = {};
  for (const [name, values] of Object.entries(headers)) {
    const value = Array.isArray(values)
      ? name === "content-type"
        ? selectContentType(values)
        : values.at(-1)
      : values;
    if (value !== undefined && name !== "set-cookie") flat[name] = value;
  }
  return flat;
}

/** Fetch, "extract a MIME type": the last type applies, with an earlier charset of the same type if it has none. */
function selectContentType(values: string[]): string | undefined {
  const getEssence = (value = "") => value.split(";")[0]?.trim().toLowerCase();
  const last = values.findLast((value) => /^[^/]+\/[^*]/.test(value)) ?? values.at(-1);
  return values.findLast((value) => getEssence(value) === getEssence(last) && /;\s*charset=/i.test(value)) ?? last;
}

/** Parses `Retry-After`, in seconds or as an HTTP date, to a delay in milliseconds. */
export function parseRetryAfterMs(headers: Readonly<Record<string, string>>): number | undefined {
  const value = headers["retry-after"]?.trim() ?? "";
  if (/^\d{1,9}$/.test(value)) return Number(value) * 1000;
  // An asctime date is in UTC but names no zone (RFC 9110 5.6.7), so `Date.parse` would use the local one.
  const date = /[a-z]/i.test(value) ? Date.parse(value.replace(/:\d\d \d{4}$/, "$& GMT")) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

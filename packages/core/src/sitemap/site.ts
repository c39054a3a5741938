import { getHashRoute, stripWww } from "../url.js";

/** Tracking parameters, which do not affect the page's content. */
const TRACKING_PARAMETER = /^(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl)(?:=|$)/i;

/** Equal for a host with or without `www.`, over HTTP or HTTPS. Another subdomain or port is another site. */
export function getSiteKey({ hostname, port }: URL): string {
  return stripWww(hostname).replace(/\.$/, "") + (port && `:${port}`);
}

export const isSameSite = (a: URL, b: URL) => getSiteKey(a) === getSiteKey(b);

/** Equal for URLs that differ only in anchor, trailing slash, scheme, `www.` or tracking parameters. A hash route counts. */
export function getPageKey(url: URL): string {
  const pairs = url.search ? url.search.slice(1).split("&") : [];
  const query = pairs.filter((pair) => !TRACKING_PARAMETER.test(pair)).join("&");
  return `${getSiteKey(url)}${url.pathname.replace(/\/$/, "")}?${query}${getHashRoute(url).replace(/\/$/, "")}`;
}

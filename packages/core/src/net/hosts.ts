import { getHostname, getPort } from "../url.js";

/** Parses and normalizes `host` or `host:port` (case, IDN, IP notation). Returns undefined for other input. */
export function parseHost(entry: string): { hostname: string; port?: number } | undefined {
  const text = entry.trim().replace(/^\*?\./, "");
  if (/[/\\@?#*]/.test(text)) return undefined;
  const isBareIPv6 = /^[^[]*:.*:/.test(text);
  const url = URL.parse(isBareIPv6 ? `http://[${text}]` : `http://${text}`);
  return url
    ? { hostname: getHostname(url), port: !isBareIPv6 && /:\d+$/.test(text) ? getPort(url) : undefined }
    : undefined;
}

/** Whether `url` matches one of the `host` or `host:port` entries. An entry without a port matches all ports. */
export function matchesHostList(url: URL, entries: readonly string[], { subdomains = true } = {}): boolean {
  const hostname = getHostname(url);
  return entries.map(parseHost).some((host) => {
    if (!host || (host.port !== undefined && host.port !== getPort(url))) return false;
    return hostname === host.hostname || (subdomains && hostname.endsWith(`.${host.hostname}`));
  });
}

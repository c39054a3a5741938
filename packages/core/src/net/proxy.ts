import ipaddr from "ipaddr.js";
import { OccamError } from "../failure.js";
import { getHostname, isWebUrl, toRequestUrl } from "../url.js";
import { formatBasicAuthorization } from "./credentials.js";
import { matchesHostList } from "./hosts.js";
import { type NetworkPolicy, resolveAllowedAddresses } from "./ssrf-guard.js";

/** The proxy configured by `httpProxy` or `httpsProxy`. */
export interface UpstreamProxy {
  url: URL;
  /** Headers for the proxy only, never for the origin server. */
  headers: Record<string, string>;
}

/**
 * Returns the proxy for `url`, if one applies. A proxy does its own DNS resolution, so the address cannot be pinned:
 * the hostname is validated here first, and passed to the proxy unvalidated if local resolution fails.
 */
export async function resolveProxy(url: URL, policy: NetworkPolicy): Promise<UpstreamProxy | undefined> {
  const settingName = url.protocol === "https:" && policy.httpsProxy !== undefined ? "httpsProxy" : "httpProxy";
  const setting = policy[settingName];
  if (!setting || shouldBypassProxy(url, policy.noProxy)) return undefined;
  const proxy = URL.parse(setting.includes("://") ? setting : `http://${setting}`);
  if (!proxy || !isWebUrl(proxy)) {
    throw new OccamError("invalid_arguments", `${settingName}: expected an http:// or https:// URL.`);
  }
  await resolveAllowedAddresses(url, policy).catch((error: OccamError) => {
    if (error.code !== "dns_error") throw error;
  });
  const authorization = formatBasicAuthorization(proxy);
  return { url: toRequestUrl(proxy), headers: authorization ? { "proxy-authorization": authorization } : {} };
}

/** As in curl, a CIDR range matches only a URL whose host is an IP address. */
function shouldBypassProxy(url: URL, noProxy: readonly string[]): boolean {
  const hostname = getHostname(url);
  const containsHost = (entry: string) => {
    if (!ipaddr.isValidCIDR(entry)) {
      const message = `noProxy: expected host, host:port or a CIDR range in entry ${noProxy.indexOf(entry) + 1}.`;
      throw new OccamError("invalid_arguments", message);
    }
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(hostname) ? ipaddr.process(hostname) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  };
  const ranges = noProxy.filter((entry) => entry.includes("/"));
  return noProxy.includes("*") || matchesHostList(url, noProxy) || ranges.some(containsHost);
}

export function createProxyError(status: number | undefined): OccamError {
  const hint = status === 407 ? " Add the username and password to the proxy URL." : "";
  return new OccamError("network_error", `The proxy returned status ${status}.${hint}`, { reason: "proxy" });
}

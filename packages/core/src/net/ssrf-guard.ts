import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { Settings } from "../config.js";
import { OccamError } from "../failure.js";
import { getHostname, isWebUrl } from "../url.js";
import { isPrivateHost, isPublicAddress } from "./address.js";
import { matchesHostList } from "./hosts.js";

/** The settings that restrict and route outbound requests. */
export type NetworkPolicy = Pick<Settings, "allowPrivateUrls" | "allowUrl" | "httpProxy" | "httpsProxy" | "noProxy">;

/** Throws if `url` is not HTTP(S), has a private IP literal or local hostname, or is rejected by `allowUrl`. */
export async function assertUrlAllowed(url: URL, policy: NetworkPolicy): Promise<void> {
  if (!isWebUrl(url))
    throw new OccamError("invalid_url", "url: expected an http:// or https:// URL.", { reason: "scheme" });
  if (isPrivateHost(getHostname(url)) && !allowsPrivateAddress(url, policy)) throw createPrivateUrlError(url);
  if (!(await callAllowUrl(url, policy))) {
    throw new OccamError("url_not_allowed", `allowUrl rejected a URL on ${url.host}.`);
  }
}

/** Resolves the host and validates every address. Connect to these, not the hostname, to prevent DNS rebinding. */
export async function resolveAllowedAddresses(url: URL, policy: NetworkPolicy): Promise<LookupAddress[]> {
  const requiresPublicAddress = !allowsPrivateAddress(url, policy);
  if (requiresPublicAddress && isPrivateHost(getHostname(url))) throw createPrivateUrlError(url);
  const addresses = await resolveHostname(url);
  if (requiresPublicAddress && !addresses.every(({ address }) => isPublicAddress(address)))
    throw createPrivateUrlError(url);
  return addresses;
}

/** Whether a URL that `policy` allowed has a private address. Returns true if DNS resolution fails. */
export async function isPrivateUrl(url: URL, policy: NetworkPolicy): Promise<boolean> {
  if (!allowsPrivateAddress(url, policy)) return false;
  return resolveAllowedAddresses(url, { ...policy, allowPrivateUrls: false }).then(
    () => false,
    () => true,
  );
}

function allowsPrivateAddress(url: URL, { allowPrivateUrls }: NetworkPolicy): boolean {
  if (typeof allowPrivateUrls === "boolean") return allowPrivateUrls;
  return matchesHostList(url, allowPrivateUrls, { subdomains: false });
}

async function callAllowUrl(url: URL, { allowUrl }: NetworkPolicy): Promise<boolean> {
  try {
    // Pass a copy, so that the callback cannot mutate the validated URL.
    return !allowUrl || Boolean(await allowUrl(new URL(url)));
  } catch {
    const message = `allowUrl threw for a URL on ${url.host}, so the request was blocked.`;
    throw new OccamError("url_not_allowed", message, { reason: "allow_url_threw" });
  }
}

async function resolveHostname(url: URL): Promise<LookupAddress[]> {
  try {
    return await lookup(getHostname(url), { all: true });
  } catch {
    throw new OccamError("dns_error", `The DNS lookup for ${url.hostname} failed. Check the hostname.`);
  }
}

function createPrivateUrlError(url: URL): OccamError {
  const hint = `To allow it, add ${url.host} to allowPrivateUrls or OCCAM_ALLOW_PRIVATE_URLS.`;
  return new OccamError("private_url_blocked", `${url.host} is a private address. ${hint}`);
}

import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

// Azure's platform agent uses this address, which is in the public unicast range.
const AZURE_PLATFORM = "168.63.129.16";
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const LOCAL_NAME = /(^|\.)(localhost|local|internal|localdomain|home\.arpa)$/;

/** Whether an IP address is public unicast. An IPv4-mapped IPv6 address is classified as IPv4. */
export function isPublicAddress(text: string): boolean {
  // ipaddr.js misparses the deprecated IPv4-compatible form `::a.b.c.d` as IPv4-mapped.
  if (!ipaddr.isValid(text) || /^::\d+\./.test(text)) return false;
  const address = ipaddr.process(text);
  if (address.range() !== "unicast") return false;
  return address instanceof ipaddr.IPv6 ? address.match(GLOBAL_IPV6) : address.toString() !== AZURE_PLATFORM;
}

/** Whether `hostname` is a private IP literal or a reserved local name. Performs no DNS lookup. */
export function isPrivateHost(hostname: string): boolean {
  return isIP(hostname) ? !isPublicAddress(hostname) : LOCAL_NAME.test(hostname);
}

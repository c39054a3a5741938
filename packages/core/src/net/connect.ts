import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { connect, type LookupFunction, type Socket } from "node:net";
import { getHostname, getPort } from "../url.js";
import { toNetworkError } from "./errors.js";
import { createProxyError, resolveProxy, type UpstreamProxy } from "./proxy.js";
import { type NetworkPolicy, resolveAllowedAddresses } from "./ssrf-guard.js";

/**
 * Opens a TCP connection to the host and port of `url`: resolves the hostname, validates every address and connects to
 * those addresses, or tunnels through the proxy in `policy`. Does not call `allowUrl`; `assertUrlAllowed` does.
 * `signal` aborts the attempt, and has no effect on a returned socket.
 */
export async function connectChecked(url: URL, policy: NetworkPolicy, signal?: AbortSignal): Promise<Socket> {
  try {
    const proxy = await resolveProxy(url, policy);
    return await (proxy ? openTunnel(url, proxy, signal) : connectDirectly(url, policy, signal));
  } catch (error) {
    signal?.throwIfAborted();
    throw toNetworkError(error, url);
  }
}

async function connectDirectly(url: URL, policy: NetworkPolicy, signal: AbortSignal | undefined): Promise<Socket> {
  const addresses = await resolveAllowedAddresses(url, policy);
  signal?.throwIfAborted();
  const getPinnedAddresses: LookupFunction = (_name, _options, callback) => process.nextTick(callback, null, addresses);
  const socket = connect({
    host: getHostname(url),
    port: getPort(url),
    lookup: getPinnedAddresses,
    autoSelectFamily: true,
    noDelay: true,
  });
  try {
    await once(socket, "connect", { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function openTunnel(url: URL, proxy: UpstreamProxy, signal: AbortSignal | undefined): Promise<Socket> {
  const { request } = await (proxy.url.protocol === "https:" ? import("node:https") : import("node:http"));
  const path = `${url.hostname}:${getPort(url)}`;
  const headers = { ...proxy.headers, host: path, connection: "keep-alive" };
  // The proxy's certificate must match its own hostname, not the Host header.
  const servername = /^[\d.]+$|:/.test(proxy.url.hostname) ? "" : proxy.url.hostname;
  const connectRequest = request(proxy.url, { method: "CONNECT", path, headers, servername, agent: false }).end();
  try {
    const [response, socket] = (await once(connectRequest, "connect", { signal })) as [IncomingMessage, Socket];
    if (response.statusCode === 200) return socket;
    socket.destroy();
    throw createProxyError(response.statusCode);
  } catch (error) {
    connectRequest.on("error", () => {}).destroy();
    throw toNetworkError(error, proxy.url);
  }
}

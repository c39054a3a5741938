import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { connectChecked, resolveProxy, toNetworkError } from "@occam/core/backend";
import { type CredentialStore, parseCookieHeader } from "./credential-store.js";
import type { RequestFilter } from "./request-filter.js";

const maxHeaderSize = 256 << 10;
const TLS_HANDSHAKE = 0x16;
/** The `Network.webSocketCreated` event that authorizes a `wss:` origin may arrive after its CONNECT request. */
const AUTHORIZATION_WAIT_MS = 500;
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;

/**
 * SSRF filter and the only network route of one browser context. It resolves each hostname, validates the addresses and
 * connects to those same addresses, which prevents DNS rebinding.
 */
export class FilteringProxy {
  readonly #server = createServer({ maxHeaderSize });
  readonly #controller = new AbortController();
  readonly #sockets = new Set<Duplex>();
  /** The target host of each CONNECT tunnel that carries plain HTTP. */
  readonly #tunnels = new WeakMap<Duplex, string>();

  constructor(
    private readonly filter: RequestFilter,
    private readonly credentialStore: CredentialStore,
  ) {
    this.#server.on("connection", (socket) => this.#trackSocket(socket));
    this.#server.on("request", (incoming, outgoing) =>
      this.#handleConnection(incoming.socket, incoming.url, (url) => this.#forwardRequest(url, incoming, outgoing)),
    );
    this.#server.on("connect", ({ url: host = "" }, client) =>
      this.#handleConnection(client, `https://${host}`, (url) => this.#openTunnel(url, host, client)),
    );
    this.#server.on("upgrade", (incoming, client) => {
      const host = this.#tunnels.get(client);
      this.#handleConnection(client, host && `http://${host}${incoming.url}`, (url) =>
        this.#forwardUpgrade(url, incoming, client),
      );
    });
  }

  /** Listens on a loopback port and returns the proxy URL. */
  async startListening(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#controller.abort();
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #handleConnection(client: Duplex, target: string | undefined, handler: (url: URL) => Promise<void>): void {
    const url = URL.parse(target ?? "");
    if (!url) return void client.destroy();
    handler(url).catch((error) => {
      this.filter.recordFailure(url, toNetworkError(error, url));
      client.destroy();
    });
  }

  async #forwardRequest(url: URL, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    if (url.protocol !== "http:" || !(await this.filter.isOriginAllowed(url))) return void outgoing.destroy();
    // Plain HTTP is forwarded to the upstream proxy untunneled, since most proxies reject CONNECT to port 80.
    const upstream = await resolveProxy(url, this.filter.policy);
    const headers = { ...this.#filterHeaders(url, incoming), ...upstream?.headers, host: url.host };
    const requestOptions = { method: incoming.method, headers, maxHeaderSize };
    const socket = upstream ? undefined : await this.#openSocket(url);
    const upstreamRequest = upstream
      ? (upstream.url.protocol === "https:" ? (await import("node:https")).request : request)(upstream.url, {
          ...requestOptions,
          path: url.href,
          agent: false,
        })
      : request({ ...requestOptions, path: url.href.slice(url.origin.length), createConnection: () => socket });
    upstreamRequest.on("error", () => {});
    outgoing.on("close", () => upstreamRequest.destroy());
    incoming.pipe(upstreamRequest);
    const [response] = (await once(upstreamRequest, "response")) as [IncomingMessage];
    const endToEndHeaders = response.rawHeaders.filter((_, i, all) => !HOP_BY_HOP.test(all[i - (i % 2)] ?? ""));
    outgoing.writeHead(response.statusCode ?? 502, endToEndHeaders).flushHeaders();
    response.on("error", (error) => outgoing.destroyed || this.filter.recordFailure(url, toNetworkError(error, url)));
    pipeline(response, outgoing, () => {});
  }

  /** The first byte distinguishes TLS from a plain WebSocket, whose handshake is filtered like an HTTP request. */
  async #openTunnel(url: URL, host: string, client: Duplex): Promise<void> {
    client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    const firstChunk = await new Promise<Buffer>((resolve) =>
      client.once("data", (chunk) => {
        client.pause().unshift(chunk);
        resolve(chunk);
      }),
    );
    if (firstChunk[0] !== TLS_HANDSHAKE) {
      this.#tunnels.set(client, host);
      this.#server.emit("connection", client);
      return void client.resume();
    }
    if (!(await this.filter.isOriginAllowed(url))) await sleep(AUTHORIZATION_WAIT_MS, undefined, { ref: false });
    if (!(await this.filter.isOriginAllowed(url)) || this.credentialStore.findForbiddenCookies(url).size > 0)
      return void client.destroy();
    pipeSockets(client, await this.#openSocket(url));
  }

  async #forwardUpgrade(url: URL, incoming: IncomingMessage, client: Duplex): Promise<void> {
    await this.filter.authorizeUrl(url);
    const server = await this.#openSocket(url);
    const headers = Object.entries({ ...this.#filterHeaders(url, incoming), connection: "Upgrade" });
    const lines = [`GET ${incoming.url} HTTP/1.1`, ...headers.map(([name, value]) => `${name}: ${value}`)];
    server.write(`${lines.join("\r\n")}\r\n\r\n`, "latin1");
    pipeSockets(client, server);
  }

  #filterHeaders(url: URL, { headers: { cookie, ...others } }: IncomingMessage) {
    const forbiddenNames = this.credentialStore.findForbiddenCookies(url);
    const pairs = parseCookieHeader(cookie).flatMap(({ name, pair }) => (forbiddenNames.has(name) ? [] : pair));
    const headers = Object.fromEntries(Object.entries(others).filter(([name]) => !HOP_BY_HOP.test(name)));
    return pairs.length > 0 ? { ...headers, cookie: pairs.join("; ") } : headers;
  }

  async #openSocket(url: URL): Promise<Socket> {
    return this.#trackSocket(await connectChecked(url, this.filter.policy, this.#controller.signal));
  }

  #trackSocket(socket: Socket): Socket {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket)).on("error", () => {});
    return this.#controller.signal.aborted ? socket.destroy() : socket;
  }
}

function pipeSockets(client: Duplex, server: Duplex): void {
  pipeline(client, server, () => {});
  pipeline(server, client, () => {});
}

import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import type { OccamConfig } from "@occam/core";
import { isLoopbackHost, readEnvironment, resolveServerSettings, type ServerSettings } from "@occam/core/operations";
import { WebSocketServer } from "ws";
import { createApp } from "./app.js";
import { createServices } from "./services.js";

/** Longer than the idle timeout of common load balancers, so that they close a connection first. */
const KEEP_ALIVE_MS = 65_000;
/** For receiving a request. A stalled upload holds a slot until then. */
const REQUEST_TIMEOUT_MS = 120_000;

/** These values take precedence over the `OCCAM_SERVER_*` environment variables. */
export interface ServerOptions extends Partial<ServerSettings> {
  /** @defaultValue "127.0.0.1" */
  host?: string;
  /**
   * 0 selects any free port.
   * @defaultValue 3002
   */
  port?: number;
  /**
   * Keeps jobs in this Redis, shared with other servers and workers, instead of under `home`. Needs `@occam/queue`.
   * @defaultValue `OCCAM_REDIS_URL`
   */
  redisUrl?: string;
  /** The settings of the client that reads pages. Its address policy also applies to webhooks. */
  config?: OccamConfig;
  /** Receives one object for each request, and one for each error outside a request. By default, nothing is logged. */
  log?: (entry: Record<string, unknown>) => void;
}

export interface OccamServer extends AsyncDisposable {
  /** The value for a Firecrawl client's `apiUrl`. */
  url: string;
  /** Waits up to `drainTimeoutMs` for requests in progress. Unfinished jobs continue at the next start. */
  close(): Promise<void>;
}

/**
 * Serves the Firecrawl API, and resumes the unfinished jobs under `home`.
 * @throws `TypeError` for an invalid option, or if `host` is not loopback and `token` is unset.
 */
export async function startServer(options: ServerOptions = {}): Promise<OccamServer> {
  const {
    host = "127.0.0.1",
    port = 3002,
    config = {},
    log = () => {},
    redisUrl = readEnvironment().tools.redisUrl,
    ...serverOptions
  } = options;
  const settings = resolveServerSettings(serverOptions);
  if (!settings.token && !isLoopbackHost(host))
    throw new TypeError(`token: required because host "${host}" is not loopback. Set OCCAM_SERVER_TOKEN.`);
  const hostname = isIPv6(host) ? `[${host}]` : host.toLowerCase();

  await using resources = new AsyncDisposableStack();
  const shutdownController = new AbortController();
  const services = await createServices(resources, {
    settings,
    config,
    redisUrl,
    log,
    shutdownSignal: shutdownController.signal,
  });
  // A watcher sends no messages.
  const webSocketServer = new WebSocketServer({ noServer: true, maxPayload: 4096 });
  const server = createAdaptorServer({
    fetch: createApp(services, hostname).fetch,
    overrideGlobalObjects: false,
    websocket: { server: webSocketServer },
    serverOptions: {
      keepAliveTimeout: KEEP_ALIVE_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      // Java's HTTP client offers `h2c` with every request, which must then be served as HTTP/1.1.
      shouldUpgradeCallback: ({ headers }: IncomingMessage) => headers.upgrade?.toLowerCase() === "websocket",
    },
  }) as Server;
  await once(server.listen(port, host), "listening");
  resources.defer(async () => {
    shutdownController.abort();
    const timer = setTimeout(() => {
      server.closeAllConnections();
      for (const socket of webSocketServer.clients) socket.terminate();
    }, settings.drainTimeoutMs);
    await server[Symbol.asyncDispose]();
    clearTimeout(timer);
  });

  const ownedResources = resources.move();
  let closed: Promise<void> | undefined;
  const close = () => {
    closed ??= ownedResources.disposeAsync();
    return closed;
  };
  return { url: `http://${hostname}:${(server.address() as AddressInfo).port}`, close, [Symbol.asyncDispose]: close };
}

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A string is an HTML page. */
export type Route =
  | string
  | RequestListener
  | { status?: number; headers?: Record<string, string | string[]>; body?: string | Uint8Array };

/**
 * A loopback site that closes when the current test ends. `routes` is read at each request, so a test may change it.
 * A route is looked up with its query string, then without; any other path is 404.
 */
export async function serveRoutes(routes: Record<string, Route> | RequestListener, address = "127.0.0.1") {
  const requests: IncomingMessage[] = [];
  let connections = 0;
  const server = createServer((request, response) => {
    requests.push(request);
    const path = request.url ?? "/";
    const route = typeof routes === "function" ? routes : (routes[path] ?? routes[path.split("?")[0]]);
    if (typeof route === "function") return route(request, response);
    const reply = typeof route === "string" ? { body: route } : (route ?? { status: 404, body: "Not found" });
    response.writeHead(reply.status ?? 200, reply.headers ?? { "content-type": "text/html; charset=utf-8" });
    response.end(reply.body);
  });
  server.on("connection", () => connections++);
  await once(server.listen(0, address), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const host = `${address}:${(server.address() as AddressInfo).port}`;
  return { server, host, origin: `http://${host}`, requests, connections: () => connections };
}

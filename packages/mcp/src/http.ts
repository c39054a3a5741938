import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { hostHeaderValidation, originValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { createOccam } from "@occam/core";
import { findBearerToken, isLoopbackHost, matchesToken } from "@occam/core/operations";
import { createMcpServer, type McpOptions, version } from "./server.js";
import { SessionRouter } from "./sessions.js";

export interface HttpOptions extends Omit<McpOptions, "stateless"> {
  /** @defaultValue "127.0.0.1" */
  host?: string;
  /**
   * 0 selects any free port.
   * @defaultValue 5055
   */
  port?: number;
  /** The bearer token that every request to `/mcp` must send. Required unless `host` is loopback. */
  token?: string;
}

export interface HttpServer {
  /** The URL of the `/mcp` endpoint. */
  url: string;
  close(): Promise<void>;
}

/** Serves Streamable HTTP at `/mcp`, and `/health`. Rejects if `host` is not loopback and `token` is unset. */
export async function serveHttp({
  host = "127.0.0.1",
  port = 5055,
  token,
  ...rest
}: HttpOptions = {}): Promise<HttpServer> {
  const isLocal = isLoopbackHost(host);
  if (!isLocal && !token)
    throw new TypeError(`token: required because host "${host}" is not loopback. Set OCCAM_MCP_TOKEN.`);
  const options = { ...rest, client: rest.client ?? createOccam() };
  // Validates `options` at startup instead of on each connection.
  createMcpServer(options);

  const sessions = new SessionRouter(() => createMcpServer(options));
  // From protocol revision 2026-07-28, a request has no session id, so no per-client state can be kept.
  const sessionless = createMcpHandler(() => createMcpServer({ ...options, stateless: true }), { legacy: "reject" });
  const mcp = toNodeHandler({
    fetch: async (request) => ((await isLegacyRequest(request)) ? sessions : sessionless).fetch(request),
  });

  const name = isIPv6(host) ? `[${host}]` : host.toLowerCase();
  const allowedHosts = ["localhost", "127.0.0.1", "[::1]", name];
  // On other interfaces the valid Host values are unknown, and `token` protects against DNS rebinding.
  const guards = [originValidation(allowedHosts), ...(isLocal ? [hostHeaderValidation(allowedHosts)] : [])];
  const server = createServer((request, response) => {
    if (!guards.every((guard) => guard(request, response))) return;
    const path = request.url?.split("?")[0];
    if (path === "/health") return sendJson(response, 200, { ok: true, name: "occam", version });
    if (path !== "/mcp") return sendJson(response, 404, { error: "The endpoint is /mcp." });
    if (!token || matchesToken(findBearerToken(request.headers.authorization), token))
      return void mcp(request, response);
    sendJson(response.setHeader("www-authenticate", "Bearer"), 401, { error: "A bearer token is needed." });
  });
  await once(server.listen(port, host), "listening");

  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/mcp`,
    async close() {
      server.close();
      await Promise.all([sessions.close(), sessionless.close()]);
      server.closeAllConnections();
      if (!rest.client) await options.client.close();
    },
  };
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

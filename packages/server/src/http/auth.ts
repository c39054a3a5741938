import { findBearerToken, matchesToken } from "@occam/core/operations";
import type { MiddlewareHandler } from "hono";
import type { Environment } from "./environment.js";
import { ApiError } from "./errors.js";

/** Requires `token` on every path but `/health`. */
export const requireToken =
  (token: string): MiddlewareHandler<Environment> =>
  ({ req }, next) => {
    // The WebSocket API cannot set a header, so the JavaScript SDK sends its key as the subprotocol.
    const received = findBearerToken(req.header("authorization")) ?? req.header("sec-websocket-protocol");
    if (req.path === "/health" || matchesToken(received, token)) return next();
    throw new ApiError("unauthorized", "Authorization: expected the server's token, as Bearer <token>.");
  };

/** Without a token, a web page must not reach the server: `Origin` stops a cross-site request, `Host` DNS rebinding. */
export function requireLocalOrigin(boundHostname: string): MiddlewareHandler<Environment> {
  const hostnames = new Set(["localhost", "127.0.0.1", "[::1]", boundHostname]);
  const assertLocal = (header: string, url: string) => {
    if (hostnames.has(URL.parse(url)?.hostname ?? "")) return;
    const message = `${header}: expected a loopback host. Set OCCAM_SERVER_TOKEN to accept others.`;
    throw new ApiError("origin_not_allowed", message);
  };
  return ({ req }, next) => {
    const origin = req.header("origin");
    assertLocal("Host", `http://${req.header("host")}`);
    if (origin !== undefined) assertLocal("Origin", origin);
    return next();
  };
}

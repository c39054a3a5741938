import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";

export interface Environment {
  Bindings: HttpBindings;
  Variables: {
    /** The path pattern of the matched route. Unlike the path, it has no user input, so it is safe to log. */
    route?: string;
    errorCode?: string;
  };
}

export type RequestContext = Context<Environment>;

/** Receives one object for each request, and one for each error outside a request. */
export type Logger = (entry: Record<string, unknown>) => void;

/** The origin at which the client reached the server, possibly through a proxy that terminates TLS. */
export function getPublicOrigin({ req }: RequestContext): string {
  const isSecure = req.header("x-forwarded-proto")?.startsWith("https");
  return `${isSecure ? "https" : "http"}://${new URL(req.url).host}`;
}

import { Hono } from "hono";
import { requireLocalOrigin, requireToken } from "./http/auth.js";
import type { Environment, RequestContext } from "./http/environment.js";
import { ApiError, createErrorResponse, isExpectedError, toApiError } from "./http/errors.js";
import type { Services } from "./routes/route.js";
import { ROUTES } from "./routes/route-table.js";

/** The status that nginx logs for a client that disconnected. Nobody receives it. */
const CLIENT_CLOSED = 499;

export function createApp(services: Services, boundHostname: string): Hono<Environment> {
  const { telemetry, settings, shutdownSignal } = services;
  const app = new Hono<Environment>({ strict: false });
  const respondWithError = (context: RequestContext, error: unknown) => {
    if (context.req.raw.signal.aborted) return new Response(null, { status: CLIENT_CLOSED });
    const apiError = toApiError(error);
    context.set("errorCode", apiError.code);
    if (!isExpectedError(error)) telemetry.log({ event: "internal_error", stack: Object(error).stack });
    return createErrorResponse(apiError);
  };

  app.use(telemetry.observeRequest);
  app.use(async ({ env }, next) => {
    await next();
    // A keep-alive connection would otherwise delay the shutdown until `drainTimeoutMs`.
    if (shutdownSignal.aborted) env.outgoing?.setHeader("connection", "close");
  });
  app.use(settings.token ? requireToken(settings.token) : requireLocalOrigin(boundHostname));
  for (const route of ROUTES) {
    app.on(route.method, route.path, async (context) => {
      context.set("route", route.path);
      try {
        const reply = await route.handleRequest(context, services);
        return reply instanceof Response ? reply : context.json(reply);
      } catch (error) {
        // An abort reason need not be an `Error`, and Hono's `onError` receives only those.
        return respondWithError(context, error);
      }
    });
  }
  app.notFound((context) => {
    const { method, path } = context.req;
    return respondWithError(
      context,
      new ApiError("unsupported_endpoint", `${method} ${path.slice(0, 200)} is not supported by Occam.`),
    );
  });
  app.onError((error, context) => respondWithError(context, error));
  return app;
}

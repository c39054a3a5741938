import type { Occam } from "@occam/core";
import type { ServerSettings, WebhookClient } from "@occam/core/operations";
import type * as z from "zod";
import { parseRequest } from "../firecrawl/fields.js";
import type { RequestContext } from "../http/environment.js";
import { parseJson } from "../http/json.js";
import { type AdmissionLimiter, readRequestBody } from "../http/limits.js";
import type { Telemetry } from "../http/telemetry.js";
import type { JobStore } from "../jobs/job-store.js";
import type { WebhookDispatcher } from "../jobs/webhook-dispatcher.js";

/** What the routes of one server share. */
export interface Services {
  settings: ServerSettings;
  client: Occam;
  hasOcr: boolean;
  store: JobStore;
  webhookClient: WebhookClient;
  webhookDispatcher: WebhookDispatcher;
  telemetry: Telemetry;
  limiters: Record<"requests" | "uploads" | "watchers", AdmissionLimiter>;
  /** Aborts when the server starts to drain. */
  shutdownSignal: AbortSignal;
}

/** One endpoint. The router and the OpenAPI document are both built from these. */
export interface Route {
  method: "GET" | "POST" | "DELETE";
  path: string;
  summary: string;
  body?: { mediaType: string; schema: z.ZodType };
  query?: z.ZodObject;
  /** The body of a 200, if it is JSON. */
  response?: z.ZodType;
  /** Returns a `Response`, or a value to send as JSON. */
  handleRequest(context: RequestContext, services: Services): Promise<object> | object;
}

/** A POST route whose JSON body is validated by `schema`. */
export function defineJsonRoute<Schema extends z.ZodType, Reply extends z.ZodObject>(
  { schema, ...route }: Pick<Route, "path" | "summary"> & { schema: Schema; response: Reply },
  handleRequest: (input: z.output<Schema>, context: RequestContext, services: Services) => Promise<z.output<Reply>>,
): Route {
  return {
    ...route,
    method: "POST",
    body: { mediaType: "application/json", schema },
    async handleRequest(context, services) {
      using _slot = services.limiters.requests.acquireSlot();
      const body = await readRequestBody(context, services.settings.maxBodyBytes, "OCCAM_SERVER_MAX_BODY_BYTES");
      return await handleRequest(
        parseRequest(schema, parseJson(new TextDecoder().decode(body), "body")),
        context,
        services,
      );
    },
  };
}

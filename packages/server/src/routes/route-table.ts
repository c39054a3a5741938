import * as z from "zod";
import manifest from "../../package.json" with { type: "json" };
import { createActiveCrawlsRoute, createJobRoutes } from "./job-status.js";
import { createBatchRoute, createCrawlRoute } from "./job-submission.js";
import { createMapRoute } from "./map.js";
import { buildOpenApiDocument } from "./openapi.js";
import { parseFormatsRoute, parseRoute } from "./parse.js";
import type { Route } from "./route.js";
import { createScrapeRoute } from "./scrape.js";
import { createSearchRoute } from "./search.js";

export const { version } = manifest;

let openApiDocument: object | undefined;

/** In order of precedence: `/crawl/active` precedes `/crawl/:id`. */
export const ROUTES: readonly Route[] = [
  ...(["v2", "v1"] as const).flatMap((apiVersion) => [
    createScrapeRoute(apiVersion),
    createBatchRoute(apiVersion),
    ...createJobRoutes(apiVersion, "batch"),
    createCrawlRoute(apiVersion),
    createActiveCrawlsRoute(apiVersion),
    ...createJobRoutes(apiVersion, "crawl"),
    createMapRoute(apiVersion),
    createSearchRoute(apiVersion),
  ]),
  parseRoute,
  parseFormatsRoute,
  {
    method: "GET",
    path: "/health",
    summary: "Check that the server is running.",
    response: z.object({ ok: z.literal(true), name: z.string(), version: z.string() }),
    handleRequest: () => ({ ok: true, name: "occam", version }),
  },
  {
    method: "GET",
    path: "/metrics",
    summary: "Get the metrics, in the Prometheus text format.",
    handleRequest: async (context, { telemetry: { registry } }) =>
      context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
  },
  {
    method: "GET",
    path: "/openapi.json",
    summary: "Get this document.",
    response: z.looseObject({}),
    handleRequest() {
      openApiDocument ??= buildOpenApiDocument(ROUTES, version);
      return openApiDocument;
    },
  },
];

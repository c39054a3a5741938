import type { MapOptions } from "@occam/core";
import * as z from "zod";
import { type ApiVersion, commonFields, defineObject, headersField, ignoreFields, rejectFields } from "./fields.js";
import { buildSessionOption, urlField } from "./url.js";

const SOURCES = { include: "all", only: "sitemap", skip: "homepage" } as const;

const mapFields = {
  url: urlField,
  limit: z.int().min(1).max(100_000).default(5000),
  search: z.string().optional().describe("Ranks the links before limit applies."),
  timeout: z.int().min(1).optional().describe("In milliseconds; clamped to the range 3000 to 30000."),
  headers: headersField,
  filterByPath: z.boolean().default(true).describe("Keep only the URLs under the path of url."),
  ignoreQueryParameters: z.boolean().default(true).describe("Keep one link for each path."),
  ...commonFields,
  ...ignoreFields("includeSubdomains", "useIndex", "ignoreCache"),
  ...rejectFields("location", "threatProtection", "useMock"),
};

export const mapSchemas = {
  v2: defineObject({ ...mapFields, sitemap: z.enum(["include", "only", "skip"]).default("include") }),
  v1: defineObject({
    ...mapFields,
    ignoreSitemap: z.boolean().optional(),
    sitemapOnly: z.boolean().optional(),
  }).transform((input) => ({
    ...input,
    sitemap: input.sitemapOnly ? ("only" as const) : input.ignoreSitemap ? ("skip" as const) : ("include" as const),
  })),
};

export const toMapOptions = (input: z.output<(typeof mapSchemas)[ApiVersion]>, url: string): MapOptions => ({
  source: SOURCES[input.sitemap],
  maxLinks: input.limit,
  focusQuery: input.search?.trim() || undefined,
  includeUnmatched: input.search?.trim() ? true : undefined,
  timeoutMs: input.timeout && Math.min(30_000, Math.max(3000, input.timeout)),
  // Nothing is under a file such as `/docs/index.html`, so its directory is the path.
  pathPrefix: input.filterByPath ? new URL(url).pathname.replace(/(?<=\/)[^/]*\.[a-z]{2,5}$/i, "") : undefined,
  ignoreQuery: input.ignoreQueryParameters,
  ...buildSessionOption(input.headers, [url]),
});

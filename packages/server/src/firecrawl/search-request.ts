import * as z from "zod";
import { type ApiVersion, commonFields, defineObject, expandTypeName, ignoreFields, rejectFields } from "./fields.js";
import { scrapeFields } from "./scrape-options.js";

const domains = z.array(z.string().trim().min(1)).max(256).default([]);
const sourceSchema = z.strictObject({
  type: z.literal("web"),
  ...rejectFields("tbs", "location", "filter"),
  ...ignoreFields("lang", "country"),
});

export const createSearchSchema = (version: ApiVersion) =>
  defineObject({
    query: z.string().trim().min(1).max(2000),
    limit: z
      .int()
      .min(1)
      .max(100)
      .default(version === "v1" ? 5 : 10)
      .describe("Clamped to 20."),
    sources: z.array(z.preprocess(expandTypeName, sourceSchema)).optional(),
    includeDomains: domains,
    excludeDomains: domains,
    timeout: z
      .int()
      .min(1)
      .default(60_000)
      .describe("In milliseconds, for the search and its pages; clamped to 300000."),
    scrapeOptions: defineObject(scrapeFields[version]).optional().describe("With a format, each hit is also read."),
    ...commonFields,
    ...ignoreFields("lang", "country", "ignoreInvalidURLs", "highlights", "toolDetail"),
    ...rejectFields("tbs", "location", "categories", "filter", "safe", "asyncScraping", "enterprise"),
    ...rejectFields("domainTools", "enrichment", "threatProtection"),
  });

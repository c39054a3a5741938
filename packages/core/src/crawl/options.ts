import * as z from "zod";
import { pageSchemaField } from "../pipeline/extraction.js";
import { urlField } from "../pipeline/options.js";
import { transcodeSchema } from "../pipeline/transcode-page.js";
import type { UrlIterable } from "./url-source.js";

/** The `transcode` options, without those that apply to a single URL. */
export const pageSchema = transcodeSchema
  .omit({
    url: true,
    cursor: true,
    ifNoneMatch: true,
    diffAgainst: true,
    deltaOnly: true,
  })
  .extend({ schema: pageSchemaField });

export type PageArgs = z.output<typeof pageSchema>;

const concurrencyLimit = z.int().min(1).max(1024);

const concurrencyFields = {
  concurrency: concurrencyLimit.default(16).describe("Maximum pages in flight."),
  perHost: concurrencyLimit.default(4).describe("Maximum pages in flight per host."),
  retries: z.int().min(0).max(10).optional().describe("Retries after a transient failure (default 2)."),
  hostThrottleMs: z.int().min(0).max(3_600_000).optional().describe("Minimum interval between requests to one host."),
};

const isIterable = (value: unknown) =>
  typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);

export const transcodeManySchema = z.strictObject({
  urls: z
    .custom<UrlIterable>(isIterable, "expected an array, or another iterable, of URLs")
    .describe("The URLs to read."),
  ...pageSchema.shape,
  ...concurrencyFields,
  respectRobots: z.boolean().optional().describe("Obey robots.txt and its Crawl-delay."),
  lookAhead: z
    .int()
    .min(1)
    .max(100_000)
    .optional()
    .describe("Maximum URLs buffered while searching for a host with a free slot."),
});

export type TranscodeManyArgs = z.output<typeof transcodeManySchema>;

const globs = z.array(z.string().trim().min(1).max(1000)).max(256).optional();
const patterns = z.array(z.string().min(1).max(300)).max(256).optional();
const manifest = z.union([z.string(), z.array(z.unknown())]).optional();

export const crawlSchema = z.strictObject({
  url: urlField,
  maxPages: z.int().min(1).default(5000).describe("Maximum pages, successful or failed."),
  maxDepth: z
    .int()
    .min(0)
    .optional()
    .describe("Maximum link depth from the start page. A page in a sitemap has depth 1."),
  includeUrls: globs.describe("Globs of URLs to crawl, such as /api/**. They replace the start URL's path prefix."),
  excludeUrls: globs.describe("Globs of URLs to skip, such as *.pdf."),
  includePatterns: patterns.describe(
    "Regular expressions, one of which a URL's path must contain. They narrow the scope.",
  ),
  excludePatterns: patterns.describe("Regular expressions of paths to skip."),
  matchFullUrl: z.boolean().optional().describe("Match those patterns against the whole URL, not only its path."),
  sitemaps: z.boolean().default(true).describe("Also read the pages that sitemaps list."),
  respectRobots: z.boolean().default(true).describe("Obey robots.txt and its Crawl-delay."),
  previous: manifest.describe("The previous run's manifest, for conditional requests and change detection."),
  resume: manifest.describe("The manifest of an interrupted run, whose pages are not fetched again."),
  ...concurrencyFields,
  ...pageSchema.omit({ preferLlmsTxt: true, cacheTtlS: true }).shape,
});

export type CrawlArgs = z.output<typeof crawlSchema>;

/** Selects the per-page options, because any other key would change `materializationKey`. */
export function pickPageArgs(args: object): PageArgs {
  return Object.fromEntries(Object.entries(args).filter(([name]) => name in pageSchema.shape));
}

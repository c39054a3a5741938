import type { CrawlOptions, TranscodeManyOptions } from "@occam/core";
import { compileUrlPatterns, stripUserinfo } from "@occam/core/operations";
import * as z from "zod";
import { ApiError } from "../http/errors.js";
import type { DocumentSpec } from "./document.js";
import { type ApiVersion, commonFields, defineObject, ignoreFields, rejectFields } from "./fields.js";
import { scrapeFields, toScrapePlan } from "./scrape-options.js";
import { buildSessionOption, findAbsoluteUrl, toAbsoluteUrl, urlField } from "./url.js";
import { toWebhook, type Webhook, webhookField } from "./webhook.js";

const DEFAULT_CRAWL_LIMIT = 10_000;
/** Bounds one job's share of the server. */
const MAX_CONCURRENCY = 16;

/** The arguments of a job's client call, as JSON. May contain secrets: header values, typed text and URL passwords. */
export type JobPlan = { document: DocumentSpec } & (
  | { kind: "batch"; urls: string[]; options: Omit<TranscodeManyOptions, "signal"> }
  | { kind: "crawl"; url: string; options: Omit<CrawlOptions, "signal"> }
);

export type JobKind = JobPlan["kind"];

export interface JobRequest {
  plan: JobPlan;
  webhook?: Webhook;
  /** For a crawl: what `/crawl/active` shows. It has no secrets. */
  listing?: { url: string; options: object };
}

const jobFields = {
  maxConcurrency: z.int().min(1).optional().describe(`Clamped to ${MAX_CONCURRENCY}.`),
  delay: z.number().min(0).max(60).optional().describe("Seconds between two requests to one host."),
  webhook: webhookField,
};

const toConcurrencyOptions = ({ maxConcurrency, delay }: z.output<z.ZodObject<typeof jobFields>>) => ({
  concurrency: Math.min(maxConcurrency ?? MAX_CONCURRENCY, MAX_CONCURRENCY),
  ...(delay ? { hostThrottleMs: Math.ceil(delay * 1000) } : {}),
});

export const createBatchSchema = (version: ApiVersion) =>
  defineObject({
    urls: z.array(z.string()).min(1),
    ignoreInvalidURLs: z.boolean().default(true),
    ...jobFields,
    ...scrapeFields[version],
    ...rejectFields("appendToId"),
  });

export function toBatchRequest(
  input: z.output<ReturnType<typeof createBatchSchema>>,
  maxUrls: number,
): JobRequest & { invalidURLs: string[] } {
  assertUrlCount("urls", input.urls.length, maxUrls);
  const absoluteUrls = input.urls.map(findAbsoluteUrl);
  const urls = absoluteUrls.filter((url) => url !== undefined);
  const invalidIndex = absoluteUrls.indexOf(undefined);
  if (urls.length === 0 || (invalidIndex >= 0 && !input.ignoreInvalidURLs))
    throw new ApiError("invalid_url", `urls.${invalidIndex}: expected an http(s) URL.`);
  const { options, document } = toScrapePlan(input as Parameters<typeof toScrapePlan>[0]);
  return {
    plan: {
      kind: "batch",
      urls,
      document,
      options: { ...options, ...buildSessionOption(input.headers, urls), ...toConcurrencyOptions(input) },
    },
    webhook: toWebhook(input.webhook),
    invalidURLs: input.urls.filter((_, index) => absoluteUrls[index] === undefined),
  };
}

const patterns = z.array(z.string().max(300)).max(256).default([]);
const depth = z.int().min(0);

const crawlFields = {
  url: urlField,
  limit: z.int().min(1).optional().describe(`Maximum pages, failed ones included. Default: ${DEFAULT_CRAWL_LIMIT}.`),
  maxDiscoveryDepth: depth.optional(),
  includePaths: patterns.describe("Regular expressions, one of which a path must contain."),
  excludePaths: patterns.describe("Regular expressions of paths to skip."),
  regexOnFullURL: z.boolean().default(false),
  crawlEntireDomain: z.boolean().default(false),
  ignoreRobotsTxt: z.boolean().default(false),
  ...jobFields,
  ...commonFields,
  ...ignoreFields("deduplicateSimilarURLs"),
  ...rejectFields("allowSubdomains", "allowExternalLinks", "ignoreQueryParameters", "robotsUserAgent"),
  ...rejectFields("prompt", "zeroDataRetention", "threatProtection"),
};

export const crawlSchemas = {
  v2: defineObject({
    ...crawlFields,
    sitemap: z.enum(["include", "skip"]).default("include"),
    scrapeOptions: defineObject(scrapeFields.v2).prefault({}),
  }),
  v1: defineObject({
    ...crawlFields,
    ignoreSitemap: z.boolean().default(false),
    allowBackwardLinks: z.boolean().default(false),
    maxDepth: depth.default(10),
    scrapeOptions: defineObject(scrapeFields.v1).prefault({}),
  }).transform(({ ignoreSitemap, allowBackwardLinks, maxDepth, ...input }) => ({
    ...input,
    sitemap: ignoreSitemap ? "skip" : "include",
    crawlEntireDomain: input.crawlEntireDomain || allowBackwardLinks,
    maxDiscoveryDepth: input.maxDiscoveryDepth ?? maxDepth,
  })),
};

export async function toCrawlRequest(
  input: z.output<(typeof crawlSchemas)[ApiVersion]>,
  maxUrls: number,
): Promise<JobRequest> {
  const { url: inputUrl, scrapeOptions, webhook, limit = Math.min(DEFAULT_CRAWL_LIMIT, maxUrls) } = input;
  assertUrlCount("limit", limit, maxUrls);
  const url = toAbsoluteUrl(inputUrl);
  // A crawl always reads live pages.
  const { options, document } = toScrapePlan({ ...scrapeOptions, storeInCache: false });
  const urlPatterns = {
    includePatterns: input.includePaths.filter(Boolean),
    excludePatterns: input.excludePaths.filter(Boolean),
    matchFullUrl: input.regexOnFullURL,
  };
  await compileUrlPatterns(urlPatterns).catch(({ message }: Error) => {
    throw new ApiError("invalid_arguments", message.replace(/^(\w+)Patterns/, "$1Paths"));
  });
  const { includePaths, excludePaths, maxDiscoveryDepth, crawlEntireDomain, sitemap, ignoreRobotsTxt, delay } = input;
  const listedOptions = {
    limit,
    includePaths,
    excludePaths,
    maxDiscoveryDepth,
    crawlEntireDomain,
    sitemap,
    ignoreRobotsTxt,
    delay,
  };
  return {
    plan: {
      kind: "crawl",
      url,
      document,
      options: {
        ...options,
        ...buildSessionOption(scrapeOptions.headers, [url]),
        ...toConcurrencyOptions(input),
        ...urlPatterns,
        maxPages: limit,
        maxDepth: maxDiscoveryDepth,
        includeUrls: crawlEntireDomain ? ["/**"] : undefined,
        sitemaps: sitemap !== "skip",
        respectRobots: !ignoreRobotsTxt,
      },
    },
    webhook: toWebhook(webhook),
    listing: { url: stripUserinfo(url), options: { ...listedOptions, scrapeOptions: { formats: document.formats } } },
  };
}

function assertUrlCount(name: string, count: number, maxUrls: number): void {
  if (count > maxUrls)
    throw new ApiError(
      "invalid_arguments",
      `${name}: expected at most ${maxUrls} URLs (OCCAM_SERVER_MAX_JOB_URLS), received ${count}.`,
    );
}

import * as z from "zod";
import { crawlSchema } from "../crawl/options.js";
import type { CrawlProgress } from "../crawl/types.js";
import { type Failed, OccamError } from "../failure.js";
import { assertUrlAllowed } from "../net/ssrf-guard.js";
import type { ClientContext } from "../pipeline/context.js";
import { isHandle } from "../pipeline/handles.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { backendFields } from "../pipeline/options.js";
import type { PipelineConfig } from "../pipeline/types.js";
import type { SiteSearchResult } from "../site-index/types.js";
import type { Operation } from "./operation.js";

const CRAWL_DEFAULTS = { maxPages: 5000, crawlTimeoutMs: 120_000, maxAgeS: 900 };

export const searchSiteSchema = z.strictObject({
  site: z
    .string()
    .regex(/\S/, "expected a non-blank string")
    .describe("The output directory of a crawl or a batch, or an http(s) URL to crawl first."),
  query: z.string().trim().min(1).max(2000).meta({
    description: "A question or keywords, as plain text.",
    toolDescription: "A question or keywords",
  }),
  maxResults: z
    .int()
    .min(1)
    .max(50)
    .default(5)
    .meta({ description: "Maximum passages.", toolDescription: "Default 5" }),
  maxPages: z
    .int()
    .min(1)
    .optional()
    .describe(
      `For a URL: maximum new pages in this call (default ${CRAWL_DEFAULTS.maxPages}). A later call continues.`,
    ),
  crawlTimeoutMs: z
    .int()
    .min(1)
    .max(86_400_000)
    .optional()
    .describe(`For a URL: how long this call may crawl (default ${CRAWL_DEFAULTS.crawlTimeoutMs}).`),
  maxAgeS: z
    .int()
    .min(0)
    .optional()
    .describe(`For a URL: refresh a finished crawl that is older than this (default ${CRAWL_DEFAULTS.maxAgeS}).`),
  includeUrls: crawlSchema.shape.includeUrls,
  excludeUrls: crawlSchema.shape.excludeUrls,
  ...backendFields,
  onProgress: z
    .custom<(progress: CrawlProgress) => void>((value) => typeof value === "function", "expected a function")
    .optional()
    .describe("Called after each page that is crawled."),
});

type SearchSiteArgs = z.output<typeof searchSiteSchema>;

export const searchSite: Operation<typeof searchSiteSchema, SiteSearchResult, PipelineConfig> = {
  name: "searchSite",
  summary: "Search a crawled directory or a whole site, with citations.",
  positional: ["site", "query"],
  schema: searchSiteSchema,
  async run(args, context, signal) {
    if (isHandle(args.site) || /^\s*[a-z][a-z\d+.-]+:\/\//i.test(args.site)) return searchUrl(args, context, signal);
    const { site, query, maxResults, onProgress: _, ...crawlOptions } = args;
    const [name] = Object.entries(crawlOptions).find(([, value]) => value !== undefined) ?? [];
    if (name) throw new OccamError("invalid_arguments", `${name}: requires a URL as site, received a directory.`);
    const { searchDirectory } = await import("../site-index/search-directory.js");
    const { siteIndexRoot } = context.settings;
    const { warnings, ...found } = await searchDirectory(site, { query, maxResults, siteIndexRoot, signal });
    return { ok: true, ...found, ...buildAgentHints(warnings) };
  },
};

async function searchUrl(
  args: SearchSiteArgs,
  context: ClientContext<PipelineConfig>,
  signal: AbortSignal | undefined,
): Promise<SiteSearchResult | Failed> {
  const [{ crawlSite, readManifestSize }, { searchDirectory }, { evictSites, markSiteUsed }] = await Promise.all([
    import("../site-index/crawl-site.js"),
    import("../site-index/search-directory.js"),
    import("../site-index/site-store.js"),
  ]);
  const { site: url, query, maxResults, onProgress, ...options } = args;
  const {
    maxPages = CRAWL_DEFAULTS.maxPages,
    crawlTimeoutMs = CRAWL_DEFAULTS.crawlTimeoutMs,
    maxAgeS = CRAWL_DEFAULTS.maxAgeS,
    ...scope
  } = options;
  const crawlOptions = { scope: { ...scope, url }, query, maxPages, crawlTimeoutMs, maxAgeS, onProgress };
  const { directory, state, failed, hasCrawled } = await crawlSite(context, crawlOptions, signal);
  const { settings } = context;
  const { siteIndexRoot, siteIndexMaxBytes } = settings;
  try {
    if (failed && (await readManifestSize(directory)) === undefined) return failed;
    // A client with another `allowUrl` may have saved the page.
    const isAllowed = (href: string) =>
      assertUrlAllowed(new URL(href), settings).then(
        () => true,
        () => false,
      );
    const { warnings, ...found } = await searchDirectory(directory, {
      query,
      maxResults,
      siteIndexRoot,
      isAllowed,
      signal,
    });
    if (failed && found.pageCount === 0) return failed;
    if (failed)
      warnings.push(`crawl_failed: the results are from the pages that were saved earlier. ${failed.failure.message}`);
    return {
      ok: true,
      ...found,
      ...(state && { coverage: state.coverage }),
      ...buildAgentHints([...warnings, ...(state?.warnings ?? [])]),
    };
  } finally {
    await markSiteUsed(directory);
    if (hasCrawled) await evictSites(siteIndexRoot, siteIndexMaxBytes, directory);
  }
}

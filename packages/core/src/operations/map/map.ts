import * as z from "zod";
import type { Decision, Failed } from "../../failure.js";
import type { ClientContext } from "../../pipeline/context.js";
import { sessionFields, urlField } from "../../pipeline/options.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import type { RequestTrace } from "../../pipeline/trace.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { shapeFields } from "../../shape/options.js";
import { createEmptyTrace, type Operation } from "../operation.js";
import type { DiscoveryOptions } from "./link-set.js";
import { discoverAllLinks } from "./merged-links.js";
import { discoverPageLinks } from "./page-links.js";
import { discoverSitemapLinks } from "./sitemap-links.js";
import type { MapFailure, MapResult, MapSuccess } from "./types.js";

export const MAX_DIGEST_URLS = 8;
const CONCURRENCY = 4;
const FETCH_FAILED = /^(?:network_error|dns_error|tls_error|redirect_loop|response_too_large|response_truncated)$/;

export const mapSchema = z.strictObject({
  url: urlField,
  source: z
    .preprocess(
      (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
      z.enum(["homepage", "sitemap", "robots", "all"]),
    )
    .default("homepage")
    .describe(
      "Where to look: on the page itself, in the site's sitemaps, only in those that robots.txt names, or (all) on the page and in the sitemaps.",
    ),
  maxLinks: z.int().min(1).max(100_000).default(32).describe("Most links to return."),
  pathPrefix: z
    .string()
    .startsWith("/")
    .transform((path) => new URL(`http://host${path}`).pathname)
    .optional()
    .describe("Keep only the links at or below this path, such as /docs."),
  ignoreQuery: z.boolean().optional().describe("Keep one link for each path, whatever its query string."),
  sameDomain: z
    .boolean()
    .default(true)
    .meta({ description: "Drop links to other sites.", toolDescription: "Default true" }),
  filterNonsense: z
    .boolean()
    .default(true)
    .meta({ description: "Drop assets, bundles, mailto: and links such as log out.", toolDescription: "Default true" }),
  focusQuery: shapeFields.focusQuery.meta({
    description: "What you are looking for. Only matching links are returned, best first.",
    toolDescription: "Best matches first",
  }),
  includeUnmatched: z
    .boolean()
    .optional()
    .describe("With focusQuery, also return the links that do not match it, last."),
  timeoutMs: z
    .int()
    .min(3000)
    .max(30_000)
    .default(15_000)
    .meta({ description: "Time for all requests, from 3000 to 30000.", toolDescription: "3000 to 30000" }),
  ...sessionFields,
});

type MapArgs = z.output<typeof mapSchema> & DiscoveryOptions;

export const map: Operation<typeof mapSchema, MapResult, PipelineConfig> = {
  name: "map",
  summary: "List a site's pages, from the links on one page or from its sitemaps.",
  positional: ["url"],
  schema: mapSchema,
  run: (args, context, signal) => mapSite(context, { ...args, concurrency: CONCURRENCY }, signal),
  extendFailure: (failed, url) => toMapFailure(failed, createEmptyTrace(url)),
};

export function mapSite(
  context: ClientContext<PipelineConfig>,
  args: MapArgs,
  signal?: AbortSignal,
): Promise<MapResult> {
  return runRequest(
    context,
    { ...args, softDeadlineMs: args.timeoutMs },
    signal,
    (request) => listPages(request, args),
    toMapFailure,
  );
}

async function listPages(request: RequestContext, args: MapArgs): Promise<MapSuccess> {
  const { source, focusQuery, maxLinks } = args;
  const { trace } = request;
  const { set, partial, expanded } =
    source === "homepage"
      ? await discoverPageLinks(request, args)
      : source === "all"
        ? await discoverAllLinks(request, args)
        : await discoverSitemapLinks(request, args, source === "robots");

  const ranked = set.getRankedLinks();
  const matching = focusQuery && !args.includeUnmatched ? ranked.filter(({ score }) => score > 0) : ranked;
  const links = matching.slice(0, maxLinks).map(({ link }) => link);
  const warnings = [...trace.warnings];
  if (focusQuery && !ranked[0]?.score)
    warnings.push("focus_not_found: no title or address has a word of the focus. Use other words, or no focus.");
  if (!focusQuery && set.size > maxLinks) warnings.push("links_capped: the site has more. A focus ranks all of them.");
  return {
    ok: true,
    url: trace.url,
    finalUrl: trace.finalUrl,
    source,
    links,
    linkCount: links.length,
    filtered: set.filteredCount,
    ...(focusQuery !== undefined && { focusQuery }),
    ...(partial && { partial }),
    ...(expanded && { expanded }),
    agentHints: { suggestedNext: "occam_digest", maxDigestUrls: MAX_DIGEST_URLS, warnings },
    timestamp: new Date().toISOString(),
  };
}

function toMapFailure(result: Failed, trace: RequestTrace): MapFailure {
  const { code, message, statusCode, retryable } = result.failure;
  return {
    ...result,
    agentMeta: { decisions: result.agentMeta.decisions.flatMap(toMapDecision) },
    ...(FETCH_FAILED.test(code) && {
      failure: { code: "extraction_failed", message, reason: code, ...(retryable && { retryable }) },
    }),
    // `map` never uses a browser, so the default hint for thin_extract does not apply.
    ...(code === "thin_extract" && {
      failure: { code, message },
      agentMeta: {
        decisions: [{ action: "retry_map", reason: "A sitemap may list the pages.", parameter: "source=sitemap" }],
      },
    }),
    url: trace.url,
    ...(trace.hops.length > 0 && { finalUrl: trace.finalUrl }),
    ...(statusCode !== undefined && { statusCode }),
    timestamp: new Date().toISOString(),
  };
}

/** The default decisions are those of `transcode`. `map` has no browser to retry with. */
function toMapDecision(decision: Decision): Decision[] {
  if (decision.action !== "retry_transcode") return [decision];
  return decision.parameter ? [] : [{ ...decision, action: "retry_map" }];
}

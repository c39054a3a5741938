import pLimit from "p-limit";
import * as z from "zod";
import { toFailure } from "../../failure.js";
import { type ClientContext, defineClientResource } from "../../pipeline/context.js";
import { getNetwork } from "../../pipeline/crawl-policy.js";
import { getHandleRegistry, HANDLE_TTL_S } from "../../pipeline/handles.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { SlidingWindowLimiter } from "../../scheduling/sliding-window-limiter.js";
import { createBuiltInProvider, createBuiltInProviders } from "../../search/built-in.js";
import { mergeSearches } from "../../search/fanout.js";
import type { SearchHit, SearchProvider } from "../../search/provider.js";
import { runSearch } from "../../search/run-search.js";
import { getPageKey } from "../../sitemap/site.js";
import type { Operation } from "../operation.js";
import { probeUrl } from "../probe/probe.js";
import type { SearchResult, SearchSuccess } from "./types.js";

const PROBE_TIMEOUT_MS = 5000;
const PARALLEL_PROBES = 5;
/** For a failed probe: lower than a page that needs a browser, higher than a wall. */
const UNKNOWN_EXTRACTABILITY = 0.4;

type SearchContext = ClientContext<PipelineConfig>;

const getRateLimiters = defineClientResource(() => new Map<string, SlidingWindowLimiter>());

const searchSchema = z.strictObject({
  query: z.string().trim().min(1, "must not be blank").max(2000).describe("What to search the web for."),
  maxResults: z
    .int()
    .min(1)
    .max(20)
    .default(8)
    .meta({ description: "Maximum results to return, from 1 to 20.", toolDescription: "1 to 20, default 8" }),
  rerank: z.boolean().optional().meta({
    description: "Probe each result, and sort the results by extractability.",
    toolDescription: "Readable pages first; slower",
  }),
});

export const search: Operation<typeof searchSchema, SearchResult, PipelineConfig> = {
  name: "search",
  summary: "Search the web.",
  positional: ["query"],
  schema: searchSchema,
  async run(args, context, signal) {
    try {
      return await searchWeb(args, context, signal);
    } catch (error) {
      signal?.throwIfAborted();
      return { ...toFailure(error), query: args.query };
    }
  },
};

async function searchWeb(
  { query, maxResults, rerank }: z.output<typeof searchSchema>,
  context: SearchContext,
  signal: AbortSignal | undefined,
): Promise<SearchSuccess> {
  const { hits: allHits, warnings = [], ...source } = await queryProviders(query, maxResults, context, signal);
  const found = allHits.slice(0, maxResults);
  const hits = rerank && found.length > 1 ? await sortByExtractability(found, context, signal) : found;
  const handles = getHandleRegistry(context).issueHandles(hits.map(({ url }) => url));
  return {
    ok: true,
    query,
    ...source,
    count: hits.length,
    results: handles.flatMap((handle, i) => (hits[i] ? { ...handle, ...hits[i] } : [])),
    handleTtlS: HANDLE_TTL_S,
    handleScope: "process",
    agentHints: {
      suggestedNext: hits.length > 0 ? "occam_transcode" : "none",
      ...(warnings.length > 0 && { warnings }),
    },
  };
}

async function queryProviders(
  query: string,
  maxResults: number,
  context: SearchContext,
  signal: AbortSignal | undefined,
): Promise<Pick<SearchSuccess, "provider" | "providersUsed"> & { hits: SearchHit[]; warnings?: string[] }> {
  const { settings, config } = context;
  const queryProvider = (provider: SearchProvider, timeoutMs: number) => {
    const rateLimiter = getRateLimiters(context).getOrInsertComputed(
      provider.name,
      () => new SlidingWindowLimiter(settings),
    );
    return runSearch(provider, query, { maxResults, timeoutMs, rateLimiter, signal });
  };
  if (config.search || !settings.searchProviders?.length) {
    const provider = config.search ?? createBuiltInProvider(settings, getNetwork(context));
    return { provider: provider.name, hits: dedupeHits(await queryProvider(provider, settings.searchTimeoutMs)) };
  }
  const { providers, warnings } = createBuiltInProviders(settings, getNetwork(context));
  // All providers start together, so the timeout for all of them is one more bound on each.
  const timeoutMs = Math.min(
    settings.searchProviderTimeoutMs,
    settings.searchFanoutTimeoutMs ?? Number.POSITIVE_INFINITY,
  );
  const merged = await mergeSearches(
    providers.map((provider) => ({ name: provider.name, hits: queryProvider(provider, timeoutMs) })),
  );
  return { provider: "fanout", ...merged, warnings: [...warnings, ...merged.warnings] };
}

function dedupeHits(hits: SearchHit[]): SearchHit[] {
  const byPageKey = new Map<string, SearchHit>();
  for (const hit of hits) byPageKey.getOrInsert(getPageKey(new URL(hit.url)), hit);
  return [...byPageKey.values()];
}

/** Hits with the same score keep the provider's order. */
async function sortByExtractability(hits: SearchHit[], context: SearchContext, signal: AbortSignal | undefined) {
  const scored = await pLimit(PARALLEL_PROBES).map(hits, async (hit) => {
    const probed = await probeUrl({ url: hit.url, timeoutMs: PROBE_TIMEOUT_MS }, context, signal);
    if (!probed.ok) return { ...hit, extractability: UNKNOWN_EXTRACTABILITY };
    const { extractability, backend } = probed.recommendation;
    return { ...hit, extractability, recommendedBackend: backend };
  });
  return scored.sort((a, b) => b.extractability - a.extractability);
}

import type { ClientContext } from "../pipeline/context.js";
import { type RunRequestOptions, runRequest } from "../pipeline/run-request.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { SitemapReader } from "../sitemap/sitemap-reader.js";
import type { Link } from "./frontier.js";
import { isNotFound } from "./manifest.js";

const MAX_SEEDS = 200_000;
const DEADLINE_MS = 120_000;
const TRANSIENT_CODES = /^(?:timeout|http_(?:429|503))$/;

export interface Seeds {
  links: Link[];
  /** One for each sitemap that was expected and could not be read. */
  warnings: string[];
}

/** Returns the URLs in a site's sitemaps that `filter` accepts. */
export async function fetchSitemapSeeds(
  context: ClientContext<PipelineConfig>,
  options: RunRequestOptions,
  filter: (url: URL) => Promise<boolean>,
  signal: AbortSignal | undefined,
): Promise<Seeds> {
  const links: Link[] = [];
  const outcome = await runRequest(context, { ...options, deadlineMs: DEADLINE_MS }, signal, async (request) => {
    const sitemaps = new SitemapReader(request);
    for await (const { url, title } of sitemaps) {
      if (links.length === MAX_SEEDS) return [`sitemap_partial: only the first ${MAX_SEEDS} sitemap URLs were used.`];
      if (await filter(url)) links.push({ url: url.href, text: title });
    }
    // A missing sitemap hides no page, but one that timed out or was rate-limited may.
    const relevantErrors = sitemaps.errors.filter(({ expected, error }) =>
      expected ? !isNotFound(error) : TRANSIENT_CODES.test(error.code),
    );
    return relevantErrors.map(({ url, error }) => `sitemap_unread: ${url.href} (${error.code})`);
  });
  return { links, warnings: Array.isArray(outcome) ? outcome : [`sitemap_partial: ${outcome.failure.message}`] };
}

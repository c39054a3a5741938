import { OccamError } from "../../failure.js";
import type { ClientContext } from "../../pipeline/context.js";
import { getHandleRegistry } from "../../pipeline/handles.js";
import type { PipelineConfig, SessionOptions } from "../../pipeline/types.js";
import { mapSchema, mapSite } from "../map/map.js";
import { matchesFocus, rankLinks } from "../map/rank-links.js";
import type { MapResult, MapSource } from "../map/types.js";

/** Input errors, which neither another link source nor a retry can fix. */
export const INPUT_ERROR_CODES =
  /^(?:invalid_(?:arguments|url|session_profile)|session_profile_not_found|private_url_blocked|url_not_allowed|\w+_handle)$/;

/** The pages that a digest is to read. */
export interface Sources {
  urls: string[];
  warnings: string[];
  /** Set if the URLs were discovered from a page. */
  sourceUrl?: string;
}

interface DiscoveryOptions extends SessionOptions {
  sourceUrl: string;
  focusQuery?: string;
  maxLinks: number;
}

/**
 * Returns the first `maxUrls` distinct URLs. Handles are resolved now, because a concurrent search may invalidate them.
 */
export function selectInputUrls(context: ClientContext, inputUrls: readonly string[], maxUrls: number): Sources {
  const byHref = new Map<string, string>();
  for (const url of inputUrls.map((text) => tryResolveHandle(context, text).trim()).filter(Boolean)) {
    byHref.getOrInsert(URL.parse(url)?.href ?? url, url);
  }
  if (byHref.size === 0) throw new OccamError("invalid_urls", "urls: expected at least 1 non-blank URL, received 0.");
  const warnings = byHref.size > maxUrls ? [`urls_capped: only the first ${maxUrls} of ${byHref.size} were read.`] : [];
  return { urls: [...byHref.values()].slice(0, maxUrls), warnings };
}

function tryResolveHandle(context: ClientContext, text: string): string {
  try {
    return getHandleRegistry(context).resolveHandle(text);
  } catch {
    // The request for this item fails with the same error, without affecting the other items.
    return text;
  }
}

/** Returns the page's links, and the site's sitemap URLs if it has no link or none that matches `focusQuery`. */
export async function discoverUrls(
  context: ClientContext<PipelineConfig>,
  { sourceUrl: url, focusQuery, maxLinks, session, sessionProfile }: DiscoveryOptions,
  signal: AbortSignal | undefined,
): Promise<Sources> {
  const args = mapSchema.parse({ url, includeUnmatched: true, focusQuery, maxLinks, session, sessionProfile });
  const mapSource = (source: MapSource) =>
    mapSite(context, { ...args, source, concurrency: 1, menusLast: true }, signal);

  const page = await mapSource("homepage");
  if (!page.ok && INPUT_ERROR_CODES.test(page.failure.code))
    throw new OccamError(page.failure.code, page.failure.message);
  const isSufficient = page.ok
    ? focusQuery === undefined || page.links.some((link) => matchesFocus(focusQuery, link))
    : !/^(?:thin_extract|unsupported_content_type)$/.test(page.failure.code);
  const maps: MapResult[] = isSufficient ? [page] : [page, await mapSource("sitemap")];

  const found = maps.flatMap((map) => (map.ok ? map.links : []));
  if (!page.ok && found.length === 0) {
    const { code, message } = page.failure;
    throw new OccamError("invalid_urls", `sourceUrl: no links were found. ${message}`, { reason: code });
  }
  const merged = maps.length > 1 && focusQuery ? rankLinks(focusQuery, found).map(({ link }) => link) : found;
  // If no link matches, the text of the first pages still may.
  const matching = focusQuery
    ? rankLinks(focusQuery, merged)
        .filter(({ score }) => score > 0)
        .map(({ link }) => link)
    : [];
  return {
    urls: [
      ...new Set(
        (matching.length > 0 ? merged.filter((link) => matching.includes(link)) : merged).map((link) => link.url),
      ),
    ].slice(0, maxLinks),
    warnings: maps.some((map) => map.ok && map.partial) ? ["discovery_partial: not every link could be listed."] : [],
    sourceUrl: page.url,
  };
}

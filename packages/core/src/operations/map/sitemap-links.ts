import { OccamError } from "../../failure.js";
import type { RequestContext } from "../../pipeline/run-request.js";
import { type SitemapError, SitemapReader } from "../../sitemap/sitemap-reader.js";
import { type DiscoveredLinks, type DiscoveryOptions, LinkSet } from "./link-set.js";
import { rankLinks } from "./rank-links.js";

const MAX_REPORTED_FAILURES = 5;
/** Failure codes that mean a URL has no sitemap. */
const NOT_FOUND_CODE = /^(?:sitemap_not_found|http_(?:40[04-6]|410|error)|redirect_loop|invalid_url)$/;

/** Collects links from the site's sitemaps: all of them with `focusQuery`, and otherwise just over `maxLinks`. */
export async function discoverSitemapLinks(
  request: RequestContext,
  search: DiscoveryOptions,
  declaredOnly: boolean,
): Promise<DiscoveredLinks> {
  const { focusQuery, maxLinks, concurrency: parallel } = search;
  const prefer = focusQuery === undefined ? undefined : (files: URL[]) => sortByRelevance(focusQuery, files);
  const sitemaps = new SitemapReader(request, { declaredOnly, parallel, sortFiles: prefer });
  const set = new LinkSet(search, sitemaps.sites);
  const { warnings } = request.trace;
  let timedOut = false;
  try {
    for await (const entry of sitemaps) {
      set.add(entry);
      // One link past `maxLinks` is enough for the `links_capped` warning.
      if (focusQuery === undefined && set.size > maxLinks) break;
    }
  } catch (error) {
    if (!(error instanceof OccamError) || set.size === 0) throw error;
    timedOut = true;
  }
  if (set.size === 0) throw createNotFoundError(sitemaps.errors, set.filteredCount, declaredOnly);

  const failures = sitemaps.errors.filter(({ expected }) => expected);
  if (timedOut) warnings.push("sitemap_partial: time ran out before every sitemap was read.");
  warnings.push(
    ...failures.slice(0, MAX_REPORTED_FAILURES).map((miss) => `sitemap_unread: ${formatSitemapError(miss)}`),
  );
  const wasTruncated = failures.some(({ error }) =>
    /^(?:response_too_large|response_truncated|timeout)$/.test(error.code),
  );
  return { set, partial: timedOut || wasTruncated };
}

function sortByRelevance(query: string, files: URL[]): URL[] {
  const described = files.map((file) => ({ file, url: file.href, path: file.pathname }));
  return rankLinks(query, described).map(({ link }) => link.file);
}

const formatSitemapError = ({ url, error }: SitemapError) => `${url.href} (${error.code})`;

/** An unreachable site must not be reported as `sitemap_not_found`. */
function createNotFoundError(misses: SitemapError[], filtered: number, declaredOnly: boolean): OccamError {
  const createError = (message: string) => new OccamError("sitemap_not_found", message);
  if (filtered > 0) return createError(`The sitemaps list only ${filtered} links, which the filters dropped.`);
  const declaredFailure = misses.find(({ expected }) => expected);
  if (declaredFailure)
    return createError(`No sitemap gave a page. One could not be read: ${formatSitemapError(declaredFailure)}.`);
  const blockingError = misses.find(({ error }) => !NOT_FOUND_CODE.test(error.code))?.error;
  const { reason, statusCode } = blockingError?.details ?? {};
  if (blockingError && reason === "robots_unavailable" && statusCode !== undefined)
    return new OccamError(`http_${statusCode}`, blockingError.message, blockingError.details);
  const where = declaredOnly ? "in robots.txt" : "in robots.txt or at the usual addresses";
  return blockingError ?? createError(`No sitemap with pages in it was found ${where}.`);
}

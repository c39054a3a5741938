import type { DiscardedTextStats } from "../../ranking/bm25.js";
import { isNonContentLink } from "../../sitemap/link-filter.js";
import { getPageKey, getSiteKey } from "../../sitemap/site.js";
import type { SitemapEntry } from "../../sitemap/sitemap-reader.js";
import { rankLinks } from "./rank-links.js";
import type { MapLink } from "./types.js";

const MAX_TITLE_LENGTH = 200;
/** At this size, only the best `RETAINED_LINK_COUNT` links are kept, which bounds memory for a site of any size. */
const MAX_STORED_LINKS = 500;
/** Both limits grow with a larger `maxLinks`. */
const RETAINED_LINK_COUNT = 250;
/** Links that outlive a scavenge make V8 grow its young generation, by up to 56 MiB, so most are discarded early. */
const BATCH_SIZE = 64;
const MAX_DROPPED_KEYS = 2000;

export interface LinkFilters {
  sameDomain: boolean;
  filterNonsense: boolean;
  focusQuery?: string;
  maxLinks: number;
  pathPrefix?: string;
  ignoreQuery?: boolean;
}

/** The links that pass the filters, deduplicated by page. */
export class LinkSet {
  readonly #kept = new Map<string, MapLink>();
  readonly #dropped = new Set<string>();
  readonly #discarded: DiscardedTextStats = { count: 0, documentFrequency: [] };
  /** The worst link that the last pruning retained. A later link is kept only if it ranks higher. */
  #cutoff?: MapLink;
  #batch = new Map<MapLink, string>();
  /** How many links the filters dropped. */
  filteredCount = 0;

  constructor(
    private readonly filters: LinkFilters,
    readonly sites: ReadonlySet<string>,
  ) {}

  get size(): number {
    return this.#kept.size;
  }

  get links(): MapLink[] {
    this.#flushBatch();
    return [...this.#kept.values()];
  }

  /** Sorted by relevance to `focusQuery`, or without one in insertion order. */
  getRankedLinks(links = this.links) {
    const { focusQuery } = this.filters;
    if (focusQuery !== undefined) return rankLinks(focusQuery, links, this.#discarded);
    return links.map((link) => ({ link, score: 0, closest: [] }));
  }

  add({ url, title: fullTitle, lastmod }: SitemapEntry): void {
    const { ignoreQuery, maxLinks } = this.filters;
    const key = getPageKey(ignoreQuery && url.search ? Object.assign(new URL(url), { search: "" }) : url);
    const title = fullTitle?.slice(0, MAX_TITLE_LENGTH);
    const existing = this.#kept.get(key);
    if (existing) {
      if (title) existing.title ??= title;
      if (ignoreQuery && !url.search) existing.url = url.href;
    } else if (!this.#passesFilters(url)) {
      if (!this.#dropped.has(key)) this.filteredCount++;
      if (this.#dropped.size < MAX_DROPPED_KEYS) this.#dropped.add(key);
    } else {
      const link = {
        url: url.href,
        ...(title && { title }),
        path: url.pathname + url.hash,
        ...(lastmod && { lastmod }),
      };
      if (!this.#cutoff) this.#kept.set(key, link);
      else if (this.#batch.set(link, key).size >= BATCH_SIZE) this.#flushBatch();
      if (this.#kept.size >= Math.max(MAX_STORED_LINKS, 3 * maxLinks))
        this.#pruneLinks(Math.max(RETAINED_LINK_COUNT, maxLinks + 1));
    }
  }

  #passesFilters(url: URL): boolean {
    const { sameDomain, filterNonsense, pathPrefix } = this.filters;
    if (pathPrefix && !`${url.pathname}/`.startsWith(pathPrefix.replace(/\/?$/, "/"))) return false;
    return (!sameDomain || this.sites.has(getSiteKey(url))) && !(filterNonsense && isNonContentLink(url));
  }

  #flushBatch(): void {
    if (!this.#cutoff || this.#batch.size === 0) return;
    const ranked = this.getRankedLinks([this.#cutoff, ...this.#batch.keys()]);
    const cutoffIndex = ranked.findIndex(({ link }) => link === this.#cutoff);
    for (const { link } of ranked.slice(0, cutoffIndex)) this.#kept.getOrInsert(this.#batch.get(link) ?? "", link);
    this.#countDiscarded(ranked.slice(cutoffIndex + 1));
    // `clear` would link the old hash table to the new one, and so keep every batch alive until a full collection.
    this.#batch = new Map();
  }

  #pruneLinks(retainedCount: number): void {
    const ranked = this.getRankedLinks();
    const best = new Set(ranked.slice(0, retainedCount).map(({ link }) => link));
    for (const [key, link] of this.#kept) if (!best.has(link)) this.#kept.delete(key);
    this.#cutoff = ranked[retainedCount - 1]?.link;
    this.#countDiscarded(ranked.slice(retainedCount));
  }

  #countDiscarded(ranked: { closest: readonly number[] }[]): void {
    const { documentFrequency } = this.#discarded;
    this.#discarded.count += ranked.length;
    for (const { closest } of ranked)
      for (const [term, similarity] of closest.entries())
        documentFrequency[term] = (documentFrequency[term] ?? 0) + similarity;
  }
}

/** The links from one `source`. */
export interface DiscoveredLinks {
  set: LinkSet;
  partial?: boolean;
  expanded?: boolean;
}

export interface DiscoveryOptions extends LinkFilters {
  /** The maximum number of concurrent requests to the site. */
  concurrency: number;
  /** Lists a page's own links before those of its menus. */
  menusLast?: boolean;
}

import type { PartialEntry } from "../document.js";
import type { Failed } from "../failure.js";
import type { AgentHints } from "../pipeline/types.js";
import type { MarkdownCitation } from "../receipt/markdown-citation.js";

/** One passage of a page. */
export interface SiteSearchHit {
  url: string;
  title: string;
  /** The headings above the passage, outermost first. */
  headings: string[];
  /** Plain text, equal to `citation.quote`. */
  text: string;
  /** Comparable only within one call. */
  score: number;
  /** What the saved page is known to lack. */
  partial?: PartialEntry[];
  citation: MarkdownCitation;
}

/** How much of a site was crawled. */
export interface SiteCoverage {
  /** Every page that was discovered has been read whole. */
  complete: boolean;
  /** Discovered pages that a later call will fetch. */
  remainingCount: number;
  /** Pages that could not be read, other than by a 404 or 410. */
  failedCount: number;
  /** When the crawl last ran. */
  crawledAt: string;
}

export interface SiteSearchSuccess {
  ok: true;
  /** Best first, with at most two from a page. Empty if no page matches. */
  results: SiteSearchHit[];
  /** The number of pages that were searched. */
  pageCount: number;
  /** Present for a URL. */
  coverage?: SiteCoverage;
  agentHints?: AgentHints;
}

export type SiteSearchResult = SiteSearchSuccess | Failed;

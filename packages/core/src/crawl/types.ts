import type { TranscodeResult } from "../pipeline/types.js";
import type { Change, ManifestEntry } from "./manifest.js";
import type { PageReport } from "./page-report.js";

/** A failure of the whole call has none of these fields. */
export type CrawlResult = TranscodeResult & {
  depth?: number;
  /** Relative to `previous`. A failure is `gone` only for a 404 or 410. After a 304, `markdown` is empty. */
  change?: Change;
  /** This page's line of the manifest. */
  entry?: ManifestEntry;
};

export type SkipReason =
  | "out_of_scope"
  | "excluded"
  | "robots_disallowed"
  | "not_a_page"
  | "duplicate"
  | "trap"
  | "max_depth"
  | "max_pages"
  | "stopped";

export interface Skip {
  url: string;
  reason: SkipReason;
  /** For a `duplicate`, the URL of the original. */
  duplicateOf?: string;
}

/**
 * `done`: the frontier is empty. `stopped`: the caller exited the loop. `rate_limited`: `Retry-After` exceeded 60 s.
 */
export type StopReason = "done" | "max_pages" | "max_depth" | "rate_limited" | "start_failed" | "stopped" | "aborted";

export interface CrawlSummary {
  /** Every discovered in-scope page that robots.txt allows was read whole. A 404 or 410 does not make it false. */
  complete: boolean;
  stopReason: StopReason;
  /** How many pages were read, unchanged ones included. */
  read: number;
  failed: number;
  /** Each page that was read in part. A next page or a frame that the crawl also read is not listed. */
  partial: PageReport["partial"];
  /** Each URL that was found and has no result. */
  skipped: Skip[];
  /** Pages of `previous` that now return 404 or 410, or that redirect permanently to or duplicate another page. */
  gone: string[];
  /** The crawl's own, then one for each kind of page warning. Each is a stable token, then free text. */
  warnings: string[];
  /** Pass it as the next run's `previous`. It keeps the entries of `previous` for pages that were not reached. */
  manifest: ManifestEntry[];
}

export interface CrawlProgress {
  read: number;
  failed: number;
  /** Discovered pages that are not yet fetched, capped by `maxPages`. */
  remaining: number;
}

/** Iterable once. The crawl starts with the loop, and stops when the loop exits. */
export interface Crawl extends AsyncIterableIterator<CrawlResult> {
  /** Resolves when the loop has exited, for any reason. It never rejects. */
  readonly summary: Promise<CrawlSummary>;
  progress(): CrawlProgress;
}

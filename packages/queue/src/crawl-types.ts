import type {
  BatchProgress,
  BatchResultsOptions,
  BatchState,
  CallOptions,
  CrawlOptions,
  CrawlResult,
  CrawlSummary,
  Failed,
  Failure,
} from "@occam/core";

/** `session` and `actions` may contain secrets, which a queue does not store. */
export interface QueueCrawlOptions extends Omit<CrawlOptions, "session" | "actions"> {
  /** For 24 hours, the same request with this key returns the same job. */
  idempotencyKey?: string;
}

export type QueueCrawlResult = { ok: true; jobId: string; state: BatchState } | Failed;

export type QueueStatusResult =
  | {
      ok: true;
      jobId: string;
      state: BatchState;
      /** A crawl's `total` grows as it discovers pages. */
      progress: BatchProgress;
      /** Of a crawl that ran to its end. */
      complete?: CrawlSummary["complete"];
      stopReason?: CrawlSummary["stopReason"];
      /** Why a crawl could not continue. The failure of a page is in its result. */
      error?: Failure;
    }
  | Failed;

/** `nextCursor` is absent only after the last item of a job that has ended. */
export type QueueResults =
  { ok: true; jobId: string; items: { url: string; result: CrawlResult }[]; nextCursor?: number } | Failed;

/** `summary` is absent until the crawl has run to its end, and for a cancelled one. */
export type QueueSummaryResult = { ok: true; jobId: string; state: BatchState; summary?: CrawlSummary } | Failed;

export interface QueueCrawls {
  /** Starts a crawl whose pages are read by all workers. A `signal` aborts the call, not the crawl. */
  crawl(url: string, options?: QueueCrawlOptions): Promise<QueueCrawlResult>;
  status(jobId: string, options?: CallOptions): Promise<QueueStatusResult>;
  /** A batch's items in the order of its URLs, or a crawl's in the order in which they finished. */
  results(jobId: string, options?: BatchResultsOptions): Promise<QueueResults>;
  /** The failed items of a crawl. Its cursors are not those of `results`. */
  errors(jobId: string, options?: BatchResultsOptions): Promise<QueueResults>;
  summary(jobId: string, options?: CallOptions): Promise<QueueSummaryResult>;
  /** Stops a crawl's requests and keeps its results. A crawl that has already ended keeps its state. */
  cancel(jobId: string, options?: CallOptions): Promise<QueueStatusResult>;
}

import type { CrawlJob } from "../../crawl/fetch-page.js";
import type { ManifestEntry, Revisit } from "../../crawl/manifest.js";
import type { CrawlResult, CrawlSummary } from "../../crawl/types.js";
import type { TranscodeResult } from "../../pipeline/types.js";

/** The arguments of `crawl` or `transcodeMany`, as JSON. */
export type DistributedPlan = { options: object } & (
  | { kind: "crawl"; url: string }
  | { kind: "batch"; urls: string[] }
);

/** A page that the coordinator has assigned to the workers. */
export interface PageRequest {
  /** Unique in the job, and the same for every coordinator of it. */
  id: string;
  url: string;
  previousEntry?: ManifestEntry;
}

/** The part of a worker's outcome that the coordinator needs. */
export interface PageReply extends Pick<CrawlJob, "links" | "hasTemporaryRedirect"> {
  id: string;
  /** A success has only the fields that a manifest entry needs, and no Markdown. */
  result: TranscodeResult;
  revisit?: Revisit;
}

/** A coordinator's connection to the workers. Replies are durable, and a later coordinator receives them again. */
export interface PageChannel {
  sendRequest(request: PageRequest): void;
  /** The next reply, in the order of arrival, to a request that was sent. */
  receiveReply(): Promise<PageReply>;
  /** Returns the value of `load`, or the value that an earlier coordinator stored under `name`. */
  loadOnce<T>(name: string, load: () => Promise<T>): Promise<T>;
}

/** A reply that counts as one of the job's results. A duplicate or a skipped page does not. */
export interface AcceptedPage {
  id: string;
  url: string;
  ok: boolean;
  /** What a crawl adds to the worker's result. */
  crawlFields?: Pick<CrawlResult, "depth" | "change" | "entry">;
}

/** Decides which pages a job reads. It fetches none of them. */
export interface JobCoordinator {
  pages: AsyncIterable<AcceptedPage>;
  /** Known pages that have no result. */
  countRemaining(): number;
  /** For a crawl. Call it after `pages` has ended. */
  getSummary?(): CrawlSummary;
}

/** Fetches the pages of one job on one worker. */
export interface PageFetcher {
  maxRetries: number;
  hostThrottleMs: number;
  /** Makes one attempt. Rejects only if `signal` aborts. */
  fetchPage(request: PageRequest, signal: AbortSignal): Promise<{ result: TranscodeResult; reply: PageReply }>;
}

/** A worker's client for distributed jobs. Both factories throw an `OccamError` for an invalid plan. */
export interface JobEngine {
  createCoordinator(plan: DistributedPlan, channel: PageChannel, signal: AbortSignal): JobCoordinator;
  createFetcher(plan: DistributedPlan): PageFetcher;
  close(): Promise<void>;
}

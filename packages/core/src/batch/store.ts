import type { PageArgs } from "../crawl/options.js";
import type { BatchItem, BatchProgress, BatchReadOptions } from "./types.js";

export const IDEMPOTENCY_TTL_S = 86_400;

/** A job whose URLs and options have been validated. */
export interface BatchJob {
  id: string;
  urls: string[];
  options: PageArgs & Pick<BatchReadOptions, "onOversize">;
  /** A hash of the URLs and options. */
  fingerprint: string;
  /** A hash of the caller's key. */
  idempotencyKey?: string;
}

/** Stores and runs jobs. Methods may throw an `OccamError`, and return undefined for an unknown id. */
export interface BatchStore {
  /** Starts and returns `job`, or returns the existing job with the same idempotency key. */
  add(job: BatchJob): Promise<Pick<BatchJob, "id" | "fingerprint">>;
  getProgress(id: string): Promise<BatchProgress | undefined>;
  /** Returns up to `limit` items from index `start`, with undefined for each unfinished one. */
  getItems(
    id: string,
    start: number,
    limit: number,
  ): Promise<{ total: number; items: (BatchItem | undefined)[] } | undefined>;
}

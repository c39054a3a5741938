import type { EachPageOptions } from "../crawl/transcode-many-types.js";
import type { Failed } from "../failure.js";
import type { CallOptions } from "../pipeline/context.js";
import type { TranscodeResult } from "../pipeline/types.js";

/** The options for each URL of a batch. */
export interface BatchReadOptions extends Omit<EachPageOptions, "schema" | "signal"> {
  /** Overrides the `oversizeMode` setting. */
  onOversize?: "fail" | "partial";
}

export interface BatchOptions extends BatchReadOptions, CallOptions {
  /** For 24 hours, the same request with this key returns the same job. */
  idempotencyKey?: string;
}

export interface BatchResultsOptions extends CallOptions {
  /** The `nextCursor` of the previous call. */
  cursor?: number;
  /**
   * Clamped to 1–200.
   * @defaultValue 50
   */
  limit?: number;
}

/** `failed` is a finished job in which no URL could be read. Only a crawl on a queue can be `cancelled`. */
export type BatchState = "queued" | "running" | "done" | "failed" | "cancelled";

export interface BatchProgress {
  total: number;
  /** URLs that succeeded. */
  done: number;
  failed: number;
  running: number;
}

export interface BatchItem {
  /** As submitted, without userinfo. */
  url: string;
  result: TranscodeResult;
}

export type BatchSubmitResult = { ok: true; jobId: string; acceptedCount: number; state: BatchState } | Failed;

export type BatchStatusResult = { ok: true; jobId: string; state: BatchState; progress: BatchProgress } | Failed;

/** `nextCursor` is absent only after the job's last item. */
export type BatchResults = { ok: true; jobId: string; items: BatchItem[]; nextCursor?: number } | Failed;

/** Reads lists of URLs in the background. A `signal` aborts the call, not the job. */
export interface Batches {
  /** Starts a job. One invalid URL rejects the whole job. */
  submit(urls: readonly string[], options?: BatchOptions): Promise<BatchSubmitResult>;
  status(jobId: string, options?: CallOptions): Promise<BatchStatusResult>;
  /** The items in the order of their URLs, up to the first that is not finished. */
  results(jobId: string, options?: BatchResultsOptions): Promise<BatchResults>;
}

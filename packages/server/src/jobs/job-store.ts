import type { JobKind, JobRequest } from "../firecrawl/job-requests.js";
import type { Webhook } from "../firecrawl/webhook.js";
import { ApiError } from "../http/errors.js";

/** How long a job is kept after it ends. */
export const RETENTION_MS = 24 * 3600 * 1000;

export type JobStatus = "scraping" | "completed" | "failed" | "cancelled";

export interface JobState {
  id: string;
  kind: JobKind;
  status: JobStatus;
  documentCount: number;
  /** Known URLs that have no result yet. 0 once the job has ended. */
  pendingCount: number;
  /** In epoch milliseconds. Absent until the job has ended. */
  expiresAt?: number;
  /** Why the job failed, or why a crawl is incomplete. */
  warning?: string;
}

/** A URL that has no document. */
export interface PageError {
  id: string;
  timestamp: string;
  url: string;
  code: string;
  error: string;
}

/** A job whose webhook has undelivered events. */
export interface WebhookTask {
  jobId: string;
  webhook: Webhook;
  /** The index of the next document to deliver. Absent until the `started` event is delivered. */
  nextIndex?: number;
}

/**
 * Stores jobs and has them run. Each page has one document, and documents are append-only, across restarts too.
 * A method throws an `ApiError` or an `OccamError` for an expected failure.
 */
export interface JobStore {
  /**
   * Resolves to the job's UUID once it is durable. A known `idempotencyKey` gives the earlier job of the same kind.
   * Throws `server_overloaded` or `storage_full` at a limit.
   */
  createJob(request: JobRequest, idempotencyKey?: string): Promise<string>;
  /** Resolves to undefined for an unknown or expired job. */
  getJob(id: string): Promise<JobState | undefined>;
  /** Documents as JSON, from index `start`: up to `maxCount` and `maxBytes`, but at least one if there is any. */
  readDocuments(id: string, start: number, maxCount: number, maxBytes: number): Promise<string[]>;
  /** A URL that robots.txt disallows has the code `robots_disallowed`. */
  listErrors(id: string): Promise<PageError[]>;
  /** Stops the job's requests and keeps its documents. Resolves to false if it had already ended. */
  cancelJob(id: string): Promise<boolean>;
  /** The unfinished jobs, oldest first. */
  listActiveJobs(): Promise<({ id: string } & Pick<JobRequest, "listing">)[]>;
  /** Resolves when the job may have changed, and after a second at the latest. Never rejects. */
  waitForChange(id: string): Promise<void>;
  /** The webhooks that this process must deliver, those of a dead process included. Called every few seconds. */
  claimWebhooks(): Promise<WebhookTask[]>;
  saveWebhookProgress(id: string, nextIndex: number): Promise<void>;
  /** Deletes the webhook, with its header values, after its last event. */
  deleteWebhook(id: string): Promise<void>;
  /** Stops the work of this process. Unfinished jobs continue in another process, or after a restart. */
  close(): Promise<void>;
}

export async function getExistingJob(store: JobStore, id: string, kind?: JobKind): Promise<JobState> {
  const job = await store.getJob(id);
  if (job && (!kind || job.kind === kind)) return job;
  throw new ApiError("job_not_found", `No ${kind ?? "stored"} job has this id. A job expires 24 hours after it ends.`);
}

export const createQueueFullError = (maxQueuedJobs: number) =>
  new ApiError(
    "server_overloaded",
    `The server is at its limit of ${maxQueuedJobs} unfinished jobs (OCCAM_SERVER_MAX_QUEUED_JOBS).`,
    { retryAfterMs: 5000 },
  );

export const createStorageFullError = (maxStoredBytes: number) =>
  new ApiError(
    "storage_full",
    `Stored jobs have reached the limit of ${maxStoredBytes} bytes (OCCAM_SERVER_MAX_STORED_BYTES).`,
    { retryAfterMs: 60_000 },
  );

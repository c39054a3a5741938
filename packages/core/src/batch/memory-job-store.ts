import { createLimitError, OccamError, toFailure } from "../failure.js";
import { type BatchJob, IDEMPOTENCY_TTL_S } from "./store.js";
import type { BatchItem } from "./types.js";

const LIMITS = { jobs: 1000, bytes: 256 << 20, ttlMs: IDEMPOTENCY_TTL_S * 1000 };

export interface StoredJob extends Pick<BatchJob, "id" | "fingerprint" | "idempotencyKey"> {
  /** The store of the client or fork that submitted the job. No other can access it. */
  owner: object;
  /** Serialized as JSON, so that the size is known and callers cannot mutate a stored item. */
  items: (string | undefined)[];
  done: number;
  failed: number;
  started?: true;
  finishedAt?: number;
  bytes: number;
  /** Aborted when the job is removed. */
  abortController: AbortController;
}

/** The jobs of a client and its forks. At a limit, finished jobs are evicted, oldest first. */
export class MemoryJobStore {
  readonly #jobs = new Map<string, StoredJob>();
  #bytes = 0;

  constructor(private readonly limits = LIMITS) {}

  /** Throws an `OccamError` if `limits.jobs` jobs are unfinished. */
  add(job: StoredJob): void {
    if (!this.#evictUntil(() => this.#jobs.size < this.limits.jobs)) {
      const message = `The limit of ${this.limits.jobs} unfinished jobs was reached. Wait for one to finish before submitting more.`;
      throw new OccamError("invalid_request", message, { reason: "batch_jobs" });
    }
    this.#jobs.set(job.id, job);
  }

  listJobs(owner: object): StoredJob[] {
    const isExpired = ({ finishedAt }: StoredJob) =>
      finishedAt !== undefined && Date.now() - finishedAt > this.limits.ttlMs;
    for (const job of this.#jobs.values()) if (isExpired(job)) this.remove(job);
    return [...this.#jobs.values()].filter((job) => job.owner === owner);
  }

  /** An item that would exceed `limits.bytes` is stored as a `batch_memory` failure. */
  recordItem(job: StoredJob, index: number, item: BatchItem): void {
    if (job.abortController.signal.aborted) return;
    let { result } = item;
    let json = JSON.stringify(item);
    if (!this.#evictUntil(() => this.#bytes + estimateBytes(json) <= this.limits.bytes) && result.ok) {
      result = toFailure(createLimitError("batch_memory", this.limits.bytes, "bytes of results in unfinished jobs"));
      json = JSON.stringify({ ...item, result });
    }
    job.items[index] = json;
    job.bytes += estimateBytes(json);
    this.#bytes += estimateBytes(json);
    job[result.ok ? "done" : "failed"]++;
    if (job.done + job.failed === job.items.length) job.finishedAt = Date.now();
  }

  remove(job: StoredJob): void {
    if (this.#jobs.delete(job.id)) this.#bytes -= job.bytes;
    job.abortController.abort();
  }

  clear(): void {
    for (const job of this.#jobs.values()) this.remove(job);
  }

  #evictUntil(hasCapacity: () => boolean): boolean {
    for (const job of this.#jobs.values()) {
      if (hasCapacity()) return true;
      if (job.finishedAt !== undefined) this.remove(job);
    }
    return hasCapacity();
  }
}

/** One character outside Latin-1 makes V8 use two bytes for all of a string. */
const estimateBytes = (text: string) => text.length * 2;

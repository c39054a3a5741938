import { hash, randomUUID } from "node:crypto";
import type { OccamConfig } from "@occam/core";
import { resolveSettings, type ServerSettings } from "@occam/core/operations";
import {
  JobEvents,
  QueueClient,
  type QueueWorker,
  resolveAddress,
  type StoredJob,
  startWorker,
  suppressRepeats,
  WebhookLeases,
} from "@occam/queue/jobs";
import { buildDocument, type DocumentSpec } from "../../firecrawl/document.js";
import type { JobRequest } from "../../firecrawl/job-requests.js";
import type { Webhook } from "../../firecrawl/webhook.js";
import type { Logger } from "../../http/environment.js";
import { ApiError } from "../../http/errors.js";
import { createPageError, describeJobEnd, type JobEnd, listRobotsErrors } from "../job-results.js";
import {
  createQueueFullError,
  createStorageFullError,
  type JobState,
  type JobStore,
  type PageError,
  RETENTION_MS,
} from "../job-store.js";

/** Enough for one job at its highest `maxConcurrency`. */
const MIN_WORKER_CONCURRENCY = 16;
const ERROR_CHUNK_SIZE = 1000;

export interface RedisJobStoreOptions
  extends Pick<ServerSettings, "maxQueuedJobs" | "maxRunningJobs" | "maxStoredBytes" | "drainTimeoutMs"> {
  redisUrl: string;
  /** Of the worker that runs in this process. */
  config: OccamConfig;
  log: Logger;
}

/** Has no secrets, since it outlives the job's plan. A job of `queue.crawl` has none of these fields. */
interface JobMetadata extends Pick<JobRequest, "listing"> {
  document?: DocumentSpec;
}

/** Stores jobs on `@occam/queue`, where every server and `occam-worker` on the same Redis reads their pages. */
export class RedisJobStore implements JobStore {
  /** Rejects if Redis is unreachable. */
  static async openStore(options: RedisJobStoreOptions): Promise<RedisJobStore> {
    const { redisUrl, config, log } = options;
    const worker = await startWorker({
      redisUrl,
      config,
      concurrency: Math.max(MIN_WORKER_CONCURRENCY, resolveSettings(config).batchParallel),
      maxJobs: options.maxRunningJobs,
      graceMs: options.drainTimeoutMs,
      onError: suppressRepeats(({ message }) => log({ event: "queue_error", message })),
    });
    return new RedisJobStore(options, worker);
  }

  readonly #client: QueueClient;
  readonly #events: JobEvents;
  readonly #withStore: QueueClient["withStore"] = (work) => this.#client.withStore(work).catch(throwUnavailable);
  readonly #webhooks = new WebhookLeases(this.#withStore);

  private constructor(
    private readonly options: RedisJobStoreOptions,
    private readonly worker: QueueWorker,
  ) {
    const { redisUrl } = options;
    this.#client = new QueueClient({ redisUrl });
    this.#events = new JobEvents(resolveAddress({ redisUrl }));
  }

  /** Makes another client wait for the per-host rate limit that the workers share. */
  acquireHostSlot: NonNullable<OccamConfig["hostTurn"]> = (...args) => this.#client.rateLimiter.acquire(...args);

  async createJob({ plan: { document, ...plan }, webhook, listing }: JobRequest, idempotencyKey?: string) {
    const { maxQueuedJobs, maxStoredBytes } = this.options;
    const job = await this.#client
      .submitJob({
        id: randomUUID(),
        plan,
        webhook,
        metadata: { document, listing } satisfies JobMetadata,
        idempotencyKey: idempotencyKey && `${plan.kind}-${hash("sha256", idempotencyKey)}`,
        resultTtlS: RETENTION_MS / 1000,
        maxActiveJobs: maxQueuedJobs,
        maxStoredBytes,
      })
      .catch(throwUnavailable);
    if (job === "maxActiveJobs") throw createQueueFullError(maxQueuedJobs);
    if (job === "maxStoredBytes") throw createStorageFullError(maxStoredBytes);
    return job.id;
  }

  async getJob(id: string): Promise<JobState | undefined> {
    const job = await this.#findJob(id);
    if (!job?.metadata.document) return undefined;
    const { total, done, failed } = job.progress;
    const counts = { id, kind: job.kind, documentCount: done, pendingCount: total - done - failed };
    return job.endedAt
      ? { ...counts, ...this.#describeEnd(job), expiresAt: job.endedAt + RETENTION_MS }
      : { ...counts, status: "scraping" };
  }

  /** Workers store Occam's results, so that they need not know the API. */
  async readDocuments(id: string, start: number, maxCount: number, maxBytes: number) {
    const spec = (await this.#findJob(id))?.metadata.document;
    if (!spec) return [];
    const documents: string[] = [];
    let byteCount = 0;
    for await (const { url, result } of await this.#withStore((store) =>
      store.readResults(id, "pages", start, maxCount),
    )) {
      if (!result.ok) continue;
      const document = JSON.stringify(buildDocument(result, spec, url));
      byteCount += Buffer.byteLength(document);
      if (byteCount > maxBytes && documents.length > 0) break;
      documents.push(document);
    }
    return documents;
  }

  async listErrors(id: string) {
    const errors: PageError[] = [];
    for (let start = -1; start < errors.length;) {
      start = errors.length;
      for await (const { url, result, storedAt } of await this.#withStore((store) =>
        store.readResults(id, "failures", start, ERROR_CHUNK_SIZE),
      ))
        if (!result.ok)
          errors.push({ ...createPageError(url, result.failure), id: `${id}-${errors.length}`, timestamp: storedAt });
    }
    const skipped = await this.#withStore((store) => store.getSummaryList(id, "skipped"));
    return [...errors, ...listRobotsErrors({ skipped: skipped ?? [] })];
  }

  async cancelJob(id: string) {
    return (await this.#withStore((store) => store.endJob(id, { state: "cancelled" }))) === "ended";
  }

  async listActiveJobs() {
    const jobs = await this.#withStore((store) => store.listActiveJobs<JobMetadata>());
    return jobs.map(({ id, metadata }) => ({ id, listing: metadata.listing }));
  }

  waitForChange = (id: string) => this.#events.waitForChange(id);
  claimWebhooks = () => this.#webhooks.claimWebhooks<Webhook>();
  saveWebhookProgress = (id: string, nextIndex: number) => this.#webhooks.saveProgress(id, nextIndex);
  deleteWebhook = (id: string) => this.#webhooks.deleteWebhook(id);

  async close() {
    // If Redis is down, the leases expire instead.
    await Promise.allSettled([this.#webhooks.releaseLeases(), this.worker.close()]);
    this.#events.close();
    this.#client.close();
  }

  #findJob(id: string) {
    return this.#withStore((store) => store.getJob<JobMetadata>(id));
  }

  #describeEnd({ state, progress, report, failure }: StoredJob): JobEnd {
    if (state === "cancelled") return { status: "cancelled" };
    if (!failure) return describeJobEnd(progress.done, report);
    const { code, message } =
      failure.reason === "storage_full" ? createStorageFullError(this.options.maxStoredBytes) : failure;
    return { status: "failed", warning: `${code}: ${message}` };
  }
}

/** `network_error` would be a 422, at which the SDKs stop polling a job that survives the outage. */
function throwUnavailable(error: Error): never {
  throw new ApiError("workers_unavailable", error.message);
}

import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Occam } from "@occam/core";
import type { ServerSettings } from "@occam/core/operations";
import type { JobRequest } from "../../firecrawl/job-requests.js";
import type { Logger } from "../../http/environment.js";
import { toApiError } from "../../http/errors.js";
import { describeJobEnd, type JobEnd } from "../job-results.js";
import { createQueueFullError, createStorageFullError, type JobStore } from "../job-store.js";
import { openJobDatabase } from "./database.js";
import { JobTables, type PageRecord } from "./job-tables.js";
import { OwnerLock } from "./owner-lock.js";
import { runJob } from "./run-job.js";

/** How often the store looks for what another server on the same database did, and for expired jobs. */
const POLL_MS = 1000;
/** A new job is rejected at this share of `maxStoredBytes`, which leaves the rest to the jobs that are running. */
const ADMISSION_SHARE = 0.9;

export interface SqliteJobStoreOptions
  extends Pick<ServerSettings, "maxQueuedJobs" | "maxRunningJobs" | "maxStoredBytes"> {
  directory: string;
  /** Runs the jobs. */
  client: Occam;
  log: Logger;
}

/** Stores jobs in `jobs.sqlite`, and runs them in this process. */
export class SqliteJobStore implements JobStore {
  readonly #tables: JobTables;
  readonly #owner: OwnerLock;
  readonly #running = new Map<string, { abortController: AbortController; done: Promise<void> }>();
  readonly #waiters = new Map<string, PromiseWithResolvers<void>>();
  readonly #timer: NodeJS.Timeout;
  #sweep: Promise<void> | undefined;
  #isClosed = false;

  /** Resumes the jobs of servers that are no longer running. Throws `store_damaged`. */
  constructor(private readonly options: SqliteJobStoreOptions) {
    this.#tables = new JobTables(openJobDatabase(join(options.directory, "jobs.sqlite")));
    this.#owner = new OwnerLock(join(options.directory, "locks"));
    this.#timer = setInterval(() => this.#pollDatabase(), POLL_MS).unref();
    this.#pollDatabase();
  }

  async createJob(request: JobRequest, idempotencyKey?: string) {
    const { maxQueuedJobs } = this.options;
    const existingJob = idempotencyKey && this.#tables.findJobByKey(request.plan.kind, idempotencyKey);
    if (existingJob) return existingJob.id;
    if (this.#tables.listActiveJobs().length >= maxQueuedJobs) throw createQueueFullError(maxQueuedJobs);
    this.#assertStorageAvailable(ADMISSION_SHARE);
    const id = this.#tables.insertJob(request, this.#owner.id, idempotencyKey);
    this.#scheduleJobs();
    return id;
  }

  getJob: JobStore["getJob"] = async (id) => this.#tables.findJob(id);
  readDocuments: JobStore["readDocuments"] = async (...range) => this.#tables.readDocuments(...range);
  listErrors: JobStore["listErrors"] = async (id) => this.#tables.listErrors(id);
  listActiveJobs: JobStore["listActiveJobs"] = async () => this.#tables.listActiveJobs();
  claimWebhooks: JobStore["claimWebhooks"] = async () => this.#tables.listWebhooks(this.#owner.id);
  saveWebhookProgress: JobStore["saveWebhookProgress"] = async (id, index) =>
    this.#tables.saveWebhookProgress(id, index);
  deleteWebhook: JobStore["deleteWebhook"] = async (id) => this.#tables.deleteWebhook(id);

  async cancelJob(id: string) {
    this.#running.get(id)?.abortController.abort();
    return this.#finishJob(id, { status: "cancelled" });
  }

  waitForChange(id: string) {
    return this.#waiters.getOrInsertComputed(id, () => Promise.withResolvers()).promise;
  }

  async close() {
    this.#isClosed = true;
    clearInterval(this.#timer);
    const runs = [...this.#running.values()];
    for (const { abortController } of runs) abortController.abort();
    await Promise.all([this.#sweep, ...runs.map(({ done }) => done)]);
    this.#tables.close();
    this.#owner.release();
  }

  #pollDatabase(): void {
    for (const id of this.#waiters.keys()) this.#notifyWaiters(id);
    this.#sweep ??= this.#sweepDatabase()
      .catch((error) => this.#logError(error))
      .finally(() => {
        this.#sweep = undefined;
      });
  }

  async #sweepDatabase(): Promise<void> {
    this.#tables.adoptJobs(this.#owner.id, (owner) => this.#owner.isOwnerAlive(owner));
    this.#scheduleJobs();
    while (!this.#isClosed && this.#tables.deleteObsoleteRows()) await setImmediate();
  }

  /** Starts this server's jobs, oldest first, and stops those that another server cancelled. */
  #scheduleJobs(): void {
    if (this.#isClosed) return;
    const ownJobs = this.#tables.listActiveJobs().filter(({ owner }) => owner === this.#owner.id);
    const ids = new Set(ownJobs.map(({ id }) => id));
    for (const [id, { abortController }] of this.#running) if (!ids.has(id)) abortController.abort();
    for (const id of ids) {
      if (this.#running.has(id) || this.#running.size >= this.options.maxRunningJobs) continue;
      const abortController = new AbortController();
      const done = this.#runToEnd(id, abortController)
        .finally(() => this.#running.delete(id))
        .then(() => this.#scheduleJobs())
        // The job could not be marked as failed, so the next poll runs it again.
        .catch((error) => this.#logError(error, id));
      this.#running.set(id, { abortController, done });
    }
  }

  async #runToEnd(id: string, abortController: AbortController): Promise<void> {
    const tables = this.#tables;
    const { signal } = abortController;
    const savePage = async (record: PageRecord) => {
      this.#assertStorageAvailable();
      if (!tables.insertPage(id, record)) abortController.abort();
      this.#notifyWaiters(id);
      // Results that need no I/O, such as blocked addresses, would otherwise occupy the event loop.
      await setImmediate();
      signal.throwIfAborted();
    };
    try {
      const plan = tables.findPlan(id);
      const summary = plan && (await runJob({ id, client: this.options.client, tables, signal, savePage }, plan));
      signal.throwIfAborted();
      this.#finishJob(id, describeJobEnd(tables.findJob(id)?.documentCount ?? 0, summary));
    } catch (error) {
      if (signal.aborted) return;
      const { code, message } = toApiError(error);
      this.#logError(error, id);
      this.#finishJob(id, { status: "failed", warning: `${code}: ${message}` });
    }
  }

  #finishJob(id: string, end: JobEnd): boolean {
    const wasRunning = this.#tables.finishJob(id, end);
    this.#notifyWaiters(id);
    return wasRunning;
  }

  #assertStorageAvailable(share = 1): void {
    const { maxStoredBytes } = this.options;
    if (this.#tables.getStoredBytes() >= share * maxStoredBytes) throw createStorageFullError(maxStoredBytes);
  }

  #notifyWaiters(id: string): void {
    this.#waiters.get(id)?.resolve();
    this.#waiters.delete(id);
  }

  #logError(error: unknown, jobId?: string): void {
    const { code, message } = toApiError(error);
    this.options.log({ event: "job_error", jobId, code, message });
  }
}

import { transcodeUrls } from "../crawl/transcode-urls.js";
import { toFailure } from "../failure.js";
import { type ClientContext, defineClientResource } from "../pipeline/context.js";
import type { PipelineConfig, TranscodeResult } from "../pipeline/types.js";
import { stripUserinfo } from "../url.js";
import { MemoryJobStore, type StoredJob } from "./memory-job-store.js";
import type { BatchJob, BatchStore } from "./store.js";

/** Client-scoped, so that closing a client also stops its forks' jobs, which would otherwise reopen its connections. */
const getJobStore = defineClientResource(
  () => new MemoryJobStore(),
  (jobStore) => jobStore.clear(),
);

/** The jobs of one client or fork, run sequentially in this process. */
export class InProcessStore implements BatchStore {
  #lastRun = Promise.resolve();

  constructor(private readonly context: ClientContext<PipelineConfig>) {}

  get #jobStore(): MemoryJobStore {
    return getJobStore(this.context);
  }

  async add(job: BatchJob) {
    const { id, fingerprint, idempotencyKey, urls } = job;
    const existingJob =
      idempotencyKey && this.#jobStore.listJobs(this).find((storedJob) => storedJob.idempotencyKey === idempotencyKey);
    if (existingJob) return existingJob;
    const empty = { items: urls.map(() => undefined), done: 0, failed: 0, bytes: 0 };
    const storedJob: StoredJob = {
      id,
      fingerprint,
      idempotencyKey,
      owner: this,
      abortController: new AbortController(),
      ...empty,
    };
    this.#jobStore.add(storedJob);
    this.#lastRun = this.#lastRun.then(() => this.#runJob(job, storedJob));
    return storedJob;
  }

  async getProgress(id: string) {
    const job = this.#findJob(id);
    if (!job) return undefined;
    const { items, done, failed, started } = job;
    const running = started ? Math.min(this.context.settings.batchParallel, items.length - done - failed) : 0;
    return { total: items.length, done, failed, running };
  }

  async getItems(id: string, start: number, limit: number) {
    const allItems = this.#findJob(id)?.items;
    return (
      allItems && {
        total: allItems.length,
        items: allItems.slice(start, start + limit).map((json) => json && JSON.parse(json)),
      }
    );
  }

  /** Aborts and removes this store's jobs. */
  async close(): Promise<void> {
    for (const job of this.#jobStore.listJobs(this)) this.#jobStore.remove(job);
    await this.#lastRun;
  }

  #findJob(id: string): StoredJob | undefined {
    return this.#jobStore.listJobs(this).find((job) => job.id === id);
  }

  async #runJob({ urls, options: { onOversize, ...options } }: BatchJob, storedJob: StoredJob): Promise<void> {
    const { settings } = this.context;
    const { signal } = storedJob.abortController;
    const context = { ...this.context, settings: { ...settings, oversizeMode: onOversize ?? settings.oversizeMode } };
    const args = { ...options, urls, concurrency: settings.batchParallel, perHost: settings.batchParallel };
    const recordResult = (index: number, result: TranscodeResult) =>
      this.#jobStore.recordItem(storedJob, index, { url: stripUserinfo(urls[index] ?? ""), result });
    storedJob.started = true;
    try {
      for await (const { index, attempts, ...result } of transcodeUrls(args, context, signal)) {
        if (index === undefined) throw new Error(JSON.stringify(result));
        recordResult(index, result);
      }
    } catch (error) {
      if (signal.aborted) return;
      // Nothing awaits a job, so an unexpected error is recorded in its items; otherwise it would stay "running".
      for (const [index, item] of storedJob.items.entries()) if (!item) recordResult(index, toFailure(error));
    }
  }
}

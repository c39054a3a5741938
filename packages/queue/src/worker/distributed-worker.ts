import { type JobEngine, type PageFetcher, type PageReply, toFailure } from "@occam/core/operations";
import type { Job, Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Address } from "../redis/address.js";
import { JobEvents } from "../redis/distributed/job-events.js";
import { JobLog } from "../redis/distributed/job-log.js";
import { DistributedJobStore } from "../redis/distributed/job-store.js";
import {
  addCoordinatorTasks,
  type CoordinatorTask,
  getCoordinatorQueueName,
  getRequestQueueName,
  type RequestTask,
} from "../redis/distributed/tasks.js";
import type { RedisHostRateLimiter } from "../redis/host-rate-limiter.js";
import { openTaskQueue } from "../redis/tasks.js";
import { delayTask, runPageAttempt } from "./page-attempt.js";
import { type CoordinatorContext, runCoordinator } from "./run-coordinator.js";

export interface DistributedWorkerOptions {
  redis: Redis;
  address: Address;
  engine: JobEngine;
  rateLimiter: RedisHostRateLimiter;
  stallMs: number;
  onError(error: Error): void;
}

/** What a worker holds for a job until the job ends. */
interface LocalJob {
  /** Aborts when the job ends or the worker closes. */
  abortController: AbortController;
  fetcher?: Promise<PageFetcher | undefined>;
}

/** A worker's part in distributed jobs: it coordinates some of them, and fetches pages for all. */
export class DistributedWorker {
  readonly #context: CoordinatorContext;
  readonly #coordinatorTasks: Queue<CoordinatorTask>;
  readonly #jobs = new Map<string, LocalJob>();
  readonly #timer: NodeJS.Timeout;
  #coordination = new AbortController();
  #reconciliation?: Promise<void>;
  #isCoordinating = true;

  constructor(private readonly options: DistributedWorkerOptions) {
    const { redis, address, engine, stallMs, onError } = options;
    this.#context = {
      engine,
      stallMs,
      store: new DistributedJobStore(redis, address.name),
      events: new JobEvents(address, (id) => this.#discardJob(id)),
      requestTasks: openTaskQueue(redis, getRequestQueueName(address.name)),
    };
    this.#coordinatorTasks = openTaskQueue(redis, getCoordinatorQueueName(address.name));
    // A Redis that restarts may have lost replies that a coordinator has consumed, so each one must replay the log.
    redis.on("close", () => {
      this.#coordination.abort();
      if (this.#isCoordinating) this.#coordination = new AbortController();
    });
    this.#timer = setInterval(() => {
      this.#reconciliation ??= this.#reconcileJobs()
        .catch(onError)
        .finally(() => {
          this.#reconciliation = undefined;
        });
    }, stallMs).unref();
  }

  async processCoordinatorTask(task: Job<CoordinatorTask>): Promise<void> {
    const signal = AbortSignal.any([this.#coordination.signal, this.#getJob(task.data.jobId).abortController.signal]);
    await runCoordinator(task, this.#context, signal).catch((error) =>
      signal.aborted ? delayTask(task, 0) : Promise.reject(error),
    );
  }

  async processRequestTask(task: Job<RequestTask>): Promise<void> {
    const { jobId, requestId } = task.data;
    const job = this.#getJob(jobId);
    const { signal } = job.abortController;
    const log = new JobLog(this.#context.store, jobId);
    const request = await log.getRequest(requestId);
    if (!request) return;
    job.fetcher ??= this.#loadFetcher(jobId);
    const fetcher = await job.fetcher.catch((error) => {
      job.fetcher = undefined;
      throw error;
    });
    if (!fetcher) return;
    let reply: PageReply | undefined;
    await runPageAttempt(task, this.options.rateLimiter, {
      ...fetcher,
      url: request.url,
      async fetchPage() {
        const outcome = await fetcher
          .fetchPage(request, signal)
          .catch((error) => (signal.aborted ? delayTask(task, 0) : Promise.reject(error)));
        reply = outcome.reply;
        return outcome.result;
      },
      saveResult: (result) => log.addReply(reply ?? { id: requestId, result, links: [] }, result),
    });
  }

  /** Hands this worker's coordinators to other workers. Pages in flight continue. */
  stopCoordinating(): void {
    this.#isCoordinating = false;
    this.#coordination.abort();
  }

  /** Aborts the pages in flight, which other workers then fetch. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    for (const { abortController } of this.#jobs.values()) abortController.abort();
    this.#context.events.close();
    await this.options.engine.close();
  }

  #getJob(id: string): LocalJob {
    return this.#jobs.getOrInsertComputed(id, () => ({ abortController: new AbortController() }));
  }

  #discardJob(id: string): void {
    this.#jobs.get(id)?.abortController.abort();
    this.#jobs.delete(id);
  }

  async #loadFetcher(jobId: string): Promise<PageFetcher | undefined> {
    const { store, engine } = this.#context;
    const plan = await store.getPlan(jobId);
    try {
      return plan && engine.createFetcher(plan);
    } catch (error) {
      // The plan has an option that this worker's release does not know.
      await store.endJob(jobId, { state: "failed", failure: toFailure(error).failure });
      return undefined;
    }
  }

  /** Makes up for lost messages and tasks: discards the jobs that have ended, and enqueues a coordinator for the others. */
  async #reconcileJobs(): Promise<void> {
    const localIds = new Set(this.#jobs.keys());
    const activeIds = (await this.#context.store.listActiveJobs()).map(({ id }) => id);
    for (const id of localIds.difference(new Set(activeIds))) this.#discardJob(id);
    if (activeIds.length > 0) await addCoordinatorTasks(this.#coordinatorTasks, activeIds);
  }
}

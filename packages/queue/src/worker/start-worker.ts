import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { createOccam, type OccamConfig } from "@occam/core";
import { loadJobEngine, resolveSettings, Semaphore } from "@occam/core/operations";
import { type Job, Worker } from "bullmq";
import { Redis } from "ioredis";
import { type Address, KEY_PREFIX, type QueueAddress, resolveAddress, validateOptions } from "../redis/address.js";
import { RedisConnection } from "../redis/connection.js";
import {
  type CoordinatorTask,
  getCoordinatorQueueName,
  getRequestQueueName,
  type RequestTask,
} from "../redis/distributed/tasks.js";
import { RedisHostRateLimiter } from "../redis/host-rate-limiter.js";
import { RedisJobStore } from "../redis/job-store.js";
import { isPageTask, openTaskQueue, type Task } from "../redis/tasks.js";
import { DistributedWorker } from "./distributed-worker.js";
import { delayTask } from "./page-attempt.js";
import { processBatchTask, processPageTask, type WorkerContext } from "./process-task.js";

const CONNECT_TIMEOUT_MS = 10_000;
const RELEASE_TIMEOUT_MS = 2000;

export interface WorkerOptions extends QueueAddress {
  /** The config of the worker's client. Its `hostThrottleMs` applies across all workers. */
  config?: Omit<OccamConfig, "hostTurn">;
  /**
   * Maximum URLs in flight.
   * @defaultValue the `batchParallel` setting, 4
   */
  concurrency?: number;
  /**
   * Maximum crawls, and batches of a server, that this worker coordinates. It holds the frontier of each in memory.
   * @defaultValue 32
   */
  maxJobs?: number;
  /**
   * A worker that has not renewed its locks for this long is considered dead, and its URLs are reassigned.
   * @defaultValue 30000
   */
  stallMs?: number;
  /**
   * How long `close` waits for the URLs in flight.
   * @defaultValue 25000
   */
  graceMs?: number;
  /** Called for recoverable errors, such as a lost connection. */
  onError?: (error: Error) => void;
}

export interface QueueWorker {
  /** Stops taking URLs and finishes those in flight. Any still running after `graceMs` are reassigned. */
  close(): Promise<void>;
}

/** Rejects if an option is invalid or Redis is unreachable. Once started, the worker reconnects after any outage. */
export async function startWorker(options: WorkerOptions = {}): Promise<QueueWorker> {
  validateOptions(options, {
    numbers: ["concurrency", "maxJobs", "stallMs", "graceMs"],
    others: ["config", "onError"],
  });
  const { config = {}, maxJobs = 32, stallMs = 30_000, graceMs = 25_000, onError = () => {} } = options;
  const { batchParallel, hostThrottleMs } = resolveSettings(config);
  const address = resolveAddress(options);
  await assertReachable(address);

  const redis = new Redis(address.redisUrl, { maxRetriesPerRequest: null, disconnectTimeout: 0 });
  const rateLimiter = new RedisHostRateLimiter(redis);
  const clientConfig: OccamConfig = {
    ...config,
    hostTurn: (url, intervalMs, signal) => rateLimiter.acquire(url, intervalMs, signal),
  };
  const engine = await loadJobEngine(clientConfig);
  const distributedWorker = new DistributedWorker({ redis, address, engine, rateLimiter, stallMs, onError });
  const transcoder = createTranscoder(clientConfig);
  const jobStore = new RedisJobStore(redis, address.name);
  const workerContext = {
    jobStore,
    rateLimiter,
    tasks: openTaskQueue(redis, address.name),
    hostThrottleMs,
    stallMs,
    transcode: transcoder.transcode,
  };
  const activeTasks = new Set<Promise<void>>();
  const consumeTasks = <Task extends Job>(
    name: string,
    concurrency: number,
    processTask: (task: Task) => Promise<void>,
  ) => {
    const trackTask = (task: Job) => {
      const work = processTask(task as Task);
      activeTasks.add(work);
      return work.finally(() => activeTasks.delete(work));
    };
    return new Worker(name, trackTask, {
      connection: redis,
      prefix: KEY_PREFIX,
      concurrency,
      lockDuration: stallMs,
      stalledInterval: stallMs,
      // A task that BullMQ fails for stalling would have no result, so each task counts its stalls itself.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 1000,
    })
      .on("error", onError)
      .on("failed", (_task, error) => onError(error));
  };

  // Batches and crawls take the same slots in turn, so neither starves the other.
  const { concurrency = batchParallel } = options;
  const slots = new Semaphore(concurrency);
  let closed: Promise<void> | undefined;
  const runInSlot = (task: Job, work: () => Promise<void>) => slots.run(() => (closed ? delayTask(task, 0) : work()));
  const workers = [
    consumeTasks(address.name, concurrency, (task: Task) =>
      isPageTask(task)
        ? runInSlot(task, () => processPageTask(task, workerContext))
        : processBatchTask(task, workerContext),
    ),
    consumeTasks(getRequestQueueName(address.name), concurrency, (task: Job<RequestTask>) =>
      runInSlot(task, () => distributedWorker.processRequestTask(task)),
    ),
    consumeTasks(getCoordinatorQueueName(address.name), maxJobs, (task: Job<CoordinatorTask>) =>
      distributedWorker.processCoordinatorTask(task),
    ),
  ];

  // BullMQ's graceful close has no timeout, and never resolves while Redis is down.
  async function closeWorker() {
    await Promise.all(workers.map((worker) => worker.pause(true)));
    distributedWorker.stopCoordinating();
    await waitWithTimeout(graceMs, Promise.allSettled(activeTasks));
    await Promise.all([transcoder.close(), distributedWorker.close()]);
    // Redis replies in order, so the reply to PING confirms that it has recorded the outcome of the last tasks.
    const reported = Promise.allSettled(activeTasks).then(() => setImmediate().then(() => redis.ping()));
    await waitWithTimeout(RELEASE_TIMEOUT_MS, reported);
    await Promise.all(workers.map((worker) => worker.close(true)));
    redis.disconnect();
  }
  return { close: () => (closed ??= closeWorker()) };
}

async function waitWithTimeout(timeoutMs: number, work: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  await Promise.race([work.catch(() => {}), sleep(timeoutMs, undefined, timer)]);
  timer.abort();
}

async function assertReachable(address: Address): Promise<void> {
  const connection = new RedisConnection(address, CONNECT_TIMEOUT_MS);
  await connection.run(({ jobStore }) => jobStore.countPending("none")).finally(() => connection.end());
}

function createTranscoder(config: OccamConfig) {
  const defaultClient = createOccam(config);
  // `oversizeMode` is a client setting. An unused client holds no resources.
  const byMode = {
    fail: createOccam({ ...config, oversizeMode: "fail" }),
    partial: createOccam({ ...config, oversizeMode: "partial" }),
  };
  const closing = new AbortController();
  const transcode: WorkerContext["transcode"] = (url, { onOversize, ...options }) =>
    (onOversize ? byMode[onOversize] : defaultClient).transcode(url, { ...options, signal: closing.signal });
  async function closeClients() {
    closing.abort();
    for (const client of [defaultClient, ...Object.values(byMode)]) await client.close();
  }
  return { transcode, close: closeClients };
}

import { type QueueAddress, resolveAddress } from "./address.js";
import { RedisConnection } from "./connection.js";
import type { DistributedJobStore, NewJob } from "./distributed/job-store.js";
import { addCoordinatorTasks } from "./distributed/tasks.js";
import { RedisHostRateLimiter } from "./host-rate-limiter.js";

const DEFAULT_TIMEOUT_MS = 10_000;

/** A submitter's access to Redis. It connects on first use, and again after an error. Methods throw an `OccamError`. */
export class QueueClient {
  readonly rateLimiter = new RedisHostRateLimiter({
    eval: (...args) => this.withStore(({ redis }) => redis.eval(...args)),
    pttl: (key) => this.withStore(({ redis }) => redis.pttl(key)),
  });
  #connection?: RedisConnection;

  constructor(private readonly options: QueueAddress & { timeoutMs?: number }) {}

  withConnection<T>(work: (connection: RedisConnection) => Promise<T>): Promise<T> {
    if (!this.#connection?.isOpen)
      this.#connection = new RedisConnection(
        resolveAddress(this.options),
        this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      );
    return this.#connection.run(work);
  }

  withStore = <T>(work: (store: DistributedJobStore) => Promise<T>): Promise<T> =>
    this.withConnection(({ distributedJobs }) => work(distributedJobs));

  /** Stores the job and enqueues its coordinator. Workers enqueue it too, in case this process ends between the two. */
  submitJob(job: NewJob): ReturnType<DistributedJobStore["createJob"]> {
    return this.withConnection(async (connection) => {
      const storedJob = await connection.distributedJobs.createJob(job);
      if (typeof storedJob !== "string") await addCoordinatorTasks(connection.coordinatorTasks, [storedJob.id]);
      return storedJob;
    });
  }

  close(): void {
    this.#connection?.end();
  }
}

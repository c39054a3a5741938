import { OccamError } from "@occam/core/operations";
import type { Queue } from "bullmq";
import { Redis } from "ioredis";
import type { Address } from "./address.js";
import { DistributedJobStore } from "./distributed/job-store.js";
import { type CoordinatorTask, getCoordinatorQueueName } from "./distributed/tasks.js";
import { RedisJobStore } from "./job-store.js";
import { openTaskQueue, type TaskQueue } from "./tasks.js";

/** A submitter's connection. It never reconnects: after an error it closes, and the next call opens a new one. */
export class RedisConnection {
  readonly jobStore: RedisJobStore;
  readonly distributedJobs: DistributedJobStore;
  readonly #redis: Redis;
  readonly #connected: Promise<void>;
  #tasks?: TaskQueue;
  #coordinatorTasks?: Queue<CoordinatorTask>;
  #connectionError?: Error;
  #activeCallCount = 0;
  #ended = false;

  constructor(
    private readonly address: Address,
    timeoutMs: number,
  ) {
    this.#redis = new Redis(address.redisUrl, {
      lazyConnect: true,
      retryStrategy: null,
      connectTimeout: timeoutMs,
      commandTimeout: timeoutMs,
      disconnectTimeout: 0,
    });
    // Commands fail with "Connection is closed", and only this event has the cause.
    this.#redis.on("error", (error) => {
      this.#connectionError ??= error;
      this.end();
    });
    this.#redis.on("close", () => this.end());
    this.#connected = this.#redis.connect();
    this.jobStore = new RedisJobStore(this.#redis, address.name);
    this.distributedJobs = new DistributedJobStore(this.#redis, address.name);
  }

  get isOpen(): boolean {
    return !this.#ended;
  }

  get tasks(): TaskQueue {
    this.#tasks ??= openTaskQueue(this.#redis, this.address.name);
    return this.#tasks;
  }

  get coordinatorTasks(): Queue<CoordinatorTask> {
    this.#coordinatorTasks ??= openTaskQueue<CoordinatorTask>(this.#redis, getCoordinatorQueueName(this.address.name));
    return this.#coordinatorTasks;
  }

  /** Throws a `network_error` for any Redis error. */
  async run<T>(work: (connection: RedisConnection) => Promise<T>): Promise<T> {
    this.#activeCallCount++;
    this.#redis.stream?.ref();
    try {
      await this.#connected;
      return await work(this);
    } catch (error) {
      throw this.#toOccamError(this.#connectionError ?? (error as Error));
    } finally {
      if (--this.#activeCallCount === 0) this.#redis.stream?.unref();
    }
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#redis.disconnect();
  }

  #toOccamError(error: Error & { previousErrors?: Error[] }): OccamError {
    // A failed transaction has the failing command's error in `previousErrors`.
    const { name, message } = error.previousErrors?.[0] ?? error;
    const { host } = this.address;
    if (name === "ReplyError") {
      return new OccamError("network_error", `Redis at ${host} returned an error: ${message}`, {
        reason: "queue_refused",
      });
    }
    this.end();
    const text = `Redis at ${host} could not be reached (${message || name}). Check that it is running.`;
    return new OccamError("network_error", text, { reason: "queue_unreachable" });
  }
}

import { type Job, Queue } from "bullmq";
import type { Redis } from "ioredis";
import { KEY_PREFIX } from "./address.js";
import type { JobItem } from "./job-store.js";

/** Supervises one batch: enqueues a `PageTask` for each URL, and again for any that is lost. */
export interface BatchTask {
  batch: string;
  /** The number of pending URLs at the previous run of this task. */
  left?: number;
}

/** Reads one URL. */
export interface PageTask extends JobItem {
  /** The number of attempts that ended in a transient failure. */
  tries?: number;
}

export type Task = Job<BatchTask | PageTask>;
export type TaskQueue = Queue<BatchTask | PageTask>;

export const isPageTask = (task: Task): task is Job<PageTask> => "url" in task.data;

export function openTaskQueue<Data = BatchTask | PageTask>(connection: Redis, name: string): Queue<Data> {
  const tasks = new Queue<Data>(name, {
    connection,
    prefix: KEY_PREFIX,
    // The check writes to the console, and workers run it anyway.
    skipVersionCheck: true,
    // A failed fetch is a result. A task throws only on a Redis error or a worker shutdown, both of which are
    // transient.
    defaultJobOptions: {
      attempts: Number.MAX_SAFE_INTEGER,
      backoff: { type: "fixed", delay: 1000 },
      stackTraceLimit: 0,
      removeOnComplete: true,
      removeOnFail: true,
    },
    streams: { events: { maxLen: 100 } },
  });
  // The affected call also rejects with the error.
  return tasks.on("error", () => {});
}

// BullMQ ignores a task whose `jobId` exists, so both functions are idempotent.

export async function addBatchTask(tasks: TaskQueue, batch: string): Promise<void> {
  await tasks.add("batch", { batch }, { jobId: `batch-${batch}` });
}

export async function addPageTasks(tasks: TaskQueue, items: JobItem[]): Promise<void> {
  await tasks.addBulk(
    items.map((data) => ({ name: "page", data, opts: { jobId: `page-${data.batch}-${data.index}` } })),
  );
}

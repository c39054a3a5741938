import type { BatchReadOptions, TranscodeResult } from "@occam/core";
import { DEFAULT_RETRIES } from "@occam/core/operations";
import type { Job } from "bullmq";
import type { RedisHostRateLimiter } from "../redis/host-rate-limiter.js";
import type { RedisJobStore } from "../redis/job-store.js";
import { addPageTasks, type BatchTask, type PageTask, type TaskQueue } from "../redis/tasks.js";
import { delayTask, runPageAttempt } from "./page-attempt.js";

export interface WorkerContext {
  jobStore: RedisJobStore;
  rateLimiter: RedisHostRateLimiter;
  tasks: TaskQueue;
  hostThrottleMs: number;
  stallMs: number;
  transcode(url: string, options: BatchReadOptions): Promise<TranscodeResult>;
}

/**
 * Enqueues a batch's URLs, and reschedules itself until all have results. After a crash, Redis may have lost a result
 * whose task is marked complete, so the pending URLs are enqueued again whenever there has been no progress.
 */
export async function processBatchTask(
  task: Job<BatchTask>,
  { jobStore, tasks, stallMs }: WorkerContext,
): Promise<void> {
  const { batch } = task.data;
  const pendingCount = await jobStore.countPending(batch);
  if (pendingCount === 0) return;
  if (pendingCount >= (task.data.left ?? 0))
    for await (const items of jobStore.scanPending(batch)) await addPageTasks(tasks, items);
  await delayTask(task, stallMs, { left: pendingCount });
}

export function processPageTask(task: Job<PageTask>, context: WorkerContext): Promise<void> {
  const { jobStore, rateLimiter, hostThrottleMs } = context;
  const item = task.data;
  return runPageAttempt(task, rateLimiter, {
    url: item.url,
    hostThrottleMs,
    maxRetries: DEFAULT_RETRIES,
    async fetchPage() {
      const options = await jobStore.startItem(item);
      return (
        options &&
        context.transcode(item.url, options).catch(async (error) => {
          await jobStore.releaseItem(item);
          throw error;
        })
      );
    },
    saveResult: (result) => jobStore.finishItem(item, result),
    beforeRetry: () => jobStore.releaseItem(item),
  });
}

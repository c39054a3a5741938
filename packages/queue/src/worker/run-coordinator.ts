import {
  type DistributedPlan,
  type JobCoordinator,
  type JobEngine,
  OccamError,
  toFailure,
} from "@occam/core/operations";
import type { Job, Queue } from "bullmq";
import type { JobEvents } from "../redis/distributed/job-events.js";
import { JobLog } from "../redis/distributed/job-log.js";
import type { DistributedJobStore, JobEnd } from "../redis/distributed/job-store.js";
import { addRequestTasks, type CoordinatorTask, type RequestTask } from "../redis/distributed/tasks.js";
import { createStallFailure, MAX_STALLS } from "./page-attempt.js";
import { RedisPageChannel } from "./redis-page-channel.js";

export interface CoordinatorContext {
  store: DistributedJobStore;
  events: JobEvents;
  engine: JobEngine;
  requestTasks: Queue<RequestTask>;
  stallMs: number;
}

/**
 * Runs the job to its end. Rejects if `signal` aborts or Redis fails, and the next run of `task` then continues.
 * Two runs at once are harmless: they read the same replies, and so make the same idempotent writes.
 */
export async function runCoordinator(
  task: Job<CoordinatorTask>,
  context: CoordinatorContext,
  signal: AbortSignal,
): Promise<void> {
  const { jobId, stallCountAtProgress = 0 } = task.data;
  const plan = await context.store.getPlan(jobId);
  if (!plan) return;
  const end: JobEnd =
    task.stalledCounter - stallCountAtProgress >= MAX_STALLS
      ? { state: "failed", failure: createStallFailure("this job").failure }
      : await appendResults(task, plan, context, signal).catch((error) => {
          if (error?.name === "ReplyError") throw error;
          return { state: "failed", failure: toFailure(error).failure };
        });
  signal.throwIfAborted();
  if ((await context.store.endJob(jobId, end)) === "results_missing")
    throw new Error(`Redis has lost results of job ${jobId}, so its coordinator restarts.`);
}

async function appendResults(
  task: Job<CoordinatorTask>,
  plan: DistributedPlan,
  { store, events, engine, requestTasks, stallMs }: CoordinatorContext,
  signal: AbortSignal,
): Promise<JobEnd> {
  const { jobId } = task.data;
  const log = new JobLog(store, jobId);
  const channel = new RedisPageChannel({
    log,
    signal,
    resendAfterMs: stallMs,
    waitForChange: () => events.waitForChange(jobId),
    async enqueueRequests(requests) {
      await log.addRequests(requests, coordinator.countRemaining());
      await addRequestTasks(
        requestTasks,
        jobId,
        requests.map(({ id }) => id),
      );
    },
  });
  const coordinator: JobCoordinator = engine.createCoordinator(plan, channel, signal);
  let resultCount = 0;
  for await (const page of coordinator.pages) {
    resultCount++;
    const outcome = await log.appendResult(page, coordinator.countRemaining());
    if (outcome === "full")
      throw new OccamError("response_too_large", "The queue's stored results have reached their limit.", {
        reason: "storage_full",
      });
    if (outcome === "appended" && task.stalledCounter > (task.data.stallCountAtProgress ?? 0))
      await task.updateData({ jobId, stallCountAtProgress: task.stalledCounter });
  }
  return { state: "done", summary: coordinator.getSummary?.(), minResultCount: resultCount };
}

import type { TranscodeResult } from "@occam/core";
import { createFailure, getHostPauseMs, getRetryDelayMs } from "@occam/core/operations";
import { DelayedError, type Job } from "bullmq";
import type { RedisHostRateLimiter } from "../redis/host-rate-limiter.js";

/** A task with a longer wait is delayed in Redis, so that the worker can fetch from other hosts meanwhile. */
const MAX_IDLE_MS = 1000;
/** A delayed task reserves a new slot if its host has since been paused for longer than this. */
const RESCHEDULE_THRESHOLD_MS = 5000;
/** A task that stalled this many workers is assumed to be the cause. */
export const MAX_STALLS = 5;

/** One URL of a job of either kind. */
export interface PageWork {
  url: string;
  hostThrottleMs: number;
  maxRetries: number;
  /** Resolves to undefined if the URL no longer needs a result. */
  fetchPage(): Promise<TranscodeResult | undefined>;
  saveResult(result: TranscodeResult): Promise<void>;
  beforeRetry?(): Promise<void>;
}

/** Makes one attempt within the host's rate limit, and then saves the result or delays the task for a retry. */
export async function runPageAttempt(
  task: Job<{ tries?: number }>,
  rateLimiter: RedisHostRateLimiter,
  work: PageWork,
): Promise<void> {
  if (task.stalledCounter >= MAX_STALLS) return work.saveResult(createStallFailure("this URL"));
  const { tries = 0 } = task.data;
  const url = new URL(work.url);
  const needsReservation = task.attemptsStarted === 1 || (await rateLimiter.getWaitMs(url)) > RESCHEDULE_THRESHOLD_MS;
  const waitMs = needsReservation ? await rateLimiter.reserveSlot(url, work.hostThrottleMs) : 0;
  if (waitMs > MAX_IDLE_MS) return delayTask(task, waitMs);

  const result = await work.fetchPage();
  if (!result) return;
  const pauseMs = !result.ok && getHostPauseMs(result.failure);
  if (pauseMs) await rateLimiter.pauseHost(new URL(result.url?.finalUrl ?? url), pauseMs);
  const retryDelayMs = result.ok || tries >= work.maxRetries ? undefined : getRetryDelayMs(result, tries + 1);
  if (retryDelayMs === undefined) return work.saveResult(result);
  await work.beforeRetry?.();
  await delayTask(task, retryDelayMs, { tries: tries + 1 });
}

export const createStallFailure = (subject: string) =>
  createFailure("transcode_failed", `${MAX_STALLS} workers crashed or stalled while processing ${subject}.`, {
    reason: "worker_died",
  });

export async function delayTask<Data>(task: Job<Data>, delayMs: number, changes?: Partial<Data>): Promise<never> {
  if (changes) await task.updateData({ ...task.data, ...changes });
  await task.moveToDelayed(Date.now() + Math.ceil(delayMs), task.token);
  throw new DelayedError();
}

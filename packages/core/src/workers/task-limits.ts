import { createLimitError, OccamError } from "../failure.js";

export interface TaskLimits {
  signal?: AbortSignal;
  /** Excludes the time spent waiting for a thread. @defaultValue 60000 */
  timeoutMs?: number;
  /** Limits RSS growth, for tasks that inflate data into buffers, which a thread's heap limit does not count. */
  maxGrowthMb?: number;
}

const DEFAULT_TIMEOUT_MS = 60_000;
const MEMORY_CHECK_INTERVAL_MS = 20;

export const createMemoryLimitError = (megabytes: number) =>
  createLimitError("worker_memory", megabytes, "MB of working data");

/** RSS is per process, so the allowed growth is `maxGrowthMb` times the number of concurrent tasks. */
let activeTaskCount = 0;

/** Passes `work` a signal that aborts with an `OccamError` when a limit is exceeded. */
export async function runWithLimits<T>(limits: TaskLimits, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, maxGrowthMb } = limits;
  signal?.throwIfAborted();
  const controller = new AbortController();
  using _timeout = setTimeout(() => {
    const message = `Converting the document took more than ${timeoutMs} ms (the convert_time limit).`;
    controller.abort(new OccamError("timeout", message, { reason: "convert_time" }));
  }, timeoutMs);
  using _memoryMonitor = maxGrowthMb === undefined ? undefined : watchMemory(maxGrowthMb, controller);
  activeTaskCount++;
  try {
    return await work(signal ? AbortSignal.any([signal, controller.signal]) : controller.signal);
  } finally {
    activeTaskCount--;
  }
}

function watchMemory(maxGrowthMb: number, controller: AbortController): NodeJS.Timeout {
  const initialRss = process.memoryUsage.rss();
  let peakTaskCount = 1;
  return setInterval(() => {
    peakTaskCount = Math.max(peakTaskCount, activeTaskCount);
    if (process.memoryUsage.rss() - initialRss > peakTaskCount * maxGrowthMb * 2 ** 20)
      controller.abort(createMemoryLimitError(maxGrowthMb));
  }, MEMORY_CHECK_INTERVAL_MS);
}

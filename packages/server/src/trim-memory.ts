const INTERVAL_MS = 10_000;
/** Below this event loop utilization, the server counts as idle. Health checks stay well under it. */
const IDLE_UTILIZATION = 0.02;
/** A server that has converted nothing stays below this, and never loads `node:ffi`. */
const MIN_RSS_BYTES = 140e6;

/** Returns `undefined` without glibc, or when FFI is disabled. */
export function loadMallocTrim(): (() => void) | undefined {
  if (process.platform !== "linux") return undefined;
  // Loading `node:ffi` emits an ExperimentalWarning, synchronously, on which an operator cannot act.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const { dlopen } = process.getBuiltinModule("node:ffi");
    const { functions } = dlopen("libc.so.6", { malloc_trim: { arguments: ["uint64"], return: "int32" } });
    return () => void functions.malloc_trim(0n);
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Returns freed native memory to the operating system while the process is idle. glibc otherwise keeps what exited
 * worker threads and response buffers have freed, about 65 MB, resident in its arenas.
 */
export function trimMemoryWhenIdle(): Disposable {
  let mallocTrim: ReturnType<typeof loadMallocTrim>;
  let previous = performance.eventLoopUtilization();
  return setInterval(() => {
    const { utilization } = performance.eventLoopUtilization(previous);
    previous = performance.eventLoopUtilization();
    if (utilization > IDLE_UTILIZATION || process.memoryUsage.rss() < MIN_RSS_BYTES) return;
    mallocTrim ??= loadMallocTrim() ?? (() => {});
    mallocTrim();
  }, INTERVAL_MS).unref();
}

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Tinypool } from "tinypool";
import { OccamError } from "../failure.js";
import { Semaphore } from "../scheduling/semaphore.js";
import { createMemoryLimitError, runWithLimits, type TaskLimits } from "./task-limits.js";
import { deserializeOutcome, type TaskOutcome } from "./task-outcome.js";
import { executeTask, type Task } from "./task-table.js";

const MAX_HEAP_MB = 768;
const IDLE_TIMEOUT_MS = 30_000;

export interface WorkerPoolOptions {
  /** Replaces the default worker module. */
  workerFile?: string;
  maxHeapMb?: number;
}

/**
 * Worker threads for tasks that must not block the event loop or may have to be terminated. They start on first use.
 */
export class WorkerPool {
  readonly #slots: Semaphore | undefined;
  readonly #closed = new WeakSet<Tinypool>();
  #threads: Promise<Tinypool | undefined> | undefined;
  #tinypool: Tinypool | undefined;

  /** With a `size` of 0, every task runs inline. */
  constructor(
    readonly size = Math.min(availableParallelism(), 8),
    private readonly options: WorkerPoolOptions = {},
  ) {
    // Tasks wait here and not in tinypool's queue, which stalls when an abort terminates its last thread.
    if (size > 0) this.#slots = new Semaphore(size);
  }

  /** Whether a thread is running, so that a task need not wait for one to start. */
  get hasThreads(): boolean {
    return Boolean(this.#tinypool?.threads.length);
  }

  /** Throws the reason of an aborted signal, or an `OccamError` from the task, a limit or a crashed thread. */
  async run(task: Task, limits: TaskLimits = {}): Promise<unknown> {
    this.#threads ??= this.#start();
    const threads = await this.#threads;
    if (!threads || !this.#slots) return runWithLimits(limits, (signal) => executeTask(task, signal));
    const outcome = await this.#slots.run(
      () => runWithLimits(limits, (signal) => this.#dispatchTask(threads, task, signal)),
      limits.signal,
    );
    return deserializeOutcome(outcome);
  }

  /** Terminates the threads, and fails pending tasks. */
  async close(): Promise<void> {
    const starting = this.#threads;
    this.#threads = undefined;
    const threads = await starting;
    if (!threads) return;
    this.#closed.add(threads);
    await threads.destroy();
  }

  get #heapMb(): number {
    return this.options.maxHeapMb ?? MAX_HEAP_MB;
  }

  async #start(): Promise<Tinypool | undefined> {
    const filename = this.size > 0 && (this.options.workerFile ?? findWorkerFile());
    if (!filename) return undefined;
    const { Tinypool } = await import("tinypool");
    const tinypool = new Tinypool({
      filename,
      minThreads: 0,
      maxThreads: this.size,
      idleTimeout: IDLE_TIMEOUT_MS,
      resourceLimits: { maxOldGenerationSizeMb: this.#heapMb, maxYoungGenerationSizeMb: 64 },
      // The application's own flags, such as `--input-type` or a loader, can keep a thread from starting.
      execArgv: [],
    });
    // A thread that crashes during startup has no task to fail, so queued tasks would wait forever.
    tinypool.on("error", () => tinypool.cancelPendingTasks());
    this.#tinypool = tinypool;
    return tinypool;
  }

  async #dispatchTask(threads: Tinypool, task: Task, signal: AbortSignal): Promise<TaskOutcome> {
    try {
      if (this.#closed.has(threads)) throw new Error("The client was closed");
      return await threads.run(task, { signal });
    } catch (error) {
      signal.throwIfAborted();
      if ((error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY")
        throw createMemoryLimitError(this.#heapMb);
      const message = `The worker thread stopped (${error}). If threads cannot run here, set workers to 0.`;
      throw new OccamError("extraction_failed", message, { reason: "worker_died" });
    }
  }
}

/**
 * Finds the package's `dist/worker.js`, whether this module runs from `dist` or from source. An application bundle has
 * none, and tinypool could not find its own entry file there either.
 */
function findWorkerFile(): string | undefined {
  try {
    const packageDirectory = dirname(createRequire(import.meta.url).resolve("@occam/core/package.json"));
    const file = join(packageDirectory, "dist", "worker.js");
    return fileURLToPath(import.meta.url).startsWith(packageDirectory + sep) && existsSync(file) ? file : undefined;
  } catch {
    return undefined;
  }
}

import type { Source } from "../document.js";
import { detectFormat } from "../formats/detect-format.js";
import type { DocumentFormat } from "../formats/format.js";
import type { Plugins } from "../markdown/context.js";
import type { OcrExecution } from "./run-ocr.js";
import { executeTask, type Task, type TaskName, type TaskOptions, type TaskResult } from "./task-table.js";
import type { WorkerPool } from "./worker-pool.js";

export interface ExecutionOptions {
  /** Without a pool, every task runs inline. */
  pool?: WorkerPool;
  /** Sends a small body to the pool too: for many concurrent tasks, or for one that may have to be terminated. */
  preferPool?: boolean;
  /** The formats of the client. They apply to `convert` and `probe`; the other tasks read only HTML. */
  formats?: readonly DocumentFormat[];
  /** The unified plugins of the client, if it has any. They apply to `convert` on HTML. */
  plugins?: Plugins;
  /** The OCR engine of the client, if it has one. It applies to `convert`. */
  ocr?: OcrExecution;
  signal?: AbortSignal;
}

/** Up to this size, a task takes less time than starting a thread. */
const MAX_INLINE_BYTES = 512 << 10;
/** For Readability, the feed parser and `inspect`, which take several times longer per byte. */
const MAX_SLOW_INLINE_BYTES = 128 << 10;
const MAX_GROWTH_MB = 640;

/** Runs a task inline or in a worker thread. Throws the task's `OccamError`, or the reason of an aborted `signal`. */
export async function runTask<N extends TaskName>(
  name: N,
  source: Source,
  options: TaskOptions<N>,
  execution: ExecutionOptions = {},
): Promise<TaskResult<N>> {
  const { pool, preferPool, formats, plugins, ocr, signal } = execution;
  signal?.throwIfAborted();
  const format = detectFormat(source, name === "convert" || name === "probe" ? formats : []);
  if (ocr && name === "convert" && (format.kind === "pdf" || format.kind === "image"))
    return convertWithOcr(source, options as TaskOptions<"convert">, ocr, { ...execution, ocr: undefined }) as Promise<
      TaskResult<N>
    >;
  const task = { name, source: { ...source, format }, options };
  // Plugins are functions, which cannot be sent to a thread.
  if (plugins && name === "convert" && format.kind === "html")
    return executeTask({ ...task, options: { ...options, ...plugins } }, signal) as Promise<TaskResult<N>>;
  const result =
    pool && (preferPool || source.body.length > getMaxInlineBytes(task))
      ? pool.run(task, { signal, maxGrowthMb: mayInflate(task) ? MAX_GROWTH_MB : undefined })
      : executeTask(task, signal);
  return result as Promise<TaskResult<N>>;
}

/** An engine is an object of the main thread, so it runs between two `convert` tasks if the first one asks for it. */
async function convertWithOcr(
  source: Source,
  options: TaskOptions<"convert">,
  ocrExecution: OcrExecution,
  execution: ExecutionOptions,
): Promise<TaskResult<"convert">> {
  const result = await runTask("convert", source, { ...options, canOcr: true }, execution);
  if (!result.ocrPages) return result;
  const { recognizePages } = await import("./run-ocr.js");
  const renderPage = (page: number, signal: AbortSignal) =>
    runTask("renderPage", source, { page }, { ...execution, signal });
  const { error, ...ocr } = await recognizePages(ocrExecution, result.ocrPages, renderPage, execution.signal);
  try {
    const converted = await runTask("convert", source, { ...options, ocr }, execution);
    return error ? { ...converted, warnings: [...converted.warnings, `ocr_failed: ${error.message}`] } : converted;
  } catch (noTextError) {
    execution.signal?.throwIfAborted();
    throw error ?? noTextError;
  }
}

/** A compressed body's size does not bound the work, so such a task runs in a thread, where limits can terminate it. */
function mayInflate({ name, source: { format } }: Task): boolean {
  return (name === "convert" || name === "renderPage") && /^(?:pdf|archive|custom)$/.test(format.kind);
}

function getMaxInlineBytes(task: Task): number {
  if (mayInflate(task)) return 0;
  const {
    name,
    source: { format },
    options,
  } = task;
  const usesReadability = "extractor" in options && options.extractor === "readability";
  return name === "inspect" || usesReadability || format.kind === "feed" ? MAX_SLOW_INLINE_BYTES : MAX_INLINE_BYTES;
}

import type { FetchedDocument } from "../backends/backend.js";
import type { Source } from "../document.js";
import type { Plugins } from "../markdown/context.js";
import { hasPlugins } from "../markdown/processor.js";
import { toPageUrl, toRequestUrl } from "../url.js";
import { type ExecutionOptions, runTask } from "../workers/run-task.js";
import type { TaskName, TaskOptions, TaskResult } from "../workers/task-table.js";
import { WorkerPool } from "../workers/worker-pool.js";
import { type ClientContext, defineClientResource } from "./context.js";
import { computeRemainingMs, type RequestContext } from "./run-request.js";
import type { PipelineConfig } from "./types.js";

export const getWorkerPool = defineClientResource(
  ({ settings }) => new WorkerPool(settings.workers),
  (pool) => pool.close(),
);

const getOcrEngine = defineClientResource(
  ({ config }: ClientContext<PipelineConfig>) => config.ocr,
  (engine) => engine?.close(),
);

/** The client's unified plugins, or undefined if it has none. */
export function getPlugins({
  config: { rehypePlugins, remarkPlugins },
}: ClientContext<PipelineConfig>): Plugins | undefined {
  return hasPlugins({ rehypePlugins, remarkPlugins }) ? { rehypePlugins, remarkPlugins } : undefined;
}

/** The client's part of the `runTask` arguments. */
export function getExecutionOptions(
  request: Pick<RequestContext, "context"> & Partial<RequestContext>,
  preferPool?: boolean,
): ExecutionOptions {
  const { context, signal } = request;
  const engine = getOcrEngine(context);
  return {
    pool: getWorkerPool(context),
    formats: context.config.formats,
    plugins: getPlugins(context),
    ocr: engine && { engine, deadlineAt: performance.now() + computeRemainingMs(request) },
    preferPool: preferPool || context.settings.preferWorkers,
    signal,
  };
}

/** Runs a task on a document that `request` fetched. Throws an `OccamError`. */
export function runDocumentTask<N extends TaskName>(
  request: RequestContext,
  document: FetchedDocument,
  name: N,
  options: TaskOptions<N>,
  preferPool?: boolean,
): Promise<TaskResult<N>> {
  return runTask(name, toSource(request, document), options, getExecutionOptions(request, preferPool));
}

export function toSource(
  { target }: RequestContext,
  { url, status, body, headers, rendered }: FetchedDocument,
): Source {
  const requestedUrl = (rendered ? toPageUrl : toRequestUrl)(target.url).href;
  return {
    body,
    url,
    rendered,
    status,
    contentType: headers["content-type"],
    cacheControl: headers["cache-control"],
    ...(requestedUrl !== url && { requestedUrl }),
  };
}

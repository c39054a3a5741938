import type { FetchedDocument } from "../backends/backend.js";
import { OccamError } from "../failure.js";
import { isSuccess } from "../net/request.js";
import type { TaskName, TaskOptions, TaskResult } from "../workers/task-table.js";
import { type ClientContext, defineClientResource } from "./context.js";
import { canBrowserRecover, getErrorPriority } from "./escalation.js";
import {
  type BrowserOptions,
  detectDocumentKind,
  fetchDocument,
  type RequestOptions,
  renderDocument,
} from "./fetch.js";
import { runDocumentTask } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";
import { findStatusError } from "./status.js";
import type { BackendName, BackendPolicy, PipelineConfig } from "./types.js";

const NO_BROWSER = "playwright_browser_missing_downgrading_to_http";

const getBrowser = defineClientResource(
  ({ config }: ClientContext<PipelineConfig>) => config.browser,
  (browser) => browser?.close(),
);

export interface FallbackOptions extends BrowserOptions, Pick<RequestOptions, "headers"> {
  backendPolicy?: BackendPolicy;
  /** Called with each document that has a success status, before its task runs. */
  onDocument?(document: FetchedDocument): void;
}

/** The worker task to run on a document that has a success status. */
export interface DocumentTask<N extends TaskName> {
  name: N;
  /** A function of the final URL, since a redirect can change the playbook. */
  getOptions(finalUrl: URL): TaskOptions<N>;
  shouldPreferPool?(options: TaskOptions<N>): boolean | undefined;
  /** Whether to try the browser. The result is still returned if the browser fails. */
  isThin?(result: TaskResult<N>, options: TaskOptions<N>): boolean;
  /** Another reason to try the browser, for a result that is not thin. */
  findBrowserReason?(result: TaskResult<N>): string | undefined;
  /** Adds to the result what the document only refers to. An `OccamError` fails the attempt. */
  completeResult?(result: TaskResult<N>, document: FetchedDocument, options: TaskOptions<N>): Promise<TaskResult<N>>;
}

export interface TaskOutput<N extends TaskName> {
  result: TaskResult<N>;
  document: FetchedDocument;
  backend: BackendName;
}

type BackendAttempt<N extends TaskName> = { backend: BackendName; url: string; latencyMs: number } & (
  | (TaskOutput<N> & { browserReason?: string; error?: undefined })
  | { document?: FetchedDocument; error: OccamError }
);

/** Fetches the target with the backends that the policy allows, and runs `task` on it. Throws an `OccamError`. */
export async function fetchWithFallback<N extends TaskName>(
  request: RequestContext,
  options: FallbackOptions,
  task: DocumentTask<N>,
): Promise<TaskOutput<N>> {
  const policy = resolveBackendPolicy(options);
  const tryHttp = () =>
    tryBackend(request, "http", () => fetchDocument(request, { headers: options.headers }), options, task);
  if (policy === "http") return commitAttempt(request, await tryHttp());
  if (policy === "browser")
    return commitAttempt(request, (await tryBrowser(request, options, task)) ?? (await tryHttp()));

  const first = await tryHttp();
  const reason = findEscalationReason(request, first);
  recordAttempt(request, first);
  const second = reason && (await tryBrowser(request, options, task));
  if (!second) return commitAttempt(request, first);
  recordAttempt(request, second, reason);
  const firstIsBetter =
    second.error && (!first.error || getErrorPriority(first.error) > getErrorPriority(second.error));
  return commitAttempt(request, firstIsBetter ? first : second);
}

function resolveBackendPolicy(options: FallbackOptions): BackendPolicy {
  const needsBrowser = options.actions?.length
    ? "actions"
    : (["waitFor", "captureScreenshot"] as const).find((name) => options[name]);
  if (!needsBrowser) return options.backendPolicy ?? "http_then_browser";
  if (options.backendPolicy !== "http") return "browser";
  throw new OccamError("invalid_arguments", `${needsBrowser}: requires a browser, but backendPolicy is "http".`);
}

/** Returns undefined, and adds a warning, if no browser is available. */
async function tryBrowser<N extends TaskName>(
  request: RequestContext,
  options: FallbackOptions,
  task: DocumentTask<N>,
): Promise<BackendAttempt<N> | undefined> {
  const browser = getBrowser(request.context);
  const attempt =
    browser && (await tryBackend(request, "browser", () => renderDocument(request, browser, options), options, task));
  if (attempt && attempt.error?.code !== "workers_unavailable") {
    request.trace.browserTried = true;
    return attempt;
  }
  const fix = attempt?.error?.details.fix;
  const reason = attempt?.error?.message ?? "This client has no browser; @occam/browser provides one.";
  // Without its actions, the page is not the one that was requested.
  if (options.actions?.length)
    throw new OccamError("workers_unavailable", `actions: requires a browser. ${reason}`, fix && { fix });
  const optionNote = options.waitFor || options.captureScreenshot ? " waitFor and captureScreenshot need one." : "";
  request.trace.warnings.push(
    NO_BROWSER,
    `browser_unavailable: ${reason}${fix ? ` Run: ${fix.command}` : ""}${optionNote}`,
  );
  return undefined;
}

async function tryBackend<N extends TaskName>(
  request: RequestContext,
  backend: BackendName,
  acquire: () => Promise<FetchedDocument>,
  options: FallbackOptions,
  task: DocumentTask<N>,
): Promise<BackendAttempt<N>> {
  const { trace, signal } = request;
  const startedAt = performance.now();
  let document: FetchedDocument | undefined;
  const describeAttempt = () => ({
    backend,
    document,
    url: trace.finalUrl,
    latencyMs: Math.round(performance.now() - startedAt),
  });
  try {
    const fetched = await acquire();
    document = fetched;
    const output = await trace.measurePhase("parseMs", async () => {
      const statusError = await findStatusError(request, fetched);
      if (statusError) throw statusError;
      options.onDocument?.(fetched);
      const taskOptions = task.getOptions(new URL(fetched.url));
      const result = await runDocumentTask(
        request,
        fetched,
        task.name,
        taskOptions,
        task.shouldPreferPool?.(taskOptions),
      );
      return { result, taskOptions };
    });
    const { taskOptions } = output;
    const result = task.completeResult ? await task.completeResult(output.result, fetched, taskOptions) : output.result;
    const browserReason = task.isThin?.(result, taskOptions) ? "thin_extract" : task.findBrowserReason?.(result);
    return { ...describeAttempt(), result, document: fetched, browserReason };
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof OccamError)) throw error;
    return { ...describeAttempt(), error };
  }
}

function findEscalationReason<N extends TaskName>(
  { target }: RequestContext,
  attempt: BackendAttempt<N>,
): string | undefined {
  const { document } = attempt;
  // Rendering adds nothing to a PDF, a feed or a text file.
  if (document && isSuccess(document.status) && detectDocumentKind(document, document.body) !== "html")
    return undefined;
  if (attempt.error)
    return canBrowserRecover(attempt.error, target.session !== undefined) ? attempt.error.code : undefined;
  return attempt.browserReason;
}

function recordAttempt<N extends TaskName>(
  { trace }: RequestContext,
  attempt: BackendAttempt<N>,
  escalationReason?: string,
): void {
  const { backend, latencyMs, document, error } = attempt;
  trace.recovery.push({
    backend,
    latencyMs,
    transportOk: document !== undefined && isSuccess(document.status),
    usable: !error,
    ...(error && { failureCode: error.code }),
    ...(escalationReason && { escalationReason }),
  });
}

/** Records `attempt` in the trace as the request's outcome, and throws its error if it has one. */
function commitAttempt<N extends TaskName>({ trace }: RequestContext, attempt: BackendAttempt<N>): TaskOutput<N> {
  trace.backend = attempt.backend;
  if (attempt.url !== trace.finalUrl) trace.hops.push(attempt.url);
  if (attempt.error) throw attempt.error;
  trace.warnings.push(...(attempt.document.warnings ?? []));
  return attempt;
}

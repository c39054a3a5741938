import { type Failed, toFailure } from "../failure.js";
import { Deadline, withDeadline } from "../scheduling/deadline.js";
import { stripUserinfo } from "../url.js";
import { buildFailure } from "./build-failure.js";
import type { ClientContext } from "./context.js";
import type { CrawlPolicy } from "./crawl-policy.js";
import { resolveTarget, type Target } from "./target.js";
import { RequestTrace } from "./trace.js";
import type { PipelineConfig, RequestFailure, SessionOptions } from "./types.js";

const MIN_DEADLINE_MS = 1000;
export const MAX_DEADLINE_MS = 300_000;
/** The share of the deadline that is kept for shaping and signing what has been read. */
const RESERVED_SHARE = 0.15;
const MAX_RESERVED_MS = 3000;

/** State of one request: target URL, credentials, trace and abort signal. */
export interface RequestContext {
  context: ClientContext<PipelineConfig>;
  target: Target;
  crawlPolicy: CrawlPolicy;
  trace: RequestTrace;
  signal?: AbortSignal;
  /** The timeout of the whole request, from the start of `trace`. */
  deadlineMs?: number;
}

export interface RunRequestOptions extends SessionOptions, CrawlPolicy {
  /** A URL or a search handle. */
  url: string;
  /** Timeout for all steps together. When it expires, the request fails without waiting for them. */
  deadlineMs?: number;
  /** Timeout that only aborts `request.signal`, so that `steps` can catch the error and return a partial result. */
  softDeadlineMs?: number;
}

/**
 * Resolves the target and runs `steps` on it. A thrown error is returned through `mapFailure`, which defaults to a
 * failure with a negative receipt. Rejects only if `signal` aborts.
 */
export async function runRequest<T, F = RequestFailure>(
  context: ClientContext<PipelineConfig>,
  options: RunRequestOptions,
  signal: AbortSignal | undefined,
  steps: (request: RequestContext) => Promise<T>,
  mapFailure = (failed: Failed, trace: RequestTrace) => buildFailure(context, failed, trace) as F,
): Promise<T | F> {
  const { url, softDeadlineMs } = options;
  const deadlineMs =
    options.deadlineMs === undefined
      ? undefined
      : Math.min(MAX_DEADLINE_MS, Math.max(MIN_DEADLINE_MS, options.deadlineMs));
  const trace = new RequestTrace(stripUserinfo(url));
  const runSteps = async (signal: AbortSignal | undefined) => {
    const target = await trace.measurePhase("preflightMs", () => resolveTarget(context, url, options));
    trace.url = target.href;
    trace.warnings.push(...target.warnings);
    return steps({ context, target, crawlPolicy: options, trace, signal, deadlineMs });
  };
  using softDeadline = softDeadlineMs === undefined ? undefined : new Deadline(softDeadlineMs, "The call", signal);
  try {
    const stepSignal = softDeadline?.signal ?? signal;
    const result = await (deadlineMs === undefined
      ? runSteps(stepSignal)
      : withDeadline(deadlineMs, "The call", stepSignal, runSteps));
    // Steps that catch the soft deadline also catch the caller's abort.
    if (softDeadline) signal?.throwIfAborted();
    return result;
  } catch (error) {
    signal?.throwIfAborted();
    return mapFailure(toFailure(error, trace.browserTried), trace);
  }
}

/** The time left for reading further parts of a document, less what shaping and signing those already read needs. */
export function computeRemainingMs({ trace, deadlineMs = MAX_DEADLINE_MS }: Partial<RequestContext>): number {
  return deadlineMs - Math.min(MAX_RESERVED_MS, deadlineMs * RESERVED_SHARE) - (trace?.elapsedMs ?? 0);
}

/** A context for an auxiliary fetch, such as a sitemap, whose redirects must not appear in the trace of `request`. */
export const createSubrequest = (request: RequestContext): RequestContext => ({
  ...request,
  trace: new RequestTrace(request.trace.url),
});

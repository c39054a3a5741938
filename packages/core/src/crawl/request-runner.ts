import type { BrowserAction } from "../backends/browser-action.js";
import { toFailure } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import { getRateLimiter } from "../pipeline/crawl-policy.js";
import { getWorkerPool } from "../pipeline/run-document-task.js";
import { type RequestContext, type RunRequestOptions, runRequest } from "../pipeline/run-request.js";
import type { PipelineConfig, RequestFailure } from "../pipeline/types.js";
import { AdaptiveBackoff } from "../scheduling/adaptive-backoff.js";
import { DEFAULT_RETRIES } from "../scheduling/retry.js";

/** Up to this many requests convert inline, because they finish before a worker thread has started. */
const INLINE_REQUEST_COUNT = 24;

export interface RequestRunnerOptions extends Omit<RunRequestOptions, "url"> {
  retries?: number;
  actions?: readonly BrowserAction[];
}

/** Runs single attempts of the requests that share `options`, with adaptive backoff per host. */
export class RequestRunner {
  readonly backoff: AdaptiveBackoff;
  /** 0 if an action has side effects, which must not be repeated. */
  readonly maxRetries: number;
  readonly hostThrottleMs: number;
  #startedCount = 0;

  constructor(
    private readonly context: ClientContext<PipelineConfig>,
    private readonly options: RequestRunnerOptions,
  ) {
    const hasEffects = options.actions?.some(({ type }) => type !== "wait" && type !== "scroll");
    this.backoff = new AdaptiveBackoff(getRateLimiter(context));
    this.maxRetries = hasEffects ? 0 : (options.retries ?? DEFAULT_RETRIES);
    this.hostThrottleMs = options.hostThrottleMs ?? context.settings.hostThrottleMs;
  }

  /** `pendingCount` is the number of requests known to be unfinished. Never rejects: an abort is also a failure. */
  async runAttempt<Success extends { ok: true }>(
    href: string,
    signal: AbortSignal,
    handleRequest: (request: RequestContext, preferPool: boolean) => Promise<Success>,
    pendingCount = 0,
  ): Promise<Success | RequestFailure> {
    const url = URL.parse(href);
    const startedAt = performance.now();
    const preferPool =
      Math.max(++this.#startedCount, pendingCount) > INLINE_REQUEST_COUNT || getWorkerPool(this.context).hasThreads;
    const hostThrottleMs = Math.max(this.hostThrottleMs, url ? this.backoff.getIntervalMs(url) : 0);
    const outcome = await runRequest(this.context, { ...this.options, url: href, hostThrottleMs }, signal, (request) =>
      handleRequest(request, preferPool),
    ).catch((error): RequestFailure => toFailure(error));
    if (url) this.backoff.recordResult(url, startedAt, outcome.ok ? undefined : outcome.failure);
    return outcome;
  }
}

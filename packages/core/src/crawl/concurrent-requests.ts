import type { ClientContext } from "../pipeline/context.js";
import type { RequestContext } from "../pipeline/run-request.js";
import type { PipelineConfig, RequestFailure } from "../pipeline/types.js";
import { listenForAbort } from "../scheduling/deadline.js";
import { type ConcurrencyLimits, HostScheduler } from "../scheduling/host-scheduler.js";
import { getRetryDelayMs } from "../scheduling/retry.js";
import { RequestRunner, type RequestRunnerOptions } from "./request-runner.js";

export interface CompletedJob<Job, Success> {
  job: Job;
  outcome: Success | RequestFailure;
  attempts: number;
}

/** Runs requests concurrently, with per-host scheduling, backoff and retries. Dispose of it when done. */
export class ConcurrentRequests<Job extends { url: string }, Success extends { ok: true }> implements Disposable {
  readonly scheduler: HostScheduler<CompletedJob<Job, Success>>;
  readonly #runner: RequestRunner;
  readonly #abortController = new AbortController();
  readonly #abortListener?: Disposable;

  constructor(
    context: ClientContext<PipelineConfig>,
    options: ConcurrencyLimits & RequestRunnerOptions,
    signal: AbortSignal | undefined,
    private readonly handleRequest: (request: RequestContext, job: Job, preferPool: boolean) => Promise<Success>,
  ) {
    this.scheduler = new HostScheduler(options);
    this.#runner = new RequestRunner(context, options);
    this.#abortListener = listenForAbort(signal, () => this[Symbol.dispose]());
  }

  add(job: Job): void {
    const url = URL.parse(job.url);
    const { backoff, maxRetries } = this.#runner;
    let attempts = 0;
    this.scheduler.add({
      host: url?.host ?? "",
      getWaitMs: () => (url ? backoff.getWaitMs(url) : 0),
      run: async () => {
        const outcome = await this.#runner.runAttempt(
          job.url,
          this.#abortController.signal,
          (request, preferPool) => this.handleRequest(request, job, preferPool),
          this.scheduler.size,
        );
        const retryDelayMs = ++attempts > maxRetries || outcome.ok ? undefined : getRetryDelayMs(outcome, attempts);
        return retryDelayMs === undefined ? { value: { job, outcome, attempts } } : { retryDelayMs };
      },
    });
  }

  /** Also aborts the requests in flight. */
  [Symbol.dispose](): void {
    this.#abortListener?.[Symbol.dispose]();
    this.scheduler.stop();
    this.#abortController.abort();
  }
}

import type { ClientContext } from "../pipeline/context.js";
import type { PipelineConfig, RequestFailure } from "../pipeline/types.js";
import { ConcurrentRequests } from "./concurrent-requests.js";
import { type CrawledPage, type CrawlJob, fetchCrawlPage } from "./fetch-page.js";
import { type CrawlArgs, pickPageArgs } from "./options.js";

/**
 * Every input of a `Crawler` besides its arguments. A crawler is deterministic given these, so another process restores
 * its state by supplying the same values in the same order.
 */
export interface CrawlTransport extends Disposable {
  addJob(job: CrawlJob): void;
  /** Resolves when an added job has completed, after its retries. Rejects if the crawl is aborted. */
  waitForResult(): Promise<{ job: CrawlJob; outcome: CrawledPage | RequestFailure }>;
  /** Returns the value of `load`, or the value that an earlier run of the same crawl stored under `name`. */
  loadOnce<T>(name: string, load: () => Promise<T>): Promise<T>;
}

/** Fetches the pages in this process. */
export function createLocalTransport(
  context: ClientContext<PipelineConfig>,
  args: CrawlArgs,
  signal: AbortSignal | undefined,
): CrawlTransport {
  const pageArgs = pickPageArgs(args);
  const requests = new ConcurrentRequests<CrawlJob, CrawledPage>(context, args, signal, (request, job, preferPool) =>
    fetchCrawlPage(request, job, pageArgs, preferPool),
  );
  return {
    addJob: (job) => requests.add(job),
    async waitForResult() {
      for (;;) {
        signal?.throwIfAborted();
        const completed = requests.scheduler.take();
        if (completed) return completed;
        await requests.scheduler.waitForChange();
      }
    },
    loadOnce: (_name, load) => load(),
    [Symbol.dispose]: () => requests[Symbol.dispose](),
  };
}

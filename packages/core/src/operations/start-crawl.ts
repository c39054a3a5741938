import type { Crawler } from "../crawl/crawler.js";
import { createEmptySummary } from "../crawl/summary.js";
import type { Crawl, CrawlResult, CrawlSummary, StopReason } from "../crawl/types.js";
import type { Failed } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { bindLazyOperation } from "./operation.js";

const isStarted = (crawler: Crawler | Failed | undefined): crawler is Crawler =>
  crawler !== undefined && !("failure" in crawler);

/** Returns the handle of a crawl, which loads the crawler and starts when the first result is requested. */
export function startCrawl(context: ClientContext<PipelineConfig>, values: unknown[]): Crawl {
  let crawler: Crawler | Failed | undefined;
  const { promise: summary, resolve } = Promise.withResolvers<CrawlSummary>();
  const resolveSummary = (defaultReason: StopReason) =>
    resolve(isStarted(crawler) ? crawler.getSummary() : createEmptySummary(defaultReason));

  async function* generateResults(): AsyncGenerator<CrawlResult> {
    try {
      const started = await bindLazyOperation(async () => (await import("./crawl.js")).crawl, context)(...values);
      crawler = "failure" in started ? started : started.crawler;
      yield* "failure" in started ? [started] : started.results;
    } finally {
      resolveSummary(crawler ? "start_failed" : "aborted");
    }
  }
  const results = generateResults();
  return {
    summary,
    progress: () => (isStarted(crawler) ? crawler.getProgress() : { read: 0, failed: 0, remaining: 0 }),
    next: () => results.next(),
    // A generator that was never started does not run its `finally`.
    return: () => results.return(undefined).finally(() => crawler || resolveSummary("stopped")),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

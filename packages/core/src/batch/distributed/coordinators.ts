import { Crawler } from "../../crawl/crawler.js";
import type { CrawlJob } from "../../crawl/fetch-page.js";
import type { Revisit } from "../../crawl/manifest.js";
import type { CrawlArgs } from "../../crawl/options.js";
import type { CrawlTransport } from "../../crawl/transport.js";
import { sha256 } from "../../hash.js";
import type { ClientContext } from "../../pipeline/context.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { type ConcurrencyLimits, HostScheduler } from "../../scheduling/host-scheduler.js";
import { stripUserinfo } from "../../url.js";
import type { JobCoordinator, PageChannel } from "./types.js";

/** Runs the `Crawler` of an in-process crawl, and so the same scope, trap and duplicate rules, over `channel`. */
export function createCrawlCoordinator(
  context: ClientContext<PipelineConfig>,
  args: CrawlArgs,
  channel: PageChannel,
  signal: AbortSignal,
): JobCoordinator {
  const jobs = new Map<string, CrawlJob>();
  const usedIds = new Set<string>();
  let lastReceived = { id: "", url: "" };
  const transport: CrawlTransport = {
    addJob(job) {
      // A deferred duplicate is requested twice.
      let id = sha256(stripUserinfo(job.url)).slice(0, 32);
      while (usedIds.has(id)) id += "x";
      usedIds.add(id);
      jobs.set(id, job);
      channel.sendRequest({ id, url: job.url, previousEntry: job.previousEntry });
    },
    async waitForResult() {
      const { id, result, revisit, ...jobFields } = await channel.receiveReply();
      const job = { ...(jobs.get(id) as CrawlJob), ...jobFields };
      jobs.delete(id);
      lastReceived = { id, url: stripUserinfo(job.url) };
      return { job, outcome: result.ok ? { ok: true, result, revisit: revisit as Revisit } : result };
    },
    loadOnce: (name, load) => channel.loadOnce(name, load),
    [Symbol.dispose]() {},
  };
  const crawler = new Crawler(context, args, signal, transport);
  async function* generatePages() {
    // The crawler yields at most one result for each reply, before it waits for the next.
    for await (const { ok, depth, change, entry } of crawler)
      yield { ...lastReceived, ok, crawlFields: { depth, change, entry } };
  }
  return {
    pages: generatePages(),
    countRemaining: () => crawler.getProgress().remaining,
    getSummary: () => crawler.getSummary(),
  };
}

/** Sends `urls` within `limits`, so that a long list neither floods a host nor delays other jobs. */
export function createBatchCoordinator(
  urls: string[],
  limits: ConcurrencyLimits,
  channel: PageChannel,
): JobCoordinator {
  const scheduler = new HostScheduler<string>(limits);
  const resolvers = new Map<string, () => void>();
  for (const [index, url] of urls.entries()) {
    const id = String(index);
    scheduler.add({
      host: URL.parse(url)?.host ?? "",
      getWaitMs: () => 0,
      run() {
        channel.sendRequest({ id, url });
        return new Promise((resolve) => resolvers.set(id, () => resolve({ value: stripUserinfo(url) })));
      },
    });
  }
  async function* generatePages() {
    while (scheduler.size > 0) {
      const { id, result } = await channel.receiveReply();
      resolvers.get(id)?.();
      resolvers.delete(id);
      await scheduler.waitForChange();
      yield { id, url: scheduler.take() as string, ok: result.ok };
    }
  }
  return { pages: generatePages(), countRemaining: () => scheduler.size };
}

import { createFailure } from "../failure.js";
import type { ClientContext } from "../pipeline/context.js";
import { transcodePage } from "../pipeline/transcode-page.js";
import type { PipelineConfig, TranscodeSuccess } from "../pipeline/types.js";
import { ConcurrentRequests } from "./concurrent-requests.js";
import { pickPageArgs, type TranscodeManyArgs } from "./options.js";
import type { TranscodeManyResult } from "./transcode-many-types.js";
import { UrlSource } from "./url-source.js";

/** An array is already in memory. Any other iterable may be infinite, or do work for each item. */
const ARRAY_LOOK_AHEAD = 10_000;
const LOOK_AHEAD_PER_SLOT = 4;

/** Transcodes `args.urls` concurrently, and yields the results in order of completion. */
export async function* transcodeUrls(
  args: TranscodeManyArgs,
  context: ClientContext<PipelineConfig>,
  signal?: AbortSignal,
  isSkipped?: (url: string) => boolean,
): AsyncGenerator<TranscodeManyResult> {
  const { urls, concurrency } = args;
  const { lookAhead = Array.isArray(urls) ? ARRAY_LOOK_AHEAD : LOOK_AHEAD_PER_SLOT * concurrency } = args;
  const pageArgs = pickPageArgs(args);
  const requests = new ConcurrentRequests<{ url: string; index: number }, TranscodeSuccess>(
    context,
    args,
    signal,
    (request, _job, preferPool) => transcodePage(request, pageArgs, { preferPool, signsPassages: true }),
  );
  const { scheduler } = requests;
  await using source = new UrlSource(urls, {
    hasCapacity: () => scheduler.hasCapacity && scheduler.size < lookAhead,
    // An item that is not a URL fails as `invalid_url`, with its index.
    onItem: (item, index) => {
      const url = typeof item === "string" || item instanceof URL ? `${item}` : "";
      if (!isSkipped?.(url)) requests.add({ url, index });
    },
    onEnd: () => scheduler.notifyWaiter(),
  });
  // Declared after `source`, so that the requests are aborted before the caller's iterator is closed.
  using _requests = requests;
  while (!source.done || scheduler.size > 0) {
    signal?.throwIfAborted();
    const completed = scheduler.take();
    void source.pullItems();
    if (completed) yield { ...completed.outcome, index: completed.job.index, attempts: completed.attempts };
    else await scheduler.waitForChange();
  }
  signal?.throwIfAborted();
  if (source.errorMessage)
    yield createFailure("invalid_arguments", `urls: ${source.errorMessage}`, { reason: "source_failed" });
}

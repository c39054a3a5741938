// The `outputDirectory` option of `crawl` and `transcodeMany`.
import { resolve } from "node:path";
import * as z from "zod";
import { createFailure, type Failed, getErrorCode, OccamError, toFailure } from "../../failure.js";
import type { Crawler } from "../crawler.js";
import type { PageArgs } from "../options.js";
import type { TranscodeManyResult } from "../transcode-many-types.js";
import type { CrawlResult, CrawlSummary } from "../types.js";
import { PageFolder } from "./output-directory.js";
import { createInUseError } from "./writer-lock.js";

export const outputDirectoryField = z
  .string()
  .regex(/\S/, "expected a directory path")
  .optional()
  .describe("Also save the pages there, with llms.txt and manifest.jsonl. An interrupted run is resumed.");

/** The writer lock excludes only other processes. */
const directoriesInUse = new Set<string>();

/** Throws an `OccamError`. */
export async function openOutputDirectory(path: string, options: Pick<PageArgs, "toc">): Promise<PageFolder> {
  if (options.toc === "only")
    throw new OccamError(
      "invalid_arguments",
      'outputDirectory: cannot be combined with toc "only", which returns no text.',
    );
  const output = await PageFolder.open(path, options);
  if (output instanceof PageFolder) return output;
  const { code, message, reason } = output.failure;
  throw new OccamError(code, message, reason ? { reason } : {});
}

/** Saves each page before it is yielded. The next run resumes this one, unless its summary `isFinished`. */
export function saveCrawl(
  output: PageFolder,
  crawler: Crawler,
  isFinished = ({ stopReason }: CrawlSummary) => !/^(?:rate_limited|stopped|aborted)$/.test(stopReason),
): AsyncGenerator<CrawlResult> {
  return saveResults(output, crawler, "entry", () => {
    const summary = crawler.getSummary();
    return { finished: isFinished(summary), gone: summary.gone };
  });
}

export const saveBatch = (output: PageFolder, results: AsyncIterable<TranscodeManyResult>) =>
  saveResults(output, results, "index", (isExhausted) => ({ finished: isExhausted }));

/** A result without `pageField` is a failure of the whole call. */
async function* saveResults<Result extends CrawlResult>(
  output: PageFolder,
  results: AsyncIterable<Result>,
  pageField: keyof Result,
  getOutcome: (isExhausted: boolean) => Parameters<PageFolder["close"]>[0],
): AsyncGenerator<Result | Failed> {
  const path = resolve(output.path);
  if (directoriesInUse.has(path)) return yield toFailure(createInUseError(output.path));
  directoriesInUse.add(path);
  let [hasSaved, isExhausted] = [false, false];
  let failed: Failed | undefined;
  const recordError = (error: unknown) => {
    const message = `outputDirectory: ${output.path} cannot be written (${getErrorCode(error)}).`;
    failed ??= error instanceof OccamError ? toFailure(error) : createFailure("invalid_arguments", message);
  };
  try {
    let isInputComplete = true;
    for await (const result of results) {
      if (pageField in result) {
        hasSaved = true;
        await output.save(result).catch(recordError);
      } else isInputComplete = false;
      if (failed) break;
      yield result;
    }
    isExhausted = isInputComplete && !failed;
  } finally {
    // A call that reached no page creates no files.
    if (hasSaved || output.resume.length > 0) await output.close(getOutcome(isExhausted)).catch(recordError);
    directoriesInUse.delete(path);
  }
  if (failed) yield failed;
}

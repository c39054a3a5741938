// Shared by `crawl` and `batch`.
import { type CrawlProgress, type CrawlResult, PageFolder, type PageReport } from "@occam/core";
import type { Command } from "commander";
import { addFlags, type Field, getOperation, listFields } from "../io/arguments.js";
import { EXIT, type Invocation, UsageError } from "../io/invocation.js";
import { logMessage } from "../io/output.js";
import { ProgressBar } from "../io/progress-bar.js";

const MAX_LOGGED_PAGES = 10;
const RESUME_MESSAGE = "Stopped. Run the same command to resume.";

/** The output directory supplies `previous` and `resume`, and does not store the fields that the other options add. */
const EXCLUDED_OPTIONS =
  /^(outputDirectory|previous|resume|toc|mustContain|semanticChunking|chunkTokens|json[A-Z]\w+|rankBlocks|tagTrust|compactBlockLinks|includeMediaRefs|captureScreenshot)$/;

/** Declares `--out` and the operation's flags, and returns their fields. */
export function addOutputDirectoryFlags(command: Command, operationName: string): Field[] {
  const operation = getOperation(operationName);
  const fields = listFields(operation).filter(
    ({ name }) => !operation.positional.includes(name) && !EXCLUDED_OPTIONS.test(name),
  );
  command.requiredOption("-o, --out <directory>", "Output directory for the pages, llms.txt and manifest.jsonl.");
  addFlags(command, fields);
  return fields;
}

/** Returns the pages that an interrupted run saved. Reports the failure and returns undefined if `path` cannot be used. */
export async function loadResumedPages(invocation: Invocation, path: string, options: object) {
  if (path.trim() === "") throw new UsageError(`--out: expected a directory path, received "${path}".`);
  const directory = await PageFolder.open(path, options);
  if (!(directory instanceof PageFolder)) return void invocation.reportResult(directory);
  const { resume } = directory;
  if (resume.length > 0) logMessage(`Resuming after ${formatPageCount(resume.length)}.`);
  return resume;
}

/** Shows progress and logs the pages that fail. Returns false if the whole call failed, which it reports. */
export async function reportResults(
  invocation: Invocation,
  results: AsyncIterable<CrawlResult>,
  onPage: (result: CrawlResult) => CrawlProgress,
): Promise<boolean> {
  const bar = new ProgressBar();
  let hasSaved = false;
  try {
    for await (const result of results) {
      if (!("entry" in result || "index" in result)) {
        bar.clear();
        invocation.reportResult(result);
        if (hasSaved) invocation.status = EXIT.failed;
        if (hasSaved) logMessage(RESUME_MESSAGE);
        return false;
      }
      hasSaved = true;
      if (!result.ok)
        bar.logLine(`${result.failure.code}: ${result.entry?.url ?? result.url?.url}\n  ${result.failure.message}`);
      bar.showProgress(onPage(result));
    }
    return true;
  } catch (error) {
    bar.logLine(RESUME_MESSAGE);
    throw error;
  } finally {
    bar.clear();
  }
}

export function logSavedPages(
  { read, failed, partial, warnings }: { read: number; failed: number } & PageReport,
  path: string,
): void {
  logMessage(`Read ${formatPageCount(read)} into ${path}${failed > 0 ? `; ${failed} failed` : ""}.`);
  for (const { url, reasons } of partial.slice(0, MAX_LOGGED_PAGES))
    logMessage(`partial: ${url} (${[...new Set(reasons.map(({ reason }) => reason))].join(", ")})`);
  if (partial.length > MAX_LOGGED_PAGES)
    logMessage(`partial: ${partial.length - MAX_LOGGED_PAGES} more. --json and manifest.jsonl list them.`);
  for (const warning of warnings) logMessage(`warning: ${warning}`);
}

export const formatPageCount = (count: number) => `${count} ${count === 1 ? "page" : "pages"}`;

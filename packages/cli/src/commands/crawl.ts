import type { CrawlSummary, StopReason } from "@occam/core";
import type { Command } from "commander";
import { parseFieldValues } from "../io/arguments.js";
import { normalizeUrl } from "../io/input.js";
import { EXIT, type Invocation } from "../io/invocation.js";
import { logMessage } from "../io/output.js";
import {
  addOutputDirectoryFlags,
  formatPageCount,
  loadResumedPages,
  logSavedPages,
  reportResults,
} from "./output-directory.js";

const INCOMPLETE_REASONS: Partial<Record<StopReason, string>> = {
  max_pages: "--max-pages was reached",
  max_depth: "some pages lie beyond --max-depth",
  rate_limited: "the site requested a long delay. Run the same command later to resume",
  start_failed: "no page could be read",
};

export function defineCommand(command: Command, invocation: Invocation): void {
  command.argument("<url>", "The start page. Its path prefix is the crawl's scope, unless --include-urls is set.");
  const fields = addOutputDirectoryFlags(command, "crawl");
  command.addHelpText("after", "\nTurn a default off with --no-sitemaps or --no-respect-robots.");

  command.action(async (url: string, flags: { out: string }) => {
    const { client, signal } = invocation;
    const options = await parseFieldValues(fields, flags, signal);
    if (!(await loadResumedPages(invocation, flags.out, options))) return;

    const crawl = client.crawl(normalizeUrl(url), { ...options, outputDirectory: flags.out, signal });
    let hasUnreadPages = false;
    const hasEnded = await reportResults(invocation, crawl, (result) => {
      hasUnreadPages ||= !result.ok && !/^http_(?:404|410)$/.test(result.failure.code);
      return crawl.progress();
    });
    if (!hasEnded) return;
    const { manifest, ...summary } = await crawl.summary;
    invocation.reportResult(summary, () => logSummary(summary, flags.out));
    if (hasUnreadPages || summary.stopReason === "start_failed") invocation.status = EXIT.failed;
  });
}

function logSummary(summary: Omit<CrawlSummary, "manifest">, path: string): void {
  const { skipped, gone, complete, stopReason } = summary;
  const skippedByReason = Map.groupBy(skipped, ({ reason }) => reason);
  logSavedPages(summary, path);
  if (gone.length > 0)
    logMessage(`Gone since the last run: ${formatPageCount(gone.length)}, left on disk but out of llms.txt.`);
  if (skippedByReason.size > 0) {
    logMessage(
      `Skipped: ${Array.from(skippedByReason, ([reason, { length }]) => `${length} ${reason}`).join(", ")}. --json lists them.`,
    );
  }
  const incompleteReason =
    INCOMPLETE_REASONS[stopReason] ?? "some pages failed, were skipped, or are partial or have a warning";
  logMessage(complete ? "Complete." : `Incomplete: ${incompleteReason}.`);
}

import { buildPageReport, type ReportedPage } from "@occam/core/operations";
import type { Command } from "commander";
import { parseFieldValues } from "../io/arguments.js";
import { normalizeUrl, readText } from "../io/input.js";
import { EXIT, type Invocation, UsageError } from "../io/invocation.js";
import { addOutputDirectoryFlags, loadResumedPages, logSavedPages, reportResults } from "./output-directory.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  command.argument("<list>", "A file with one URL on each line, or - for standard input. # starts a comment.");
  const fields = addOutputDirectoryFlags(command, "transcodeMany");

  command.action(async (list: string, flags: { out: string }) => {
    const { client, signal } = invocation;
    const options = await parseFieldValues(fields, flags, signal);
    const urls = parseUrlList(await readText(list, signal));
    if (urls.length === 0) throw new UsageError(`list: expected at least one URL in "${list}", received none.`);
    const resumed = await loadResumedPages(invocation, flags.out, options);
    if (!resumed) return;

    const pages: ReportedPage[] = resumed;
    let failed = 0;
    const results = client.transcodeMany(urls, { ...options, outputDirectory: flags.out, signal });
    const hasEnded = await reportResults(invocation, results, (result) => {
      if (!result.ok) failed++;
      else
        pages.push({ ok: true, url: result.url.url, partial: result.partial, warnings: result.agentHints?.warnings });
      return { read: pages.length, failed, remaining: Math.max(0, urls.length - pages.length - failed) };
    });
    if (!hasEnded) return;
    const { complete, partial, warnings } = buildPageReport(pages);
    const summary = { complete: complete && failed === 0, read: pages.length, failed, partial, warnings };
    invocation.reportResult(summary, () => logSavedPages(summary, flags.out));
    if (failed > 0) invocation.status = EXIT.failed;
  });
}

/** Returns the distinct URLs. An invalid line is kept, so that it is reported as its own failure. */
function parseUrlList(list: string): string[] {
  // A `#` with no preceding space starts a fragment. Spreadsheets quote a cell that contains a comma.
  // `occam map` and spreadsheets put more columns after a tab, which the URL parser would delete.
  const lines = list.split(/[\r\n]/).map((line) =>
    line
      .replace(/(?:^|\s)#.*/s, "")
      .trim()
      .replace(/\s*\t.*/s, ""),
  );
  return [...new Set(lines.filter(Boolean).map((line) => normalizeUrl(line.replace(/^"(.*)"$/, "$1"))))];
}

import { existsSync } from "node:fs";
import type { SiteSearchSuccess } from "@occam/core";
import type { Command } from "commander";
import { addFlags, getOperation, listFields, parseFieldValues } from "../io/arguments.js";
import { normalizeUrl } from "../io/input.js";
import type { Invocation } from "../io/invocation.js";
import { logMessage, printText } from "../io/output.js";
import { ProgressBar } from "../io/progress-bar.js";
import { formatPageCount } from "./output-directory.js";

export function defineCommand(command: Command, invocation: Invocation): void {
  command.argument("<directory|url>", "The output directory of occam crawl or occam batch, or a URL to crawl first.");
  command.argument("<query...>", "A question or keywords. Put -- before a query that starts with a hyphen.");
  const fields = listFields(getOperation("searchSite")).filter(({ name }) => !/^(site|query|onProgress)$/.test(name));
  addFlags(command, fields);

  command.action(async (site: string, words: string[], flags: Record<string, unknown>) => {
    const { client, signal } = invocation;
    const options = await parseFieldValues(fields, flags, signal);
    const bar = new ProgressBar();
    const result = await client
      .searchSite(existsSync(site) ? site : normalizeUrl(site), words.join(" "), {
        ...options,
        signal,
        onProgress: (progress) => bar.showProgress(progress),
      })
      .finally(() => bar.clear());
    invocation.reportResult(result, printResults);
  });
}

function printResults({ results, pageCount, coverage }: SiteSearchSuccess): void {
  const passages = results.map(({ title, headings, text, citation }, index) => {
    const path = [...new Set([title, ...headings])].filter(Boolean).join(" > ");
    return `${index + 1}. ${path}\n${citation.link}\nFetched ${citation.fetchedAt}\n\n${text}`;
  });
  if (passages.length > 0) printText(passages.join("\n\n"));
  logMessage(
    `Searched ${formatPageCount(pageCount)}. ${passages.length > 0 ? "Add --json for the citations." : "None matches."}`,
  );
  if (coverage?.remainingCount)
    logMessage(`At least ${formatPageCount(coverage.remainingCount)} more to read. Run the command again to continue.`);
  if (coverage?.failedCount) logMessage(`${formatPageCount(coverage.failedCount)} could not be read.`);
}

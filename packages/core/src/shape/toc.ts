import { countQuarterTokens } from "../block.js";
import { findMaxByBisection } from "./bisection.js";
import { escapeLineStart } from "./inline.js";
import type { HeadingOutline } from "./outline.js";
import type { TocEntry } from "./result.js";

export function buildToc({ blocks, sections }: HeadingOutline, inScope: (index: number) => boolean): TocEntry[] {
  let total = 0;
  const prefixSums = [0, ...blocks.map(({ markdown }) => (total += countQuarterTokens(markdown) + 2))];
  return sections.flatMap(({ level, heading, anchor, start, end }, ordinal) => {
    const tokens = Math.ceil(((prefixSums[end] ?? 0) - (prefixSums[start] ?? 0) - 2) / 4);
    return inScope(start) ? [{ level, heading, anchor, ordinal, tokens }] : [];
  });
}

/** Keeps as many entries as fit. The deepest are removed first, so that the rest still cover the page. */
export function truncateToc(toc: TocEntry[], maxEntries: number, fits: (entries: TocEntry[]) => boolean): TocEntry[] {
  const byLevel = toc.toSorted((a, b) => a.level - b.level);
  const takeEntries = (count: number) => byLevel.slice(0, count).sort((a, b) => a.ordinal - b.ordinal);
  return takeEntries(findMaxByBisection(Math.min(maxEntries, toc.length), (count) => fits(takeEntries(count))));
}

/** Formats the table of contents as a nested Markdown list. */
export function formatToc(toc: readonly TocEntry[]): string {
  const open: number[] = [];
  const lines = toc.map(({ level, heading, anchor, tokens }) => {
    while ((open.at(-1) ?? 0) >= level) open.pop();
    const entry = `${heading} (#${anchor}, ${tokens} tokens)`.replace(/[\\`*<[]/g, "\\$&").replace(/\s+/g, " ");
    return `${"  ".repeat(open.push(level) - 1)}- ${escapeLineStart(entry)}`;
  });
  return lines.join("\n");
}

import { type Line, toLines } from "../lines.js";
import type { PdfPage, TextRun } from "../page.js";
import { extractPageTables } from "../tables/page-tables.js";
import { extractUnruledTables } from "../tables/unruled-tables.js";
import { measureBodyStyle } from "./body-style.js";
import { listBookmarkKeys } from "./bookmarks.js";
import { findColumnsByDrawOrder, toRegions } from "./columns.js";
import { type PageElement, toElements } from "./elements.js";
import { findHeadersAndFooters } from "./headers-footers.js";
import { groupLines } from "./line-groups.js";

/** Infers the headings, paragraphs, lists and tables of positioned text, in reading order. */
export function layOutPages(pdfPages: readonly PdfPage[]): PageElement[] {
  const pages = pdfPages.map((page) => {
    const { runs, geometries } = extractPageTables({ ...page, runs: moveDropCaps(page.runs) });
    return {
      number: page.number,
      height: page.height,
      runs,
      geometries,
      lines: toLines(runs),
      bookmarkKeys: listBookmarkKeys(page.bookmarks),
    };
  });
  const pageLines = pages.flatMap((page) => page.lines);
  const headersAndFooters = findHeadersAndFooters(pages, measureBodyStyle(pageLines).size);
  // If no page has other text, the lines detected as headers and footers are the content.
  if (headersAndFooters.size === pageLines.length) headersAndFooters.clear();

  const regions = pages.flatMap(({ number, height, runs, lines, geometries, bookmarkKeys }) => {
    const marginRuns = new Set(lines.flatMap((line) => (headersAndFooters.has(line) ? line.runs : [])));
    const bodyRuns = marginRuns.size > 0 ? runs.filter((run) => !marginRuns.has(run)) : runs;
    const bodyLines = lines.filter((line) => !headersAndFooters.has(line));
    return splitIntoRegions(bodyRuns, bodyLines, height).map((regionLines) => ({
      page: number,
      bookmarkKeys,
      lines: extractUnruledTables(regionLines, geometries),
      figures: geometries.get(0)?.figures ?? [],
    }));
  });
  const lines = regions.flatMap((region) => region.lines);
  return toElements(groupLines(regions, measureBodyStyle(lines)), lines);
}

/** Moves each drop cap to the start of the word that it belongs to, which is drawn next. */
function moveDropCaps(runs: readonly TextRun[]): TextRun[] {
  return runs.map((run, index) => {
    const next = runs[index + 1];
    const isDropCap =
      next &&
      run.size > 2 * next.size &&
      next.y < run.y - next.size / 2 &&
      next.y > run.y - run.size &&
      Math.abs(next.left - run.right) < next.size &&
      /^\p{Lu}$/u.test(run.text) &&
      /^\p{L}/u.test(next.text);
    if (!isDropCap) return run;
    next.followsSpace = false;
    return { ...next, text: run.text, left: run.left, right: next.left };
  });
}

function splitIntoRegions(runs: TextRun[], lines: Line[], pageHeight: number): Line[][] {
  if (lines.length === 0) return [];
  return findColumnsByDrawOrder(runs, pageHeight)?.map(toLines) ?? toRegions(lines);
}

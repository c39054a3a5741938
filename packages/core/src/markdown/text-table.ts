import type { Block, Link } from "../block.js";
import { collapseWhitespace } from "../html/tree.js";
import type { MarkdownOptions } from "./context.js";
import { escapeText, escapeUrl, hasDollarPair } from "./escape.js";
import { escapePipes, formatTableRow } from "./stringify-flow.js";
import { resolveUrl } from "./url.js";

/** Trimmed text without control characters, other than a newline between its lines. */
export interface TextCell {
  text: string;
  href?: string | undefined;
}

const NEEDS_ESCAPING = /[\\`*_[\]<&~$|\n]/;

/**
 * Writes a table whose cells have no markup, as `toBlocks` would. It builds no tree, which for a sheet of a million
 * cells would take about 1 GB.
 */
export function createTextTableBlock(
  { caption, headers, rows }: { caption: string; headers: TextCell[]; rows: Iterable<TextCell[]> },
  { baseUrl, compactLinks }: MarkdownOptions,
): Block {
  const links: Link[] = [];
  const stringifyCell = (cell: TextCell) => {
    const href = cell.href && resolveUrl(cell.href, baseUrl);
    if (href) links.push({ text: getCellText(cell), href });
    return href && !compactLinks
      ? `[${escapeCell(cell.text, true)}](${escapeUrl(href)})`
      : escapeCell(cell.text, false);
  };
  const table = { caption, headers: headers.map(getCellText), rows: [] as string[][] };
  const lines = [formatTableRow(headers.map(stringifyCell)), formatTableRow(headers.map(() => "---"))];
  const textLines = [table.headers.join("\t")];
  for (const row of rows) {
    const texts = row.map(getCellText);
    table.rows.push(texts);
    textLines.push(texts.join("\t"));
    lines.push(formatTableRow(row.map(stringifyCell)));
  }
  return { type: "table", markdown: lines.join("\n"), text: textLines.join("\n"), links, selector: "", table };
}

const getCellText = ({ text }: TextCell) => (text.includes("\n") ? collapseWhitespace(text) : text);

function escapeCell(text: string, inLink: boolean): string {
  if (!NEEDS_ESCAPING.test(text)) return text;
  const escapeDollars = text.includes("$") && hasDollarPair(text);
  const lines = text.split("\n");
  const [before, after] = inLink ? ["[", "]"] : [" ", " "];
  const escapeLine = (line: string, index: number) =>
    escapeText(line, {
      before: index > 0 ? ">" : before,
      after: index < lines.length - 1 ? "<" : after,
      inLink,
      escapeDollars,
    });
  return escapePipes(lines.map(escapeLine).join("<br>"));
}

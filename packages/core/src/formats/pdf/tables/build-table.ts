import type { Line } from "../lines.js";
import { type Box, computeBounds, getMiddleY, getTextBox, type Table, type TableCell } from "../page.js";
import { findColumns, isLongSeparator, MAX_COLUMNS, measureColumns, type Separator } from "./find-columns.js";
import { hasSeveralRecords, splitBodyRows, splitHeaderRows, type TableLine } from "./find-rows.js";
import { type Phrase, splitPhrases } from "./phrases.js";
import { clipRules, type Rules } from "./rules.js";
import { isFilled } from "./table.js";

/** The lines between two horizontal rules. */
interface Band {
  lines: TableLine[];
  /** The rules between this band and the previous one. */
  rulesAbove: Box[];
}

const MAX_HEADER_LINES = 8;
/** A line of dashes, which is a rule in a table set in a monospaced font. */
const TEXT_RULE = /^[-_=─—+| ]{12,}$/;

/** Recovers the cells of the table that `textLines` form, from whitespace and the page's rules. */
export function buildTable(textLines: readonly Line[], pageRules: Rules): Table | undefined {
  const box = computeBounds(textLines.map(getTextBox));
  const { horizontal, vertical } = clipRules(pageRules, box);
  const textRules = textLines.filter((line) => TEXT_RULE.test(line.text) && line.cells.length < 3);
  const lines = textLines
    .filter((line) => !textRules.includes(line))
    .map((line) => splitPhrases(line, vertical))
    .filter((phrases) => phrases.length > 0);
  const separators = findColumns(lines, vertical, box);
  if (separators.length === 0 || separators.length >= MAX_COLUMNS) return undefined;

  const phrases = lines.flat();
  const columns = measureColumns(lines, separators.length + 1);
  const isGrid = separators.some((separator) => isLongSeparator(separator, box));
  // A rule around one shaded column does not show that a missing rule means a merged cell.
  const hasRuledColumns = isGrid && separators.filter(({ rules }) => rules.length > 0).length >= separators.length / 2;
  const bands = splitBands(lines, columns, [
    ...horizontal.filter((rule) => columns.some((column) => coversColumn(rule, column)) && !isUnderline(rule, phrases)),
    ...textRules.map((line) => ({ ...box, top: getMiddleY(line), bottom: getMiddleY(line) })),
  ]);
  for (const [index, band] of bands.entries()) {
    if (hasRuledColumns) extendSpansToRules(band.lines, separators, box);
    else if (index < 3) extendSpansToUnderlines(band.lines.at(-1) ?? [], bands[index + 1]?.rulesAbove ?? [], columns);
  }

  const longestBand = Math.max(...bands.map((band) => band.lines.length));
  const hasRuledRows = bands.length >= 3 && (isGrid || longestBand <= 0.4 * lines.length);
  const columnWidths = columns.map(({ left, right }) => right - left);
  const headerBandCount = countHeaderBands(bands, columns);
  const rows: TableCell[][] = [];
  for (const [index, band] of bands.entries()) {
    let lineGroups = [band.lines];
    if (index < headerBandCount) lineGroups = splitHeaderRows(band.lines);
    else if (!hasRuledRows || hasSeveralRecords(band.lines))
      lineGroups = splitBodyRows(band.lines, columnWidths, index === 0);
    const start = rows.length;
    for (const group of lineGroups) rows.push(buildRow(group, columns.length));
    if (start > 0 && (isGrid || index < headerBandCount))
      mergeAcrossRule(
        rows,
        start,
        (column) => !band.rulesAbove.some((rule) => coversColumn(rule, columns[column] as Box)),
      );
  }
  return { rows, box };
}

function coversColumn(rule: Box, { left, right }: Box): boolean {
  return Math.min(rule.right, right) - Math.max(rule.left, left) > 0.8 * (right - left);
}

function isUnderline({ left, right, top }: Box, phrases: readonly Phrase[]): boolean {
  return phrases.some(
    (phrase) =>
      top > phrase.y && top < phrase.y + 0.25 * phrase.size && left > phrase.left - 1.5 && right < phrase.right + 3,
  );
}

function splitBands(lines: TableLine[], columns: Box[], rules: Box[]): Band[] {
  const bands: Band[] = [];
  let previousY = Number.NEGATIVE_INFINITY;
  for (const line of lines) {
    const y = getMiddleY(line.reduce((best, phrase) => (phrase.size > best.size ? phrase : best)));
    const rulesAbove = rules.filter((rule) => rule.top > previousY && rule.top <= y);
    // A rule in other columns does not divide the cells that this line continues.
    const isBelowRule = line.some(({ first, last }) =>
      columns.slice(first, last + 1).some((column) => rulesAbove.some((rule) => coversColumn(rule, column))),
    );
    if (isBelowRule || bands.length === 0) bands.push({ lines: [], rulesAbove });
    bands.at(-1)?.lines.push(line);
    if (isBelowRule || rulesAbove.length === 0 || (bands.length === 1 && bands[0]?.lines.length === 1)) previousY = y;
  }
  return bands;
}

/** The header ends at the first rule across all columns, if that is near the top and only titles precede it. */
function countHeaderBands(bands: Band[], columns: Box[]): number {
  const count = bands.findIndex(
    ({ rulesAbove }, index) =>
      index > 0 && columns.every((column) => rulesAbove.some((rule) => coversColumn(rule, column))),
  );
  const lines = bands.slice(0, Math.max(0, count)).flatMap((band) => band.lines);
  const lineCount = bands.reduce((sum, band) => sum + band.lines.length, 0);
  const isHeader =
    lines.length <= (bands.length > count + 2 ? 2 : 1) * MAX_HEADER_LINES &&
    (lines.length <= 0.6 * lineCount || !lines.some((line) => line.some((phrase) => phrase.isNumeric)));
  return isHeader && !(lines.length > 2 && hasSeveralRecords(lines.slice(1))) ? Math.max(0, count) : 0;
}

/** In a grid, a cell extends over each boundary whose rule is missing at its height. */
function extendSpansToRules(lines: TableLine[], separators: Separator[], box: Box): void {
  for (const line of lines) {
    for (const phrase of line) {
      const y = getMiddleY(phrase);
      const isOpen = (separator: Separator | undefined, column: number) =>
        separator !== undefined &&
        !separator.rules.some((rule) => rule.top < y && rule.bottom > y) &&
        isLongSeparator(separator, box) &&
        !line.some((other) => other.first <= column && other.last >= column);
      while (isOpen(separators[phrase.first - 1], phrase.first - 1)) phrase.first--;
      while (isOpen(separators[phrase.last], phrase.last + 1)) phrase.last++;
    }
  }
}

/** A title that is alone above a short rule heads all the columns that the rule covers. */
function extendSpansToUnderlines(line: TableLine, rules: Box[], columns: Box[]): void {
  for (const rule of rules) {
    const [title, other] = line.filter((phrase) => phrase.right > rule.left && phrase.left < rule.right);
    const first = columns.findIndex((column) => coversColumn(rule, column));
    if (!title || other || first < 1) continue;
    title.first = Math.min(title.first, first);
    title.last = Math.max(
      title.last,
      columns.findLastIndex((column) => coversColumn(rule, column)),
    );
  }
}

function buildRow(lines: TableLine[], columnCount: number): TableCell[] {
  const phrases = lines.flat();
  const row: TableCell[] = [];
  for (let first = 0; first < columnCount; first = row.length) {
    let last = first;
    for (const phrase of phrases.toSorted((a, b) => a.first - b.first))
      if (phrase.first <= last) last = Math.max(last, phrase.last);
    const cell = { lines: phrases.filter((phrase) => phrase.first >= first && phrase.first <= last) };
    while (row.length <= last) row.push(cell);
  }
  return row;
}

/** Where the rule above `rows[index]` is missing in a column, the cells on its two sides are one. */
function mergeAcrossRule(rows: TableCell[][], index: number, isOpen: (column: number) => boolean): void {
  const [above, row] = [rows[index - 1], rows[index]] as [TableCell[], TableCell[]];
  const hasValue = (cell: TableCell) => (cell.lines as Phrase[]).length === 1 && (cell.lines[0] as Phrase).isNumeric;
  for (const [column, upper] of above.entries()) {
    const lower = row[column] as TableCell;
    if (lower === upper || !isOpen(column) || (hasValue(upper) && hasValue(lower))) continue;
    const hasSameSpan = above.every((cell, other) => (cell === upper) === (row[other] === lower));
    if (!hasSameSpan && (isFilled(lower) || !isFilled(upper))) continue;
    upper.lines.push(...lower.lines);
    for (const [other, cell] of row.entries()) if (cell === lower) row[other] = upper;
  }
}

import type { Line } from "../lines.js";
import { getTextBox, hasIntersection, type Table, type TableCell } from "../page.js";
import { AFFILIATION, CAPTION, LEADER } from "../patterns.js";
import { buildTable } from "./build-table.js";
import type { PageGeometry } from "./page-tables.js";
import { EMPTY_RULES } from "./rules.js";
import { countFilledCells, getCellText, isFilled, isList, isNumeric } from "./table.js";

/** In ems. */
const MAX_ROW_STEP = 3.6;
/** The lines with a single cell, such as subheadings and wrapped text, that may lie between two rows. */
const MAX_SINGLE_LINES = 6;
const LIST_MARKER = /^(?:[[(]?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]+)[.)\]]|\d{1,2}(?:\.\d+)+|[^\p{L}\d]|o)$/iu;

/** A table of contents has one number after its leader, and a table has several. */
const isRow = (line: Line) =>
  line.cells.length > 1 &&
  !(CAPTION.test(line.text) && line.cells.length < 4) &&
  !(line.cells.length === 2 && LIST_MARKER.test(line.cells[0]?.text ?? "")) &&
  (!LEADER.test(line.text) || /(?<!\S)[^\s\d]*\d\S* +[^\s\d]*\d\S*$/.test(line.text.split(LEADER).at(-1) ?? ""));

/** Finds tables that only whitespace marks among the lines of one column, and replaces each by one line. */
export function extractUnruledTables(lines: readonly Line[], geometries: ReadonlyMap<number, PageGeometry>): Line[] {
  const result: Line[] = [];
  for (let start = 0; start < lines.length;) {
    const first = lines[start] as Line;
    const end = isRow(first) ? findLastLine(lines, start) + 1 : start + 1;
    const candidates = lines.slice(start, end);
    const geometry = geometries.get(first.angle);
    const table = candidates.length > 1 ? buildTable(candidates, geometry?.rules ?? EMPTY_RULES) : undefined;
    if (table && isUnruledTable(table, candidates, geometry))
      result.push({ ...first, text: "", table, runs: candidates.flatMap((line) => line.runs) });
    else for (const line of candidates) result.push(line);
    start = end;
  }
  return result;
}

function findLastLine(lines: readonly Line[], start: number): number {
  const first = lines[start] as Line;
  let last = start;
  let lastRow = first;
  for (let index = start + 1; index < lines.length && index - last <= MAX_SINGLE_LINES; index++) {
    const [previous, line] = [lines[index - 1], lines[index]] as [Line, Line];
    const step = (line.y - previous.y) / line.size;
    if (line.table || line.angle !== first.angle || step > MAX_ROW_STEP || line.size > first.size * 1.2) break;
    if (isRow(line)) {
      if (step > 2 && !isAligned(line, lastRow) && !isAligned(lastRow, line)) break;
      [last, lastRow] = [index, line];
      continue;
    }
    if (/^[-_=]{12}/.test(line.text)) continue;
    const coveredCells = lastRow.cells.filter((cell) => cell.left < line.right && cell.right > line.left);
    const isProse = coveredCells.length > 1 && line.left < (lastRow.cells[0] as Line).right;
    if (
      CAPTION.test(line.text) ||
      LEADER.test(line.text) ||
      (isProse && line.right - line.left > 0.6 * (lastRow.right - lastRow.left))
    )
      break;
    // The wrapped text of the last row.
    const isWrapped =
      step < 1.45 &&
      line.size === lastRow.size &&
      (line.left > (lastRow.cells[0] as Line).right || /^\p{Ll}/u.test(line.text));
    if (index === last + 1 && coveredCells.length === 1 && isWrapped) last = index;
  }
  return last;
}

/** Whether no cell of `line` covers two cells of `other`. */
const isAligned = (line: Line, other: Line) =>
  line.cells.every(
    (cell) => other.cells.filter(({ left, right }) => left < cell.right && right > cell.left).length < 2,
  );

function isUnruledTable({ rows }: Table, lines: readonly Line[], geometry: PageGeometry | undefined): boolean {
  const columnCount = rows[0]?.length ?? 0;
  const records = rows.filter((row) => countFilledCells(row) > 1);
  if (records.length < (columnCount > 2 ? 2 : 3) || records.length < 0.4 * rows.length) return false;
  const cells = [...new Set(records.flat())];
  const texts = cells.filter(isFilled).map(getCellText);
  const fillRatio = texts.length / (records.length * columnCount);
  const isInFigure = geometry?.figures.some((figure) =>
    lines.some((line) => hasIntersection(figure, getTextBox(line), line.size)),
  );
  if (isInFigure || fillRatio < (records.length > 5 ? 0.4 : 0.65) || isList(rows)) return false;
  // Authors set side by side, with their affiliations below them or bars between them.
  const isAuthorRow = (row: TableCell[]) =>
    [...new Set(row)].map(getCellText).filter((text) => AFFILIATION.test(text) || /^\||\|$/.test(text)).length > 1;
  if (rows.length < 12 && rows.some(isAuthorRow)) return false;
  // Formulas and their numbers.
  if (texts.filter((text) => /[=∑∫√∂]/.test(text) || /^\(\d+[a-z]?\)$/.test(text)).length > 0.25 * texts.length)
    return false;
  // The letters of a curved label, or a matrix of symbols.
  if (texts.filter((text) => /^\p{L}{1,2}(?: \p{L})*$/u.test(text)).length > 0.5 * texts.length && fillRatio < 0.9)
    return false;
  const hasValues = texts.filter(isNumeric).length >= texts.length / 4;
  if (!hasValues && lines.every((line) => line.isMonospace)) return false;
  // Without values, wide gaps in a few lines are justified text, or labels set side by side.
  return hasValues || (records.length >= 3 && !cells.some((cell) => cell.lines.length > 12));
}

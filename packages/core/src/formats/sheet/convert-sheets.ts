import type { Block } from "../../block.js";
import { createLimitError } from "../../failure.js";
import { collapseWhitespace, createElement, type Element, setAttribute } from "../../html/tree.js";
import { createTextTableBlock, type TextCell } from "../../markdown/text-table.js";
import type { MarkdownOptions } from "../../markdown/to-blocks.js";
import { convertGeneratedHtml } from "../generated-html.js";
import { findTables } from "./find-tables.js";
import { classifyValue, HEADER_SAMPLE_SIZE, hasHeaderRow } from "./header-row.js";
import { CellBudget, type Sheet, type SheetCell, type SheetRow } from "./sheet.js";

const MAX_TABLES = 10_000;
const EMPTY_CELL: SheetCell = { column: 0, text: "" };

/** Writes each sheet that has text as a heading with its name, then its titles, tables and notes. */
export function convertSheets(sheets: readonly Sheet[], options: MarkdownOptions): Block[] {
  const budget = new CellBudget();
  const blocks: Block[][] = [];
  const appendText = (elements: Element[]) => elements[0] && blocks.push(convertGeneratedHtml(elements, options));
  let tableCount = 0;
  for (const sheet of sheets) {
    const tables = findTables(sheet.rows);
    tableCount += tables.length;
    if (tableCount > MAX_TABLES) throw createLimitError("sheet_tables", MAX_TABLES, "tables in its sheets");
    const textBoxBlocks = sheet.textBoxes?.[0] ? convertGeneratedHtml(sheet.textBoxes, options) : [];
    if (sheet.name && tables.length + textBoxBlocks.length > 0) appendText([createElement("h2", [sheet.name])]);
    for (const { titles, rows, notes } of tables) {
      appendText(titles.map(createParagraph));
      const caption = collapseWhitespace(titles.flatMap(({ cells }) => cells.map(({ text }) => text)).join(" "));
      blocks.push([createTextTableBlock({ caption, ...separateHeader(expandRows(rows, budget)) }, options)]);
      appendText(notes.map(createParagraph));
    }
    blocks.push(textBoxBlocks);
  }
  return blocks.flat();
}

function createParagraph({ cells }: SheetRow): Element {
  const nodes = cells.flatMap(({ text, href }) => {
    const link = createElement("a", [text]);
    setAttribute(link, "href", href);
    return [link, " "];
  });
  return createElement("p", nodes);
}

/** Yields each row with a cell for every column that has text. A merged cell is repeated in the positions it covers. */
function* expandRows(rows: readonly SheetRow[], budget: CellBudget): Generator<SheetCell[], undefined> {
  const usedColumns = new Set<number>();
  for (const { cells } of rows) for (const { column } of cells) usedColumns.add(column);
  const columns = [...usedColumns].sort((a, b) => a - b);
  budget.addCells(columns.length * rows.length);
  /** For each column, the merged cell that covers it and the index of the first row that it does not. */
  const merges: ({ cell: SheetCell; endIndex: number } | undefined)[] = columns.map(() => undefined);
  for (const [rowPosition, { index, cells }] of rows.entries()) {
    let cellPosition = 0;
    let characterCount = 0;
    const row = columns.map((column, position) => {
      const previous = cells[cellPosition - 1];
      const merge = merges[position];
      let cell = EMPTY_CELL;
      if (cells[cellPosition]?.column === column) cell = cells[cellPosition++] as SheetCell;
      else if (previous && column < previous.column + (previous.columnSpan ?? 1)) cell = previous;
      if (cell.rowSpan) merges[position] = { cell, endIndex: index + cell.rowSpan };
      else if (cell === EMPTY_CELL && merge && index < merge.endIndex) cell = merge.cell;
      characterCount += cell.text.length + (cell.href?.length ?? 0);
      return cell;
    });
    // A full-width cell is a subheading, and is written once, as in an HTML table.
    const isSubheading = rowPosition > 0 && row.length > 1 && row.every((cell) => cell === row[0]);
    budget.addCells(0, isSubheading ? cells[0].text.length : characterCount);
    yield isSubheading ? row.fill(EMPTY_CELL, 1) : row;
  }
}

/** The header is empty if the first row is data. Two rows under merged cells are joined, as in `Q1 / Revenue`. */
function separateHeader(rows: Generator<SheetCell[], undefined>): { headers: TextCell[]; rows: Iterable<TextCell[]> } {
  const sample: SheetCell[][] = [];
  for (let row = rows.next().value; row; row = sample.length > HEADER_SAMPLE_SIZE ? undefined : rows.next().value)
    sample.push(row);
  const [first = [], second = [], third = []] = sample;
  const isGroup = (cell: SheetCell, x: number) =>
    cell !== EMPTY_CELL && cell === first[x - 1] && second[x] !== second[x - 1];
  const isValue = ({ text }: SheetCell) => /number|date/.test(classifyValue(text));
  const createResult = (headers: TextCell[], headerRowCount: number) => ({
    headers,
    rows: Iterator.concat(sample.slice(headerRowCount), rows),
  });
  // CSV has no merged cells: a group's label is in its first column, and the others are empty.
  const hasUnmergedGroups =
    first.includes(EMPTY_CELL, 1) &&
    !second.includes(EMPTY_CELL, 1) &&
    first.every((cell, x) => cell === EMPTY_CELL || x === 0 || first[x + 1] === EMPTY_CELL);
  if ((first.some(isGroup) || hasUnmergedGroups) && !second.some(isValue) && third.some(isValue)) {
    for (let x = 1; hasUnmergedGroups && x < first.length; x++)
      if (first[x] === EMPTY_CELL) first[x] = first[x - 1] as SheetCell;
    const joinLabels = (cell: SheetCell, x: number) => ({
      text: [...new Set([cell.text, second[x]?.text])].filter(Boolean).join(" / "),
    });
    return createResult(first.map(joinLabels), 2);
  }
  return hasHeaderRow(sample.map((row) => row.map(({ text }) => text)))
    ? createResult(first, 1)
    : createResult(
        first.map(() => EMPTY_CELL),
        0,
      );
}

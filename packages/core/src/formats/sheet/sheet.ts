import { createLimitError } from "../../failure.js";
import { stripInvisible } from "../../html/invisible.js";
import type { Element } from "../../html/tree.js";
import type { TextCell } from "../../markdown/text-table.js";

const MAX_CELLS = 2_000_000;
const MAX_ROWS = 500_000;
/** The width of a sheet in Excel and LibreOffice. */
const MAX_COLUMNS = 16_384;
const MAX_CHARACTERS = 32_000_000;

export interface SheetCell extends TextCell {
  /** From 0. */
  column: number;
  columnSpan?: number;
  rowSpan?: number;
}

/** A row that has text. Only its non-empty cells are listed, by ascending column. */
export interface SheetRow {
  /** From 0. */
  index: number;
  cells: [SheetCell, ...SheetCell[]];
}

export interface Sheet {
  name: string;
  rows: SheetRow[];
  /** The content of the shapes that float over the cells. */
  textBoxes?: Element[];
}

/** Counts cells and their text over all the sheets of a document. */
export class CellBudget {
  #rowCount = 0;
  #cellCount = 0;
  #characterCount = 0;

  /** Counts `rowCount` rows that each have `cellCount` cells and `characterCount` characters. */
  addRows(rowCount: number, cellCount: number, characterCount = 0): void {
    assertColumnCount(cellCount);
    this.addCells(rowCount * cellCount, rowCount * characterCount);
    this.#rowCount += rowCount;
    if (this.#rowCount > MAX_ROWS) throw createLimitError("sheet_rows", MAX_ROWS, "rows in its sheets");
  }

  /** Throws an `OccamError` past a limit. */
  addCells(cellCount: number, characterCount = 0): void {
    this.#cellCount += cellCount;
    this.#characterCount += characterCount;
    if (this.#cellCount > MAX_CELLS) throw createLimitError("sheet_cells", MAX_CELLS, "cells in its sheets");
    if (this.#characterCount > MAX_CHARACTERS)
      throw createLimitError("sheet_text", MAX_CHARACTERS, "characters in its cells");
  }
}

export function assertColumnCount(columnCount: number): void {
  if (columnCount > MAX_COLUMNS) throw createLimitError("sheet_columns", MAX_COLUMNS, "cells in one row");
}

const IS_NORMALIZED = /^[!-~](?:[ -~]*[!-~])?$/;

/** Removes invisible characters, and collapses whitespace within each line. */
export function normalizeCellText(text: string): string {
  if (text === "" || (IS_NORMALIZED.test(text) && !text.includes("  "))) return text;
  return stripInvisible(text)
    .trim()
    .replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " "));
}

/** Appends a row unless `cells` is empty. */
export function appendRow(rows: SheetRow[], index: number, cells: SheetCell[]): void {
  // An array that grew by `push` has spare capacity, which the copy does not.
  if (cells.length > 0) rows.push({ index, cells: cells.slice() as SheetRow["cells"] });
}

/** A text that displays two different dates maps to the empty string. */
export function addCellDate(cellDates: Map<string, string>, text: string, isoDate: string): void {
  if (cellDates.getOrInsert(text, isoDate) !== isoDate) cellDates.set(text, "");
}

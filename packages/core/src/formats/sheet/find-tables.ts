import { classifyValue } from "./header-row.js";
import type { SheetRow } from "./sheet.js";

/** A table of a sheet, with the rows of text around it. */
export interface SheetTable {
  titles: SheetRow[];
  rows: SheetRow[];
  notes: SheetRow[];
}

const MAX_TITLE_ROWS = 10;
/** The rows that are compared to tell a title from a header. */
const SAMPLE_ROW_COUNT = 30;

const isWide = (row: SheetRow) => row.cells.length > 1;
const getFirstColumn = (row: SheetRow) => row.cells[0].column;
const getLastColumn = (row: SheetRow) => row.cells.at(-1)?.column ?? 0;
const isLabelRow = (row: SheetRow) => row.cells.every(({ text }) => classifyValue(text) === "text");
const getRowText = (row: SheetRow) => row.cells.map(({ column, text }) => `${column}:${text}`).join("\t");

function isAfterGap(rows: readonly SheetRow[], position: number): boolean {
  const [previous, row] = [rows[position - 1], rows[position]];
  return previous !== undefined && row !== undefined && row.index > previous.index + (previous.cells[0].rowSpan ?? 1);
}

/** Splits a sheet into the tables that are stacked in it. Empty rows split it only where a new header follows. */
export function findTables(rows: readonly SheetRow[]): SheetTable[] {
  const tables: SheetTable[] = [];
  let start = 0;
  let header: SheetRow | undefined;
  let lastWideRow: SheetRow | undefined;
  for (const [position, row] of rows.entries()) {
    if (header && lastWideRow && isAfterGap(rows, position) && startsTable(rows, position, header, lastWideRow)) {
      tables.push(separateText(rows.slice(start, position)));
      start = position;
      header = undefined;
    }
    if (!isWide(row)) continue;
    header ??= row;
    lastWideRow = row;
  }
  if (rows.length > 0) tables.push(separateText(rows.slice(start)));
  return tables;
}

/** Whether the rows from `position` are a title or none, then a header that does not continue the previous table. */
function startsTable(
  rows: readonly SheetRow[],
  position: number,
  previousHeader: SheetRow,
  previous: SheetRow,
): boolean {
  const titleCount = rows.slice(position, position + 3).findIndex(isWide);
  const header = rows[position + titleCount];
  const next = rows[position + titleCount + 1];
  if (titleCount < 0 || !header || !next || !isWide(next)) return false;
  if (getFirstColumn(header) > getLastColumn(previousHeader) && getFirstColumn(header) > getLastColumn(previous))
    return true;
  if (!isLabelRow(header) || header.cells.length < next.cells.length - 1) return false;
  if (getRowText(header) === getRowText(previousHeader)) return previous !== previousHeader;
  const labelledColumns = new Set(header.cells.map(({ column }) => column));
  const valueCount = next.cells.filter(
    ({ column, text }) => labelledColumns.has(column) && classifyValue(text) !== "text",
  ).length;
  const hasOtherColumns =
    getFirstColumn(header) !== getFirstColumn(previousHeader) ||
    getLastColumn(header) !== getLastColumn(previousHeader);
  const isWider = header.cells.length > Math.max(previousHeader.cells.length, previous.cells.length);
  if (previous === previousHeader && !isWider) return false;
  // One label above a number may be a value such as "n/a", so it needs further evidence.
  return valueCount + Number(hasOtherColumns) + Number(isWider) + Math.min(titleCount, 1) >= 2;
}

/** Takes the titles off the top of `rows`, and the notes off the bottom. */
function separateText(rows: SheetRow[]): SheetTable {
  const sample = rows.slice(0, SAMPLE_ROW_COUNT);
  const wideRows = sample.filter(isWide);
  if (wideRows.length < 2) return { titles: [], rows, notes: [] };
  const firstColumn = Math.min(...wideRows.map(getFirstColumn));
  const width = Math.max(...wideRows.map(({ cells }) => cells.length));
  const isTitle = (row: SheetRow, position: number) => {
    if (!isWide(row)) {
      const [{ column, columnSpan = 1 }] = row.cells;
      const next = rows[position + 1];
      // A cell above only the later columns is a header of those, as in a series with an unnamed index.
      const isAboveHeader = columnSpan === 1 && next !== undefined && isLabelRow(next) && next.cells.length === width;
      return column <= firstColumn || isAfterGap(rows, position + 1) || isAboveHeader;
    }
    // A line such as "Exported:", "2024-01-31" before the header of a wider table.
    const isKeyValue =
      row.cells.length === 2 && getFirstColumn(row) === firstColumn && getLastColumn(row) === firstColumn + 1;
    const header = sample.slice(position + 1).find(({ cells }) => cells.length > 2);
    return (
      isKeyValue && header !== undefined && header.cells.length === width && isLabelRow(header) && !isLabelRow(row)
    );
  };
  const titleCount = sample.findIndex((row, position) => !isTitle(row, position));
  const start = titleCount <= MAX_TITLE_ROWS ? Math.max(0, titleCount) : 0;

  let end = rows.length;
  for (let position = end - 1; position > start; position--) {
    const row = rows[position] as SheetRow;
    if (isWide(row) || getFirstColumn(row) > firstColumn || !isLabelRow(row)) break;
    // A single word is more likely a record that has only its first field.
    if (isAfterGap(rows, position) && /\s/.test(row.cells[0].text)) end = position;
  }
  return { titles: rows.slice(0, start), rows: rows.slice(start, end), notes: rows.slice(end) };
}

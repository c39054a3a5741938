import type { Table, TableCell } from "../page.js";
import { getCellText, isFilled, isNumeric } from "./table.js";

const getRowKey = (row: TableCell[] | undefined) =>
  row
    ?.map(getCellText)
    .join("\t")
    .replace(/\s*\(?continued\)?/i, "");
const countValues = (row: TableCell[] | undefined) =>
  row?.slice(1).filter((cell) => isNumeric(getCellText(cell))).length ?? 0;
const isBoldRow = (row: TableCell[] | undefined) =>
  row?.every((cell) => cell.lines.every((line) => line.isBold)) ?? false;

/**
 * Appends `next`, the first table of a page, to `table`, the last of the previous page, if it continues it. A repeated
 * header is dropped. Returns whether they were joined.
 */
export function joinTables(table: Table, next: Table): boolean {
  const [header, lastRow] = [table.rows[0], table.rows.at(-1)];
  if (!header || !lastRow || header.length !== next.rows[0]?.length) return false;
  let headerCount = 0;
  while (headerCount < next.rows.length - 1 && getRowKey(next.rows[headerCount]) === getRowKey(table.rows[headerCount]))
    headerCount++;
  const rows = next.rows.slice(headerCount);
  const firstRow = rows[0] as TableCell[];
  const isOtherHeader =
    (isBoldRow(firstRow) && !isBoldRow(lastRow) && firstRow.filter(isFilled).length > 1) ||
    (countValues(firstRow) === 0 && countValues(lastRow) > 0 && firstRow.filter(isFilled).length > 1);
  if (isOtherHeader && (headerCount > 0 || getRowKey(firstRow) !== getRowKey(header))) return false;
  if (headerCount === 0 && !hasSameColumns(table, next)) return false;

  // A row that the page break divided continues in mid-sentence, with no text in its first cell.
  const isDivided =
    !isFilled(firstRow[0] as TableCell) &&
    countValues(firstRow) === 0 &&
    firstRow.some((cell) => /^\p{Ll}/u.test(getCellText(cell)));
  if (isDivided) for (const cell of new Set(rows.shift())) lastRow[firstRow.indexOf(cell)]?.lines.push(...cell.lines);
  table.pageStartRows ??= [];
  table.pageStartRows.push(table.rows.length);
  for (const row of rows) table.rows.push(row);
  return true;
}

/** Whether the text of each column overlaps, allowing for the different margins of facing pages. */
function hasSameColumns(table: Table, next: Table): boolean {
  const measureColumn = ({ rows, box }: Table, column: number) => {
    const lines = rows
      .slice(-50)
      .flatMap((row) =>
        row[column] === row[column + 1] || row[column] === row[column - 1] ? [] : (row[column]?.lines ?? []),
      );
    return {
      left: Math.min(...lines.map((line) => line.left)) - box.left,
      right: Math.max(...lines.map((line) => line.right)) - box.left,
    };
  };
  return (next.rows[0] ?? []).every((_, column) => {
    const [a, b] = [measureColumn(table, column), measureColumn(next, column)];
    return a.left > a.right || b.left > b.right || (a.left < b.right + 5 && b.left < a.right + 5);
  });
}

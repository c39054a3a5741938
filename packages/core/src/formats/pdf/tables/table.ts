import type { TableCell } from "../page.js";

/** A number with its sign, currency, unit symbol, range or footnote mark, or a dash that stands for a missing one. */
const NUMERIC =
  /^[^\p{L}\d]*\d[^\p{L}]*(?:[Ee][-−+]?\d+|\^\(?[\p{L},]+\)?|[a-d])?$|^[-–—−†‡#*]+$|^(?:n\.?\/?a\.?|n\.?d\.?)$/iu;

export const isNumeric = (text: string) => text.length < 40 && NUMERIC.test(text);

export const getCellText = ({ lines }: TableCell) => lines.map((line) => line.text).join(" ");

export const isFilled = (cell: TableCell) => cell.lines.length > 0;

export const countFilledCells = (row: readonly TableCell[]) => new Set(row.filter(isFilled)).size;

/** Whether the rows are list items: two columns, of which the first has only bullets. */
export const isList = (rows: readonly TableCell[][]) =>
  rows.every((row) => row.length === 2 && (row[0] === row[1] || /^\D?$/u.test(getCellText(row[0] as TableCell)))) &&
  new Set(rows.map(([marker, text]) => (marker === text ? "" : getCellText(marker as TableCell)))).size <= 3 &&
  rows.some(([, text]) => getCellText(text as TableCell).length > 40);

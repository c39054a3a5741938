import type { SheetCell, SheetRow } from "./sheet.js";

/** A number, with its sign, currency or percent sign around it. */
const NUMBER = /^([+−\p{Sc} -]{0,4})(\d(?:[\d., ']*\d)?)((?:e[+-]?\d+)?[ %\p{Sc}]{0,3})$/iu;
const DECIMAL_COMMA_NUMBER = /^(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?$/;
/** The comma of `1,234` may also separate thousands. */
const AMBIGUOUS_NUMBER = /^[1-9]\d{0,2},\d{3}$/;
const FORMATTED_NUMBER = /^\d+[.,]\d{3}$/;

interface NumericColumn {
  cells: SheetCell[];
  hasDecimalComma: boolean;
  /** It has a number that cannot be read with a decimal comma, such as `1.5` or the list `1,2,3`. */
  hasOtherNotation: boolean;
  ambiguous?: { text: string; rowIndex: number };
}

/**
 * Rewrites `1.234,5` as `1234.5` in the columns that have decimal commas, so that a table reads the same in whatever
 * locale it was saved. Returns warnings for what it changed, and for what it left because it is ambiguous. A workbook
 * has no `delimiter`: there, `1,234` and `1.234` may be formatted numbers, so a column with one is left as it is.
 */
export function normalizeDecimalCommas(rows: readonly SheetRow[], delimiter?: string): string[] {
  const commaColumns = new Set<number>();
  for (const { cells } of rows)
    for (const { column, text } of cells) if (text.includes(",") && NUMBER.test(text)) commaColumns.add(column);
  if (commaColumns.size === 0) return [];

  const columns = new Map<number, NumericColumn>();
  for (const { index, cells } of rows) {
    for (const cell of cells) {
      const digits = commaColumns.has(cell.column) ? NUMBER.exec(cell.text)?.[2] : undefined;
      if (!digits) continue;
      const column = columns.getOrInsertComputed(cell.column, () => ({
        cells: [],
        hasDecimalComma: false,
        hasOtherNotation: false,
      }));
      column.cells.push(cell);
      if (!DECIMAL_COMMA_NUMBER.test(digits) || (!delimiter && FORMATTED_NUMBER.test(digits)))
        column.hasOtherNotation = true;
      else if (AMBIGUOUS_NUMBER.test(digits)) column.ambiguous ??= { text: cell.text, rowIndex: index };
      else if (digits.includes(",")) column.hasDecimalComma = true;
    }
  }
  const candidates = [...columns.values()].filter((column) => !column.hasOtherNotation);
  // One program wrote all the columns, so the others decide for an ambiguous one.
  const isCommaLocale =
    delimiter !== "," && candidates.length === columns.size && candidates.some((column) => column.hasDecimalComma);
  const warnings = new Map<string, string>();
  for (const { cells, hasDecimalComma, ambiguous } of candidates) {
    if (hasDecimalComma || isCommaLocale) {
      for (const cell of cells)
        cell.text = cell.text.replace(
          NUMBER,
          (_, prefix, digits, suffix) => prefix + digits.replace(/[. ']/g, "").replace(",", ".") + suffix,
        );
      warnings.set("decimal_comma", "numbers with a decimal comma are written with a decimal point");
    } else if (ambiguous && delimiter === ";") {
      const location = `${JSON.stringify(ambiguous.text)} in row ${ambiguous.rowIndex + 1}`;
      warnings.set("ambiguous_number", `${location} is unchanged: its comma may separate decimals or thousands`);
    }
  }
  return Array.from(warnings, ([token, text]) => `${token}: ${text}`);
}

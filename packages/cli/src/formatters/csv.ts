import Papa from "papaparse";

/** A spreadsheet may trim leading whitespace, and reads full-width signs as operators too. */
const FORMULA_START = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function flattenValue(value: unknown, path: string): [string, unknown][] {
  if (Array.isArray(value)) return [[path, JSON.stringify(value)]];
  if (typeof value !== "object" || value === null) return [[path || "value", value]];
  return Object.entries(value).flatMap(([key, child]) => flattenValue(child, path ? `${path}.${key}` : key));
}

/** Nested objects become dotted columns. A text that would start a formula is prefixed with an apostrophe. */
export function formatCsv(records: readonly unknown[]): string {
  const rows = records.map((record) => new Map(flattenValue(record, "")));
  const columns = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row.get(column)))];
  return Papa.unparse(lines, { escapeFormulae: FORMULA_START, newline: "\n" });
}

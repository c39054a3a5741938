import type { Archive } from "../../archive/archive.js";
import { createBrokenError } from "../../archive/errors.js";
import type { XmlElement } from "../../archive/xml.js";
import { appendRow, type CellBudget, normalizeCellText, type SheetCell, type SheetRow } from "../../sheet/sheet.js";
import { filterLinkTarget } from "../html/inline.js";
import { Relationships } from "../relationships.js";
import type { CellFormat } from "./cell-formats.js";

export interface Workbook {
  archive: Archive;
  sharedStrings: readonly string[];
  getCellFormat(index: number): CellFormat;
  budget: CellBudget;
  /** The formulas that were saved without a result. */
  uncalculatedCount: number;
}

const LINK_FORMULA = /^HYPERLINK\("([^"]+)"[,)]/i;

/** Reads the displayed text of a worksheet's cells. Hidden rows and columns are data, and are included. */
export function readWorksheet(path: string, workbook: Workbook): { rows: SheetRow[]; textBoxes: XmlElement[] } {
  const { archive, budget } = workbook;
  const rows: SheetRow[] = [];
  let rowIndex = -1;
  const root = archive.readXml(path, {
    consumeElement(row) {
      if (row.name !== "row") return false;
      rowIndex = (row.getNumber("r") || rowIndex + 2) - 1;
      const cells: SheetCell[] = [];
      let column = -1;
      let characterCount = 0;
      for (const element of row.children) {
        if (typeof element === "string") continue;
        const reference = element.attributes.r;
        column = Math.max(column + 1, reference ? parseColumn(reference) : 0);
        const text = element.children.length > 0 && readCellText(element, workbook);
        if (!text) continue;
        const formula = element.findChild("f")?.text;
        const href = formula && filterLinkTarget(LINK_FORMULA.exec(formula)?.[1]);
        cells.push(href ? { column, text, href } : { column, text });
        characterCount += text.length;
      }
      budget.addRows(cells.length > 0 ? 1 : 0, cells.length, characterCount);
      appendRow(rows, rowIndex, cells);
      return true;
    },
  });
  rows.sort((a, b) => a.index - b.index);

  const relationships = new Relationships(archive, path);
  for (const merge of root.findChild("mergeCells")?.elements ?? []) {
    const [start = "", end = start] = merge.getAttribute("ref")?.split(":") ?? [];
    const cell = findCell(rows, start);
    if (!cell) continue;
    cell.columnSpan = parseColumn(end) - cell.column + 1;
    if (parseRow(end) > parseRow(start)) cell.rowSpan = parseRow(end) - parseRow(start) + 1;
  }
  for (const link of root.findChild("hyperlinks")?.elements ?? []) {
    const cell = findCell(rows, link.getAttribute("ref")?.split(":")[0] ?? "");
    if (cell) cell.href = filterLinkTarget(relationships.findUrl(link), link.getAttribute("location"));
  }
  const drawing = archive.findXml(relationships.findPath(root.findChild("drawing")));
  const shapes = drawing?.listDescendants("sp").filter((shape) => !shape.findDescendant("cNvPr")?.hasFlag("hidden"));
  return { rows, textBoxes: shapes?.flatMap((shape) => shape.findChild("txBody") ?? []) ?? [] };
}

function readCellText(cell: XmlElement, workbook: Workbook): string {
  const { numberFormat, isInvisible } = workbook.getCellFormat(Number(cell.attributes.s ?? 0));
  const type = cell.attributes.t;
  const value = cell.findChild("v")?.text ?? "";
  if (isInvisible) return "";
  if (type === "s") {
    const text = value && workbook.sharedStrings[Number(value)];
    if (text === undefined) throw createBrokenError("a cell refers to a shared string that is missing");
    return numberFormat.formatText(text);
  }
  if (type === "inlineStr") return numberFormat.formatText(readRichText(cell.findChild("is") ?? cell));
  if (type === "str") return numberFormat.formatText(normalizeCellText(decodeEscapes(value)));
  if (value === "") {
    const formula = cell.findChild("f")?.text;
    if (formula !== undefined) workbook.uncalculatedCount++;
    return formula ? normalizeCellText(`=${formula}`) : "";
  }
  if (type === "b") return value === "1" || value === "true" ? "TRUE" : "FALSE";
  return type === "d" ? numberFormat.formatIsoDate(value) : numberFormat.formatNumber(value);
}

/** The text of a shared or inline string, without its phonetic guide. */
export function readRichText(element: XmlElement): string {
  let text = "";
  for (const child of element.children) {
    if (typeof child === "string") continue;
    if (child.name === "t" || child.name === "v") text += child.text;
    else if (child.name === "r") text += child.findChild("t")?.text ?? "";
  }
  return normalizeCellText(decodeEscapes(text));
}

/** Excel writes a character that XML forbids as `_x000D_`. */
const decodeEscapes = (text: string) =>
  text.includes("_x")
    ? text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/** The index from 0 of the column in a reference such as `AB12`. */
function parseColumn(reference: string): number {
  let column = 0;
  for (let i = 0; i < 3 && reference.charCodeAt(i) > 64; i++) column = column * 26 + (reference.charCodeAt(i) & 31);
  return column - 1;
}

const parseRow = (reference: string) => Number(/\d+/.exec(reference)?.[0]) - 1;

function findCell(rows: readonly SheetRow[], reference: string): SheetCell | undefined {
  const row = searchSorted(rows, "index", parseRow(reference));
  return row && searchSorted(row.cells, "column", parseColumn(reference));
}

function searchSorted<K extends string, T extends Record<K, number>>(items: readonly T[], key: K, value: number) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((items[middle] as T)[key] < value) low = middle + 1;
    else high = middle;
  }
  return items[low]?.[key] === value ? items[low] : undefined;
}

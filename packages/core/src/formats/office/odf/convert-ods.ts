import type { Element } from "../../../html/tree.js";
import { readProperties } from "../../archive/properties.js";
import type { XmlElement } from "../../archive/xml.js";
import type { ArchiveConverter } from "../../format.js";
import { convertSheets } from "../../sheet/convert-sheets.js";
import {
  addCellDate,
  appendRow,
  assertColumnCount,
  CellBudget,
  normalizeCellText,
  type Sheet,
  type SheetCell,
} from "../../sheet/sheet.js";
import { listHiddenWarnings } from "../hidden.js";
import { InlineBuilder } from "../html/inline.js";
import { OdfTextReader, readLinkTarget } from "./read-text.js";

const VALUE_ATTRIBUTES = ["string-value", "date-value", "time-value", "boolean-value", "value"];

interface SheetState extends Sheet {
  textBoxes: Element[];
  rowCount: number;
}

/** Converts each visible sheet of an OpenDocument spreadsheet, which stores every value as it is displayed. */
export const convertOds: ArchiveConverter = (archive, options) => {
  const reader = new OdfTextReader(archive, archive.findXml("styles.xml"));
  const budget = new CellBudget();
  const sheets: Sheet[] = [];
  const createSheet = (): SheetState => ({ name: "", rows: [], textBoxes: [], rowCount: 0 });
  const isHidden = (table: XmlElement) => reader.styles.getElementStyle(table, "table").isHidden;
  let sheet = createSheet();
  let hiddenCount = 0;
  archive.readXml("content.xml", {
    consumeElement(element, ancestors) {
      if (element.name === "automatic-styles") reader.styles.addStyles(element);
      if (element.name !== "table-row" && element.name !== "table") return false;
      const table = ancestors.findLast(({ name }) => name === "table") ?? element;
      // A cached copy of a linked file is also stored as a table.
      const isSheet = ancestors[3]?.name === "spreadsheet" && (ancestors[4] ?? element) === table;
      if (!isSheet) return false;
      if (element !== table) {
        if (!isHidden(table)) readRow(element, sheet, reader, budget, options.cellDates);
        return true;
      }
      const textBoxes = reader.convertElements(table.listChildren("shapes")).concat(sheet.textBoxes);
      if (isHidden(table)) hiddenCount++;
      else sheets.push({ ...sheet, name: normalizeCellText(table.getAttribute("name") ?? ""), textBoxes });
      sheet = createSheet();
      return true;
    },
  });
  return {
    blocks: convertSheets(sheets, options),
    ...readProperties(archive.findXml("meta.xml")),
    warnings: listHiddenWarnings(hiddenCount, "sheet"),
  };
};

const readCount = (element: XmlElement, name: string) => Math.max(1, Math.trunc(element.getNumber(name)) || 1);

/** Repeated rows and cells are expanded only if they have text: a sheet ends with a million repeated empty rows. */
function readRow(
  row: XmlElement,
  sheet: SheetState,
  reader: OdfTextReader,
  budget: CellBudget,
  cellDates?: Map<string, string>,
): void {
  const rowCount = readCount(row, "number-rows-repeated");
  const cells: SheetCell[] = [];
  let column = 0;
  let characterCount = 0;
  for (const element of row.elements) {
    const columnCount = readCount(element, "number-columns-repeated");
    const text = element.name === "table-cell" ? readCellText(element, reader) : "";
    if (text) {
      const date = cellDates && /^\d{4}-\d\d-\d\d/.exec(element.getAttribute("date-value") ?? "")?.[0];
      if (date) addCellDate(cellDates, text, date);
      assertColumnCount(cells.length + columnCount);
      characterCount += columnCount * text.length;
      const href = readLinkTarget(element.findChild("p")?.findDescendant("a"));
      const isMerged = element.getAttribute("number-columns-spanned") ?? element.getAttribute("number-rows-spanned");
      for (let offset = 0; offset < columnCount; offset++) {
        const cell: SheetCell = { column: column + offset, text };
        if (href) cell.href = href;
        if (isMerged) cell.columnSpan = readCount(element, "number-columns-spanned");
        if (isMerged) cell.rowSpan = readCount(element, "number-rows-spanned");
        cells.push(cell);
      }
    }
    const shapes = element.elements.filter(({ name }) => name !== "p");
    if (shapes.length > 0) for (const block of reader.convertElements(shapes)) sheet.textBoxes.push(block);
    column += columnCount;
  }
  if (cells.length > 0) budget.addRows(rowCount, cells.length, characterCount);
  for (let offset = 0; cells.length > 0 && offset < rowCount; offset++)
    appendRow(sheet.rows, sheet.rowCount + offset, cells);
  sheet.rowCount += rowCount;
}

function readCellText(cell: XmlElement, reader: OdfTextReader): string {
  const paragraphs = cell.listChildren("p");
  if (paragraphs.length === 0)
    return normalizeCellText(VALUE_ATTRIBUTES.map((name) => cell.getAttribute(name)).find(Boolean) ?? "");
  const { color, backgroundColor, isHidden } = reader.styles.getElementStyle(cell, "table-cell");
  if (isHidden || (color && color === backgroundColor)) return "";
  const readLine = (paragraph: XmlElement) => {
    if (paragraph.children.every((child) => typeof child === "string")) return paragraph.text;
    const content = new InlineBuilder();
    reader.appendParagraphText(paragraph, content);
    return content.getText();
  };
  return normalizeCellText(paragraphs.map(readLine).join("\n"));
}

import type { Element } from "../../../html/tree.js";
import type { XmlElement } from "../../archive/xml.js";
import { createTable, type TableCell } from "../html/table.js";
import { readShading, readToggle, type WordStyles } from "./styles.js";

/** Converts a `w:tbl`. `convertCell` receives each cell and its fill. */
export function convertWordTable(
  table: XmlElement,
  styles: WordStyles,
  convertCell: (cell: XmlElement, backgroundColor: string | undefined) => Element[],
): Element {
  const rowElements = table.listDescendants("tr").filter((row) => !row.findChild("trPr")?.findChild("del"));
  /** By grid column, the cell of the previous row that a vertical merge can continue. */
  let cellsAbove = new Map<number, TableCell>();
  const rows = rowElements.map((row) => {
    const cells: TableCell[] = [];
    const cellsByColumn = new Map<number, TableCell>();
    let column = Number(row.findChild("trPr")?.getChildValue("gridBefore")) || 0;
    if (column > 0) cells.push({ content: [], columnSpan: column, rowSpan: 1 });
    for (const element of row.listDescendants("tc")) {
      const properties = element.findChild("tcPr");
      const continuesMerge = (name: string) =>
        properties?.findChild(name) && properties.getChildValue(name) !== "restart";
      const columnSpan = Number(properties?.getChildValue("gridSpan")) || 1;
      const content = properties?.findChild("cellDel") ? [] : convertCell(element, readShading(properties));
      const above = continuesMerge("vMerge") && cellsAbove.get(column);
      const left = continuesMerge("hMerge") && cells.at(-1);
      const cell = above || left || { content, columnSpan, rowSpan: 1 };
      if (above) above.rowSpan++;
      else if (left) left.columnSpan += columnSpan;
      else cells.push(cell);
      if (!left) cellsByColumn.set(column, cell);
      column += columnSpan;
    }
    cellsAbove = cellsByColumn;
    return cells;
  });
  const repeatedCount = rowElements.findIndex((row) => !readToggle(row.findChild("trPr"), "tblHeader"));
  return createTable(rows, repeatedCount > 0 ? repeatedCount : Number(isFirstRowFormatted(table, rowElements, styles)));
}

function isFirstRowFormatted(table: XmlElement, [first, second]: XmlElement[], styles: WordStyles): boolean {
  const properties = table.findChild("tblPr");
  const look = properties?.findChild("tblLook");
  // Word 2007 has only the bit mask.
  const usesFirstRow = look?.hasFlag("firstRow") || Number.parseInt(look?.getAttribute("val") ?? "", 16) & 0x20;
  if (usesFirstRow && styles.getStyle(properties?.getChildValue("tblStyle")).formatsFirstRow) return true;
  const isShaded = (row: XmlElement | undefined) =>
    row?.listDescendants("tc").every((cell) => (readShading(cell.findChild("tcPr")) ?? "FFFFFF") !== "FFFFFF");
  return isShaded(first) === true && isShaded(second) === false;
}

import { collapseWhitespace, createElement, type Element, getHeadingLevel, getText } from "../../../html/tree.js";
import { HEADER_SAMPLE_SIZE, hasHeaderRow } from "../../sheet/header-row.js";
import { createHtml } from "./inline.js";

export interface TableCell {
  content: Element[];
  columnSpan: number;
  rowSpan: number;
}

/** A longer text in the first row is content, not the name of a column. */
const MAX_LABEL_LENGTH = 80;
/** A cell with more text is a column of the page's layout. */
const MAX_DATA_LENGTH = 2000;

const getCellText = ({ content }: TableCell) => collapseWhitespace(content.map(getText).join(" "));

/** `rows` has no cell at a position that a span covers. `headerRowCount` is what the document declares. */
export function createTable(rows: readonly TableCell[][], headerRowCount: number): Element {
  const isLayout = rows.flat().some((cell) => isLayoutCell(cell, rows.length));
  const headerCount = isLayout ? 0 : headerRowCount || Number(hasUndeclaredHeader(rows));
  if (!isLayout) for (const { content } of rows.flat()) content.forEach(markFirstRowAsHeader);
  const rowElements = rows.map((cells, y) =>
    createElement(
      "tr",
      cells.map(({ content, columnSpan, rowSpan }) =>
        createHtml(
          y < headerCount ? "th" : "td",
          { ...(columnSpan > 1 && { colspan: String(columnSpan) }), ...(rowSpan > 1 && { rowspan: String(rowSpan) }) },
          content,
        ),
      ),
    ),
  );
  // With a `<thead>`, the Markdown writer does not take a table with long cells for a page layout.
  return createElement("table", isLayout ? rowElements : [createElement("thead"), ...rowElements]);
}

/** A nested table is written as a line for each row, where an empty header would be a line of separators. */
function markFirstRowAsHeader({ tagName, childNodes: [head, firstRow] }: Element): void {
  if (tagName !== "table" || head?.nodeName !== "thead") return;
  for (const cell of (firstRow as Element | undefined)?.childNodes ?? [])
    Object.assign(cell, { tagName: "th", nodeName: "th" });
}

function isLayoutCell(cell: TableCell, rowCount: number): boolean {
  const hasStructure = cell.content.some(({ tagName }) => tagName === "table" || getHeadingLevel(tagName) > 0);
  if (!hasStructure && rowCount > 1) return false;
  const { length } = getCellText(cell);
  return length > MAX_DATA_LENGTH || (rowCount === 1 && hasStructure && cell.content.length > 1);
}

/** Two columns are often keys and values, so the Markdown writer decides for those from the first row's style. */
function hasUndeclaredHeader(rows: readonly TableCell[][]): boolean {
  const sample = rows.slice(0, HEADER_SAMPLE_SIZE + 1).map((cells) => cells.map(getCellText));
  const [first = []] = sample;
  const isLabel = (text: string, x: number) =>
    (text !== "" || x === 0) && text.length <= MAX_LABEL_LENGTH && !text.endsWith(":");
  return rows.length > 1 && first.length !== 2 && first.every(isLabel) && hasHeaderRow(sample);
}

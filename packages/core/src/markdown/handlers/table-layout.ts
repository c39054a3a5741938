import type { Element } from "hast";
import { BLOCK_TAGS, collapseWhitespace, findElement, getText } from "../../html/tree.js";
import { getChildElements, readAttribute } from "../context.js";
import { isCell } from "./table-grid.js";

/** A cell with block content and more characters than this is prose, not data. */
const MIN_PROSE_LENGTH = 500;

/** Whether `table` only positions its content, so that its cells are converted in sequence. */
export function isLayoutTable(table: Element, rows: Element[]): boolean {
  if (/^(?:presentation|none)$/.test(readAttribute(table, "role") ?? "")) return true;
  const cellsByRow = rows.map((row) => getChildElements(row).filter(isCell));
  const cells = cellsByRow.flat();
  const headerCount = cells.filter((cell) => cell.tagName === "th").length;
  if (cells.length < 2) return true;
  if (cellsByRow.every((row) => row.length < 2)) return headerCount === 0 || cells.some(containsProse);
  if (
    headerCount > 1 ||
    getChildElements(table).some((child) => child.tagName === "caption" || child.tagName === "thead")
  )
    return false;
  return (rows.length < 2 && headerCount === 0) || cells.some(containsProse);
}

/** Uses the source cell, since the selection may contain little of it. */
function containsProse({ data }: Element): boolean {
  const cell = data?.source;
  if (!cell) return false;
  const structure = findElement(cell, (child) => /^(?:table|h[1-3]|article)$/.test(child.tagName));
  if (structure?.tagName === "table") return true;
  if (!findElement(cell, (child) => BLOCK_TAGS.has(child.tagName) || child.tagName === "br")) return false;
  const { length } = collapseWhitespace(getText(cell));
  return length > (structure ? getText(structure).length + 40 : MIN_PROSE_LENGTH);
}

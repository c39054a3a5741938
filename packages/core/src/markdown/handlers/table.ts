import type { Element } from "hast";
import type { Table } from "mdast";
import { collapseWhitespace } from "../../html/tree.js";
import {
  type ConversionContext,
  createBlockData,
  type ElementHandler,
  getChildElements,
  recordAnchor,
} from "../context.js";
import { toPlainText } from "../nodes.js";
import { convertCodeTable } from "./code.js";
import { convertContainer, convertToFlow, ensureBoundary, joinLines, toFlow, toLines } from "./paragraph.js";
import { getRowGroups, toGrid } from "./table-grid.js";
import { type HeaderCandidate, hasImplicitHeader } from "./table-header.js";
import { isLayoutTable } from "./table-layout.js";

interface Cell extends HeaderCandidate {
  isHeader: boolean;
  /** How many more times a span may repeat the content. */
  remainingRepeats: number;
}

const EMPTY_CELL: Cell = { content: [], text: "", isHeader: false, remainingRepeats: 0 };
/** The characters that one cell may add by being repeated across its span. */
const MAX_REPEATED_TEXT = 2000;

export const convertTable: ElementHandler = (element, context) => {
  const groups = getRowGroups(element);
  const rows = groups.flat();
  const code = convertCodeTable(element, rows[0], context);
  if (code) return code;
  if (isLayoutTable(element, rows)) return convertContainer(element, context);

  const others = getChildElements(element).filter((child) => !/^(?:thead|tbody|tfoot|tr)$/.test(child.tagName));
  const captionFlow = toFlow(context.convert(others), element);
  for (const row of rows) recordAnchor(row, context);
  const grid = removeEmptyRowsAndColumns(readCells(toGrid(groups, context), context));
  // A full-width first row is a caption, and the column headers follow it.
  const hasColumnHeaders = !grid[0]?.[0]?.isHeader || grid[1]?.every((cell) => cell.isHeader || !cell.text);
  const title = grid.length > 2 && isFullWidthRow(grid[0]) && hasColumnHeaders ? grid.shift()?.[0] : undefined;
  if (title) captionFlow.push({ type: "paragraph", children: title.content, data: { source: element.data?.source } });
  if (grid.length === 0) return ensureBoundary(captionFlow);

  const head = mergeHeaders(grid.splice(0, countHeaderRows(grid)), grid[0]?.length ?? 0);
  const body = grid.map(expandSpans);
  const getCellTexts = (row: Cell[]) => row.map((cell) => cell.text);
  const fields = {
    table: {
      caption: collapseWhitespace(toPlainText(captionFlow, " ")),
      headers: getCellTexts(head),
      rows: body.map(getCellTexts),
    },
  };
  const children: Table["children"] = [head, ...body].map((row) => ({
    type: "tableRow",
    children: row.map((cell) => ({ type: "tableCell", children: cell.content })),
  }));
  return [
    ...captionFlow,
    { type: "table", children, data: { ...createBlockData(element, context), fields, caption: captionFlow } },
  ];
};

function readCells(grid: (Element | undefined)[][], context: ConversionContext): Cell[][] {
  const cells = new Map<Element, Cell>();
  const scope = { nesting: context.scope.nesting + 1 };
  const readCell = (element: Element | undefined): Cell => {
    if (!element) return EMPTY_CELL;
    let cell = cells.get(element);
    if (cell) return cell;
    recordAnchor(element, context);
    const content = joinLines(toLines(convertToFlow(element, context, scope)), { type: "break" });
    const text = collapseWhitespace(toPlainText(content));
    const isHeader = element.tagName === "th" || isInHead(element);
    cell = {
      element,
      content,
      text,
      isHeader,
      remainingRepeats: 1 + MAX_REPEATED_TEXT / (text.length + content.length + 1),
    };
    cells.set(element, cell);
    return cell;
  };
  return grid.map((row) => row.map(readCell));
}

function isInHead(cell: Element): boolean {
  const row = cell.data?.source?.parentNode;
  return row != null && "parentNode" in row && row.parentNode?.nodeName === "thead";
}

const hasContent = (cell: Cell | undefined) => cell !== undefined && cell.content.length > 0;
const isFullWidthRow = (row: Cell[] | undefined) =>
  row !== undefined && row.length > 1 && row.every((cell) => cell === row[0]);

/** Empty rows and columns are spacers. */
function removeEmptyRowsAndColumns(grid: Cell[][]): Cell[][] {
  const rows = grid.filter((row) => row.some(hasContent));
  const used = rows[0]?.map((_, x) => rows.some((row) => hasContent(row[x]))) ?? [];
  return used.includes(false) ? rows.map((row) => row.filter((_, x) => used[x])) : rows;
}

/** GFM requires one header row. It is left empty if the first row is data, since every chunk repeats it. */
function countHeaderRows(grid: Cell[][]): number {
  const count = grid.findIndex(
    (row, y) => !row.every((cell) => cell.isHeader || !hasContent(cell)) || (y > 0 && isFullWidthRow(row)),
  );
  if (count > 0) return count <= 4 ? count : 1;
  if (count < 0) return 1;
  const [first = [], second] = grid;
  // Some tables mark only part of the header row, such as every cell but the corner.
  if (first.some((cell, x) => cell.isHeader && second?.[x]?.isHeader === false && !isFullWidthRow(second))) return 1;
  return hasImplicitHeader(grid) ? 1 : 0;
}

function mergeHeaders(rows: Cell[][], width: number): Cell[] {
  const [first] = rows;
  if (first && rows.length === 1) return expandSpans(first);
  return Array.from({ length: first?.length ?? width }, (_, x) => {
    const cells = [...new Set(rows.map((row) => row[x] ?? EMPTY_CELL))].map(takeCell).filter(hasContent);
    const content = joinLines(
      cells.map((cell) => cell.content),
      { type: "text", value: " / " },
    );
    return { ...EMPTY_CELL, content, text: cells.map((cell) => cell.text).join(" / ") };
  });
}

/** Repeats a spanning cell in each slot that it covers. A full-width cell is a subheading, and is emitted once. */
function expandSpans(row: Cell[]): Cell[] {
  const isFullWidth = isFullWidthRow(row);
  return row.map((cell, x) => (isFullWidth && x > 0 ? EMPTY_CELL : takeCell(cell)));
}

function takeCell(cell: Cell): Cell {
  if (cell.remainingRepeats < 1) return EMPTY_CELL;
  cell.remainingRepeats--;
  return cell;
}

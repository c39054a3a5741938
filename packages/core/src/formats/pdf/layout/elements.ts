import { createElement, type Element, setAttribute } from "../../../html/tree.js";
import type { Line } from "../lines.js";
import type { Table, TableCell } from "../page.js";
import { BULLET, LEADER, NUMBER } from "../patterns.js";
import { assignHeadingLevels } from "./heading-levels.js";
import type { LineGroup } from "./line-groups.js";
import { createLineJoiner } from "./line-joiner.js";

/** An element for the Markdown writer, with the lines that it is made of. */
export interface PageElement {
  element: Element;
  /** One, or one for each item of a list. */
  groups: [LineGroup, ...LineGroup[]];
}

const MAX_INDENT = 100;

/** Converts line groups to HTML elements. */
export function toElements(groups: readonly LineGroup[], allLines: readonly Line[]): PageElement[] {
  const joinLines = createLineJoiner(allLines.map((line) => line.text));
  const headingLevels = assignHeadingLevels(groups);
  const elements: PageElement[] = [];
  let lists: OpenList[] = [];
  for (const group of groups) {
    const { kind, lines, page } = group;
    const text = joinLines(lines.map((line) => line.text));
    const level = headingLevels.get(group);
    let element: Element | undefined;
    if (kind !== "item" || page !== elements.at(-1)?.groups[0].page) lists = [];
    if (level) element = createElement(`h${level}`, [text]);
    else if (kind === "item") element = addItem(lists, text, lines[0]);
    else if (kind === "code") element = createElement("pre", [createElement("code", [formatCode(lines)])]);
    else if (lines[0].table) element = createTableElement(lines[0].table, joinLines);
    else element = createElement("p", [text.replace(LEADER, " … ")]);
    if (element) elements.push({ element, groups: [group] });
    else elements.at(-1)?.groups.push(group);
  }
  return elements;
}

interface OpenList {
  list: Element;
  left: number;
}

/** Adds an item at the depth of its indent, and returns its list if that is a new top-level list. */
function addItem(open: OpenList[], text: string, { left, size }: Line): Element | undefined {
  const number = NUMBER.exec(text)?.[1];
  const tagName = number ? "ol" : "ul";
  const item = createElement("li", [text.replace(number ? NUMBER : BULLET, "")]);
  while ((open.at(-1)?.left ?? Number.NEGATIVE_INFINITY) > left + size) open.pop();
  const inner = open.at(-1);
  if (inner && (left < inner.left + size || open.length > 5)) {
    const isNextNumber =
      !number || Number(number) === Number(inner.list.attrs[0]?.value) + inner.list.childNodes.length;
    if (inner.list.tagName === tagName && isNextNumber) return appendElement(inner.list, item);
    open.pop();
  }
  const list = createElement(tagName, [item]);
  setAttribute(list, "start", number);
  const parent = open.at(-1)?.list.childNodes.at(-1) as Element | undefined;
  open.push({ list, left });
  return parent ? appendElement(parent, list) : list;
}

function appendElement(parent: Element, child: Element): undefined {
  child.parentNode = parent;
  parent.childNodes.push(child);
}

/** Indentation and empty lines are reconstructed from coordinates, since a PDF does not store them. */
function formatCode(lines: LineGroup["lines"]): string {
  const sample = lines[0].cells[0] ?? lines[0];
  const width = (sample.right - sample.left) / sample.text.length || 1;
  const margin = lines.reduce((minimum, line) => Math.min(minimum, line.left), sample.left);
  const spaced = lines.map((line, index) => {
    let text = "";
    for (const cell of line.cells) {
      const gap = Math.round((cell.left - margin) / width) - text.length;
      text += " ".repeat(Math.min(MAX_INDENT, Math.max(gap, text ? 1 : 0))) + cell.text;
    }
    return line.y - (lines[index - 1]?.y ?? line.y) > 1.9 * line.size ? `\n${text}` : text;
  });
  return spaced.join("\n");
}

function createTableElement({ rows }: Table, joinLines: (lines: string[]) => string): Element {
  const createCell = (cell: TableCell, rowIndex: number, column: number) => {
    const element = createElement(rowIndex ? "td" : "th", [joinLines(cell.lines.map((line) => line.text))]);
    let [rowSpan, columnSpan] = [1, 1];
    while (rows[rowIndex + rowSpan]?.[column] === cell) rowSpan++;
    while (rows[rowIndex]?.[column + columnSpan] === cell) columnSpan++;
    if (rowSpan > 1) setAttribute(element, "rowspan", String(rowSpan));
    if (columnSpan > 1) setAttribute(element, "colspan", String(columnSpan));
    return element;
  };
  const createRow = (row: TableCell[], rowIndex: number) =>
    createElement(
      "tr",
      row.flatMap((cell, column) =>
        cell === row[column - 1] || cell === rows[rowIndex - 1]?.[column] ? [] : [createCell(cell, rowIndex, column)],
      ),
    );
  return createElement("table", [createElement("tbody", rows.map(createRow))]);
}

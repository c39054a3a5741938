import type { Element } from "hast";
import type { List, ListItem } from "mdast";
import { getAttribute, isElement, type Element as Source } from "../../html/tree.js";
import {
  type ConversionContext,
  createBlockData,
  type ElementHandler,
  findDescendant,
  getChildElements,
  getTextContent,
  MAX_NESTING,
  readAttribute,
  recordAnchor,
} from "../context.js";
import { createHastElement } from "../hast.js";
import { type Flow, isVisible } from "../nodes.js";
import { convertContainer, convertToFlow, ensureBoundary, toFlow } from "./paragraph.js";
import { compactRecord } from "./record.js";

const LIST_CHILD_TAGS = new Set(["li", "ol", "ul", "div", "_footnote"]);

export const convertList: ElementHandler = (element, context) => {
  const { nesting } = context.scope;
  const numbers = element.tagName === "ol" ? computeItemNumbers(element) : undefined;
  const flow: Flow[] = [];
  let current: List | undefined;
  // A list that a plugin created has no source items to count.
  let number = numbers && !element.data?.source ? (parseItemNumber(readAttribute(element, "start")) ?? 1) - 1 : 0;
  for (const child of unwrapItems(element)) {
    if (child.type === "element" && child.tagName === "li" && nesting < MAX_NESTING) {
      number = (child.data?.source && numbers?.get(child.data.source)) ?? number + 1;
      const item = convertListItem(child, context, numbers && number);
      if (!item) continue;
      if (!current) {
        current = { type: "list", ordered: numbers !== undefined, start: number, children: [] };
        if (!numbers && getRecordLabel(child, context)) current.data = { isRecordList: true };
        flow.push(current);
      }
      current.children.push(item);
      continue;
    }
    // WYSIWYG editors emit a nested list as a sibling of its item, and browsers still indent it.
    const parentItem = child.type === "element" && /^[ou]l$/.test(child.tagName) ? current?.children.at(-1) : undefined;
    for (const node of toFlow(context.convert([child], { nesting: parentItem ? nesting + 1 : nesting }), element)) {
      (parentItem?.children ?? flow).push(node);
      if (parentItem?.data) parentItem.data.annotationCount = context.annotations.length;
      else current = undefined;
    }
  }
  return ensureBoundary(flow);
};

/** The children of `parent`, with item wrappers removed and each run of inline content wrapped in a `<span>`. */
function unwrapItems(parent: Element): Element[] {
  const children: Element[] = [];
  let inlineRun: Element | undefined;
  for (const child of parent.children) {
    if (child.type === "element" && LIST_CHILD_TAGS.has(child.tagName)) {
      inlineRun = undefined;
      const isWrapper = child.tagName === "div" && getChildElements(child).some((inner) => inner.tagName === "li");
      for (const item of isWrapper ? unwrapItems(child) : [child]) children.push(item);
    } else if (inlineRun) inlineRun.children.push(child);
    else if (child.type === "element" || isVisible(child.value)) {
      inlineRun = createHastElement("span", [child]);
      children.push(inlineRun);
    }
  }
  return children;
}

const getRecordLabel = ({ data }: Element, { options }: ConversionContext) =>
  data?.source && options.records?.get(data.source);

function convertListItem(
  element: Element,
  context: ConversionContext,
  number: number | undefined,
): ListItem | undefined {
  recordAnchor(element, context);
  const flow = convertToFlow(element, context, { nesting: context.scope.nesting + 1 });
  const record = getRecordLabel(element, context);
  const children = record ? compactRecord(flow, record, context) : flow;
  if (children.length === 0) return undefined;
  const checked = !record && children[0]?.type === "paragraph" ? getCheckboxState(element) : undefined;
  const data = createBlockData(element, context);
  data.number = number;
  return { type: "listItem", checked, children, data };
}

function getCheckboxState(element: Element): boolean | undefined {
  const first = element.children.find((child) => child.type === "element" || isVisible(getTextContent(child)));
  if (first?.type !== "element") return undefined;
  if (first.tagName !== "input") return /^(?:p|label|span)$/.test(first.tagName) ? getCheckboxState(first) : undefined;
  return readAttribute(first, "type") === "checkbox" ? readAttribute(first, "checked") !== undefined : undefined;
}

/** Computed on the source tree, so that an item keeps its number when others are not selected. */
function computeItemNumbers(list: Element): Map<Source, number> {
  const items = (list.data?.source?.childNodes ?? []).filter(isElement).filter((child) => child.tagName === "li");
  const step = readAttribute(list, "reversed") === undefined ? 1 : -1;
  const numbers = new Map<Source, number>();
  let next = parseItemNumber(readAttribute(list, "start")) ?? (step > 0 ? 1 : items.length);
  for (const item of items) {
    const number = parseItemNumber(getAttribute(item, "value")) ?? next;
    numbers.set(item, Math.max(number, 0));
    next = number + step;
  }
  return numbers;
}

/** CommonMark limits a list number to nine digits. */
const parseItemNumber = (value = "") => (/^\s*-?\d{1,8}\s*$/.test(value) ? Number(value) : undefined);

/** An `<li>` outside a list is still rendered with a bullet. One with a section is unclosed, and has the rest of the page. */
export const convertOrphanItem: ElementHandler = (element, context) =>
  context.scope.nesting < MAX_NESTING &&
  (getRecordLabel(element, context) || !findDescendant(element, ({ tagName }) => tagName === "h1" || tagName === "h2"))
    ? convertList(createHastElement("ul", [element]), context)
    : convertContainer(element, context);

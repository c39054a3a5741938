import type { Element } from "hast";
import { BLOCK_TAGS } from "../../html/tree.js";
import {
  type ConversionContext,
  createBlockData,
  createClassPattern,
  type ElementHandler,
  findDescendant,
  getChildElements,
  getClassName,
  getStyle,
  getTextContent,
} from "../context.js";
import { createHastElement, HastText } from "../hast.js";
import { BOUNDARY, Mark } from "../nodes.js";
import { detectLanguage } from "./code-language.js";
import { extractCodeText, isGutter } from "./code-text.js";
import { convertContainer } from "./paragraph.js";
import { getRowGroups } from "./table-grid.js";
import { createMarkHandler } from "./text.js";

/** Editors and highlighters that render code without a `<pre>`. */
export const CODE_CONTAINER = createClassPattern("CodeMirror cm-editor syntaxhighlighter w3-code");
const CODE_CELL = createClassPattern("(?:blob|hljs-ln|crayon|lines)-code line-content");
const EDITOR_LINES = createClassPattern("CodeMirror-code cm-content");

/** Doxygen's class "fragment" is also used by slide frameworks, so a "line" child is required. */
export const isDoxygenListing = (element: Element) =>
  getClassName(element) === "fragment" && getChildElements(element).some((child) => getClassName(child) === "line");

/** Code that is pasted from an editor has only inline styles. */
export function hasCodeStyle(element: Element): boolean {
  const style = getStyle(element);
  return (
    element.tagName === "div" &&
    /white-space:\s*pre\s*(?:;|$)/.test(style) &&
    /monospace|consolas|menlo|courier/i.test(style)
  );
}

export const convertCodeBlock: ElementHandler = (element, context) => {
  if (isGutter(element) && hasConsecutiveNumbers(element)) return [BOUNDARY];
  return createCodeNode(
    element,
    findDescendant(element, (child) => EDITOR_LINES.test(getClassName(child))) ?? element,
    context,
  );
};

function createCodeNode(element: Element, lines: Element, context: ConversionContext): ReturnType<ElementHandler> {
  const value = extractCodeText(lines);
  return [
    value ? { type: "code", lang: detectLanguage(element), value, data: createBlockData(element, context) } : BOUNDARY,
  ];
}

export const convertInlineCode: ElementHandler = (element, context) => {
  const text = getTextContent(element).trim();
  const hasBlockStyle =
    /white-space:\s*pre|display:\s*block/.test(getStyle(element)) ||
    /lang(?:uage)?-|hljs|block/.test(getClassName(element));
  if (findDescendant(element, (child) => child.tagName === "pre")) return convertContainer(element, context);
  const hasLines = findDescendant(element, (child) => child.tagName === "br" || BLOCK_TAGS.has(child.tagName));
  if (hasLines && text)
    return convertCodeBlock(createHastElement(element.tagName, trimSourceNewlines(element), element), context);
  return hasBlockStyle && text.includes("\n")
    ? convertCodeBlock(element, context)
    : createMarkHandler(Mark.code)(element, context);
};

/** Outside `<pre>`, a source newline next to a `<br>` is not a second line break. */
function trimSourceNewlines({ children }: Element): Element["children"] {
  return children.map((child) => (child.type === "text" ? new HastText(child.value.replace(/^\n|\n$/g, "")) : child));
}

/** Converts a table that only lays out line numbers beside code. Returns undefined for any other table. */
export function convertCodeTable(
  table: Element,
  firstRow: Element | undefined,
  context: ConversionContext,
): ReturnType<ElementHandler> | undefined {
  const [numbers, code, ...others] = firstRow ? getChildElements(firstRow) : [];
  if (!numbers || !code || numbers.tagName !== "td" || others.length > 0) return undefined;
  const hasPre = findDescendant(code, (child) => child.tagName === "pre") !== undefined;
  if (isGutter(numbers) && (hasPre || getClassName(numbers) === "gutter" || CODE_CELL.test(getClassName(code))))
    return createCodeNode(table, table, context);
  if (hasPre && hasNumberedRows(table)) return createCodeNode(table, table, context);
  const isOnlyRow = firstRow?.data?.source?.parentNode?.childNodes.filter((row) => row.nodeName === "tr").length === 1;
  return hasPre && isOnlyRow && hasConsecutiveNumbers(numbers) ? createCodeNode(code, code, context) : undefined;
}

/** Whether each row has its number and at most one line of preformatted text. */
function hasNumberedRows(table: Element): boolean {
  const rows = getRowGroups(table).flat().map(getChildElements);
  return (
    rows.length > 1 &&
    rows.every(
      ([number, code], i) =>
        number &&
        code &&
        Number(getTextContent(number)) === i + 1 &&
        !getTextContent(code).trim().includes("\n") &&
        getChildElements(code)[0]?.tagName === "pre",
    )
  );
}

function hasConsecutiveNumbers(element: Element): boolean {
  const numbers = getTextContent(element).trim().split(/\s+/).map(Number);
  return numbers.every((number, i) => number === (numbers[0] ?? 0) + i);
}

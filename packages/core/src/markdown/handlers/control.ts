import type { Element } from "hast";
import { collapseWhitespace, getParent } from "../../html/tree.js";
import {
  createBlockData,
  createClassPattern,
  createTextLeaf,
  type ElementHandler,
  findDescendant,
  getChildElements,
  getClassName,
  getTextContent,
  readAttribute,
  SPACE,
} from "../context.js";
import { isFlow } from "../nodes.js";
import { joinLines, toFlow, toLines } from "./paragraph.js";

const WIDGET = createClassPattern(`material-(?:icons|symbols)\\S* mw-editsection copy-?(?:button|btn|code)\\S* copybtn
  code-?copy\\S* clipboard-(?:button|btn) crayon-toolbar gist-meta line-?numbers\\S* viewcode-link
  tablesaw-cell-label`);
const COPY_WORDS = /^(?:copy|copied)(?:\b.{0,20})?$/i;

const MAX_OPTIONS = 12;
const MAX_BUTTON_LINES = 4;

/** Whether `element` is UI and not content: an icon font ligature, an edit link or a code block's toolbar. */
export function isWidget(element: Element): boolean {
  const className = getClassName(element);
  if (!WIDGET.test(className))
    return (
      /[cC]opy/.test(className) &&
      element.children.length < 5 &&
      /^\s*Cop(?:y|ied!?)(?: code)?\s*$/.test(getTextContent(element))
    );
  // The same class names are used on code elements and their wrappers.
  const isCode = (child: Element) => child.tagName === "pre" || child.tagName === "code";
  if (isCode(element) || findDescendant(element, isCode)) return false;
  return getTextContent(element).replace(/[\s\d]+/g, "").length <= (/line-?numbers/.test(className) ? 0 : 100);
}

function isCopyButton(element: Element): boolean {
  const className = `${getClassName(element)} ${readAttribute(element, "aria-label") ?? ""} ${readAttribute(element, "title") ?? ""}`;
  const text = collapseWhitespace(getTextContent(element));
  if (readAttribute(element, "aria-expanded") !== undefined || text.length > 40) return false;
  // The button's text may be the value that it copies: a voucher code, a number or an email address.
  if (!COPY_WORDS.test(text) && /[\d@]|^[A-Z]{4,}$/.test(text)) return false;
  if (findDescendant(element, (child) => child.tagName === "code")) return false;
  return /\bcopy(?![a-z])|clipboard/i.test(className) || COPY_WORDS.test(text);
}

export const convertButton: ElementHandler = (element, context) => {
  if (isCopyButton(element)) return [SPACE];
  const content = context.convert(element.children);
  const flow = content.some(isFlow) ? toFlow(content, element) : [];
  if (flow.length < 2 || flow.length > MAX_BUTTON_LINES || flow.some(({ type }) => type !== "paragraph"))
    return [SPACE, ...content, SPACE];
  // The parts of a button are one label, such as the method, path and summary of an API operation.
  return [{ type: "paragraph", children: joinLines(toLines(flow), SPACE), data: createBlockData(element, context) }];
};

/** Up to `MAX_OPTIONS` options, such as a product's sizes, are content. Of more, only the selected one is emitted. */
export const convertSelect: ElementHandler = (element, context) => {
  const options = getChildElements(element).flatMap((child) =>
    child.tagName === "optgroup" ? getChildElements(child) : [child],
  );
  const shown =
    options.length <= MAX_OPTIONS
      ? options
      : [options.find((option) => readAttribute(option, "selected") !== undefined) ?? options[0]];
  const texts = shown.map((option) => (option ? collapseWhitespace(getTextContent(option)) : "")).filter(Boolean);
  return [createTextLeaf(` ${texts.join(" / ")} `, context)];
};

/** A checked or disabled checkbox that is alone in a cell is the cell's value. */
export const convertInput: ElementHandler = (element, context) => {
  const cell = element.data?.source && getParent(element.data.source);
  if (cell?.tagName !== "td" || readAttribute(element, "type") !== "checkbox" || cell.childNodes.length > 3)
    return [SPACE];
  if (readAttribute(element, "checked") !== undefined) return [createTextLeaf(" ☑ ", context)];
  return readAttribute(element, "disabled") === undefined ? [SPACE] : [createTextLeaf(" ☐ ", context)];
};

export const convertTextarea: ElementHandler = (element, context) => [
  SPACE,
  ...context.convert(element.children, { preservesNewlines: true }),
  SPACE,
];

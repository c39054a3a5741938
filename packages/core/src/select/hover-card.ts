import { BLOCK_TAGS, type Element, getAttribute, getParent, getText, isElement } from "../html/tree.js";

/** A term that opens a card is shorter than this, and may have the same class names. */
export const MIN_HOVER_CARD_CHARS = 30;

const CARD_CLASS = /hover-?card|tooltip|popover|popup|rollover/i;
/** Footnotes in popovers become Markdown footnotes. */
const NOTE_CLASS = /note|\bfn|citation/i;

/** Whether an inline element is a card that opens over the sentence when the pointer is on the term before it. */
export function isHoverCard(element: Element): boolean {
  const className = getAttribute(element, "class") ?? "";
  if (!CARD_CLASS.test(className) && getAttribute(element, "role") !== "tooltip") return false;
  const parent = getParent(element) as Element;
  if (element.tagName === "a" || NOTE_CLASS.test(`${className} ${getAttribute(parent, "class")}`)) return false;
  const index = parent.childNodes.indexOf(element);
  const previous = parent.childNodes
    .slice(Math.max(0, index - 2), index)
    .findLast((node) => getText(node).trim() !== "");
  // After a footnote's number, the card is the footnote.
  return (
    previous !== undefined &&
    /\p{L}/u.test(getText(previous)) &&
    (isElement(previous) || !BLOCK_TAGS.has(parent.tagName))
  );
}

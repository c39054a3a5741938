import type { Element } from "hast";
import { hasPrice } from "../../html/price.js";
import { collapseWhitespace, getParent, getText } from "../../html/tree.js";
import { createTextLeaf, type ElementHandler, getClassName, getTextContent } from "../context.js";

const CENTS_CLASS = /cents|decimal|fraction|mantissa/i;
/** An element with more nodes or text is a sentence, in which a raised number is a footnote or an exponent. */
const MAX_PRICE_NODES = 9;
const MAX_PRICE_LENGTH = 24;

/**
 * The handler for a raised or separately styled part of a price. Without it, `$19<sup>99</sup>` would read as a power,
 * and the same markup with a `<span>` as $1999.
 */
export function findPricePartHandler(element: Element): ElementHandler | undefined {
  const { children } = element;
  if (children.length > 2 || !children.every((child) => child.type === "text" && child.value.length <= 4))
    return undefined;
  const text = getTextContent(element).trim();
  const isRaised = element.tagName === "sup";
  if (isRaised && /^(?:\p{Sc}|[.,]\d\d)$/u.test(text)) return (_, context) => context.convert(children);
  if (!/^\d\d$/.test(text) || !(isRaised || CENTS_CLASS.test(getClassName(element)))) return undefined;

  const source = element.data?.source;
  const parent = source && getParent(source);
  if (!parent || parent.childNodes.length > MAX_PRICE_NODES) return undefined;
  const price = collapseWhitespace(getText(parent));
  const before = parent.childNodes.slice(0, parent.childNodes.indexOf(source)).map(getText).join("");
  if (price.length > MAX_PRICE_LENGTH || !hasPrice(price.replace(/\d[\d.,]*/g, "1")) || /[.,]\d\d?$/.test(before))
    return undefined;
  if (/\d[.,]$/.test(before)) return (_, context) => context.convert(children);
  if (!/\d$/.test(before)) return undefined;
  const usesComma = /\d\.\d{3}/.test(before) || (/^\d/.test(price) && !before.includes(","));
  return (_, context) => [createTextLeaf(`${usesComma ? "," : "."}${text}`, context)];
}

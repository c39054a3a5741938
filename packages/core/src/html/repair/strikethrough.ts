import { NET_PRICE_LABEL } from "../price.js";
import { type Element, getAttribute, getParent, getText } from "../tree.js";

/** Set by repair on an element that a rule in the page's stylesheet strikes through. */
export const STRUCK_ATTRIBUTE = "data-struck";

export const STRUCK_STYLE = /text-decoration(?:-line)?\s*:[^;]*line-through/i;
/** A prefix such as `hover:` makes a utility class conditional, so it does not match. */
const UTILITY_CLASS =
  /(?:^|\s)(?:(?:u|is|text|text-decoration)-)?(?:line-?through|strike(?:-?through|-?out)?|crossed-out)(?:\s|$)/i;
/** Other names with these words are often states that a script sets, so they count only on a price. */
const STRUCK_WORD = /(?:^|\s)[\w-]*(?:line-?through|strike|crossed)/i;
const NEGATED_CLASS = /\b(?:no|not|without|has|with|show)[_-](?:line|strike)/i;
/** Shop themes strike these in an external stylesheet. */
const OLD_PRICE_CLASS =
  /(?<![a-z])(?:old|was|compare(?:[_-]?at)?|strike|previous|former|original|before)[_-]?price|price[\w-]{0,12}?(?<=[_-]|price)(?:old|was|compare|strike|previous|former|original|before)/i;
const CANDIDATE_CLASS = /through|strike|crossed|price/i;
const AMOUNT = /\d[\d.,]*\d|\d/g;
const MAX_PRICE_LENGTH = 40;

/** Whether `element` is displayed with a line through it, by its tag or by CSS. */
export function isStruckThrough(element: Element): boolean {
  if (element.tagName === "s" || element.tagName === "del" || element.tagName === "strike") return true;
  for (const { name, value } of element.attrs) {
    if (
      name === "style"
        ? STRUCK_STYLE.test(value)
        : name === STRUCK_ATTRIBUTE || (name === "data-a-strike" && value === "true")
    )
      return true;
    if (name !== "class" || !CANDIDATE_CLASS.test(value)) continue;
    if (UTILITY_CLASS.test(value)) return true;
    if (STRUCK_WORD.test(value) && !NEGATED_CLASS.test(value) && isSinglePrice(element)) return true;
    if (OLD_PRICE_CLASS.test(value) && isReplacedPrice(element)) return true;
  }
  return false;
}

function isSinglePrice(element: Element): boolean {
  const text = getText(element).trim();
  const isPrice = /\p{Sc}|\d[.,]\d\d\b/u.test(text) || /price/i.test(getAttribute(element, "class") ?? "");
  return isPrice && text.length <= MAX_PRICE_LENGTH && listAmounts(element).size === 1;
}

/** The distinct amounts in the text of `element`, with a decimal point or comma. */
const listAmounts = (element: Element) =>
  new Set(
    getText(element)
      .match(AMOUNT)
      ?.map(
        (amount) =>
          Number(amount.replace(/[.,]\d\d?$/, "").replace(/\D/g, "")) +
          Number(/[.,](\d\d?)$/.exec(amount)?.[1]?.padEnd(2, "0") ?? 0) / 100,
      ),
  );

/** Themes use the same classes for the only price of a product, so a lower price must be beside it. */
function isReplacedPrice(element: Element): boolean {
  const [amount, ...others] = getText(element).trim().length <= MAX_PRICE_LENGTH ? listAmounts(element) : [];
  if (amount === undefined || others.length > 0) return false;
  const parent = getParent(element);
  const container =
    parent && parent.childNodes.length <= 3 && listAmounts(parent).size < 2 ? getParent(parent) : parent;
  if (!container || container.childNodes.length > 20) return false;
  const prices = container.childNodes.filter(
    (node): node is Element => "attrs" in node && /price|money|amount/i.test(getAttribute(node, "class") ?? ""),
  );
  return prices.some(
    (price) =>
      !getText(price).includes("%") &&
      !NET_PRICE_LABEL.test(getText(price)) &&
      [...listAmounts(price)].some((other) => other < amount && other > amount / 10),
  );
}

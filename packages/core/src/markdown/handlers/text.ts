import type { Element } from "hast";
import type { RootContent } from "mdast";
import { hasPrice } from "../../html/price.js";
import {
  type ConversionContext,
  createBreak,
  createTextLeaf,
  type ElementHandler,
  getClassName,
  getStyle,
  getTextContent,
  SPACE,
} from "../context.js";
import { Mark } from "../nodes.js";
import { splitMathFromText } from "./math.js";

const CJK = String.raw`[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]`;
/** CJK text has no spaces between words, so a source newline between two CJK characters is removed. */
const CJK_LINE_END = new RegExp(String.raw`(?<=${CJK})[ \t]*\n\s*(?=${CJK})`, "g");
const MAY_NEED_CLEANING = /[^\t-\r -~\xa0-\xac\xae-\u200a\u200c-\u3000]/;

/** The shortcodes of WordPress page builders remain in the text after their plugin is removed. */
const LAYOUT_SHORTCODE =
  /\[(?:\/?(?:vc|et_pb|fusion|av|cs|mk)_[a-z_\d]+(?: [^[\]]{0,2000})?|caption (?:id|align)=[^[\]]{0,200}|\/caption)\]/g;

/** Matches unless a text is printable Latin, Greek or Cyrillic with single spaces, and has no shortcode or TeX. */
const MAY_NEED_CONVERSION = /[^ -#%-Z\]-~\xa1-\xac\xae-\u167f\u2010-\u2027]| {2}/;

/** Appends the leaves of a text node to `content`. */
export function appendText(content: RootContent[], value: string, context: ConversionContext): void {
  const { preservesNewlines } = context.scope;
  if (!preservesNewlines && !/\S/.test(value)) content.push(SPACE);
  else if (!MAY_NEED_CONVERSION.test(value)) content.push(createTextLeaf(value, context));
  else {
    const lines = preservesNewlines ? value.split("\n") : [value];
    for (let i = 0; i < lines.length; i++) {
      if (i > 0) content.push(createBreak());
      for (const leaf of convertLine(lines[i] as string, context)) content.push(leaf);
    }
  }
}

function convertLine(source: string, context: ConversionContext): RootContent[] {
  let value = source;
  // Unicode property patterns are slow, and match few texts.
  if (MAY_NEED_CLEANING.test(value))
    value = value
      .replace(CJK_LINE_END, "")
      .replace(/[^\P{Cc}\s]|[\u00ad\ufeff]|(?<!\p{L})\u200b|\u200b(?!\p{L})/gu, "");
  if (value.includes("[") && !(context.scope.marks & Mark.code)) value = value.replace(LAYOUT_SHORTCODE, " ");
  value = value.replace(/[^\S\u3000]{2,}|[^\S \u3000]/g, " ");
  return context.scope.marks & Mark.code ? [createTextLeaf(value, context)] : splitMathFromText(value, context);
}

export const createMarkHandler =
  (mark: number): ElementHandler =>
  (element, context) =>
    context.convert(element.children, context.scope.inSignature ? {} : { marks: context.scope.marks | mark });

/** Bold is redundant in a heading. */
export const convertStrong: ElementHandler = (element, context) =>
  createMarkHandler(context.scope.inHeading ? 0 : Mark.strong)(element, context);

export const convertScript: ElementHandler = (element, context) => {
  const isRaised = element.tagName === "sup" || (element.tagName === "span" && getStyle(element).includes("super"));
  const mark = isRaised ? Mark.sup : Mark.sub;
  // Ordinal suffixes and trademark symbols need no superscript.
  if (/^\s*(?:st|nd|rd|th|[®™©℠°])\s*$/.test(getTextContent(element))) return context.convert(element.children);
  const leaves = createMarkHandler(mark)(element, context);
  if (leaves.some((leaf) => leaf.type === "footnoteReference")) {
    return leaves.filter((leaf) => leaf.type !== "text" || /[^\s[\](),]/.test(leaf.value));
  }
  return context.scope.marks & mark ? [createTextLeaf(mark === Mark.sup ? "^" : "_", context), ...leaves] : leaves;
};

export const convertQuotation: ElementHandler = (element, context) => [
  createTextLeaf("“", context),
  ...context.convert(element.children),
  createTextLeaf("”", context),
];

/** Parenthesizes a ruby annotation. The page's own parentheses, in `<rp>`, are optional and ignored. */
export const convertRubyText: ElementHandler = (element, context) => [
  createTextLeaf("(", context),
  ...context.convert(element.children),
  createTextLeaf(")", context),
];

const SEPARATE_TAGS = /^(?:a|button|label|time)$/;

/** Whether CSS probably separates two adjacent elements, inferred from their tags, classes and text. */
export function areSeparateWords(
  left: Element,
  before: RootContent | undefined,
  right: Element,
  after: RootContent | undefined,
): boolean {
  if (before?.type !== "text" || after?.type !== "text" || (after.data?.marks ?? 0) >= Mark.sup) return false;
  const [end, start] = [before.value.slice(-2), after.value.slice(0, 2)];
  if (!/[\p{Ll}\p{Lu}\d.,:!?%)]$/u.test(end) || !/^[\p{Ll}\p{Lu}\d\p{Sc}]/u.test(start)) return false;
  if (/\d$/.test(end) && /^[\d\p{Sc}]/u.test(start) && hasPrice(before.value)) return true;
  if (left.tagName === "a" && hasPrice(after.value)) return true;
  const sameLink = before.data?.href !== undefined && before.data.href === after.data?.href;
  if (!sameLink && SEPARATE_TAGS.test(left.tagName) && SEPARATE_TAGS.test(right.tagName)) return true;
  if (/\p{Ll}[\p{Ll}.:!?]$/u.test(end) && /^\p{Lu}/u.test(start))
    return !(left.tagName === right.tagName && left.tagName !== "span");
  const phrases = before.value.includes(" ") && after.value.includes(" ");
  const styledApart =
    phrases || (getClassName(left) !== getClassName(right) && getClassName(left) !== "" && getClassName(right) !== "");
  return (
    styledApart &&
    /\p{L}{2} [\d\p{Sc}]|\d (?:\p{L}{2}|\p{Sc})/u.test(`${end} ${start}`) &&
    !/^(?:st|nd|rd|th)$/.test(after.value)
  );
}

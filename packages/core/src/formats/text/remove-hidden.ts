import { Parser } from "htmlparser2";
import { createLimitError } from "../../failure.js";
import { indexElements } from "../../html/element-index.js";
import { parseHtml } from "../../html/parse/parse.js";
import { MAX_DEPTH } from "../../html/parse/tree-builder.js";
import { VisibilityClassifier } from "../../html/repair/visibility.js";
import { createElement, type Element, getAttribute, isElement } from "../../html/tree.js";

/** Offsets in the Markdown; `end` is exclusive. */
interface TextRange {
  start: number;
  end: number;
}

interface ElementRange extends TextRange {
  /** The offset after the tag name. */
  nameEnd: number;
  isClosed: boolean;
}

const INDEX_ATTRIBUTE = "data-occam-index";
const NON_RENDERED_TAG = /^(?:script|style|template|noscript|dialog)$/;
/** In one pattern, because whichever starts first contains the others. Each fails fast or consumes what it scans. */
const COMMENT_OR_CODE = new RegExp(
  [
    /(<!--[\s\S]*?(?:-->|(?![\s\S])))/,
    // A link definition with no destination is Markdown's idiom for a comment.
    /(^ {0,3}\[[^\]\n]+\]: *(?:#|<>) +["'(].*\n?)/,
    /^[ \t>]*(?:[-*+] +|\d+\. +)?(?<fence>`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:\n[ \t>]*\k<fence>[`~]*[ \t\r]*$|(?![\s\S]))/,
    /\\[`<\\]|(?<!`)(?<ticks>`{1,2})[^`\n]+\k<ticks>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** Removes the comments and hidden elements that a rendering of `markdown` would not display. Code is unchanged. */
export function removeHiddenText(markdown: string): string {
  const hiddenRanges: TextRange[] = [];
  const html = markdown.replace(COMMENT_OR_CODE, (match, comment, definition, _fence, _ticks, start: number) => {
    // An unterminated comment is text, unless it starts a line.
    if (comment && !comment.endsWith("-->") && start > 0 && markdown[start - 1] !== "\n")
      return match.replaceAll("<!--", "xxxx");
    if (comment || definition) hiddenRanges.push({ start, end: start + match.length });
    return "x".repeat(match.length);
  });
  const ranges = hiddenRanges.concat(findHiddenElements(html)).sort((a, b) => a.start - b.start);
  let visibleText = "";
  let offset = 0;
  for (const { start, end } of ranges) {
    if (start > offset) visibleText += markdown.slice(offset, start);
    // A removed block takes the blank lines after it along.
    const isBlock = start === 0 || markdown[start - 1] === "\n";
    offset = Math.max(offset, end + (isBlock ? (/^[\r\n]*/.exec(markdown.slice(end, end + 4))?.[0].length ?? 0) : 0));
  }
  return visibleText + markdown.slice(offset);
}

/** The tree of `parseHtml` has no offsets, so each start tag gets an attribute with the index of its range. */
function findHiddenElements(source: string): TextRange[] {
  const html = maskUnpairedTags(source);
  const ranges = listElementRanges(html);
  if (ranges.length === 0) return [];
  const parts = ranges.map(
    ({ nameEnd }, i) => `${html.slice(ranges[i - 1]?.nameEnd ?? 0, nameEnd)} ${INDEX_ATTRIBUTE}="${i}"`,
  );
  const indexedHtml = parts.join("") + html.slice(ranges.at(-1)?.nameEnd);
  const elementIndex = indexElements(parseHtml(`<body>${indexedHtml}`));
  const body = elementIndex.tags.body[0] ?? createElement("body");
  const classifier = new VisibilityClassifier(body, elementIndex);
  const hiddenRanges: TextRange[] = [];
  const visitChildren = (parent: Element) => {
    const children = parent.childNodes.filter(isElement);
    for (const [i, child] of children.entries()) {
      const range = ranges[Number(getAttribute(child, INDEX_ATTRIBUTE))];
      const isHidden =
        (NON_RENDERED_TAG.test(child.tagName) && getAttribute(child, "open") === undefined && range?.isClosed) ||
        classifier.classifyElement(child, children[i - 1], children[i + 1]) === "hidden";
      if (range && isHidden) hiddenRanges.push(range);
      else visitChildren(child);
    }
  };
  visitChildren(body);
  return hiddenRanges;
}

/** `List<T>` and MDX's `<Card />` would each open an element that contains the rest of the document. */
function maskUnpairedTags(html: string): string {
  const closedNames = new Set(html.toLowerCase().match(/<\/[a-z][\w.:-]*/g));
  return html.replace(/<([a-z][\w.:-]{0,63})([^<>]*)>/gi, (tag, name: string, attributes: string) => {
    const isMasked = attributes.endsWith("/")
      ? /^[A-Z][a-z]/.test(name)
      : !/\b(?:hidden|style|class|id)\b/i.test(attributes) && !closedNames.has(`</${name.toLowerCase()}`);
    return isMasked ? "x".repeat(tag.length) : tag;
  });
}

function listElementRanges(html: string): ElementRange[] {
  const ranges: ElementRange[] = [];
  const openRanges: (ElementRange | undefined)[] = [];
  const parser = new Parser({
    onopentag(name, _attributes, isImplied) {
      const start = parser.startIndex;
      const range = isImplied ? undefined : { start, nameEnd: start + 1 + name.length, end: 0, isClosed: false };
      if (range) ranges.push(Object.assign(range, { end: parser.endIndex + 1 }));
      // htmlparser2 takes time quadratic in the depth.
      if (openRanges.push(range) > MAX_DEPTH) throw createLimitError("depth", MAX_DEPTH, "levels of nested elements");
    },
    onclosetag(_name, isImplied) {
      const range = openRanges.pop();
      if (!range) return;
      range.isClosed = !isImplied;
      range.end = Math.max(range.end, isImplied ? parser.startIndex : parser.endIndex + 1);
    },
  });
  // An element that is open at the end of the input closes at this comment, and so includes the last text.
  parser.end(`${html}<!---->`);
  return ranges;
}

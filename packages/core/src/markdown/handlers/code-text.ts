import type { Element } from "hast";
import { BLOCK_TAGS } from "../../html/tree.js";
import { createClassPattern, getClassName, getStyle, getTextContent, readAttribute } from "../context.js";
import { isWidget } from "./control.js";

const LINE = createClassPattern("line token-line code-line ec-line cm-line giallo-l");
const NUMBER_TOKEN = /token|hljs-|(?:^|\s)(?:m[ifh]?|dv|dl|pl-c1|mtk\d+|cm-number|number|lit)(?:\s|$)/;
const GUTTER = /line-?_?n(?:o|um)|gutter|(?:^|[\s-])(?:lnt?|gl|nums?|numbers|numbering)(?:\s|$)|select-none/i;

/**
 * Whether `element` has only line numbers. The class is not sufficient: Prism puts "line-numbers" on the code itself.
 */
export function isGutter(element: Element): boolean {
  const className = getClassName(element);
  if (LINE.test(className) || element.tagName === "code") return false;
  const hasGutterMarkup =
    GUTTER.test(className) ||
    /user-select:\s*none/.test(getStyle(element)) ||
    readAttribute(element, "aria-hidden") === "true";
  const isNumberToken = element.tagName === "span" && className.includes("num") && !/line/i.test(className);
  if (!hasGutterMarkup || isNumberToken) return false;
  const text = getTextContent(element);
  return /^[\d\s.:|]*$/.test(text) && (/\d/.test(text) || element.tagName !== "span");
}

const isBlock = (node: Element["children"][number] | undefined) =>
  node?.type === "element" && BLOCK_TAGS.has(node.tagName);

/** The code as rendered, whether lines are delimited by newlines, `<br>` or one element per line. */
export function extractCodeText(block: Element): string {
  const numbers: Element[] = [];
  const code = readCodeLines(block, (element) => {
    numbers.push(element);
    return false;
  });
  // A gutter without a known class is recognized by its content: it numbers every line consecutively.
  const values = numbers.flatMap((element) => getTextContent(element).match(/\d+/g) ?? []).map(Number);
  if (values.length < 2 || values.some((value, i) => value !== (values[0] ?? 0) + i)) return code;
  const gutter = new Set(numbers);
  const unnumbered = readCodeLines(block, (element) => gutter.has(element));
  const lineCount = unnumbered.split("\n").length;
  return unnumbered && lineCount <= values.length && lineCount >= values.length - 2 ? unnumbered : code;
}

/** Whether `element` has only digits, and is not a number that a highlighter coloured. */
function isLineNumberCandidate(element: Element): boolean {
  const [first] = element.children;
  if (element.children.length !== 1 || first?.type !== "text" || !/^\s*\d[\d\s]*[.:|]?\s*$/.test(first.value))
    return false;
  return (
    !NUMBER_TOKEN.test(getClassName(element)) && !/^(?:(?:color|--shiki[\w-]*):[^;]+;?\s*)+$/.test(getStyle(element))
  );
}

/** `shouldSkip` receives each element at the start of a line that may be its number. */
function readCodeLines(block: Element, shouldSkip: (element: Element) => boolean): string {
  const parts: string[] = [];
  let atLineStart = true;
  /** The last line was ended by its element, so a newline that follows in the source is skipped. */
  let endedByElement = false;

  function appendText(text: string): void {
    const value = endedByElement ? text.replace(/^\n/, "") : text;
    if (text) endedByElement = false;
    if (!value) return;
    parts.push(value);
    atLineStart = value.endsWith("\n");
  }

  function visitChildren(parent: Element, preformatted: boolean): void {
    for (const [i, child] of parent.children.entries()) {
      if (child.type !== "element") {
        const betweenBlocks = isBlock(parent.children[i - 1]) || isBlock(parent.children[i + 1]);
        if (
          betweenBlocks &&
          /^[ \t\n]*$/.test(child.value) &&
          (!preformatted || /^t(?:able|body|r)$/.test(parent.tagName))
        )
          continue;
        appendText(child.value);
      } else if (child.tagName === "br") appendText("\n");
      else if (child.tagName !== "button" && !isWidget(child) && !isGutter(child)) {
        const startsLine = atLineStart || isBlock(child);
        if (!(startsLine && isLineNumberCandidate(child) && shouldSkip(child))) visitElement(child, preformatted);
      }
    }
  }

  function visitElement(element: Element, preformatted: boolean): void {
    const block = isBlock(element) && element.tagName !== "td";
    const isLine = LINE.test(getClassName(element)) || readAttribute(element, "data-line") !== undefined;
    if (block && !atLineStart) appendText("\n");
    const partCount = parts.length;
    // An empty line may contain a newline, for its height, in addition to a line break.
    if (!isLine || getTextContent(element) !== "\n") visitChildren(element, preformatted || element.tagName === "pre");
    const isEmptyLine = parts.length === partCount && (isLine || element.data?.source !== undefined);
    if ((block || isLine) && (isEmptyLine || !atLineStart)) {
      endedByElement = false;
      appendText("\n");
      endedByElement = true;
    }
  }

  visitChildren(block, block.tagName === "pre");
  const code = parts
    .join("")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "")
    .trimEnd();
  return code.slice(code.lastIndexOf("\n", code.search(/\S/)) + 1);
}

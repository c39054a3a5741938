import type { ElementContent } from "hast";
import type { RootContent } from "mdast";
import {
  type ConversionContext,
  createLeafData,
  createTextLeaf,
  type ElementHandler,
  getTextContent,
  readAttribute,
} from "../context.js";
import type { Formula } from "../nodes.js";

/** Quantifiers are bounded, so that many unclosed delimiters do not make matching quadratic. */
const DELIMITED =
  /\\\(((?:[^\\]|\\[^()]){1,2000})\\\)|\\\[((?:[^\\]|\\[^[\]]){1,4000})\\\]|\$\$([^$]{1,4000})\$\$|\$(?! )([^$]{1,500})(?<![ \\])\$(?!\d)|\\begin\{((?:equation|align(?:at|ed)?|gather(?:ed)?|multline|flalign|eqnarray|split|cases|array|[pbBvV]?matrix)\*?)\}.{1,4000}?\\end\{\5\}/g;
/** A display formula that is still open at the end of a text. */
const OPEN_FORMULA = /^\s*(?:\$\$(?![^$]*\$\$)|\\\[(?!.*\\\]))|\\begin\{(\w{1,20}\*?)\}(?!.{0,4000}\\end\{\1\})/s;
const MAX_FORMULA_LINES = 50;
const TEX = /(?<![A-Z]:)\\[a-zA-Z]{2,}|[\^_]\{|[a-zA-Z)]\^\w/;
/** Sufficient evidence between `\(` or `\[` delimiters, which are rare in prose. */
const ALGEBRA = /^ ?[a-zA-Z] ?$|\w ?[=<>^_] ?[\w-]/;
/** Between single dollars, which prices and shell variables also use: a subscripted letter, and no word. */
const SUBSCRIPTED = /^(?!.*[a-zA-Z]{3})(?:.*[ (=+-])?[a-zA-Z]_[a-z\d](?:$|[ )=+-].*[\w)]$)/;

export const convertMath: ElementHandler = (element, context) => {
  const source = getTextContent(element);
  // After lines are joined, a TeX comment would extend over the following lines.
  const tex = source.includes("\n") ? source.replace(/(?<!\\)%.*/g, "") : source;
  return tex.trim() ? [createMathLeaf(tex, readAttribute(element, "display") === "block", context)] : [];
};

/** Splits `text` at the TeX delimiters that MathJax or KaTeX would render. */
export function splitMathFromText(text: string, context: ConversionContext): RootContent[] {
  if (!/\\[([b]|\$/.test(text)) return [createTextLeaf(text, context)];
  // Forums wrap each post in these to scope its macros. They render nothing.
  if (/^ ?\\?\$\\(?:begin|end)group\\?\$ ?$/.test(text)) return [];
  const leaves: RootContent[] = [];
  let offset = 0;
  for (const { 0: match, 1: round, 2: square, 3: double, 4: single, 5: environment, index } of text.matchAll(
    DELIMITED,
  )) {
    const tex = round ?? square ?? double ?? single ?? match;
    if (!TEX.test(tex) && !(single === undefined ? ALGEBRA : SUBSCRIPTED).test(tex)) continue;
    leaves.push(
      createTextLeaf(text.slice(offset, index), context),
      createMathLeaf(tex, (square ?? double ?? environment) !== undefined, context),
    );
    offset = index + match.length;
  }
  leaves.push(createTextLeaf(text.slice(offset), context));
  return leaves;
}

/**
 * Editors put a `<br>` after each line of a display formula. If the text at `start` opens one, returns the text of all
 * its lines and the index of the last.
 */
export function joinFormulaLines(
  nodes: readonly ElementContent[],
  start: number,
): { text: string; end: number } | undefined {
  const isBreak = (node: ElementContent | undefined) => node?.type === "element" && node.tagName === "br";
  if (!isBreak(nodes[start + 1])) return undefined;
  let text = getTextContent(nodes[start] as ElementContent);
  const opening = OPEN_FORMULA.exec(text);
  if (!opening) return undefined;
  const closing = opening[1] ? `\\end{${opening[1]}}` : opening[0].includes("$") ? "$$" : "\\]";
  for (let end = start + 2; end < start + 2 * MAX_FORMULA_LINES && isBreak(nodes[end - 1]); end += 2) {
    const line = nodes[end];
    if (line?.type !== "text") break;
    text += ` ${line.value}`;
    if (line.value.includes(closing)) return TEX.test(text) ? { text, end } : undefined;
  }
  return undefined;
}

function createMathLeaf(tex: string, display: boolean, context: ConversionContext): Formula {
  // TeX ignores the inserted spaces, which stop a parser without math support from finding a tag, link or footnote.
  const value = tex
    .replace(/\s+/g, " ")
    .trim()
    .replace(/<(?=[^\s=])|\](?=[(:])|\[(?=\^)/g, "$& ")
    .replace(/\\.|[$`]|\\$/g, (token) => (token === "$" ? "\\$" : token === "`" ? "'" : token === "\\" ? "" : token));
  return { type: "formula", value, display, data: createLeafData(context) };
}

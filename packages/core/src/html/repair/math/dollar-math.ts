import type { ElementIndex } from "../../element-index.js";
import {
  type ChildNode,
  createElement,
  type Element,
  getAttribute,
  getText,
  isInCode,
  type TextNode,
} from "../../tree.js";
import { createMathElement } from "./formula.js";

const DOLLAR_CONFIG = /(?:inlineMath[^}]{0,80}|left["']?\s*:\s*)["']\$["']/;
const MAX_CONFIG_LENGTH = 5000;
/** As in Pandoc, the delimiters touch the formula and no digit follows, which excludes two prices. */
const DOLLAR_FORMULA = /(?<![$\\])\$(?![\s$])([^$]{1,500})(?<![\s\\])\$(?![\d$])/;

/** Whether the page configures MathJax or KaTeX to typeset the text between single dollar signs. */
export function usesDollarMath({ script }: ElementIndex["tags"]): boolean {
  const isRenderer = (element: Element) => /mathjax|katex/i.test(getAttribute(element, "src") ?? "");
  const isConfig = (source: string) => source.length < MAX_CONFIG_LENGTH && DOLLAR_CONFIG.test(source);
  return (
    script.some(isRenderer) &&
    script.some((element) => isConfig(getText(element) + (getAttribute(element, "onload") ?? "")))
  );
}

/** `node` as text and formulas. */
export function splitDollarMath(node: TextNode): ChildNode[] {
  const parts = node.value.split(DOLLAR_FORMULA);
  // Within display math, `\text{}` can contain dollar signs.
  if (parts.length === 1 || /\$\$|\\\[|\\begin/.test(node.value) || isInCode(node)) return [node];
  const children = parts.map((part, i) => (i % 2 === 1 ? createMathElement(part, false) : part));
  return createElement("span", children).childNodes;
}

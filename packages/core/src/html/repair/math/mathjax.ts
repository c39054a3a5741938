import { type Element, findElement, getAttribute, getText, isElement } from "../../tree.js";
import { createMathml } from "./mathml.js";

const TOKEN = /^m(?:i|n|o|s|text)$/;
const LAYOUT =
  /^(?:math|m(?:row|frac|sqrt|root|sub|sup|subsup|under|over|underover|multiscripts|table|tr|labeledtr|td|style|padded|phantom|enclose|space)|texatom|none)$/;
/** The top pieces of the tall delimiters that SVG output assembles, and the delimiter of each. */
const DELIMITER_PIECES = new Map(Array.from("⎛⎞⎡⎤⎧⎫", (piece, i) => [piece, "()[]{}"[i]]));

/** The MathML tag of a CHTML element (`<mjx-mi>`) or of an SVG group (`data-mml-node`). */
function getMathmlName(element: Element): string | undefined {
  const name = getAttribute(element, "data-mml-node")?.toLowerCase() ?? element.tagName.replace(/^mjx-/, "");
  return TOKEN.test(name) || LAYOUT.test(name) ? name : undefined;
}

/** The nearest descendants that stand for MathML nodes. The elements between only position them. */
function listNodes(parent: Element): Element[] {
  return parent.childNodes.filter(isElement).flatMap((child) => {
    if (child.tagName === "mjx-surd" || child.tagName === "defs") return [];
    // CHTML wraps the base and the lower limit of an `munderover` in an `munder`.
    const isWrapper = parent.tagName === "mjx-box" && parent.parentNode?.nodeName === "mjx-munderover";
    return getMathmlName(child) && !isWrapper ? [child] : listNodes(child);
  });
}

/** A glyph has no text node: its code point is in a class name or in `data-c`. */
function readGlyphs(element: Element): string {
  const text = element.childNodes.some(isElement) ? "" : getText(element);
  const hex = getAttribute(element, "data-c") ?? /\bmjx-c([\dA-F]+)\b/.exec(getAttribute(element, "class") ?? "")?.[1];
  const codePoint = Number.parseInt(hex ?? "", 16);
  if (text || codePoint <= 0x10ffff) return text || String.fromCodePoint(codePoint);
  return element.childNodes.filter(isElement).map(readGlyphs).join("");
}

/** Rebuilds MathML from the CHTML or SVG output of MathJax 3. */
export function rebuildFromMathJax(element: Element): Element {
  const name = getMathmlName(element) ?? "mrow";
  if (TOKEN.test(name)) {
    const text = readGlyphs(element);
    return createMathml(name, [DELIMITER_PIECES.get(text[0] ?? "") ?? text]);
  }
  const isSvg = element.tagName === "g";
  const nodes = listNodes(element);
  const hasBar = () =>
    isSvg
      ? element.childNodes.some(({ nodeName }) => nodeName === "rect")
      : getAttribute(findElement(element, ({ tagName }) => tagName === "mjx-frac") ?? element, "atop") === undefined;
  const linethickness = name === "mfrac" && !hasBar() ? "0" : undefined;
  if (name === "mmultiscripts") return rebuildMultiscripts(element, nodes);
  const order = (isSvg ? SVG_ORDER : CHTML_ORDER).get(name);
  let ordered = order && nodes.length >= order.length ? order.map((i) => nodes[i] as Element) : nodes;
  // SVG output draws the radical sign after the radicand.
  if (isSvg && name === "msqrt") ordered = ordered.slice(0, -1);
  // CHTML output does not wrap a radicand of several nodes.
  if (!isSvg && name === "mroot")
    return createMathml(name, [
      createMathml("mrow", nodes.slice(1).map(rebuildFromMathJax)),
      ...nodes.slice(0, 1).map(rebuildFromMathJax),
    ]);
  return createMathml(name, ordered.map(rebuildFromMathJax), { linethickness });
}

/** For each MathML child, its index in the output, which lists stacked parts from the top. */
const CHTML_ORDER = new Map([
  ["msubsup", [0, 2, 1]],
  ["mover", [1, 0]],
  ["munderover", [1, 2, 0]],
]);
const SVG_ORDER = new Map([
  ["msubsup", [0, 2, 1]],
  ["mroot", [0, 1]],
]);

/** SVG output gives a script's position as a translation. CHTML output has a row of superscripts and one of subscripts. */
function rebuildMultiscripts(element: Element, nodes: Element[]): Element {
  if (element.tagName === "g") {
    const positioned = nodes.map((node) => {
      const [, x = 0, y = 0] =
        /translate\(([-\d.]+),? ?([-\d.]+)/.exec(getAttribute(node, "transform") ?? "")?.map(Number) ?? [];
      const content = rebuildFromMathJax(node);
      return {
        x,
        part: y === 0 ? content : createMathml(y > 0 ? "msup" : "msub", [createMathml("mrow", []), content]),
      };
    });
    return createMathml(
      "mrow",
      positioned.sort((a, b) => a.x - b.x).map(({ part }) => part),
    );
  }
  const parts = element.childNodes.filter(isElement).map((child) => {
    if (getMathmlName(child)) return rebuildFromMathJax(child);
    const rows = child.childNodes.filter(isElement).filter(({ tagName }) => tagName === "mjx-row");
    return createMathml("msubsup", [
      createMathml("mrow", []),
      ...[rows.at(-1), rows[0]].map((row) => rebuildFromMathJax(row ?? child)),
    ]);
  });
  return createMathml("mrow", parts);
}

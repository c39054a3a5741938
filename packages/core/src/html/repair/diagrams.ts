import { stripInvisible } from "../invisible.js";
import {
  BLOCK_TAGS,
  collapseWhitespace,
  createElement,
  type Element,
  getAttribute,
  getParent,
  getText,
  isElement,
  isText,
} from "../tree.js";

const NON_RENDERED_TAGS = /^(?:defs|symbol|style|script|title|desc|metadata|clipPath|mask|pattern|marker)$/;
/** A logo or a badge has fewer words, and the axes of a chart have only numbers. */
const MIN_LABEL_COUNT = 2;
const MAX_LABEL_COUNT = 300;
const MIN_DIAGRAM_WIDTH = 100;

/** The labels of an inline SVG diagram in source order, as one line. `isHidden` applies the page's CSS. */
export function readDiagramLabels(svg: Element, isHidden: (element: Element) => boolean): Element | undefined {
  const labels: string[] = [];
  const isRendered = (element: Element) =>
    !NON_RENDERED_TAGS.test(element.tagName) && !hasHidingAttribute(element) && !isHidden(element);
  const readLabel = (element: Element): string =>
    element.childNodes
      .map((node) => {
        if (!isElement(node)) return isText(node) ? node.value : "";
        if (!isRendered(node)) return "";
        const startsLine =
          BLOCK_TAGS.has(node.tagName) || node.tagName === "br" || getAttribute(node, "x") !== undefined;
        return startsLine ? ` ${readLabel(node)}` : readLabel(node);
      })
      .join("");
  const collectLabels = (parent: Element) => {
    for (const child of parent.childNodes) {
      if (!isElement(child) || child.childNodes.length === 0 || !isRendered(child)) continue;
      const isLabel = child.tagName === "text" || child.tagName === "foreignObject";
      const label = isLabel && collapseWhitespace(stripInvisible(readLabel(child)));
      if (label) labels.push(label);
      else if (!isLabel) collectLabels(child);
      // The other children of a `<switch>` are fallbacks.
      if (parent.tagName === "switch") break;
    }
  };
  collectLabels(svg);
  // A figure whose text is drawn as outlines has only its accessible name.
  if (labels.length === 0 && getParent(svg)?.tagName === "figure" && getAttribute(svg, "role") === "img") {
    const titles = svg.childNodes.filter(isElement).filter(({ tagName }) => tagName === "title" || tagName === "desc");
    const name = titles.map(getText).join(" · ") || getAttribute(svg, "aria-label");
    return name && !isDecorative(svg) ? createElement("span", [stripInvisible(name)]) : undefined;
  }
  if (labels.length < MIN_LABEL_COUNT || !isRendered(svg) || isDecorative(svg)) return undefined;
  if (new Set(labels.filter((label) => /\p{L}/u.test(label))).size < MIN_LABEL_COUNT) return undefined;
  return createElement("span", [
    ` ${labels.slice(0, MAX_LABEL_COUNT).join(" · ")}${labels.length > MAX_LABEL_COUNT ? " · …" : ""} `,
  ]);
}

const hasHidingAttribute = ({ attrs }: Element) =>
  attrs.some(
    ({ name, value }) =>
      /^(?:display|visibility|opacity|font-size)$/.test(name) && /^(?:none|hidden|0(?:px)?)$/.test(value),
  );

function isDecorative(svg: Element): boolean {
  const parent = getParent(svg);
  return (
    Number(getAttribute(svg, "width")?.replace("px", "") ?? Infinity) < MIN_DIAGRAM_WIDTH ||
    /logo|icon|badge/i.test(getAttribute(svg, "class") ?? "") ||
    parent?.tagName === "button"
  );
}

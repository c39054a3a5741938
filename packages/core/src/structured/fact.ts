import { stripInvisible } from "../html/invisible.js";
import { BLOCK_TAGS, type ChildNode, collapseWhitespace, type Element, isElement, isText } from "../html/tree.js";

export interface Fact {
  name: string;
  /** Empty if nothing matched. Several values are joined by `"; "`. */
  value: string;
  /** The selector that matched. */
  selector: string;
  /** Set for facts from the page's structured data. */
  source?: "json-ld" | "microdata" | "opengraph";
}

/** False for a `const` rule, whose value equals its selector. */
export const hasExtractedValue = ({ value, selector }: Fact) => value !== "" && value !== selector;

export const joinValues = (values: readonly string[]) => stripInvisible(values.join("; "));

const NON_TEXT_TAGS = new Set(["script", "style", "noscript"]);

/** Returns the element's text on one line, excluding scripts and styles. */
export function getPlainText(element: Element): string {
  const getNodeText = (node: ChildNode): string => {
    if (isText(node)) return node.value;
    if (!isElement(node) || NON_TEXT_TAGS.has(node.tagName)) return "";
    const text = node.childNodes.map(getNodeText).join("");
    return BLOCK_TAGS.has(node.tagName) || node.tagName === "br" ? ` ${text} ` : text;
  };
  return collapseWhitespace(element.childNodes.map(getNodeText).join(""));
}

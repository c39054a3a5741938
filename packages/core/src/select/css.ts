import type { Element as HastElement, Nodes } from "hast";
import { fromParse5 } from "hast-util-from-parse5";
import { selectAll } from "hast-util-select";
import { OccamError } from "../failure.js";
import { type Document, type Element, isElement, type ParentNode } from "../html/tree.js";

/** Returns the elements that a CSS selector matches, in document order. */
export type Query = (selector: string) => Element[];

/** Selectors run on a hast copy of the tree, so create one query per page and reuse it. */
export function createQuery(document: Document): Query {
  const copy = fromParse5(document);
  const originals = new Map<HastElement, Element>();
  const mapElements = (original: ParentNode, hastNode: Nodes) => {
    const copies = "children" in hastNode ? hastNode.children.filter((node) => node.type === "element") : [];
    original.childNodes.filter(isElement).forEach((element, i) => {
      originals.set(copies[i] as HastElement, element);
      mapElements(element, copies[i] as HastElement);
    });
  };
  mapElements(document, copy);
  return (selector) => selectMatches(selector, copy).map((element) => originals.get(element) as Element);
}

/** Returns an error message if `selector` is invalid or unsupported. */
export function validateSelector(selector: string): string | undefined {
  // hast-util-select checks a pseudo-class or pseudo-element only after the preceding part matches, so each is tested
  // alone.
  const pseudos = selector.replace(/\[[^\]]*\]|\\./g, "").match(/::?[\w-]+\(?/g) ?? [];
  const samples = pseudos.map((pseudo) =>
    pseudo.endsWith("(") ? `${pseudo}${/nth/.test(pseudo) ? "1" : "a"})` : pseudo,
  );
  try {
    for (const part of [selector, ...samples]) selectAll(part, ONE_ELEMENT);
    return undefined;
  } catch (error) {
    return formatSelectorError(selector, error);
  }
}

const formatSelectorError = (selector: string, error: unknown) =>
  `"${selector}" is not a supported CSS selector (${(error as Error).message})`;

const ONE_ELEMENT: Nodes = {
  type: "root",
  children: [{ type: "element", tagName: "p", properties: {}, children: [] }],
};

function selectMatches(selector: string, tree: Nodes): HastElement[] {
  let validationError = validateSelector(selector);
  try {
    if (!validationError) return selectAll(selector, tree);
  } catch (error) {
    validationError = formatSelectorError(selector, error);
  }
  throw new OccamError("invalid_arguments", `${validationError}.`);
}

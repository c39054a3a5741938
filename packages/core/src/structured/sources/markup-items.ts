import type { JsonObject } from "../../html/json-ld.js";
import {
  collapseWhitespace,
  type Element,
  getAttribute,
  getOriginalChildren,
  isElement,
  type ParentNode,
} from "../../html/tree.js";
import { getPlainText } from "../fact.js";

/** The attribute that contains the value, by tag name. */
const VALUE_ATTRIBUTES = new Map(
  Object.entries({
    href: "a area link",
    src: "audio embed iframe img source track video",
    data: "object",
    value: "data meter",
    datetime: "time",
  }).flatMap(([name, tags]) => tags.split(" ").map((tag) => [tag, name])),
);

const SYNTAXES = {
  microdata: { scope: "itemscope", type: "itemtype", property: "itemprop" },
  rdfa: { scope: "typeof", type: "typeof", property: "property" },
};

/** A property value in microdata or RDFa. */
export class MarkupValue {
  constructor(readonly element: Element) {}

  get attribute(): string | undefined {
    const { element } = this;
    const content = collapseWhitespace(getAttribute(element, "content") ?? "");
    return content || getAttribute(element, VALUE_ATTRIBUTES.get(element.tagName) ?? "content");
  }

  toString(): string {
    return this.attribute ?? getPlainText(this.element);
  }
}

/** The top-level items of the unrepaired tree, shaped like JSON-LD, with a `MarkupValue` for each scalar. */
export function readMarkupItems(document: ParentNode, syntax: keyof typeof SYNTAXES): JsonObject[] {
  const { scope, type, property } = SYNTAXES[syntax];
  const items: Map<string, unknown[]>[] = [];
  const visitElement = (element: Element, parentItem: Map<string, unknown[]> | undefined) => {
    const listTokens = (name: string) =>
      getAttribute(element, name)?.match(syntax === "rdfa" ? /[^\s:/#]+(?=\s|$)/g : /\S+/g) ?? [];
    const isItem = getAttribute(element, scope) !== undefined;
    const item = isItem ? new Map<string, unknown[]>([["@type", listTokens(type)]]) : undefined;
    const names = parentItem ? listTokens(property).slice(0, 8) : [];
    if (item && names.length === 0) items.push(item);
    for (const child of getOriginalChildren(element)) if (isElement(child)) visitElement(child, item ?? parentItem);
    if (!parentItem || names.length === 0) return;
    const value = item ? Object.fromEntries(item) : new MarkupValue(element);
    for (const name of names) parentItem.getOrInsert(name, []).push(value);
  };
  for (const child of document.childNodes) if (isElement(child)) visitElement(child, undefined);
  return items.map((item) => Object.fromEntries(item));
}

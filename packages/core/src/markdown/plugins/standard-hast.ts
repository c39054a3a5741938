import type { Element, ElementContent, ElementData, Properties, Root, RootContent } from "hast";
import { fromParse5 } from "hast-util-from-parse5";
import { find, html } from "property-information";
import type { PluggableList } from "unified";
import { createElement, getText, type Element as Source } from "../../html/tree.js";
import { HastElement, HastText } from "../hast.js";

/**
 * Gives `plugins` a standard hast tree, and converts their result back to the internal one. `data.origin` is an index
 * into `origins` and not a reference, since a plugin that clones `data` would otherwise clone the page for each element.
 */
export function wrapRehypePlugins(plugins: PluggableList): PluggableList {
  const origins: Element[] = [];

  function exportNode(node: ElementContent): ElementContent {
    if (node.type !== "element") return { type: "text", value: node.value };
    const source = node.data?.source;
    return {
      type: "element",
      tagName: source?.tagName ?? node.tagName,
      properties: source ? toProperties(source) : {},
      children:
        source && node.tagName === "_marker"
          ? [{ type: "text", value: getText(source) }]
          : node.children.map(exportNode),
      data: { origin: origins.push(node) - 1 } as ElementData,
    };
  }

  function importNode(node: RootContent): ElementContent[] {
    if (node.type === "text") return [new HastText(node.value)];
    if (node.type !== "element") return [];
    const origin = origins[node.data?.origin ?? -1];
    const { source, footnote } = origin?.data ?? {};
    const tagName = origin && footnote && node.tagName === source?.tagName ? origin.tagName : node.tagName;
    const element = new HastElement(tagName, source, footnote, toAttributes(node.properties));
    element.children = node.children.flatMap(importNode);
    return [element];
  }

  return [
    () => (tree: Root) => ({ type: "root", children: (tree.children as ElementContent[]).map(exportNode) }),
    ...plugins,
    () => (tree: Root | Element) => ({
      type: "root",
      children: tree.type === "root" ? tree.children.flatMap(importNode) : importNode(tree),
    }),
  ];
}

const toProperties = ({ attrs, namespaceURI }: Source): Properties =>
  (fromParse5({ ...createElement("div"), attrs, namespaceURI }) as Element).properties;

function toAttributes(properties: Properties = {}): Source["attrs"] {
  return Object.entries(properties).flatMap(([key, value]) => {
    if (value == null || value === false) return [];
    const { attribute: name, commaSeparated, booleanish } = find(html, key);
    if (Array.isArray(value)) return { name, value: value.join(commaSeparated ? ", " : " ") };
    return { name, value: value === true && !booleanish ? "" : String(value) };
  });
}

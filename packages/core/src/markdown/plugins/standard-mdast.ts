import type { List, Nodes, Parent, PhrasingContent, Root, RootContent } from "mdast";
import type { PluggableList } from "unified";
import type { ConversionContext } from "../context.js";
import { isFlow } from "../nodes.js";
import { rebuildBlockData } from "./block-data.js";

const PHRASING_TYPES = new Set(
  "text break inlineCode formula footnoteReference image link strong emphasis delete sup sub".split(" "),
);
const REMOVED_IF_EMPTY = new Set("paragraph heading list blockquote table strong emphasis delete sup sub".split(" "));

/**
 * Gives `plugins` a standard mdast tree, and converts their result back to the internal one. The tree is a deep copy,
 * because internal nodes are shared (`SPACE`, the content of a spanning cell) and plugins mutate nodes in place.
 */
export function wrapRemarkPlugins(plugins: PluggableList, context: ConversionContext): PluggableList {
  const origins: Nodes[] = [];
  let original: Root;

  function exportNode(node: Nodes): Nodes {
    if (node.type === "formula") return { type: "inlineMath", value: node.value };
    const { data: _, ...copy } = node;
    const hasOrigin = node.type === "listItem" || (node.type !== "root" && isFlow(node));
    const data = hasOrigin && { data: { origin: origins.push(node) - 1 } };
    const [first, second] = node.type === "paragraph" ? node.children : [];
    if (first?.type === "formula" && first.display && !second) return { type: "math", value: first.value, ...data };
    return { ...copy, ...data, ...("children" in node && { children: node.children.map(exportNode) }) } as Nodes;
  }

  function importNode(node: RootContent, inHeading: boolean): RootContent[] {
    const data = { origin: node.data?.origin };
    switch (node.type) {
      case "inlineMath":
        return [{ type: "formula", value: node.value, display: false }];
      case "math":
        return [{ type: "paragraph", children: [{ type: "formula", value: node.value, display: true }], data }];
      case "break":
        return [inHeading ? { type: "text", value: " " } : node];
      // A line ending is a soft break in mdast; written literally, it would let the text after it start a block.
      case "text":
      case "inlineCode":
        return node.value ? [{ type: node.type, value: node.value.replace(/[\r\n]+/g, " ") }] : [];
    }
    if (!("children" in node)) return [{ ...node, data }];
    const children = importChildren(node, inHeading || node.type === "heading");
    if (children.length === 0 && REMOVED_IF_EMPTY.has(node.type)) return [];
    const copy = { ...node, children, data } as RootContent;
    if (copy.type === "list") assignItemNumbers(copy, origins[data.origin ?? -1]);
    return [copy];
  }

  function importChildren(parent: Extract<Nodes, Parent>, inHeading: boolean): RootContent[] {
    const children = mergeLiterals(parent.children.flatMap((child) => importNode(child, inHeading)));
    if (/^(?:paragraph|heading|tableCell)$/.test(parent.type)) return trimLines(children);
    return /^(?:root|blockquote|listItem|footnoteDefinition)$/.test(parent.type) ? wrapPhrasing(children) : children;
  }

  return [
    () => (tree: Root) => {
      original = tree;
      return exportNode(tree);
    },
    ...plugins,
    () => (tree: Root) => {
      const result: Root = { type: "root", children: importChildren(tree, false) };
      rebuildBlockData(result, original, origins, context);
      return result;
    },
  ];
}

/** `escapeText` sees one node at a time, so adjacent `<` and `b>` would be written as a tag. */
function mergeLiterals(nodes: RootContent[]): RootContent[] {
  const merged: RootContent[] = [];
  for (const node of nodes) {
    const last = merged.at(-1);
    if ((node.type === "text" || node.type === "inlineCode") && last?.type === node.type) last.value += node.value;
    else merged.push(node);
  }
  return merged;
}

/** Leading spaces would start indented code, or hide a block marker from `escapeText`. */
function trimLines(nodes: RootContent[]): RootContent[] {
  return nodes.filter((node, i) => {
    if (node.type !== "text") return true;
    if (i === 0 || nodes[i - 1]?.type === "break") node.value = node.value.trimStart();
    if (i === nodes.length - 1) node.value = node.value.trimEnd();
    return node.value !== "";
  });
}

/** Only a paragraph's content goes through `escapeText`, so each run of phrasing among blocks is wrapped in one. */
function wrapPhrasing(nodes: RootContent[]): RootContent[] {
  const flow: RootContent[] = [];
  let run: RootContent[] = [];
  for (const node of [...nodes, undefined]) {
    if (node && PHRASING_TYPES.has(node.type)) {
      run.push(node);
      continue;
    }
    const children = trimLines(run) as PhrasingContent[];
    if (children.length > 0) flow.push({ type: "paragraph", children });
    if (node) flow.push(node);
    run = [];
  }
  return flow;
}

/** mdast has no per-item number, so the page's numbers are kept only while `start` and the item count are unchanged. */
function assignItemNumbers(list: List, origin: Nodes | undefined): void {
  if (!list.ordered) return;
  const start = list.start ?? 1;
  const isUnchanged =
    origin?.type === "list" && origin.start === start && origin.children.length === list.children.length;
  list.start = start;
  for (const [i, item] of list.children.entries())
    item.data = { ...item.data, number: (isUnchanged ? origin.children[i]?.data?.number : undefined) ?? start + i };
}

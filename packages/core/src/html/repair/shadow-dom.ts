import { type ChildNode, type Element, getAttribute, isElement } from "../tree.js";

/** The children of a shadow host, grouped by slot name. */
export interface Slots {
  byName: Map<string, ChildNode[]>;
  /** The slots of the tree that contains the host. */
  outer: Slots | undefined;
}

export function isShadowRoot(node: ChildNode): node is Element {
  return (
    node.nodeName === "template" &&
    isElement(node) &&
    (getAttribute(node, "shadowrootmode") ?? getAttribute(node, "shadowroot")) !== undefined
  );
}

export function assignSlots(host: Element, outer: Slots | undefined): Slots {
  const children = host.childNodes.filter((child) => !isShadowRoot(child));
  return { byName: Map.groupBy(children, (child) => (isElement(child) && getAttribute(child, "slot")) || ""), outer };
}

/** The nodes assigned to `slot`, if any. Only the first slot with a given name receives them. */
export function takeSlottedNodes(slot: Element, { byName }: Slots): ChildNode[] | undefined {
  const name = getAttribute(slot, "name") ?? "";
  const nodes = byName.get(name);
  byName.delete(name);
  return nodes;
}

import { type ChildNode, type Document, getChildrenOrContent, isElement, type ParentNode } from "../tree.js";

export const SAFE_DEPTH = 160;
/** A subtree up to this height is a real structure, such as a table or a list, and stays intact at any depth. */
const MAX_INTACT_HEIGHT = 24;

/**
 * Converts the deep chains that unclosed tags create into siblings, as browsers do, so that later steps can recurse
 * safely. Text order is preserved.
 */
export function flattenDeepNesting(document: Document): void {
  const parents: [ParentNode, number][] = [[document, 0]];
  for (const [parent, depth] of parents) {
    for (const child of getChildrenOrContent(parent)) if (isElement(child)) parents.push([child, depth + 1]);
  }
  const heights = new Map<ParentNode | ChildNode, number>();
  for (const [parent] of parents.toReversed()) {
    const maxHeight = getChildrenOrContent(parent).reduce((max, child) => Math.max(max, heights.get(child) ?? 0), 0);
    heights.set(parent, maxHeight + 1);
  }
  const isTall = (node: ChildNode) => (heights.get(node) ?? 0) > MAX_INTACT_HEIGHT;

  for (const [parent, depth] of parents) {
    if (depth !== SAFE_DEPTH) continue;
    const children = getChildrenOrContent(parent);
    const stack = children.splice(0).reverse();
    for (let node = stack.pop(); node; node = stack.pop()) {
      children.push(node);
      node.parentNode = parent;
      if (!isElement(node) || !isTall(node)) continue;
      const inner = getChildrenOrContent(node);
      const firstTall = inner.findIndex(isTall);
      if (firstTall >= 0) for (const lifted of inner.splice(firstTall).reverse()) stack.push(lifted);
    }
  }
}

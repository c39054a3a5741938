import { createPageArray } from "../html/arrays.js";
import { type ChildNode, type Element, getParent, isElement, isIndentation, isText } from "../html/tree.js";

/** Keep or drop labels for nodes, which must be added in document order, none inside another. */
export class NodeLabels {
  private readonly keptNodes = createPageArray<ChildNode>();
  /**
   * The ancestors of the first and last node of each dropped run. An element that has both kept and dropped parts is
   * one of these, so the rest of the dropped tree is never visited.
   */
  private readonly splitElements = new Set<Element>();
  /** The last node of the current dropped run. */
  private lastDropped: ChildNode | undefined;

  add(node: ChildNode, keep: boolean): void {
    if (keep) {
      if (this.lastDropped) this.splitAncestors(this.lastDropped);
      this.lastDropped = undefined;
      this.keptNodes.push(node);
    } else if (!isText(node) || !(isIndentation(node) || node.value.trim() === "")) {
      if (!this.lastDropped) this.splitAncestors(node);
      this.lastDropped = node;
    }
  }

  addAll(nodes: readonly ChildNode[], keep: boolean): void {
    for (let i = 0; i < nodes.length; i++) this.add(nodes[i] as ChildNode, keep);
  }

  /** Keeps `nodes` and their descendants, apart from those in `dropped`. */
  addExcept(nodes: readonly ChildNode[], dropped: ReadonlySet<ChildNode>): void {
    for (const node of nodes) {
      if (isElement(node) && node.childNodes.length > 0 && !dropped.has(node)) this.addExcept(node.childNodes, dropped);
      else this.add(node, !dropped.has(node));
    }
  }

  /**
   * The minimal set of nodes that contains every kept node and no dropped one. A label applies to all descendants; an
   * unlabelled node is included only if its whole parent is.
   */
  getKeptNodes(body: Element): ChildNode[] {
    const roots = createPageArray<ChildNode>();
    const visited = new Set<Element>();
    for (let node of this.keptNodes) {
      let parent = getParent(node);
      while (node !== body && parent && !this.splitElements.has(parent) && !visited.has(parent)) {
        visited.add(parent);
        node = parent;
        parent = getParent(node);
      }
      if (!parent || !visited.has(parent)) roots.push(node);
    }
    return roots;
  }

  private splitAncestors(node: ChildNode): void {
    for (let parent = getParent(node); parent && !this.splitElements.has(parent); parent = getParent(parent))
      this.splitElements.add(parent);
  }
}

import type { Page } from "../html/page.js";
import { type ChildNode, type Element, isElement } from "../html/tree.js";
import { createQuery } from "./css.js";
import { NodeLabels } from "./node-labels.js";

export interface SelectorOverrides {
  /** CSS selectors for elements to keep, regardless of the extractor. */
  includeSelectors?: readonly string[];
  /**
   * CSS selectors for elements to drop. Where both options match, the inner element wins; on the same element, this
   * does.
   */
  excludeSelectors?: readonly string[];
}

/** The elements that the user's selectors match: `true` to keep, `false` to drop. */
export function matchSelectorOverrides(
  page: Page,
  { includeSelectors = [], excludeSelectors = [] }: SelectorOverrides,
): Map<ChildNode, boolean> {
  const decisions = new Map<ChildNode, boolean>();
  if (includeSelectors.length + excludeSelectors.length === 0) return decisions;
  const query = createQuery(page.document);
  for (const element of includeSelectors.flatMap(query)) decisions.set(element, true);
  for (const element of excludeSelectors.flatMap(query)) decisions.set(element, false);
  return decisions;
}

export function applySelectorOverrides(page: Page, nodes: ChildNode[], overrides: SelectorOverrides): ChildNode[] {
  const decisions = matchSelectorOverrides(page, overrides);
  if (decisions.size === 0) return nodes;
  const chosen = new Set(nodes);
  const nodeLabels = new NodeLabels();
  const markNode = (node: ChildNode, inheritedDecision: boolean | undefined, isAncestorChosen: boolean) => {
    const decision = decisions.get(node) ?? inheritedDecision;
    const isChosen = isAncestorChosen || chosen.has(node);
    if (isElement(node) && node.childNodes.length > 0)
      for (const child of node.childNodes) markNode(child, decision, isChosen);
    else nodeLabels.add(node, decision ?? isChosen);
  };
  markNode(page.body, decisions.get(page.body.parentNode as Element), false);
  return nodeLabels.getKeptNodes(page.body);
}

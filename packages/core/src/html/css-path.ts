import {
  type Element,
  getAttribute,
  getNodeCache,
  getOriginalChildren,
  getParent,
  isElement,
  type ParentNode,
} from "./tree.js";

const PLAIN_NAME = /^[a-z_][\w-]*$/i;

/**
 * A selector for `element` in the original HTML, starting at the nearest unique id. An element that repair created or
 * moved gets the path of its new location.
 */
export function getCssPath(element: Element): string {
  const cache = getNodeCache(element);
  cache.path ??= computeCssPath(element);
  return cache.path;
}

function computeCssPath(element: Element): string {
  const parent = getParent(element);
  if (!parent || element.tagName === "body") return element.tagName;
  const id = getAttribute(element, "id");
  if (id && PLAIN_NAME.test(id) && hasUniqueId(element, id)) return `#${id}`;
  const step = getChildSelectors(parent).get(element);
  return step ? `${getCssPath(parent)} > ${step}` : getCssPath(parent);
}

function getChildSelectors(parent: Element): Map<Element, string> {
  const cache = getNodeCache(parent);
  if (cache.childSelectors) return cache.childSelectors;
  cache.childSelectors = new Map();
  const children = getOriginalChildren(parent).filter(isElement);
  const totals = new Map<string, number>();
  for (const { tagName } of children) totals.set(tagName, (totals.get(tagName) ?? 0) + 1);
  const seen = new Map<string, number>();
  for (const [i, child] of children.entries()) {
    const { tagName } = child;
    const nth = (seen.get(tagName) ?? 0) + 1;
    seen.set(tagName, nth);
    if (!PLAIN_NAME.test(tagName)) cache.childSelectors.set(child, `:nth-child(${i + 1})`);
    else cache.childSelectors.set(child, totals.get(tagName) === 1 ? tagName : `${tagName}:nth-of-type(${nth})`);
  }
  return cache.childSelectors;
}

function hasUniqueId(element: Element, id: string): boolean {
  let root: ParentNode = element;
  while (isElement(root) && root.parentNode) root = root.parentNode;
  const { ids } = getNodeCache(root);
  return ids?.byId.get(id) === element && !ids.ambiguousIds.has(id);
}

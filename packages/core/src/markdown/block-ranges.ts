import type { AnchorTarget, Block } from "../block.js";
import {
  type ChildNode,
  type Element,
  getAttribute,
  getClassAndId,
  getNodeCache,
  getParent,
  isElement,
  isLeadingChild,
  type ParentNode,
} from "../html/tree.js";
import type { AnchorAnnotation } from "./context.js";

/** A block with the element that it was converted from, and the anchors in or directly before it. */
export interface SourcedBlock {
  block: Block;
  source: Element | undefined;
  anchors: AnchorAnnotation[];
}

/** An id that consists only of these words names a part of the page's template. */
const LAYOUT_ID =
  /^(?:[\W_\d]|root|app|next|nuxt|gatsby|focus|main|content|page|wrap(?:per)?|container|body|header|inner|outer|primary|site|layout|col(?:umn)?|doc|tabs?|area|article|entry|post|text|mw|skip|top){1,40}$/i;
const BOX_TAGS = /^(?:aside|details|figure|dd|fieldset)$/;
const BOX_NAMES = /(?:^|[^a-z])(?:note|tip|warning|caution|important|callout|alert|notice|sidebar|(?:info|fact)-?box)/i;
const HEADER_NAMES = /head|title|intro|hero|lead/i;
const FLOW_TAGS = /^(?:p|pre|[dou]l|table|blockquote)$/;

/** Whether `anchor` is a numbered index entry of DocBook or Sphinx, which changes with every build. */
export const isIndexEntry = ({ anchor, source }: AnchorAnnotation): boolean =>
  /^index-\d+$/.test(anchor) || (source !== undefined && getAttribute(source, "class") === "indexterm");

/** Sets `targets`, `isTerm` and `blockCount`, which keep the nesting that is lost in a flat list of blocks. */
export function assignBlockRanges(items: readonly SourcedBlock[]): void {
  /** The ranges that contain the current block, outermost first. */
  const open: { elements: Element[]; start: number; range: { blockCount?: number } }[] = [];
  const closeRanges = (index: number) => {
    const source = items[index]?.source;
    for (let last = open.at(-1); last; last = open.at(-1)) {
      if (last.elements.some((element) => containsNode(element, source))) break;
      last.range.blockCount = index - last.start;
      open.pop();
    }
  };
  const seenAnchors = new Set<string>();
  for (const [start, { block, source, anchors }] of items.entries()) {
    if (source) closeRanges(start);
    const entry = block.type === "paragraph" && source ? findEntryElements(source) : undefined;
    if (anchors.length > 0) block.targets = [];
    for (const annotation of anchors) {
      const { anchor, source: element } = annotation;
      if (seenAnchors.has(anchor) || (element && hasEarlierDuplicate(element, anchor))) continue;
      seenAnchors.add(anchor);
      const target: AnchorTarget = { anchor };
      block.targets?.push(target);
      if (isIndexEntry(annotation)) target.isIncidental = true;
      if (!element) continue;
      if (containsNode(element, source)) {
        if (element !== source && element.tagName !== "section" && LAYOUT_ID.test(anchor)) target.isIncidental = true;
        if (!entry?.includes(element)) open.push({ elements: [element], start, range: target });
      } else if (block.type !== "heading" && !entry && !isBookmark(element, block, source)) {
        target.blockCount = 1;
        target.isIncidental = true;
      }
    }
    if (entry) {
      block.isTerm = true;
      open.push({ elements: entry, start, range: block });
    } else if (block.type === "heading" && block.level !== 1) {
      const blockCount = countBoxedBlocks(items, start);
      if (blockCount) block.blockCount = blockCount;
    }
  }
  closeRanges(items.length);
}

function containsNode(ancestor: Element, node: ChildNode | undefined): boolean {
  let current = node;
  while (current && current !== ancestor) current = getParent(current);
  return current !== undefined;
}

/** A browser resolves a fragment to the first element that has the id. */
function hasEarlierDuplicate(element: Element, anchor: string): boolean {
  let root: ParentNode = element;
  while ("parentNode" in root && root.parentNode) root = root.parentNode;
  const ids = getNodeCache(root).ids;
  return ids?.ambiguousIds.has(anchor) === true && (ids.byId.get(anchor) ?? element) !== element;
}

/** Whether `element` only marks a position at the start of the block, as `<a name>` does. */
function isBookmark(element: Element, block: Block, source: Element | undefined): boolean {
  const isNamedLink = element.tagName === "a" && getAttribute(element, "href") === undefined;
  if (!isNamedLink && !(/^(?:a|span|p)$/.test(element.tagName) && element.childNodes.length === 0)) return false;
  if (!source || !containsNode(source, element)) return true;
  // The source of loose text is a container of several blocks.
  if (block.type === "paragraph" && source.tagName !== "p") return true;
  for (let node: Element | undefined = element; node && node !== source; node = getParent(node)) {
    if (!isLeadingChild(node)) return false;
  }
  return true;
}

/** The most terms and definitions of one entry. It bounds the work for each term. */
const MAX_ENTRY_SIZE = 64;

/** The index of the last term found in each sibling array, since terms are visited in document order. */
const termIndexes = new WeakMap<object, number>();

/** If `source` is a `<dt>` or `<summary>` or is in one, that element and those up to the end of its definition. */
function findEntryElements(source: Element): Element[] | undefined {
  const term = source.tagName === "dt" || source.tagName === "summary" ? source : getParent(source);
  const parent = term && getParent(term);
  if (term?.tagName === "summary" && parent) return [parent];
  if (term?.tagName !== "dt" || !parent) return undefined;
  const siblings = parent.childNodes;
  const start = siblings.indexOf(term, termIndexes.get(siblings));
  termIndexes.set(siblings, Math.max(0, start));
  const entry = [term];
  for (let i = start + 1; i < siblings.length && entry.length < MAX_ENTRY_SIZE; i++) {
    const node = siblings[i] as ChildNode;
    if (!isElement(node) || (node.tagName !== "dt" && node.childNodes.length === 0 && node.tagName !== "dd")) continue;
    if (node.tagName === "dt" && entry.at(-1)?.tagName !== "dt") break;
    entry.push(node);
  }
  return entry;
}

/** The size of the callout or other box that the heading at `start` opens, if the outer text resumes after it. */
function countBoxedBlocks(items: readonly SourcedBlock[], start: number): number | undefined {
  const { block, source } = items[start] as SourcedBlock;
  const [previous, next] = [items[start - 1], items[start + 1]];
  let box = source;
  while (box && !containsNode(box, next?.source)) box = getParent(box);
  if (!box || !previous || containsNode(box, previous.source)) return undefined;
  let end = start + 1;
  const endsSection = (item?: SourcedBlock) => !item || (item.block.level ?? 7) <= (block.level ?? 1);
  while (!endsSection(items[end]) && containsNode(box, items[end]?.source)) end++;
  const following = items[end];
  if (!following || following.block.type === "heading") return undefined;
  let isBox = false;
  // The outermost of the wrappers that contain the same blocks is the sibling of the surrounding text.
  let outer = box;
  for (let node: Element | undefined = box; node && !containsNode(node, following.source); node = getParent(node)) {
    if (containsNode(node, previous.source)) break;
    isBox ||=
      BOX_TAGS.test(node.tagName) || BOX_NAMES.test(`${getAttribute(node, "class")} ${getAttribute(node, "role")}`);
    outer = node;
  }
  if (isBox) return end - start;
  // Page builders wrap a heading with its subtitle, and each following row, in sibling containers.
  if (HEADER_NAMES.test(`${outer.tagName} ${getClassAndId(outer)}`)) return undefined;
  let sibling = following.source;
  while (sibling && sibling.parentNode !== outer.parentNode) sibling = getParent(sibling);
  return sibling && FLOW_TAGS.test(sibling.tagName) && containsNode(getParent(outer) ?? outer, previous.source)
    ? end - start
    : undefined;
}

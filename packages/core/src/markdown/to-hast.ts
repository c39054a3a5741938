import type { ElementContent } from "hast";
import { createLimitError } from "../failure.js";
import { stripControlCharacters } from "../html/invisible.js";
import { BLOCK_TAGS, type ChildNode, type Element, findElement, getParent, isElement, isText } from "../html/tree.js";
import type { MarkdownOptions } from "./context.js";
import { FootnoteResolver, isBacklink } from "./find-footnotes.js";
import { HastElement, HastText } from "./hast.js";

/** A node takes up to 1 KB during conversion, and Node's heap limit is 512 MB in a 1 GB container. */
const MAX_NODES = 500_000;

const isBlock = (element: Element) => BLOCK_TAGS.has(element.tagName);

export interface HastSelection {
  nodes: ElementContent[];
  /** The total length of the text, tag names and attribute values. */
  sourceLength: number;
}

/**
 * Copies `nodes` and their ancestors to hast. Building `properties` is most of the cost of hast and few are read, so
 * each element references its source's attributes instead.
 */
export function toHast(nodes: readonly ChildNode[], { baseUrl, records }: MarkdownOptions): HastSelection {
  const { roots, ancestors } = findAncestors(nodes);
  const builder = new HastBuilder(
    new Set(nodes),
    ancestors,
    new FootnoteResolver(baseUrl),
    records?.size ? records : undefined,
  );
  const top: ElementContent[] = [];
  for (const root of roots) builder.copyNode(root, top, builder.selected.has(root), false);
  for (const definition of builder.footnotes.pending.keys()) builder.copyNode(definition, top, true, false);
  return { nodes: top, sourceLength: builder.sourceLength };
}

class HastBuilder {
  sourceLength = 0;
  private nodeCount = 0;

  constructor(
    readonly selected: ReadonlySet<ChildNode>,
    private readonly ancestors: ReadonlySet<ChildNode>,
    readonly footnotes: FootnoteResolver,
    private readonly records: MarkdownOptions["records"],
  ) {}

  copyNode(node: ChildNode, siblings: ElementContent[], isSelected: boolean, inFootnote: boolean): void {
    const { footnotes } = this;
    if (++this.nodeCount > MAX_NODES)
      throw createLimitError("content_nodes", MAX_NODES, "elements and text nodes in its content");
    this.sourceLength += measureNode(node);
    if (!isElement(node)) {
      if (isText(node)) siblings.push(new HastText(stripControlCharacters(node.value)));
      return;
    }
    if (node.tagName === "template" || (inFootnote && isBacklink(node, footnotes))) return;
    const marker = footnotes.registerMarker(node);
    const definition = marker ? undefined : footnotes.takeLabel(node);
    // These names cannot collide with the page's, since an HTML tag name starts with a letter.
    const tagName = marker ? "_marker" : definition ? "_footnote" : this.records?.has(node) ? "li" : node.tagName;
    const element = new HastElement(tagName, node, marker ?? definition);
    siblings.push(element);
    if (marker) return;
    const { children } = element;
    for (const child of node.childNodes) {
      if (isSelected || definition || this.selected.has(child))
        this.copyNode(child, children, true, inFootnote || definition !== undefined);
      else if (this.ancestors.has(child)) this.copyNode(child, children, false, inFootnote);
      else children.push(createPlaceholder(child));
    }
  }
}

/** An unselected node still separates the text around it, and an unselected cell still occupies its column. */
function createPlaceholder(node: ChildNode): ElementContent {
  if (isElement(node)) {
    if (node.tagName === "td" || node.tagName === "th" || node.tagName === "br")
      return new HastElement(node.tagName, node);
    if (isBlock(node) || findElement(node, isBlock)) return new HastElement("div");
  }
  return new HastText(" ");
}

function measureNode(node: ChildNode): number {
  if (!isElement(node)) return isText(node) ? node.value.length : 0;
  let length = node.tagName.length + 2;
  for (const { value } of node.attrs) length += value.length;
  return length;
}

function findAncestors(nodes: readonly ChildNode[]) {
  const roots: ChildNode[] = [];
  const ancestors = new Set<ChildNode>();
  for (let node of nodes) {
    let parent = getParent(node);
    for (; parent && !ancestors.has(parent); parent = getParent(parent)) {
      ancestors.add(parent);
      node = parent;
    }
    if (!parent) roots.push(node);
  }
  return { roots, ancestors };
}

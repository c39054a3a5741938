import type { PhrasingContent } from "mdast";
import type { Block, BlockType, Media } from "../block.js";
import { getCssPath } from "../html/css-path.js";
import type { ChildNode } from "../html/tree.js";
import { assignBlockRanges } from "./block-ranges.js";
import { type Annotation, isAnchor, type MarkdownOptions, splitAnnotations } from "./context.js";
import { toPlainText } from "./nodes.js";
import { runProcessor } from "./processor.js";
import type { SerializedBlock } from "./stringify-flow.js";
import { toHast } from "./to-hast.js";
import { Converter } from "./to-mdast.js";

export type { MarkdownOptions };

const BLOCK_TYPES: Record<string, BlockType> = {
  heading: "heading",
  listItem: "list_item",
  code: "code",
  blockquote: "quote",
  table: "table",
};

/**
 * Converts `nodes` to blocks without mutating the page. `nodes` must be in document order, and none may contain
 * another.
 */
export function toBlocks(nodes: readonly ChildNode[], options: MarkdownOptions = {}): Block[] {
  const { nodes: children, sourceLength } = toHast(nodes, options);
  const context = new Converter(options, sourceLength);
  const blocks = runProcessor({ type: "root", children }, context);
  const annotations = splitAnnotations(
    blocks.map(({ node }) => node),
    context,
  );
  const items = blocks.map((block, i) => ({
    block: toBlock(block, annotations[i] ?? []),
    source: block.node.data?.source,
    anchors: annotations[i]?.filter(isAnchor) ?? [],
  }));
  assignBlockRanges(items);
  return items.map(({ block }) => block);
}

function toBlock({ node, markdown, tight }: SerializedBlock, annotations: Annotation[]): Block {
  const { source, fields } = node.data ?? {};
  const block: Block = {
    type:
      BLOCK_TYPES[node.type] ?? (node.type === "paragraph" && hasOnlyImages(node.children) ? "figure" : "paragraph"),
    markdown,
    text: toPlainText([node]),
    links: [],
    selector: source ? getCssPath(source) : "",
    ...fields,
  };
  if (tight) block.tight = true;
  if (annotations.length === 0) return block;
  const anchors = new Set(block.anchors);
  const media = new Map<string, Media>();
  for (const annotation of annotations) {
    if ("anchor" in annotation) anchors.add(annotation.anchor);
    else if ("media" in annotation) media.set(annotation.media.url, annotation.media);
    else if (annotation.link.text) block.links.push(annotation.link);
  }
  if (anchors.size > 0) block.anchors = [...anchors];
  if (media.size > 0) block.media = [...media.values()];
  return block;
}

function hasOnlyImages(nodes: PhrasingContent[]): boolean {
  return nodes.every((node) =>
    node.type === "link"
      ? hasOnlyImages(node.children)
      : node.type === "image" || node.type === "break" || (node.type === "text" && node.value === " "),
  );
}

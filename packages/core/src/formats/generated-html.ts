import type { Block } from "../block.js";
import { type ChildNode, createElement } from "../html/tree.js";
import { type MarkdownOptions, toBlocks } from "../markdown/to-blocks.js";

/** Converts a tree that a format built. Its blocks have no `selector`, since a CSS path would match nothing. */
export function convertGeneratedHtml(nodes: (ChildNode | string)[], options: MarkdownOptions): Block[] {
  const blocks = toBlocks([createElement("div", nodes)], options);
  for (const block of blocks) block.selector = "";
  return blocks;
}

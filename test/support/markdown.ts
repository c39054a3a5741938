import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { type Block, joinBlocks } from "../../packages/core/src/block.js";

export const parseMarkdown = (markdown: string) =>
  fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });

const OUR_TAGS = /^<(?:br|\/?(?:sup|sub|strong|em|del|code))>$/;
const TYPES = { listItem: "list_item", blockquote: "quote", heading: "heading", code: "code", table: "table" };

function getRenderedText(node): string {
  if (node.type === "html") return OUR_TAGS.test(node.value) ? "" : "(raw HTML)";
  return node.value ?? node.alt ?? node.children?.map(getRenderedText).join("") ?? "";
}

/** Removes whitespace, and the caret that a block's text has before an exponent. */
const normalizeText = (text: string) => text.replace(/[\s^]/g, "");

/** Each block's type and text, as declared and as a GFM parser reads them from the whole page. */
export function parseBlocksBack(blocks: Block[]) {
  const nodes = parseMarkdown(joinBlocks(blocks)).children.flatMap((node) =>
    node.type === "list" ? node.children : [node],
  );
  return {
    declared: blocks.map(({ type, text }) => [type === "figure" ? "paragraph" : type, normalizeText(text)]),
    parsed: nodes.map((node) => [TYPES[node.type] ?? "paragraph", normalizeText(getRenderedText(node))]),
  };
}

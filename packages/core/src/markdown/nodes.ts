import type {
  BlockContent,
  FootnoteDefinition,
  Literal,
  Nodes,
  Paragraph,
  Parent,
  PhrasingContent,
  RootContent,
} from "mdast";
import type { Block } from "../block.js";
import type { Element as Source } from "../html/tree.js";

export interface Formula extends Literal {
  type: "formula";
  display: boolean;
}

export interface Script extends Parent {
  type: "sup" | "sub";
  children: PhrasingContent[];
}

declare module "mdast" {
  interface PhrasingContentMap {
    formula: Formula;
    script: Script;
  }
  interface RootContentMap {
    formula: Formula;
    script: Script;
    /** The nodes of mdast-util-math, which plugins receive in place of `formula`. */
    inlineMath: Literal & { type: "inlineMath" };
    math: Literal & { type: "math" };
  }
  interface Data {
    /** On a leaf: the enclosing formatting, as a bit set of `Mark` values. */
    marks?: number;
    /** On a leaf: the URL of the enclosing link. */
    href?: string | undefined;
    /** How many of `context.annotations` belong to this node and the nodes before it. */
    annotationCount?: number | undefined;
    source?: Source | undefined;
    /** Extra fields of the node's `Block`. */
    fields?: Partial<Block> | undefined;
    /** On an item of an ordered list. */
    number?: number | undefined;
    /** On a list of records, which is merged with an adjacent one. */
    isRecordList?: boolean;
    /** On a table: the preceding blocks that are its caption. */
    caption?: Flow[];
    /** On a node that plugins receive: the index of the internal node that it was copied from. */
    origin?: number | undefined;
  }
}

declare module "hast" {
  interface Data {
    source?: Source | undefined;
    /** On a footnote's marker and on its definition. */
    footnote?: string | undefined;
    /** The attributes of `source`, or those that the rehype plugins left in `properties`. */
    attrs?: Source["attrs"] | undefined;
    /** The attributes that are read for every element, or empty strings. */
    id?: string;
    className?: string;
    style?: string;
    /** On an element that plugins receive: the index of the internal element that it was copied from. */
    origin?: number;
  }
}

/**
 * HTML nests formatting in ways that Markdown cannot, such as a link around two paragraphs. So each leaf stores its
 * marks, and `toPhrasing` computes the nesting when a paragraph is complete.
 */
export const Mark = { strong: 1, emphasis: 2, delete: 4, sup: 8, sub: 16, code: 32 } as const;

export type Flow = BlockContent | FootnoteDefinition;

/** A sentinel that ends the current paragraph, as an empty block element does. */
export const BOUNDARY: Paragraph = { type: "paragraph", children: [] };

const FLOW_TYPES = new Set([
  "paragraph",
  "heading",
  "list",
  "blockquote",
  "code",
  "table",
  "thematicBreak",
  "footnoteDefinition",
]);

export const isFlow = (node: RootContent): node is Flow => FLOW_TYPES.has(node.type);

/** The nodes that become blocks: each top-level node, with a list replaced by its items. */
export const listBlockNodes = (flow: readonly RootContent[]) =>
  flow.flatMap((node): RootContent | RootContent[] => (node.type === "list" ? node.children : node));

export const isVisible = (text: string) => /[^\s\u200b-\u200f\u2060]/.test(text);

/** The visible text of `nodes`, without markup. */
export function toPlainText(nodes: readonly Nodes[], separator = ""): string {
  let text = "";
  let previousText = "";
  let afterImage = false;
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[i] as Nodes;
    const nodeText = getNodeText(node);
    if (i > 0) text += separator;
    // Concatenated, "10" and a superscript "9" would be another number.
    if (node.type === "sup" && /^[-−+]?\d/.test(nodeText) && /\d$/.test(previousText.slice(-1))) text += "^";
    else if ((afterImage || node.type === "image") && /\S\S/.test(previousText.slice(-1) + nodeText.slice(0, 1)))
      text += " ";
    text += nodeText;
    previousText = nodeText;
    afterImage = node.type === "image";
  }
  return text;
}

function getNodeText(node: Nodes): string {
  if ("value" in node) return node.value;
  if (node.type === "image") return node.alt ?? "";
  if (node.type === "break") return "\n";
  if (!("children" in node)) return "";
  if (node.type === "tableRow") return toPlainText(node.children, "\t");
  const containsBlocks =
    node.type === "listItem" ||
    (node.type !== "root" && isFlow(node) && node.type !== "paragraph" && node.type !== "heading");
  return toPlainText(node.children, containsBlocks ? "\n" : "");
}

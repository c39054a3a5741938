import type { Nodes, Root, RootContent, Table } from "mdast";
import type { Block, Media } from "../../block.js";
import { collapseWhitespace } from "../../html/tree.js";
import { type Annotation, type ConversionContext, splitAnnotations } from "../context.js";
import { getMediaKind } from "../handlers/media.js";
import { listBlockNodes, toPlainText } from "../nodes.js";

/**
 * Recomputes each block's `data` and `context.annotations` from `tree`, the plugins' result, so that no side field
 * has a link or text that a plugin removed. Only the selector, anchors and type come from the node in `origins`.
 */
export function rebuildBlockData(tree: Root, original: Root, origins: Nodes[], context: ConversionContext): void {
  const originalNodes = listBlockNodes(original.children);
  const originalAnnotations = splitAnnotations(originalNodes, context);
  const indexes = new Map<Nodes | undefined, number>(originalNodes.map((node, i) => [node, i]));
  const mediaKinds = new Map(
    context.annotations.flatMap((entry) => ("media" in entry ? [[entry.media.url, entry.media.kind] as const] : [])),
  );
  const nodes = listBlockNodes(tree.children);
  const results = new Map(nodes.map((node) => [origins[node.data?.origin ?? -1], node]));
  const annotations: Annotation[] = [];
  for (const node of nodes) {
    const origin = origins[node.data?.origin ?? -1];
    const index = indexes.get(origin) ?? -1;
    for (const entry of originalAnnotations[index] ?? []) if ("anchor" in entry) annotations.push(entry);
    collectReferences(node, mediaKinds, annotations);
    const { type, anchors } = origin?.data?.fields ?? {};
    const fields: Partial<Block> = { ...(type && node.type === "paragraph" && { type }) };
    if (node.type === "heading") fields.level = node.depth;
    if (anchors) fields.anchors = anchors;
    if (node.type === "footnoteDefinition") fields.footnote = node.identifier;
    if (node.type === "table") {
      const caption = (origin?.data?.caption ?? []).flatMap((part) => results.get(part) ?? []);
      fields.table = toTableField(node, caption);
    }
    node.data = { ...node.data, source: origin?.data?.source, fields, annotationCount: annotations.length };
  }
  context.annotations = annotations;
}

function collectReferences(node: Nodes, mediaKinds: Map<string, Media["kind"]>, annotations: Annotation[]): void {
  if (node.type === "image") annotations.push({ media: { url: node.url, kind: "image", alt: node.alt ?? "" } });
  if (node.type === "link") {
    const text = collapseWhitespace(toPlainText(node.children));
    const kind = mediaKinds.get(node.url) ?? getMediaKind(node.url);
    annotations.push({ link: { text, href: node.url } });
    if (kind && kind !== "image") annotations.push({ media: { url: node.url, kind, alt: text } });
  }
  if ("children" in node) for (const child of node.children) collectReferences(child, mediaKinds, annotations);
}

function toTableField(table: Table, caption: RootContent[]): Block["table"] {
  const [headers = [], ...rows] = table.children.map((row) =>
    row.children.map((cell) => collapseWhitespace(toPlainText(cell.children))),
  );
  return { caption: collapseWhitespace(toPlainText(caption, " ")), headers, rows };
}

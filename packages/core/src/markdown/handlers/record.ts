import type { Paragraph, PhrasingContent, RootContent } from "mdast";
import { hasPrice } from "../../html/price.js";
import type { ConversionContext, RecordLabel } from "../context.js";
import { type Flow, toPlainText } from "../nodes.js";
import { resolveUrl } from "../url.js";
import { joinLines, toLines } from "./paragraph.js";

type Line = PhrasingContent[];

/** A longer line only mentions a price, and keeps its position. */
const MAX_PRICE_LINE_LENGTH = 80;

const removeWhitespace = (text: string) => text.replace(/\s+/g, "");

/** Joins a record's blocks into one paragraph: its linked name, its prices, its other text and its first image. */
export function compactRecord(flow: Flow[], { name, href }: RecordLabel, context: ConversionContext): Flow[] {
  const { baseUrl, compactLinks } = context.options;
  const url = href ? resolveUrl(href, baseUrl) : undefined;
  const images: PhrasingContent[] = [];
  const simplifyLine = (line: Line): Line =>
    line.flatMap((node): Line => {
      if (node.type === "image") images.push(node);
      if (node.type === "image" || node.type === "break") return [{ type: "text", value: " " }];
      if (!("children" in node)) return [node];
      const children = simplifyLine(node.children);
      return toPlainText(children).trim() === "" ? children : [{ ...node, children: trimLine(children) }];
    });
  const simplified = toLines(flattenLists(flow))
    .map((line) => trimLine(simplifyLine(line)))
    .filter((line) => line.length > 0);
  const key = removeWhitespace(name);
  const nameIndex = simplified.findIndex((line) => removeWhitespace(toPlainText(line)) === key);
  const [nameLine] = simplified.splice(Math.max(nameIndex, 0), 1);
  // Footnote definitions and tables have no inline form.
  if (!nameLine || flow.some(({ type }) => type === "footnoteDefinition" || type === "table")) return flow;
  // Cards repeat their link on the price and the description.
  const lines = simplified.map((line) => trimLine(removeLinks(line, url)));

  if (url && !context.annotations.slice(-32).some((annotation) => "link" in annotation && annotation.link.href === url))
    context.annotations.push({ link: { text: toPlainText(nameLine), href: url } });
  const needsLink = url && !compactLinks && !hasLink(nameLine);
  const title: Line = needsLink ? [{ type: "link", url, children: nameLine }] : nameLine;
  const { prices = [], details = [] } = Object.groupBy(lines, (line) => {
    const text = toPlainText(line);
    return text.length <= MAX_PRICE_LINE_LENGTH && hasPrice(text) ? "prices" : "details";
  });
  const text = joinLines([title, ...prices, ...details], { type: "text", value: " · " });
  const children = images[0] ? joinLines([text, [images[0]]], { type: "text", value: " " }) : text;
  return [{ type: "paragraph", children } satisfies Paragraph];
}

const flattenLists = (nodes: readonly RootContent[]): RootContent[] =>
  nodes.flatMap((node) => (node.type === "list" || node.type === "listItem" ? flattenLists(node.children) : node));

const hasLink = (line: Line): boolean =>
  line.some((node) => node.type === "link" || ("children" in node && hasLink(node.children)));

const removeLinks = (line: Line, url: string | undefined): Line =>
  line.flatMap((node) => {
    if (!("children" in node)) return node;
    const children = removeLinks(node.children, url);
    return node.type === "link" && node.url === url ? children : { ...node, children };
  });

/** Merges adjacent text nodes, collapses the spaces left by removed nodes, and trims both ends. */
function trimLine(line: Line): Line {
  const merged = joinLines([[], line], { type: "text", value: "" });
  return merged.flatMap((node, i): Line => {
    if (node.type !== "text") return [node];
    let value = node.value.replace(/ {2,}/g, " ");
    if (i === 0) value = value.trimStart();
    if (i === merged.length - 1) value = value.trimEnd();
    return value ? [{ type: "text", value }] : [];
  });
}

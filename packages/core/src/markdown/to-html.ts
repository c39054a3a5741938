import type { ElementContent } from "hast";
import { serialize } from "parse5";
import { type ChildNode, createElement, type Element, getText } from "../html/tree.js";
import { toHast } from "./to-hast.js";
import { resolveUrl } from "./url.js";

/** Elements that cannot run a script, submit data or embed a document. Any other is replaced by its children. */
const ALLOWED_TAGS = new Set(
  `a abbr address article aside audio b bdi bdo blockquote br caption cite code col colgroup data dd del details dfn div
  dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hgroup hr i img ins kbd label li main mark nav ol p picture
  pre q rp rt ruby s samp section small source span strong sub summary sup table tbody td tfoot th thead time tr u ul
  var video wbr`.split(/\s+/),
);
/** Elements whose children are not text of the page. */
const DROPPED_TAGS = new Set(["script", "style", "noscript", "iframe", "object", "embed", "svg", "textarea", "title"]);
const TEXT_ATTRIBUTE =
  /^(?:id|class|alt|title|lang|dir|role|colspan|rowspan|scope|start|reversed|value|datetime|width|height|open|content|item(?:prop|scope|type)|(?:data|aria)-[\w-]+)$/;
const URL_ATTRIBUTE = /^(?:href|src|poster|cite)$/;

/** Serializes the selected `nodes` and their ancestors as sanitized HTML with absolute URLs. */
export function toHtml(nodes: readonly ChildNode[], baseUrl: string | undefined): string {
  const children = toHast(nodes, { baseUrl }).nodes.flatMap((node) => sanitizeNode(node, baseUrl));
  return serialize(createElement("div", children)).trim();
}

function sanitizeNode(node: ElementContent, baseUrl: string | undefined): (Element | string)[] {
  if (node.type !== "element") return [node.value];
  const { source, attrs = [] } = node.data ?? {};
  const tagName = source?.tagName ?? node.tagName;
  if (DROPPED_TAGS.has(tagName)) return [];
  const children =
    source && node.tagName === "_marker"
      ? [getText(source)]
      : node.children.flatMap((child) => sanitizeNode(child, baseUrl));
  if (!ALLOWED_TAGS.has(tagName)) return children;
  // The placeholder of an unselected block only separates the text around it.
  if (!source) return ["\n"];
  const element = createElement(tagName, children);
  element.attrs = attrs.flatMap(({ name, value }) => {
    if (!URL_ATTRIBUTE.test(name)) return TEXT_ATTRIBUTE.test(name) ? { name, value } : [];
    const url = resolveUrl(value, baseUrl);
    return url ? { name, value: url } : [];
  });
  return [element];
}

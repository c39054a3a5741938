import { isWebUrl } from "../url.js";
import { stripInvisible } from "./invisible.js";
import type { Page } from "./page.js";
import {
  BLOCK_TAGS,
  type ChildNode,
  collapseWhitespace,
  type Element,
  findElement,
  getAttribute,
  getText,
  isElement,
} from "./tree.js";

export interface PageLink {
  url: string;
  text: string;
}

/** The page's unique absolute HTTP(S) links in document order, each with its first non-empty label. */
export function listLinks({
  anchors,
  baseUrl,
  elementIndex,
}: Pick<Page, "anchors" | "baseUrl" | "elementIndex">): PageLink[] {
  const texts = new Map<string, string>();
  for (const anchor of anchors) {
    const href = getAttribute(anchor, "href");
    const url = href === undefined ? undefined : URL.parse(href, baseUrl);
    if (url && isWebUrl(url) && !texts.get(url.href)) texts.set(url.href, getLinkLabel(anchor));
  }
  // A hash router cannot use the fragment for a heading, so docsify appends `?id=heading` to the route.
  const isHeadingLink = (url: string) => {
    const [, routeUrl = "", id] = (url.includes("#/") && /^([^#]*#\/[^?]*)\?id=([^&]*)$/.exec(url)) || [];
    return id !== undefined && texts.has(routeUrl) && (elementIndex.byId.has(id) || !/\d/.test(id));
  };
  return Array.from(texts, ([url, text]) => ({ url, text })).filter(({ url }) => !isHeadingLink(url));
}

function getLinkLabel(anchor: Element): string {
  const image = findElement(anchor, (element) => element.tagName === "img");
  const fallback =
    getAttribute(anchor, "aria-label") ?? getAttribute(anchor, "title") ?? (image && getAttribute(image, "alt"));
  return collapseWhitespace(stripInvisible(getVisibleText(anchor).trim() || (fallback ?? "")));
}

/** Repair skips hidden menus, so they still contain scripts and styles. Block elements need a separating space. */
function getVisibleText(node: ChildNode): string {
  if (!isElement(node)) return getText(node);
  if (/^(?:svg|style|script|noscript)$/.test(node.tagName)) return "";
  const text = node.childNodes.map(getVisibleText).join("");
  return BLOCK_TAGS.has(node.tagName) || node.tagName === "br" ? ` ${text} ` : text;
}

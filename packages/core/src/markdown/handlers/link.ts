import type { Element, ElementContent } from "hast";
import { BLOCK_TAGS, collapseWhitespace, getHeadingLevel } from "../../html/tree.js";
import {
  type ElementHandler,
  findDescendant,
  getClassName,
  getTextContent,
  readAttribute,
  recordGrowth,
} from "../context.js";
import { createHastElement } from "../hast.js";
import { isVisible, toPlainText } from "../nodes.js";
import { getSamePageFragment, resolveUrl } from "../url.js";
import { getMediaKind } from "./media.js";

const PERMALINK_SIGN = /^[\s\p{Cf}]*(?:[¶#§🔗↩↑⚓∞]\p{VS}?[\s\p{Cf}]*)?$/u;
const PERMALINK_WORDS =
  /^\s*(?:permalink\b|(?:direct|copy|permanent|anchor) link\b|link to (?:this|heading)|section titled|link\s*$)/i;

const isBlock = (element: Element) => BLOCK_TAGS.has(element.tagName);

export const convertLink: ElementHandler = (element, context) => {
  const { baseUrl, compactLinks } = context.options;
  const rawHref = readAttribute(element, "href");
  const isSamePage = getSamePageFragment(rawHref, baseUrl) !== undefined;
  if (isSamePage && isPermalink(element)) return [];
  const href = isSamePage && context.scope.inHeading ? undefined : resolveUrl(rawHref, baseUrl);
  if (!href) return context.convert(element.children);
  recordGrowth(context, href.length);
  if (findDescendant(element, isBlock) && moveLinkToTitle(element)) return context.convert(element.children);

  const link = { text: "", href };
  context.annotations.push({ link });
  const kind = getMediaKind(href);
  const media = kind && kind !== "image" ? { url: href, kind, alt: "" } : undefined;
  if (media) context.annotations.push({ media });
  const enlargesImage = kind === "image" && !isVisible(getTextContent(element));
  const content = context.convert(element.children, {
    href: compactLinks || enlargesImage || context.scope.inSignature ? undefined : href,
  });
  link.text = collapseWhitespace(toPlainText(content));
  if (media) media.alt = link.text;
  return content;
};

function isPermalink(element: Element): boolean {
  const text = getTextContent(element);
  if (PERMALINK_SIGN.test(text)) return isVisible(text) || !findDescendant(element, (child) => child.tagName === "img");
  return /anchor|permalink|headerlink|hash-link/i.test(getClassName(element)) && PERMALINK_WORDS.test(text);
}

/** Moves a link that wraps blocks to their heading, or else to their first line. Returns false if there is no text. */
function moveLinkToTitle(card: Element): boolean {
  const hasText = (node: ElementContent) => isVisible(getTextContent(node));
  let title = findDescendant(card, (element) => getHeadingLevel(element.tagName) > 0 && hasText(element)) ?? card;
  for (;;) {
    const index = title.children.findIndex(hasText);
    const first = title.children[index];
    if (!first) return false;
    if (title !== card && !findDescendant(title, isBlock)) {
      title.children = [createHastElement("a", title.children, card)];
      return true;
    }
    if (first.type !== "element") {
      title.children[index] = createHastElement("a", [first], card);
      return true;
    }
    title = first;
  }
}

import { type ChildNode, type Element, isElement, isIndentation, isText } from "../html/tree.js";
import { type ElementNames, HINT, TAG } from "./element-names.js";

const LANDMARK_TAGS = TAG.nav | TAG.header | TAG.footer | TAG.dialog;
const NAVIGATION_HINTS = HINT.nav | HINT.footer;

const MIN_LINKS = 4;
/** A longer text outside a link is a paragraph. */
const MAX_TEXT_LENGTH = 300;
/** The characters outside links, for each link. A footer also has an address and a copyright notice. */
const MAX_PLAIN_LENGTH = { perLink: 12, perLandmarkLink: 35, perLandmark: 350 };
/** Longer links are headlines or cards. */
const MAX_MEAN_LINK_LENGTH = 40;
const MEAN_WORD_LENGTH = 6.5;
/** A restaurant's menu has the class names of a site's menu. */
const PRICE = /[$€£¥₹₽₩]|\d[.,]\d\d/;

export const hasNavigationNames = ({ tags, hints }: ElementNames): boolean =>
  (tags & LANDMARK_TAGS) !== 0 || (hints & NAVIGATION_HINTS) !== 0;

/**
 * Estimates the word count of an element with navigation names that consists of links, else returns 0. A wrapper of the content may have
 * the same names, as may an unclosed `<nav>`. This costs a fraction of segmenting the element.
 */
export function measureNavigation(element: Element, { tags }: ElementNames): number {
  const isLandmark = (tags & LANDMARK_TAGS) !== 0;
  const counter = new LinkCounter(isLandmark, (tags & TAG.header) !== 0);
  if (!counter.countChildren(element, false)) return 0;
  const { linkCount, linkLength, plainLength } = counter;
  if (linkCount < MIN_LINKS) return 0;
  const isNavigation = isLandmark
    ? plainLength <= MAX_PLAIN_LENGTH.perLandmark + MAX_PLAIN_LENGTH.perLandmarkLink * linkCount
    : plainLength <= MAX_PLAIN_LENGTH.perLink * linkCount && linkLength <= MAX_MEAN_LINK_LENGTH * linkCount;
  return isNavigation ? Math.ceil((linkLength + plainLength) / MEAN_WORD_LENGTH) : 0;
}

class LinkCounter {
  linkCount = 0;
  linkLength = 0;
  /** The length of the text outside links and controls. */
  plainLength = 0;

  constructor(
    private readonly isLandmark: boolean,
    /** A post's `<header>` has links to its author and categories, and a title that may be a lower heading. */
    private readonly mayHaveTitle: boolean,
  ) {}

  /** Returns `false` at the first sign of content. */
  countChildren(parent: Element, inLink: boolean): boolean {
    const { childNodes } = parent;
    for (let i = 0; i < childNodes.length; i++) {
      const node = childNodes[i] as ChildNode;
      if (isElement(node)) {
        const tag = node.tagName;
        if (tag === "a") this.linkCount++;
        else if (tag === "h1" || tag === "main" || tag === "pre" || tag === "table") return false;
        else if (this.mayHaveTitle && (tag === "h2" || tag === "h3")) return false;
        else if (tag === "select" || tag === "button") continue;
        if (!this.countChildren(node, inLink || tag === "a")) return false;
      } else if (isText(node) && !isIndentation(node)) {
        const text = node.value.trim();
        if (text === "") continue;
        if (text.length > MAX_TEXT_LENGTH || (!this.isLandmark && PRICE.test(text))) return false;
        if (inLink) this.linkLength += text.length;
        else this.plainLength += text.length;
      }
    }
    return true;
  }
}

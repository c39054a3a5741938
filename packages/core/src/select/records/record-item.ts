import { type Element, findElement, getAttribute, isImage } from "../../html/tree.js";
import { HINT } from "../element-names.js";
import { HashMap } from "../hash-map.js";
import type { Group, Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import { isPriceSegment } from "./price-segments.js";

/** One item of a list, such as a product card, a job or a search result. */
export interface RecordItem {
  group: Group;
  name: Segment;
  /** The unresolved link to the item's own page, or an empty string. */
  href: string;
  prices: Segment[];
  hasImage: boolean;
  /** Rates the fields besides the name: 2 for a price, and 1 each for an image, a heading and further text. */
  richness: number;
}

const MAX_NAME_WORDS = 60;
const NAME_TOKENS = HashMap.createSet(hashWords("title name heading headline"));
const ATTRIBUTE_TOKENS = HashMap.createSet(hashWords("sku vendor brand manufacturer badge"));

const isPageLink = (href: string) => href !== "" && !/^(?:#|javascript:|mailto:|tel:)/.test(href);
const getHref = (element: Element) => (element.tagName === "a" && getAttribute(element, "href")) || "";

/**
 * Reads `group`, whose segments are `parts`, as a record. Returns `undefined` for a bare link, and for text that has
 * neither a link nor a price. `isLabel` identifies text that most items share, which cannot be a name.
 */
export function parseRecordItem(
  group: Group,
  parts: readonly Segment[],
  isLabel: (part: Segment) => boolean,
): RecordItem | undefined {
  const prices = parts.filter(isPriceSegment);
  let name: Segment | undefined;
  let bestRank = 0;
  for (const part of parts) {
    const rank = isLabel(part) ? 0 : rankName(part, isPriceSegment(part));
    if (rank > bestRank) [name, bestRank] = [part, rank];
  }
  if (!name) return undefined;
  const element = group.element as Element;
  const href = isPageLink(name.href) ? name.href : findHref(element);
  const hasPrice = prices.length > 0;
  const hasDetails = parts.length > 1;
  if (!href && !(hasPrice && hasDetails)) return undefined;
  const hasImage = findElement(element, isImage) !== undefined;
  const richness = 2 * +hasPrice + +hasDetails + +(name.level > 0) + +hasImage;
  return richness > 0 ? { group, name, href, prices, hasImage, richness } : undefined;
}

/** The link may be around the image, or an empty overlay. */
function findHref(item: Element): string {
  const link = findElement(item, (element) => isPageLink(getHref(element)));
  return link ? getHref(link) : "";
}

/** How much a segment resembles a name. 0 or less excludes it. */
function rankName(part: Segment, hasPrice: boolean): number {
  const { level, href, words, chars, digits, controlChars, group, inlineTokens } = part;
  // A whole card may have the role of a button.
  if ((controlChars > 0.5 * chars && !isPageLink(href)) || digits === chars || words.length > MAX_NAME_WORDS) return 0;
  let rank = 3 + 0.3 * Math.min(words.length, 5);
  if (level > 0) rank += 3;
  if (isPageLink(href)) rank += 2;
  if (NAME_TOKENS.countMatches(group.tokens) + NAME_TOKENS.countMatches(inlineTokens) > 0) rank += 2;
  if (ATTRIBUTE_TOKENS.countMatches(group.tokens) > 0) rank -= 2;
  if (words.length > 25) rank -= 2;
  if (hasPrice && words.length < 8) rank -= 4;
  if (group.hints & (HINT.byline | HINT.review | HINT.tags)) rank -= 2;
  return rank;
}

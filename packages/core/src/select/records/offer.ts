import { isObject, toArray } from "../../html/json-ld.js";
import type { Page } from "../../html/page.js";
import { findPrices, parseAmount } from "../../html/price.js";
import { HINT, TAG } from "../element-names.js";
import { HashMap } from "../hash-map.js";
import { getLinkShare, type PageLayout } from "../model/layout.js";
import { containsIndex } from "../model/sums.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group, Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import { isPriceSegment, MAX_PRICE_WORDS } from "./price-segments.js";

/** The range around the title that is searched, in segments. A declared product's price may be further down. */
const SEARCH_RANGE = { before: 15, after: 120, afterDeclared: 360 };
/** The bonus for an amount that the page's metadata declares. */
const MATCH_RANK = 4;
const PRICE_TOKENS = HashMap.createSet(
  hashWords("price prices pricing preis prix precio prezzo preco prijs pris cena fiyat"),
);

export const hasPriceClass = ({ group, inlineTokens }: Segment): boolean =>
  PRICE_TOKENS.countMatches(inlineTokens) > 0 ||
  PRICE_TOKENS.countMatches(group.tokens) > 0 ||
  (group.parent !== undefined && PRICE_TOKENS.countMatches(group.parent.tokens) > 0);

/** The segment with the price of the page's own product, as opposed to a related product's or a shipping threshold. */
export function findOfferPrice({ layout, kept }: SegmentLabels): { price: Segment; isCertain: boolean } | undefined {
  const { page, kind, segments } = layout;
  const declaredAmounts = readDeclaredAmounts(page);
  const isDeclared = declaredAmounts.size > 0 || kind.isDeclaredProduct;
  if (!isDeclared && (layout.title < 0 || kind.isDeclaredArticle)) return undefined;
  const title = layout.title < 0 ? Math.max(kept.indexOf(true), 0) : layout.title;
  const end = title + (isDeclared ? SEARCH_RANGE.afterDeclared : SEARCH_RANGE.after);

  let price: Segment | undefined;
  let bestRank = 0;
  for (const segment of segments.slice(Math.max(0, title - SEARCH_RANGE.before), end)) {
    if (segment.digits === 0 || segment.words.length > MAX_PRICE_WORDS) continue;
    // Reading the amounts costs more than the rank, which most segments with digits are too low for.
    const markupRank = (isDeclared ? 1 : 0) + rankMarkup(layout, segment, title);
    if (markupRank + (declaredAmounts.size > 0 ? MATCH_RANK : 0) <= bestRank) continue;
    const amounts = readAmounts(segment);
    if (!amounts.some((amount) => amount > 0)) continue;
    const isMatch = amounts.some((amount) => declaredAmounts.has(amount));
    const rank = (isMatch ? MATCH_RANK : 0) + markupRank;
    if (rank > bestRank) [price, bestRank] = [segment, rank];
  }
  return price && { price, isCertain: bestRank >= 3 };
}

function readAmounts(segment: Segment): number[] {
  const { digits, chars, words } = segment;
  if (isPriceSegment(segment)) return findPrices(segment.getText()).map(({ amount }) => amount);
  // A stylesheet or a sibling block may supply the currency.
  const isBare = words.length <= 3 && chars - digits <= 3 && hasPriceClass(segment);
  return isBare ? [parseAmount(segment.getText())] : [];
}

/** Rates a price by its class, its brevity, its context and its distance from the title. */
export function rankMarkup(layout: PageLayout, segment: Segment, title: number): number {
  const { words, group, controlChars } = segment;
  let rank = words.length <= 5 ? 2 : words.length <= 8 ? 1 : 0;
  if (hasPriceClass(segment)) rank += 2;
  if (getLinkShare(segment) > 0.5) rank -= 2;
  if (controlChars > 0) rank -= 1;
  if (isOutsideOffer(layout, group, title)) rank -= 4;
  const distance = group.start - title;
  return rank - Math.log2(1 + (distance < 0 ? -4 * distance : distance) / 8);
}

/** Whether `group` is in another product's card, a menu or a filter. */
function isOutsideOffer({ siblingClasses, linkWords, words }: PageLayout, group: Group, title: number): boolean {
  for (let outer: Group | undefined = group; outer && !containsIndex(outer, title); outer = outer.parent) {
    const { tags, hints, index, parent } = outer;
    if (tags & (TAG.nav | TAG.footer | TAG.dialog) || hints & (HINT.related | HINT.footer)) return true;
    if (tags & TAG.item && (parent?.hints ?? 0) & HINT.filter) return true;
    const isRepeated = siblingClasses.getSize(index) >= 3 && tags & (TAG.styled | TAG.item);
    if (isRepeated && words.sumSpan(outer) < 100 && linkWords.sumSpan(outer) >= 2) return true;
  }
  return false;
}

/** The prices in meta tags and JSON-LD. A page that declares more than two products is a listing. */
function readDeclaredAmounts({ jsonLd, metaTags }: Page): Set<number> {
  const products = jsonLd.filter((item) => item.offers || item.hasVariant);
  const offers = (products.length <= 2 ? products : [])
    .flatMap((product) => [product, ...toArray(product.hasVariant).filter(isObject)])
    .flatMap((product) => toArray(product.offers).filter(isObject))
    .flatMap((offer) => [offer, ...toArray(offer.priceSpecification).filter(isObject)]);
  const values = [
    ...["product:price:amount", "og:price:amount", "price"].map((name) => metaTags.get(name)),
    ...offers.flatMap(({ price, lowPrice }) => [price, lowPrice]),
  ];
  return new Set(
    values
      .flatMap((value) => (typeof value === "string" ? [Number(value), parseAmount(value)] : value))
      .filter((amount): amount is number => typeof amount === "number" && amount > 0),
  );
}

import { HINT } from "../element-names.js";
import { findOfferPrice, hasPriceClass } from "../records/offer.js";
import { isPriceSegment, mayBePriced } from "../records/price-segments.js";
import { findRecordLists } from "../records/record-lists.js";
import type { Group, Segment } from "../segment-tree.js";
import { findGroups, type Rule } from "./rule.js";

/** The element around a price that also has the list price and the discount is at most this long. */
const MAX_PRICE_BOX_WORDS = 25;
/** The stock level is between the title and this many segments after the price. */
const MAX_STOCK_DISTANCE = 25;
const STOCK =
  /\b(?:in|out of|low|en|sin|de) stock\b|sold out|\bonly \d+ left|currently unavailable|back-?order|auf lager|lieferbar|ausverkauft|épuisé|agotado|esaurito|esgotado|op voorraad|uitverkocht|в наличии|在庫|有货|缺货|품절/i;

/** The training labels omit the purchase form, which has the price and the stock level. */
export const productOfferRule: Rule = {
  id: "offer-of-product",
  apply(labels) {
    const { segments, words, title } = labels.layout;
    const offer = findOfferPrice(labels);
    if (!offer) return;
    const { price } = offer;
    if (offer.isCertain) labels.offerIndex = price.group.start;
    labels.setSpan(price.group, true);

    let box = price.group;
    while (box.parent && words.sumSpan(box.parent) <= MAX_PRICE_BOX_WORDS) box = box.parent;
    const texts = new Set([price.hash]);
    for (const part of segments.slice(box.start, box.end)) {
      if (!texts.has(part.hash) && part.controlChars === 0 && (isPriceSegment(part) || isPriceFragment(part)))
        labels.setSpan(part.group, true);
      texts.add(part.hash);
    }
    const { start, end } = price.group;
    const stock = segments
      .slice(title >= 0 ? Math.min(title, start) : start, end + MAX_STOCK_DISTANCE)
      .find(isStockLevel);
    if (stock) labels.setSpan(stock.group, true);
  },
};

/** Below a product, other products and customer reviews are what related stories and comments are below an article. */
export const afterProductRule: Rule = {
  id: "after-product",
  apply(labels) {
    const { layout, scores, offerIndex } = labels;
    if (offerIndex < 0 || !layout.kind.isDeclaredProduct) return;
    const kept = labels.getKeptWords();
    const lastPrice = layout.segments.findLastIndex(
      (segment, i) => i > offerIndex && labels.kept[i] && segment.words.length < 12 && isPriceSegment(segment),
    );
    const isLaterPriced = (groups: Group[]) =>
      (groups.at(-1) as Group).start > offerIndex && mayBePriced(layout, groups);
    for (const list of lastPrice < 0 ? [] : findRecordLists(layout, scores, lastPrice + 1, isLaterPriced)) {
      if (!list.isPriced || list.start <= offerIndex) continue;
      for (const { group, href, hasImage } of list.items) if (href && hasImage) labels.setSpan(group, false);
    }
    for (const group of findGroups(layout, HINT.review)) {
      const isReviews = group.hints & HINT.review && group.start > offerIndex && group.end - group.start > 8;
      // A page that reviews a product, or has no description, needs its reviews.
      if (
        isReviews &&
        !layout.kind.isDeclaredArticle &&
        kept.sumRange(0, group.start) >= 50 &&
        labels.getMeanScore(group) < 0.75
      )
        labels.setSpan(group, false);
    }
  },
};

/** The currency or the cents in a block of their own. */
const isPriceFragment = (part: Segment) => part.chars <= 8 && part.digits + part.currencies > 0 && hasPriceClass(part);

/** Themes include a hidden "Sold out" badge or button for a script to show. */
const isStockLevel = (part: Segment) =>
  part.words.length <= 10 &&
  part.controlChars + part.linkChars === 0 &&
  !(part.group.hints & HINT.unseen) &&
  !/^sale\b|price/i.test(part.getText()) &&
  STOCK.test(part.getText());

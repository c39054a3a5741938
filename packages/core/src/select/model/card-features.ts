import type { Group, MediaNode, Segment } from "../segment-tree.js";
import type { FeatureTable } from "./feature-table.js";
import type { PageLayout } from "./layout.js";
import { computeRatio, PrefixSums } from "./sums.js";

export const CARD_COLUMN_COUNT = 8;

/**
 * Fills the features of a segment's position in a product grid, a thread or another list of similar items (cards). At
 * most one of a page's lists is its content, so each list is compared with the largest.
 */
export function fillCardFeatures(table: FeatureTable, column: number, layout: PageLayout): void {
  const { segments, cards, words, templates } = layout;
  const { prices, images } = countPricesAndImages(layout);
  let maxWords = 0;
  let maxPrices = 0;
  for (let i = 0; i < segments.length; i++) {
    const list = cards[(segments[i] as Segment).group.index];
    if (!list) continue;
    maxWords = Math.max(maxWords, words.sumSpan(list));
    maxPrices = Math.max(maxPrices, prices.sumSpan(list));
  }
  for (let i = 0; i < segments.length; i++) {
    const { group } = segments[i] as Segment;
    const list = cards[group.index];
    table.seekCell(i, column);
    if (!list) {
      for (let k = 0; k < CARD_COLUMN_COUNT; k++) table.writeInteger(0);
      continue;
    }
    let card = group;
    while (card.parent !== list) card = card.parent as Group;
    table.writeMagnitude(words.sumSpan(card), 50);
    table.writeShare(words.sumSpan(group) / words.sumSpan(card));
    table.writeMagnitude(words.sumRange(list.start, i), 200);
    table.writeMagnitude(words.sumSpan(list), 300);
    table.writeMagnitude(templates.getSize(i) / list.children.length, 1);
    table.writeShare(words.sumSpan(list) / maxWords);
    table.writeShare(computeRatio(prices.sumSpan(list), maxPrices));
    table.writeMagnitude(images.sumSpan(list) / list.children.length, 1);
  }
}

function countPricesAndImages({ segments, mediaNodes }: PageLayout) {
  const prices = new PrefixSums(segments.length);
  const images = new PrefixSums(segments.length);
  for (let i = 0, next = 0; i < segments.length; i++) {
    const segment = segments[i] as Segment;
    let imageCount = segment.images;
    for (; next < mediaNodes.length && (mediaNodes[next] as MediaNode).nextSegmentIndex === i; next++) imageCount++;
    prices.appendValue(segment.currencies > 0 && segment.words.length < 8 ? 1 : 0);
    images.appendValue(imageCount);
  }
  return { prices, images };
}

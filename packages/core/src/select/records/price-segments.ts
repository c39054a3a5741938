import { hasPrice } from "../../html/price.js";
import type { Group, Segment, SegmentTree } from "../segment-tree.js";

/** A longer text is a sentence that mentions a price. Labels for screen readers make a price up to this long. */
export const MAX_PRICE_WORDS = 24;

/** Whether the segment is a short text that contains an amount of money. */
export function isPriceSegment(segment: Segment): boolean {
  segment.hasPrice ??= segment.digits > 0 && segment.words.length <= MAX_PRICE_WORDS && hasPrice(segment.getText());
  return segment.hasPrice;
}

/** A list is priced if most of its items, of which it has at least three, have a price. */
export function mayBePriced({ segments }: SegmentTree, groups: readonly Group[]): boolean {
  let pricedCount = 0;
  for (const { start, end } of groups) {
    let i = start;
    while (i < end && !isPriceSegment(segments[i] as Segment)) i++;
    if (i < end && ++pricedCount === 2) return true;
  }
  return false;
}

import { HINT, TAG } from "../element-names.js";
import { getLinkShare } from "../model/layout.js";
import { findContentLists } from "../records/content-lists.js";
import { isPriceSegment } from "../records/price-segments.js";
import type { RecordItem } from "../records/record-item.js";
import type { RecordList } from "../records/record-lists.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Segment } from "../segment-tree.js";
import type { Rule } from "./rule.js";

/** The training labels omit most product grids, so the model scores them too low. */
export const recordListRule: Rule = {
  id: "record-of-listing",
  apply(labels) {
    const { segments } = labels.layout;
    const names = new Set<number>();
    for (const list of findContentLists(labels)) {
      // A page may render its list twice, as a grid and as rows.
      if (list.items.filter(({ name }) => names.has(name.hash)).length > 0.5 * list.items.length) continue;
      for (const item of list.items) {
        names.add(item.name.hash);
        const wasKept = labels.kept[item.name.group.start] === true;
        const texts = new Set([item.name.hash]);
        for (const part of segments.slice(item.group.start, item.group.end)) {
          const isRepeat = texts.has(part.hash);
          texts.add(part.hash);
          if (part === item.name) labels.setSpan(part.group, true);
          else if (isRepeat && (part.hash === item.name.hash || item.prices.includes(part)))
            labels.setSpan(part.group, false);
          else if (isMainPrice(item, part)) labels.setSpan(part.group, true);
          else if (list.isLabel(part) && isAction(item, part)) labels.setSpan(part.group, false);
          else if (!wasKept && !isRepeat && isDetail(list, item, part)) labels.setSpan(part.group, true);
        }
      }
      const heading = segments[list.start - 1];
      if (heading?.level && heading.controlChars === 0 && !(heading.group.hints & HINT.unseen))
        labels.setSpan(heading.group, true);
      if (isCompact(labels, list)) for (const item of list.items) labels.records.push(item);
    }
  },
};

/** Further amounts are variants, instalments or shipping costs. */
function isMainPrice({ prices }: RecordItem, part: Segment): boolean {
  const index = prices.indexOf(part);
  return index >= 0 && (index < 2 || (index < 4 && part.words.length < 6));
}

const ACTION = /^(?:view|read|learn|shop|buy|add|see|more|quick|details|choose|select)\b/i;

/** A button, or a link such as "View details" that repeats the item's own. */
const isAction = ({ href }: RecordItem, part: Segment) =>
  part.controlChars > 0.5 * part.chars ||
  (part.href === href && getLinkShare(part) > 0.9 && ACTION.test(part.getText()));

/** The scores within a dropped item mean little, so a short item keeps all of its own text. */
const isDetail = (list: RecordList, { group, href }: RecordItem, part: Segment) =>
  group.end - group.start <= 5 &&
  !(list.isPriced && list.isLabel(part)) &&
  part.controlChars === 0 &&
  (part.href === href || getLinkShare(part) < 0.5);

const MAX_COMPACT_WORDS = 90;

/** Whether the items read well as one line each. Pricing plans and the sections of an article or a manual keep their headings and blocks. */
function isCompact(labels: SegmentLabels, { items, isPriced, start, end }: RecordList): boolean {
  const { segments, inheritedTags, kind } = labels.layout;
  const kept = labels.getKeptWords();
  const hasBlocks = segments
    .slice(start, end)
    .some(({ group, codeChars }) => codeChars > 0 || (inheritedTags[group.index] as number) & (TAG.pre | TAG.table));
  const compactItems = items.filter(
    ({ group, name, href, hasImage }) =>
      kept.sumSpan(group) <= MAX_COMPACT_WORDS && href !== "" && (name.href === href || (hasImage && isPriced)),
  );
  const isArticleBody = kind.isDeclaredArticle && kept.sumRange(start, end) < 0.9 * kept.total;
  return !hasBlocks && !isArticleBody && compactItems.length >= 0.8 * items.length;
}

/** A card that is content is incomplete without its price, wherever on the page it is. */
export const cardPriceRule: Rule = {
  id: "price-of-kept-card",
  apply(labels) {
    const { segments, cards, words } = labels.layout;
    const kept = labels.getKeptWords();
    for (let i = 0; i < segments.length; i++) {
      const segment = segments[i] as Segment;
      const list = cards[segment.group.index];
      if (!list || labels.kept[i] || segment.digits === 0 || segment.words.length > 8 || labels.rules[i]) continue;
      let card = segment.group;
      while (card.parent && card.parent !== list) card = card.parent;
      if (kept.sumSpan(card) >= 0.4 * words.sumSpan(card) && isPriceSegment(segment))
        labels.setSpan(segment.group, true);
    }
  },
};

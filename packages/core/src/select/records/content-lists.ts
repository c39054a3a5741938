import { HINT, TAG } from "../element-names.js";
import type { PageLayout } from "../model/layout.js";
import { containsIndex, SegmentRange } from "../model/sums.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import { mayBePriced } from "./price-segments.js";
import { findRecordLists, type RecordList } from "./record-lists.js";

/** A list that follows more kept words than this is an appendix to the content, such as related articles. */
const MAX_INTRODUCTION_WORDS = 450;
/** The weights of about four product cards, and of about ten teasers. */
const MIN_PRICED_WEIGHT = 60;
const MIN_UNPRICED_WEIGHT = 100;
/** Fewer items without a price cannot reach `MIN_UNPRICED_WEIGHT`. */
const MIN_UNPRICED_ITEMS = 5;
/** The minimum for a list without prices that directly follows the page's introduction. */
const MIN_INTRODUCED_ITEMS = 4;
/** The weight of about twenty product cards, which is more than a row of recommendations has. */
const MIN_GRID_WEIGHT = 300;
/** Shops declare a product or an article on listings too. This many priced items outweigh the declaration. */
const MIN_GRID_ITEMS = 8;

/** The lists that are the subject of the page: its main list, and others of comparable weight. */
export function findContentLists(labels: SegmentLabels): RecordList[] {
  const { layout, scores } = labels;
  const kept = labels.getKeptWords();
  let maxStart = 0;
  while (maxStart < scores.length && kept.sumRange(0, maxStart) <= MAX_INTRODUCTION_WORDS) maxStart++;
  const lists = findRecordLists(layout, scores, maxStart, (groups) => mayBeContent(labels, groups)).filter((list) =>
    isContentList(labels, list),
  );
  return lists.filter(({ weight }) => weight >= 0.5 * (lists[0] as RecordList).weight);
}

/** Conditions that `isContentList` implies, which need no parsed items. */
function mayBeContent(labels: SegmentLabels, groups: Group[]): boolean {
  const { layout, offerIndex } = labels;
  const { isDeclaredArticle, isDeclaredProduct } = layout.kind;
  if (!isDeclaredArticle && !isDeclaredProduct)
    return groups.length >= MIN_INTRODUCED_ITEMS || mayBePriced(layout, groups);
  const span = new SegmentRange((groups[0] as Group).start, (groups.at(-1) as Group).end);
  if (isDeclaredProduct && offerIndex >= 0 && !containsIndex(span, offerIndex)) return false;
  const isKept = labels.getKeptWords().sumSpan(span) > 0;
  if (!isKept && groups.length < MIN_GRID_ITEMS) return false;
  const hasFields = groups.some(({ children }) => children.length > 0);
  return (
    (isKept && !isDeclaredProduct && hasFields && groups.length >= MIN_UNPRICED_ITEMS) || mayBePriced(layout, groups)
  );
}

function isContentList(labels: SegmentLabels, list: RecordList): boolean {
  const { layout, offerIndex } = labels;
  const { kind, title, sections } = layout;
  const { items, weight, isPriced, start, end } = list;
  const isArticle = kind.isDeclaredArticle;
  const isProduct = kind.isDeclaredProduct;
  const isListing = kind.isDeclaredListing;
  // The price nearest the title of a listing is its first item's, or a promotion's.
  const hasOffer = offerIndex >= 0 && !containsIndex(list, offerIndex) && !isListing;
  if (hasOffer && (isProduct || weight < MIN_GRID_WEIGHT)) return false;

  const isKept = items.filter(({ name }) => labels.kept[name.group.start]).length >= 0.5 * items.length;
  const isRecommendation =
    (kind.hasProductPath && !isListing && (hasOffer || isCarousel(list))) ||
    (hasRelatedHeading(layout, list) && !(isListing && weight >= MIN_GRID_WEIGHT));
  if (!isKept && (isRecommendation || (end <= title && (isArticle || !isPriced)))) return false;

  if (isPriced) {
    const followsTitle = sections[title] !== undefined && containsIndex(sections[title], start - 1);
    if (weight >= MIN_PRICED_WEIGHT || followsTitle || (isListing && start > title))
      return isKept || !(isArticle || isProduct) || items.length >= MIN_GRID_ITEMS;
  }
  // The posts of a thread link to their authors. A topic's index has a similar URL, and linked headlines.
  const hasHeadlines = items.every(({ name }) => name.level > 0 && name.href !== "" && name.words.length > 2);
  if (isProduct || (!hasHeadlines && kind.isLikelyForum)) return false;
  if (isArticle) return isKept && weight >= MIN_UNPRICED_WEIGHT;
  return weight >= MIN_UNPRICED_WEIGHT || isAfterIntroduction(labels, list);
}

const CAROUSEL_TOKENS = hashWords("carousel slider slide swiper slick");

const isCarousel = ({ items: [item] }: RecordList) =>
  [item?.group, item?.group.parent].some((group) => CAROUSEL_TOKENS.some((token) => group?.tokens.includes(token)));

function hasRelatedHeading({ segments, keywordHints, title }: PageLayout, { start }: RecordList): boolean {
  return segments
    .slice(Math.max(title + 1, start - 2), start)
    .some(({ group, level }) => level > 0 && (keywordHints[group.index] as number) & HINT.related);
}

/** Whether the list follows the title and its introduction in one container, and is the last content of the page. */
function isAfterIntroduction(labels: SegmentLabels, { start, end, items, isPriced }: RecordList): boolean {
  const { segments, sections, title, inheritedTags, root } = labels.layout;
  const section = sections[title];
  // The list may have a heading of its own.
  const previous = segments[start - 1]?.level && start - 1 !== title ? start - 2 : start - 1;
  let container = items[0]?.group.parent;
  while (container && !containsIndex(container, title)) container = container.parent;
  const last = segments[previous];
  if (!section || !last || container === root) return false;
  return (
    !((inheritedTags[last.group.index] as number) & TAG.article) &&
    items.length >= (isPriced ? 3 : MIN_INTRODUCED_ITEMS) &&
    containsIndex(section, previous) &&
    labels.kept[previous] === true &&
    labels.getKeptWords().sumRange(end, labels.kept.length) < 20
  );
}

import { TAG } from "../element-names.js";
import type { PageLayout } from "../model/layout.js";
import { containsIndex, PrefixSums, SegmentRange } from "../model/sums.js";
import type { SegmentLabels } from "../segment-labels.js";
import type { Group, Segment } from "../segment-tree.js";
import { allocateArray } from "../typed-arrays.js";
import type { Rule } from "./rule.js";

const MIN_DUPLICATE_WORDS = 40;
const MAX_ITEM_WORDS = 300;
const MIN_THREAD_ITEMS = 3;
const MAX_SECTION_SEGMENTS = 16;

/** Responsive pages duplicate their text for each screen size. Documentation may legitimately repeat a paragraph. */
export const duplicateRule: Rule = {
  id: "repeat",
  apply(labels) {
    const { segments, inheritedTags, words, texts } = labels.layout;
    /** The first kept segment with each repeated text. */
    const seen = new Map<number, Group>();
    let uniqueWords: UniqueWords | undefined;
    /** The last heading or bold label with a text of its own. */
    let heading = -1;
    let start = 0;
    let last = 0;
    for (let i = 0; i < segments.length; i++) {
      if (!labels.kept[i]) continue;
      const { hash, group, level, boldChars, chars } = segments[i] as Segment;
      const first = texts.getSize(i) > 1 ? seen.getOrInsert(hash, group) : group;
      const isDuplicateHeading = level > 0 && hash === last;
      last = hash;
      if (first === group) {
        start = i + 1;
        if (level > 0 || (boldChars === chars && chars < 40)) heading = i;
        continue;
      }
      uniqueWords ??= sumUniqueWords(labels);
      if (
        (inheritedTags[group.index] as number) & (TAG.pre | TAG.table | TAG.quote | TAG.details) ||
        isSharedByItems(labels.layout, first, group, uniqueWords) ||
        isRepeatedUnderNewHeading(labels.layout, first, group, heading)
      )
        start = i + 1;
      const run = new SegmentRange(start, i + 1);
      if (isDuplicateHeading) labels.setSpan(group, false);
      else if (words.sumSpan(run) >= MIN_DUPLICATE_WORDS)
        labels.setSpan(words.sumRange(start, i) < MIN_DUPLICATE_WORDS ? run : group, false);
      else if (words.sumSpan(run) >= 15 && labels.getMeanScore(run) < 0.75) labels.setSpan(run, false);
    }
  },
};

/** A meal plan or a timetable repeats the author's lines, each time under another heading. */
const isRepeatedUnderNewHeading = ({ segments, words }: PageLayout, first: Group, copy: Group, heading: number) =>
  heading > first.start &&
  copy.start - heading <= MAX_SECTION_SEGMENTS &&
  first.signature === copy.signature &&
  first.parent?.signature === copy.parent?.signature &&
  segments[copy.start]?.linkChars === 0 &&
  (first.parent === copy.parent || words.sumSpan(copy) < 30) &&
  !(copy.tags & TAG.styled && !(copy.tags & TAG.item));

/** Prefix sums of words, counting only the first segment with each text. */
interface UniqueWords {
  all: PrefixSums;
  /** Among the kept segments. */
  kept: PrefixSums;
}

function sumUniqueWords({ layout: { texts, sizes }, kept }: SegmentLabels): UniqueWords {
  const isSeen = allocateArray(Uint8Array, kept.length);
  const sums = { all: new PrefixSums(kept.length), kept: new PrefixSums(kept.length) };
  for (let i = 0; i < kept.length; i++) {
    const text = texts.representatives[i] as number;
    sums.all.appendValue(text === i ? (sizes[i] as number) : 0);
    sums.kept.appendValue(kept[i] && !isSeen[text] ? (sizes[i] as number) : 0);
    if (kept[i]) isSeen[text] = 1;
  }
  return sums;
}

/**
 * Sibling items, such as two pricing plans, may share text that each needs to be complete. In a thread, another author
 * or date is enough to make a post distinct.
 */
function isSharedByItems(
  { words, siblingClasses }: PageLayout,
  first: Group,
  copy: Group,
  uniqueWords: UniqueWords,
): boolean {
  let item = copy;
  while (item.parent && !containsIndex(item.parent, first.start)) item = item.parent;
  let other = first;
  while (other.parent && other.parent !== item.parent) other = other.parent;
  if (item.signature !== other.signature || words.sumSpan(item) >= MAX_ITEM_WORDS) return false;
  const isDistinctPost = siblingClasses.getSize(item.index) >= MIN_THREAD_ITEMS && uniqueWords.all.sumSpan(item) > 0;
  return isDistinctPost || uniqueWords.kept.sumSpan(item) > 0.1 * words.sumSpan(item);
}

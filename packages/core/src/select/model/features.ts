import { HINT, TAG } from "../element-names.js";
import type { Group, Segment } from "../segment-tree.js";
import { allocateArray } from "../typed-arrays.js";
import { CARD_COLUMN_COUNT, fillCardFeatures } from "./card-features.js";
import { FeatureTable } from "./feature-table.js";
import { fillGroupFeatures, GROUP_COLUMN_COUNT } from "./group-features.js";
import type { PageLayout } from "./layout.js";
import type { LinearScores } from "./linear.js";
import { fillPageFeatures, PAGE_COLUMN_COUNT } from "./page-features.js";
import { fillSegmentFeatures, SEGMENT_COLUMN_COUNT } from "./segment-features.js";
import { computeWeightedSums } from "./sums.js";
import { computeTextOverlaps } from "./text-overlaps.js";

/** The tags and hints that only the linear models use, since the trees gain nothing from them. */
const UNUSED_TAGS = TAG.heading | TAG.control | TAG.link | TAG.styled;
const UNUSED_HINTS = HINT.signature | HINT.note | HINT.embed;
const TAG_BITS = Object.values(TAG).filter((bit) => !(bit & UNUSED_TAGS));
const HINT_BITS = Object.values(HINT).filter((bit) => !(bit & UNUSED_HINTS));
/** A name on a larger share of the page's words describes the page, as in `has-sidebar`. */
const MAX_HINT_SHARE = 0.8;

export const FEATURE_COUNT =
  SEGMENT_COLUMN_COUNT +
  GROUP_COLUMN_COUNT +
  TAG_BITS.length +
  HINT_BITS.length +
  PAGE_COLUMN_COUNT +
  CARD_COLUMN_COUNT;

/** Computes one row per segment for the boosted trees, in both training and inference. */
export function computeFeatures(layout: PageLayout, { markup, text }: LinearScores, buffer?: Uint8Array): FeatureTable {
  const { segments, sizes } = layout;
  const table = new FeatureTable(segments.length, FEATURE_COUNT, buffer);
  const { repeatedShares, topicShares, descriptionShares } = computeTextOverlaps(layout);
  const signals = {
    markup,
    text,
    repeatedShares,
    topicShares,
    descriptionShares,
    textSums: computeWeightedSums(text, sizes),
  };
  fillSegmentFeatures(table, layout, signals);
  table.seekCell(0, SEGMENT_COLUMN_COUNT);
  fillGroupFeatures(table, layout, signals);
  table.fillBits(selectSegmentValues(segments, layout.inheritedTags), TAG_BITS);
  table.fillBits(selectSegmentValues(segments, computeInheritedHints(layout)), HINT_BITS);
  fillPageFeatures(table, layout);
  fillCardFeatures(table, FEATURE_COUNT - CARD_COLUMN_COUNT, layout);
  table.assertColumnCount(FEATURE_COUNT);
  return table;
}

function computeInheritedHints({ groups, words, keywordHints }: PageLayout): Int32Array {
  const inheritedHints = allocateArray(Int32Array, groups.length);
  for (let i = groups.length - 1; i >= 0; i--) {
    const group = groups[i] as Group;
    if (group.parent && words.sumSpan(group) < MAX_HINT_SHARE * words.total)
      inheritedHints[i] = group.hints | (keywordHints[i] as number) | (inheritedHints[group.parent.index] as number);
  }
  return inheritedHints;
}

function selectSegmentValues(segments: readonly Segment[], groupValues: Int32Array): Int32Array {
  const values = allocateArray(Int32Array, segments.length);
  for (let i = 0; i < values.length; i++) values[i] = groupValues[(segments[i] as Segment).group.index] as number;
  return values;
}

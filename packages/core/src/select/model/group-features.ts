import type { Group, Segment } from "../segment-tree.js";
import { allocateArray } from "../typed-arrays.js";
import { FeatureTable } from "./feature-table.js";
import type { PageLayout } from "./layout.js";
import { SCORE_SCALE, type SegmentSignals } from "./segment-features.js";
import { computeRatio, computeWeightedSums, containsIndex, PrefixSums } from "./sums.js";

const COLUMNS_PER_GROUP = 16;
const ANCESTOR_COUNT = 3;
export const GROUP_COLUMN_COUNT = COLUMNS_PER_GROUP * (ANCESTOR_COUNT + 3);

/** A band is a segment's largest ancestor with less than this share of the page's words. */
const MAX_BAND_SHARE = 0.3;

const sharedBuffer = new Uint8Array(1 << 15);

/**
 * Fills the features of each segment's nearest ancestors, its list of cards, its band and its branch, which is its
 * largest ancestor without the title.
 */
export function fillGroupFeatures(table: FeatureTable, layout: PageLayout, signals: SegmentSignals): void {
  const { segments, groups, cards, root, words, title } = layout;
  const groupTable = computeGroupTable(layout, signals);
  const rows = allocateArray(Int32Array, segments.length);
  for (let i = 0; i < rows.length; i++) rows[i] = (segments[i] as Segment).group.index;
  for (let level = 0; level < ANCESTOR_COUNT; level++) {
    for (let i = 0; i < rows.length; i++) rows[i] = ((groups[rows[i] as number] as Group).parent ?? root).index;
    table.fillFromRows(groupTable, rows);
  }
  for (let i = 0; i < rows.length; i++) rows[i] = cards[(segments[i] as Segment).group.index]?.index ?? groups.length;
  table.fillFromRows(groupTable, rows);
  findLargestAncestors(rows, layout, (group) => words.sumSpan(group) < MAX_BAND_SHARE * words.total);
  table.fillFromRows(groupTable, rows);
  findLargestAncestors(rows, layout, (group) => title >= 0 && !containsIndex(group, title));
  table.fillFromRows(groupTable, rows);
}

/** Sets `rows` to each segment's largest ancestor that satisfies `predicate`, or to the row for a missing group. */
function findLargestAncestors(rows: Int32Array, { root, groups }: PageLayout, predicate: (group: Group) => boolean) {
  const stack = [root];
  for (let group = stack.pop(); group; group = stack.pop()) {
    const { start, end, index, children } = group;
    if (children.length === 0) rows[start] = groups.length;
    else if (predicate(group)) for (let i = start; i < end; i++) rows[i] = index;
    else for (let i = 0; i < children.length; i++) stack.push(children[i] as Group);
  }
}

/** A row for each group with children and for the root, and a final row of zeros for a missing group. */
function computeGroupTable(layout: PageLayout, signals: SegmentSignals): FeatureTable {
  const { segments, sizes, groups, words, linkWords, prose, title, siblingClasses } = layout;
  const markupSums = computeWeightedSums(signals.markup, sizes);
  const repeatedWords = computeWeightedSums(signals.repeatedShares, sizes);
  const topicWords = computeWeightedSums(signals.topicShares, sizes);
  const headings = new PrefixSums(segments.length);
  const prices = new PrefixSums(segments.length);
  const controls = new PrefixSums(segments.length);
  for (let i = 0; i < segments.length; i++) {
    headings.appendValue((segments[i] as Segment).level > 0 ? 1 : 0);
    prices.appendValue((segments[i] as Segment).currencies > 0 ? 1 : 0);
    controls.appendValue((segments[i] as Segment).controlChars > 0 ? 1 : 0);
  }

  const table = new FeatureTable(groups.length + 1, COLUMNS_PER_GROUP, sharedBuffer);
  for (let i = 0; i < groups.length; i++) {
    const group = groups[i] as Group;
    if (group.children.length === 0 && group.parent) continue;
    const { start, end } = group;
    const size = words.sumSpan(group);
    table.seekCell(i, 0);
    table.writeShare(size / words.total);
    table.writeMagnitude(size / (end - start), 15);
    table.writeShare(linkWords.sumSpan(group) / size);
    table.writeShare(computeRatio(prose.sumSpan(group), prose.total));
    table.writeMagnitude(group.children.length, 10);
    table.writeMagnitude(siblingClasses.getSize(i), 6);
    table.writeMagnitude(start > title ? 5 + prose.sumRange(title, start) : end > title ? 0 : -5, 300);
    table.writeMagnitude(signals.text[start] as number, SCORE_SCALE);
    table.writeMagnitude(signals.markup[start] as number, SCORE_SCALE);
    table.writeMagnitude(signals.textSums.sumSpan(group) / size, SCORE_SCALE);
    table.writeMagnitude(markupSums.sumSpan(group) / size, SCORE_SCALE);
    table.writeShare(repeatedWords.sumSpan(group) / size);
    table.writeMagnitude(topicWords.sumSpan(group) / size, 0.15);
    table.writeShare(headings.sumSpan(group) / (end - start));
    table.writeShare(prices.sumSpan(group) / (end - start));
    table.writeShare(controls.sumSpan(group) / (end - start));
  }
  table.assertColumnCount(COLUMNS_PER_GROUP);
  table.seekCell(groups.length, 0);
  for (let column = 0; column < COLUMNS_PER_GROUP; column++) table.writeInteger(0);
  return table;
}

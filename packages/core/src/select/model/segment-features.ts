import type { Group, Segment } from "../segment-tree.js";
import { isSentenceEnd } from "../text-stats.js";
import { allocateArray } from "../typed-arrays.js";
import type { FeatureTable } from "./feature-table.js";
import type { PageLayout } from "./layout.js";
import type { LinearScores } from "./linear.js";
import { computeRatio, containsIndex, type PrefixSums, type Span } from "./sums.js";
import type { TextOverlaps } from "./text-overlaps.js";

/** Values for each segment, from which both its own features and those of its groups are computed. */
export interface SegmentSignals extends LinearScores, TextOverlaps {
  /** Prefix sums of `text`, weighted by word count. */
  textSums: PrefixSums;
}

const PARTS = [
  { fill: fillTextFeatures, columnCount: 17 },
  { fill: fillPositionFeatures, columnCount: 8 },
  { fill: fillTemplateFeatures, columnCount: 8 },
  { fill: fillNeighbourFeatures, columnCount: 10 },
];
export const SEGMENT_COLUMN_COUNT = PARTS.reduce((sum, { columnCount }) => sum + columnCount, 0);

/** The scale of the linear models' log-odds, for `writeMagnitude`. */
export const SCORE_SCALE = 3;

/** Fills the first columns, with each segment's text, position, template and neighbours. */
export function fillSegmentFeatures(table: FeatureTable, layout: PageLayout, signals: SegmentSignals): void {
  let column = 0;
  for (const { fill, columnCount } of PARTS) {
    fill(table, column, layout, signals);
    column += columnCount;
    table.assertColumnCount(column);
  }
}

const HASH = 0x23;
const SLASH = 0x2f;

function fillTextFeatures(table: FeatureTable, column: number, layout: PageLayout, signals: SegmentSignals): void {
  const { segments, sizes, linkShares, texts } = layout;
  for (let i = 0; i < segments.length; i++) {
    const segment = segments[i] as Segment;
    const size = sizes[i] as number;
    const hrefStart = segment.href === "" ? 0 : segment.href.charCodeAt(0);
    table.seekCell(i, column);
    table.writeMagnitude(signals.markup[i] as number, SCORE_SCALE);
    table.writeMagnitude(signals.text[i] as number, SCORE_SCALE);
    table.writeMagnitude(segment.words.length, 15);
    table.writeInteger(segment.level);
    table.writeShare(linkShares[i] as number);
    table.writeInteger(hrefStart === 0 ? 0 : hrefStart === HASH ? 1 : hrefStart === SLASH ? 2 : 3);
    table.writeShare(segment.controlChars / segment.chars);
    table.writeShare(segment.digits / segment.chars);
    table.writeMagnitude(segment.capitalized / size, 1);
    table.writeMagnitude(segment.stops, 4);
    table.writeMagnitude(segment.symbols / size, 0.3);
    table.writeInteger(isSentenceEnd(segment.last) ? 1 : 0);
    table.writeMagnitude(texts.getSize(i), 4);
    table.writeMagnitude(texts.positions[i] as number, 4);
    table.writeShare(signals.repeatedShares[i] as number);
    table.writeShare(signals.topicShares[i] as number);
    table.writeShare(signals.descriptionShares[i] as number);
  }
}

function fillPositionFeatures(table: FeatureTable, column: number, layout: PageLayout): void {
  const { segments, words, prose, title, densest, root } = layout;
  const titleGroup = title < 0 ? root : (segments[title] as Segment).group;
  const sharedWithTitle = measureCommonAncestors(layout, titleGroup, (ancestor) => words.sumSpan(ancestor));
  const stepsFromDensest = measureCommonAncestors(layout, densest, (_, stepCount) => stepCount);
  for (let i = 0; i < segments.length; i++) {
    table.seekCell(i, column);
    table.writeShare(i / segments.length);
    table.writeShare(words.sumRange(0, i) / words.total);
    table.writeShare(Math.min(1, computeRatio(prose.sumRange(0, i), prose.total)));
    table.writeMagnitude(title < 0 ? -1e4 : i - title, 20);
    table.writeMagnitude(title < 0 ? 0 : i > title ? 5 + prose.sumRange(title, i) : -5 - prose.sumRange(i, title), 300);
    table.writeShare(title < 0 ? 0 : (sharedWithTitle[i] as number) / words.total);
    table.writeMagnitude(
      containsIndex(densest, i) ? 0 : i < densest.start ? i - densest.start : i - densest.end + 1,
      20,
    );
    table.writeMagnitude(stepsFromDensest[i] as number, 8);
  }
}

/** For each segment, `measure` of its lowest common ancestor with `origin`, which is `stepCount` levels above `origin`. */
function measureCommonAncestors(
  { segments }: PageLayout,
  origin: Group,
  measure: (ancestor: Group, stepCount: number) => number,
): Int32Array {
  const values = allocateArray(Int32Array, segments.length);
  let { start, start: end } = origin;
  for (let ancestor: Group | undefined = origin, stepCount = 0; ancestor; ancestor = ancestor.parent, stepCount++) {
    const value = measure(ancestor, stepCount);
    while (start > ancestor.start) values[--start] = value;
    while (end < ancestor.end) values[end++] = value;
  }
  return values;
}

function fillTemplateFeatures(table: FeatureTable, column: number, layout: PageLayout, signals: SegmentSignals): void {
  const { segments, sizes, linkShares, words, templates, texts } = layout;
  const isFirstCopy = allocateArray(Float32Array, segments.length);
  for (let i = 0; i < segments.length; i++) isFirstCopy[i] = texts.positions[i] === 0 ? 1 : 0;
  const varieties = templates.computeMeans(isFirstCopy);
  const meanSizes = templates.computeMeans(sizes);
  const meanLinkShares = templates.computeMeans(linkShares);
  const meanTextScores = templates.computeMeans(signals.text);
  const meanMarkupScores = templates.computeMeans(signals.markup);
  for (let i = 0; i < segments.length; i++) {
    const count = templates.getSize(i);
    table.seekCell(i, column);
    table.writeMagnitude(count, 10);
    table.writeMagnitude(templates.positions[i] as number, 10);
    table.writeMagnitude(meanSizes[i] as number, 15);
    table.writeMagnitude((count * (meanSizes[i] as number)) / words.total, 0.15);
    table.writeShare(meanLinkShares[i] as number);
    table.writeShare(varieties[i] as number);
    table.writeMagnitude(meanTextScores[i] as number, SCORE_SCALE);
    table.writeMagnitude(meanMarkupScores[i] as number, SCORE_SCALE);
  }
}

function fillNeighbourFeatures(table: FeatureTable, column: number, layout: PageLayout, signals: SegmentSignals): void {
  const { segments, words, linkWords, linkShares, sections } = layout;
  for (let i = 0; i < segments.length; i++) {
    const section = sections[i] as Span;
    const sectionSize = words.sumSpan(section);
    const previous = Math.max(i - 1, 0);
    const next = Math.min(i + 1, segments.length - 1);
    table.seekCell(i, column);
    table.writeInteger((segments[section.start] as Segment).level);
    table.writeMagnitude(sectionSize, 100);
    table.writeShare(linkWords.sumSpan(section) / sectionSize);
    table.writeMagnitude(signals.textSums.sumSpan(section) / sectionSize, SCORE_SCALE);
    table.writeShare(linkWords.sumRange(i - 5, i + 6) / words.sumRange(i - 5, i + 6));
    table.writeMagnitude(signals.text[previous] as number, SCORE_SCALE);
    table.writeInteger((segments[previous] as Segment).level);
    table.writeMagnitude(signals.text[next] as number, SCORE_SCALE);
    table.writeShare(linkShares[next] as number);
    table.writeInteger((segments[next] as Segment).group.parent === (segments[i] as Segment).group.parent ? 1 : 0);
  }
}

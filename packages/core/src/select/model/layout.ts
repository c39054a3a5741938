import { createPageArray } from "../../html/arrays.js";
import type { Page } from "../../html/page.js";
import { matchKeywords } from "../keywords.js";
import type { Group, Segment, SegmentTree } from "../segment-tree.js";
import { combineHash } from "../text-stats.js";
import { allocateArray } from "../typed-arrays.js";
import { EquivalenceClasses } from "./equivalence-classes.js";
import { classifyPageKind, type PageKind } from "./page-kind.js";
import { PrefixSums, SegmentRange, type Span } from "./sums.js";
import { findTitle } from "./title.js";

/** The structure of a page before scoring, from which features are computed. */
export interface PageLayout extends SegmentTree {
  page: Page;
  kind: PageKind;
  root: Group;
  /** Each segment's word count, and at least 1. */
  sizes: Float32Array;
  /** The share of each segment's text that is in links. */
  linkShares: Float32Array;
  words: PrefixSums;
  linkWords: PrefixSums;
  /** Words outside links, in segments of at least 10 words. */
  prose: PrefixSums;
  /** The index of the segment that is the page's main heading, or -1. */
  title: number;
  /** The group whose nearest descendants have the most prose. */
  densest: Group;
  /** Segments partitioned by template. */
  templates: EquivalenceClasses;
  /** Segments partitioned by text. */
  texts: EquivalenceClasses;
  /** For each segment, the span from its heading to the next heading. */
  sections: Span[];
  /** For each group, the `TAG` bits of itself and its ancestors. */
  inheritedTags: Int32Array;
  /** For each group, the `HINT` bits of the keywords at its start. */
  keywordHints: Int32Array;
  /** Groups partitioned by parent and template. */
  siblingClasses: EquivalenceClasses;
  /** For each group, the enclosing list of similar items, such as a product grid or a thread's posts. */
  cards: (Group | undefined)[];
}

export const getSegmentSize = (segment: Segment): number => segment.words.length || segment.navigationWordCount || 1;
export const getLinkShare = (segment: Segment): number => segment.linkChars / segment.chars;

export function computeLayout(page: Page, tree: SegmentTree): PageLayout {
  const { segments, groups, mediaNodes, hasNavigation } = tree;
  const { sizes, linkShares, words, linkWords, prose, templateKeys, textKeys } = measureSegments(segments);
  const inheritedTags = allocateArray(Int32Array, groups.length);
  const siblingKeys = allocateArray(Int32Array, groups.length);
  for (let i = groups.length - 1; i >= 0; i--) {
    const { tags, parent, signature } = groups[i] as Group;
    inheritedTags[i] = tags | (parent ? (inheritedTags[parent.index] as number) : 0);
    siblingKeys[i] = combineHash(signature, parent?.index ?? 0);
  }
  const siblingClasses = new EquivalenceClasses(siblingKeys);
  return {
    page,
    kind: classifyPageKind(page),
    segments,
    groups,
    mediaNodes,
    hasNavigation,
    root: groups.at(-1) as Group,
    sizes,
    linkShares,
    words,
    linkWords,
    prose,
    title: findTitle(page, segments, inheritedTags),
    densest: findDensestGroup(groups, prose),
    templates: new EquivalenceClasses(templateKeys),
    texts: new EquivalenceClasses(textKeys),
    sections: computeSections(segments),
    inheritedTags,
    keywordHints: computeKeywordHints(tree, words),
    siblingClasses,
    cards: findCardLists(groups, words, siblingClasses),
  };
}

function measureSegments(segments: readonly Segment[]) {
  const { length } = segments;
  const sizes = allocateArray(Float32Array, length);
  const linkShares = allocateArray(Float32Array, length);
  const templateKeys = allocateArray(Int32Array, length);
  const textKeys = allocateArray(Int32Array, length);
  const words = new PrefixSums(length);
  const linkWords = new PrefixSums(length);
  const prose = new PrefixSums(length);
  for (let i = 0; i < length; i++) {
    const segment = segments[i] as Segment;
    const size = getSegmentSize(segment);
    const linkShare = getLinkShare(segment);
    sizes[i] = size;
    linkShares[i] = linkShare;
    templateKeys[i] = combineHash(segment.group.signature, segment.group.parent?.signature ?? 0);
    textKeys[i] = segment.hash;
    words.appendValue(size);
    linkWords.appendValue(size * linkShare);
    prose.appendValue(size >= 10 ? size * (1 - linkShare) : 0);
  }
  return { sizes, linkShares, words, linkWords, prose, templateKeys, textKeys };
}

/** The keywords of a heading or short line apply to the small groups that it starts, and a heading's to its section. */
function computeKeywordHints({ segments, groups }: SegmentTree, words: PrefixSums): Int32Array {
  const keywordHints = allocateArray(Int32Array, groups.length);
  let sectionHints = 0;
  let sectionEnd = 0;
  for (let i = 0; i < segments.length; i++) {
    const segment = segments[i] as Segment;
    const segmentHints = matchKeywords(segment.words);
    const isLabel = segment.words.length < 8 && getLinkShare(segment) < 0.5;
    const { index, parent } = segment.group;
    if (segment.level > 0) {
      sectionHints = isLabel ? segmentHints : 0;
      sectionEnd = parent?.end ?? 0;
    }
    keywordHints[index] = segmentHints | (i < sectionEnd ? sectionHints : 0);
    for (
      let ancestor = parent;
      isLabel && ancestor?.start === i && words.sumSpan(ancestor) < 0.45 * words.total;
      ancestor = ancestor.parent
    )
      keywordHints[ancestor.index] = segmentHints;
  }
  return keywordHints;
}

function findCardLists(groups: readonly Group[], words: PrefixSums, siblingClasses: EquivalenceClasses) {
  const cards = new Array<Group | undefined>(groups.length).fill(undefined);
  for (let i = groups.length - 2; i >= 0; i--) {
    const { parent, children } = groups[i] as Group;
    const outerList = parent && cards[parent.index];
    const isCard = children.length > 1 && siblingClasses.getSize(i) >= 3;
    cards[i] = isCard && (!outerList || words.sumSpan(outerList) > 0.6 * words.total) ? parent : outerList;
  }
  return cards;
}

/**
 * The group with the highest sum over three levels of descendants, each level weighted half as much as the one above.
 */
function findDensestGroup(groups: readonly Group[], sums: PrefixSums): Group {
  const scores = allocateArray(Float64Array, groups.length);
  let best = groups.at(-1) as Group;
  for (const group of groups) {
    if (group.children.length > 0) continue;
    let share = sums.sumSpan(group);
    for (
      let ancestor = group.parent, i = 0;
      ancestor && share > 0 && i < 3;
      ancestor = ancestor.parent, i++, share /= 2
    ) {
      const score = (scores[ancestor.index] as number) + share;
      scores[ancestor.index] = score;
      if (score > (scores[best.index] as number)) best = ancestor;
    }
  }
  return best;
}

function computeSections(segments: readonly Segment[]): Span[] {
  let section = new SegmentRange(0, 0);
  const sections = createPageArray<Span>();
  for (let i = 0; i < segments.length; i++) {
    if ((segments[i] as Segment).level > 0) section = new SegmentRange(i, i);
    section.end = i + 1;
    sections.push(section);
  }
  return sections;
}

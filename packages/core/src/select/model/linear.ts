import type { Group, Segment } from "../segment-tree.js";
import { combineHash, hashWords } from "../text-stats.js";
import { allocateArray } from "../typed-arrays.js";
import { getLinkShare, type PageLayout } from "./layout.js";
import type { Span } from "./sums.js";

/** The number of weights in each linear model. */
export const BUCKET_COUNT = 1 << 16;

/** Receives tokens in bags. `slot` distinguishes the same token in different contexts. */
export abstract class TokenVisitor {
  abstract visitToken(token: number, slot: number): void;
  /** Ends a bag of `count` tokens. */
  abstract endBag(count: number): void;

  /** Visits the first `maxCount` of `tokens` as one bag. */
  visitTokens(tokens: readonly number[], slot: number, maxCount = tokens.length): void {
    const count = Math.min(tokens.length, maxCount);
    if (count === 0) return;
    for (let i = 0; i < count; i++) this.visitToken(tokens[i] as number, slot);
    this.endBag(count);
  }

  /** Visits the bits of `mask` as one bag. */
  visitBits(mask: number, slot: number): void {
    let count = 0;
    for (let remaining = mask; remaining !== 0; remaining &= remaining - 1, count++)
      this.visitToken(Math.clz32(remaining & -remaining) << 12, slot);
    if (count > 0) this.endBag(count);
  }
}

export const getBucket = (token: number, slot: number): number =>
  (combineHash(token, slot * 0x9e37) >>> 11) & (BUCKET_COUNT - 1);

/** Normalizes for length, so that a long token list does not outweigh a short one. */
export const getLengthScale = (count: number): number => 1 / Math.sqrt(count + 2);

/**
 * Visits the tokens that a group passes to its descendants. The slot depends on its share of the page, since "sidebar"
 * on half the page means something other than on a tenth.
 */
export function visitAncestor({ words, keywordHints }: PageLayout, group: Group, visitor: TokenVisitor): void {
  const share = words.sumSpan(group) / words.total;
  if (share >= 0.97) return;
  const slot = share < 0.12 ? 1 : share < 0.55 ? 2 : 3;
  visitor.visitTokens(group.tokens, slot);
  visitor.visitBits(group.hints | (keywordHints[group.index] as number), 10 + slot);
}

/** Visits the markup tokens of a segment and its parent. */
export function visitMarkup(segment: Segment, visitor: TokenVisitor): void {
  visitor.visitTokens(segment.group.tokens, 4);
  visitor.visitTokens(segment.inlineTokens, 5);
  if (segment.group.parent) visitor.visitTokens(segment.group.parent.tokens, 6);
}

const MAX_TEXT_WORDS = 32;

/** Visits the tokens of a segment's text, link target and section heading. */
export function visitText({ segments, sections, keywordHints }: PageLayout, i: number, visitor: TokenVisitor): void {
  const segment = segments[i] as Segment;
  const { words } = segment;
  const { length } = words;
  const firstWord = length > 0 ? (words[0] as number) : 0;
  visitor.visitTokens(words, length < 9 ? 1 : 2, MAX_TEXT_WORDS);
  visitor.visitToken(firstWord, 3);
  visitor.visitToken(combineHash(firstWord, length > 1 ? (words[1] as number) : 0), 3);
  visitor.visitToken(combineHash(segment.first, 1), 3);
  visitor.visitToken(combineHash(segment.last, 2), 3);
  visitor.visitToken(combineHash(length > 0 ? (words[length - 1] as number) : 0, 3), 3);
  visitor.endBag(5);
  visitor.visitBits(keywordHints[segment.group.index] as number, length < 8 ? 7 : 8);
  if (length < 6) {
    let phrase = segment.level > 0 ? 1 : 0;
    for (let k = 0; k < length; k++) phrase = combineHash(phrase, words[k] as number);
    visitor.visitToken(phrase, 4);
    visitor.endBag(1);
  }
  const heading = segments[(sections[i] as Span).start] as Segment;
  if (heading.level > 0 && heading.words.length < 9) visitor.visitTokens(heading.words, 5);
  if (getLinkShare(segment) > 0.3) visitor.visitTokens(hashWords(segment.href, 80), 6, 7);
}

/** The quantization step of the stored weights. */
export const WEIGHT_STEP = 1 / 32;

export interface LinearWeights {
  markup: Int8Array;
  text: Int8Array;
}

/** The log-odds that each segment is content, from markup features alone and from text features alone. */
export interface LinearScores {
  markup: Float32Array;
  text: Float32Array;
}

class WeightAccumulator extends TokenVisitor {
  sum = 0;
  private bagSum = 0;

  constructor(private readonly weights: Int8Array) {
    super();
  }

  visitToken(token: number, slot: number): void {
    this.bagSum += this.weights[getBucket(token, slot)] as number;
  }

  endBag(count: number): void {
    this.sum += this.bagSum * WEIGHT_STEP * getLengthScale(count);
    this.bagSum = 0;
  }
}

export function computeLinearScores(layout: PageLayout, model: LinearWeights): LinearScores {
  const { segments, groups } = layout;
  const markupScore = new WeightAccumulator(model.markup);
  const inherited = allocateArray(Float32Array, groups.length);
  for (let i = groups.length - 1; i >= 0; i--) {
    const group = groups[i] as Group;
    markupScore.sum = group.parent ? (inherited[group.parent.index] as number) : 0;
    visitAncestor(layout, group, markupScore);
    inherited[i] = markupScore.sum;
  }

  const textScore = new WeightAccumulator(model.text);
  const markup = allocateArray(Float32Array, segments.length);
  const text = allocateArray(Float32Array, segments.length);
  for (let i = 0; i < segments.length; i++) {
    const segment = segments[i] as Segment;
    markupScore.sum = inherited[segment.group.index] as number;
    visitMarkup(segment, markupScore);
    markup[i] = markupScore.sum;
    textScore.sum = 0;
    visitText(layout, i, textScore);
    text[i] = textScore.sum;
  }
  return { markup, text };
}

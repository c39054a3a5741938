import { TAG } from "../element-names.js";
import type { Segment } from "../segment-tree.js";
import { allocateArray } from "../typed-arrays.js";
import { computeFeatures } from "./features.js";
import { type Forest, LEAF_STEP, sigmoid, sumTrees } from "./forest.js";
import type { PageLayout } from "./layout.js";
import { computeLinearScores, type LinearWeights } from "./linear.js";

export interface Model {
  linear: LinearWeights;
  forest: Forest;
  /** Weights of `computeConfidenceFeatures`, for a logistic estimate of a page's F1. */
  confidence: readonly number[];
}

/** How far a score moves towards its template's mean, so that similar segments get similar labels. */
const TEMPLATE_SMOOTHING = 0.3;

/** Holds the features of about 1,200 segments. A larger page gets a buffer of its own. */
const sharedBuffer = new Uint8Array(1 << 18);

/** The probability that each segment is content. */
export function scoreSegments(layout: PageLayout, { linear, forest }: Model): Float32Array {
  const { segments, templates } = layout;
  const sums = sumTrees(forest, computeFeatures(layout, computeLinearScores(layout, linear), sharedBuffer));
  const scores = allocateArray(Float32Array, segments.length);
  for (let i = 0; i < scores.length; i++) scores[i] = sigmoid((sums[i] as number) * LEAF_STEP);
  const templateMeans = templates.computeMeans(scores);
  for (let i = 0; i < scores.length; i++) {
    const score = scores[i] as number;
    const isNavigation = (segments[i] as Segment).navigationWordCount > 0;
    scores[i] = isNavigation ? 0 : score + TEMPLATE_SMOOTHING * ((templateMeans[i] as number) - score);
  }
  if (!layout.hasNavigation) clearMenuScores(layout, scores);
  return scores;
}

/** This many words of prose with a high score show that a page is not an index, whose links are its content. */
const MIN_CONFIDENT_WORDS = 40;

/** A short page's menus are scored link by link, and get middling scores if they are most of its words. */
function clearMenuScores({ segments, prose, linkShares, inheritedTags }: PageLayout, scores: Float32Array): void {
  let confidentWords = 0;
  for (let i = 0; i < scores.length; i++) if ((scores[i] as number) > 0.7) confidentWords += prose.sumRange(i, i + 1);
  if (confidentWords < MIN_CONFIDENT_WORDS) return;
  for (let i = 0; i < scores.length; i++) {
    const tags = (inheritedTags[(segments[i] as Segment).group.index] as number) & (TAG.nav | TAG.main | TAG.article);
    if (tags === TAG.nav && (linkShares[i] as number) > 0.9) scores[i] = 0;
  }
}

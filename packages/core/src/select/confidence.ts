import { sigmoid } from "./model/forest.js";
import type { SegmentLabels } from "./segment-labels.js";

const logit = (p: number) => Math.log((p + 0.01) / (1.01 - p));

/**
 * The accuracy that the scores imply is too high, especially on short pages and on others than articles, so a regression on these calibrates it.
 */
export function computeConfidenceFeatures(labels: SegmentLabels): number[] {
  const { precision, recall } = labels.estimateAccuracy();
  const size = Math.log1p(Math.min(labels.getKeptWords().total, 1500));
  const { isDeclaredArticle, isLikelyForum } = labels.layout.kind;
  return [1, logit(precision), logit(recall), size, +isDeclaredArticle, +isLikelyForum, 4 * precision * recall];
}

export function predictConfidence(features: readonly number[], weights: readonly number[]): number {
  return sigmoid(features.reduce((sum, value, i) => sum + value * (weights[i] as number), 0));
}

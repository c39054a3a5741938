import type { PageLayout } from "./model/layout.js";

/**
 * The minimum score of a kept segment. With exact probabilities the optimum is half the best expected F1. Scores are
 * overconfident where that F1 is low, so the cutoff falls quadratically: losing content is worse than keeping noise.
 */
export function computeCutoff(layout: PageLayout, scores: Float32Array): number {
  return 0.56 * estimateBestF1(layout, scores) ** 2;
}

/** The optimal cutoff is half the F1 that it yields, so fixed-point iteration finds both without sorting. */
function estimateBestF1({ sizes }: PageLayout, scores: Float32Array): number {
  let content = 0;
  for (let i = 0; i < scores.length; i++) content += (scores[i] as number) * (sizes[i] as number);
  let f1 = 0;
  for (let round = 0; round < 6; round++) {
    let hits = 0;
    let kept = 0;
    for (let i = 0; i < scores.length; i++) {
      const score = scores[i] as number;
      if (score < f1 / 2) continue;
      hits += score * (sizes[i] as number);
      kept += sizes[i] as number;
    }
    f1 = (2 * hits) / (kept + content);
  }
  return f1;
}

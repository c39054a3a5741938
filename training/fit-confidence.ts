import { predictConfidence } from "../packages/core/src/select/confidence.js";

export interface Outcome {
  features: number[];
  f1: number;
}

/** Logistic regression of pages' F1 on their confidence features, by gradient descent with momentum. */
export function fitConfidence(outcomes: Outcome[]): number[] {
  let weights = outcomes[0]?.features.map(() => 0) ?? [];
  let velocity = [...weights];
  for (let step = 0; step < 4000; step++) {
    const errors = outcomes.map(({ features, f1 }) => predictConfidence(features, weights) - f1);
    const computeGradient = (k: number) =>
      outcomes.reduce((sum, { features }, i) => sum + (errors[i] as number) * (features[k] as number), 0) /
      outcomes.length;
    velocity = velocity.map((speed, k) => 0.95 * speed - 0.05 * computeGradient(k));
    weights = weights.map((weight, k) => weight + (velocity[k] as number));
  }
  return weights.map((weight) => Number(weight.toFixed(4)));
}

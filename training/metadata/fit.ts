import type { FeatureWeights } from "../../packages/core/src/html/metadata/ranking.js";

/** One page's candidates. Having no value is an option with no features. */
export interface Choice {
  options: { features: readonly string[]; isCorrect: boolean }[];
  weight: number;
}

const STEP_COUNT = 300;
const LEARNING_RATE = 0.5;
const L2_PENALTY = 2;

/** Fits a conditional logit model by full-batch Adagrad. */
export function fitRanking(choices: readonly Choice[]): FeatureWeights {
  const parameters = new Map<string, { value: number; gradient: number; squareSum: number }>();
  const getParameter = (name: string) =>
    parameters.getOrInsertComputed(name, () => ({ value: 0, gradient: 0, squareSum: 1e-8 }));
  const rows = choices
    .filter(({ options }) => options.some(({ isCorrect }) => isCorrect))
    .map(({ options, weight }) => ({
      weight,
      options: options.map(({ features, isCorrect }) => ({ inputs: features.map(getParameter), isCorrect, odds: 0 })),
    }));

  for (let step = 0; step < STEP_COUNT; step++) {
    for (const { options, weight } of rows) {
      let [totalOdds, correctOdds] = [0, 0];
      for (const option of options) {
        option.odds = Math.exp(option.inputs.reduce((sum, { value }) => sum + value, 0));
        totalOdds += option.odds;
        if (option.isCorrect) correctOdds += option.odds;
      }
      for (const { inputs, odds, isCorrect } of options) {
        const error = weight * (odds / totalOdds - (isCorrect ? odds / correctOdds : 0));
        for (const input of inputs) input.gradient += error;
      }
    }
    for (const parameter of parameters.values()) {
      const gradient = parameter.gradient + L2_PENALTY * parameter.value;
      parameter.squareSum += gradient * gradient;
      parameter.value -= (LEARNING_RATE * gradient) / Math.sqrt(parameter.squareSum);
      parameter.gradient = 0;
    }
  }
  const names = [...parameters.keys()].sort();
  return Object.fromEntries(names.map((name) => [name, Number(getParameter(name).value.toFixed(2))]));
}

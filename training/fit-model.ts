import { computeFeatures } from "../packages/core/src/select/model/features.js";
import { computeLinearScores } from "../packages/core/src/select/model/linear.js";
import type { StoredModel } from "../packages/core/src/select/model/serialization.js";
import type { Example } from "./examples.js";
import { fitForest } from "./fit-forest.js";
import { fitLinear } from "./fit-linear.js";
import { getFold } from "./folds.js";

const INNER_FOLDS = 4;

const encodeBase64 = (array: ArrayBufferView): string => Buffer.from(array.buffer).toString("base64");

/** The trees train on the linear models' out-of-fold scores, which match the scores that they get at inference. */
function fillFeatures(examples: Example[]): void {
  for (let fold = 0; fold < INNER_FOLDS; fold++) {
    const isHeldOut = (example: Example) => getFold(example.source.url, INNER_FOLDS) === fold;
    const linear = fitLinear(examples.filter((example) => !isHeldOut(example)));
    for (const example of examples.filter(isHeldOut))
      example.features = computeFeatures(example.layout, computeLinearScores(example.layout, linear));
  }
}

/** Fits a model to `examples` only. The caller fits the confidence weights. */
export function fitModel(examples: Example[]): StoredModel {
  fillFeatures(examples);
  const { markup, text } = fitLinear(examples);
  const { columns, thresholds, leaves } = fitForest(examples);
  return {
    linear: { markup: encodeBase64(markup), text: encodeBase64(text) },
    forest: { columns: encodeBase64(columns), thresholds: encodeBase64(thresholds), leaves: encodeBase64(leaves) },
    confidence: [],
  };
}

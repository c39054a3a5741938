import type { NgramWeights } from "./ngram-model.js";
import encodedNgrams from "./ngram-weights.json" with { type: "json" };
import type { WallWeights } from "./predict.js";
import weights from "./weights.json" with { type: "json" };

export interface WallModel {
  weights: WallWeights;
  getNgramWeights(): NgramWeights;
}

let ngramWeights: NgramWeights | undefined;

/** The model that `npm run train:walls` fits. */
export const DEFAULT_WALL_MODEL: WallModel = {
  weights,
  getNgramWeights: () => (ngramWeights ??= new Int8Array(Uint8Array.fromBase64(encodedNgrams.weights).buffer)),
};

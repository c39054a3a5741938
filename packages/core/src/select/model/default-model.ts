import type { Model } from "./score.js";
import { loadModel } from "./serialization.js";
import weights from "./weights.json" with { type: "json" };

let model: Model | undefined;

/** The model written by `npm run train`, decoded on first use. */
export function getDefaultModel(): Model {
  model ??= loadModel(weights);
  return model;
}

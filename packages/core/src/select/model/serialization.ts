import type { Model } from "./score.js";

/** A model as JSON, with each array of bytes in base64. */
export interface StoredModel {
  linear: { markup: string; text: string };
  forest: { columns: string; thresholds: string; leaves: string };
  confidence: number[];
}

export function loadModel({ linear, forest, confidence }: StoredModel): Model {
  return {
    linear: { markup: decodeWeights(linear.markup), text: decodeWeights(linear.text) },
    forest: {
      columns: Uint8Array.fromBase64(forest.columns),
      thresholds: Uint8Array.fromBase64(forest.thresholds),
      leaves: decodeWeights(forest.leaves),
    },
    confidence,
  };
}

const decodeWeights = (base64: string) => new Int8Array(Uint8Array.fromBase64(base64).buffer);

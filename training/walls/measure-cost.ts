import { DEFAULT_WALL_MODEL } from "../../packages/core/src/classify/wall-model/default-model.js";
import { computeFeatures } from "../../packages/core/src/classify/wall-model/features.js";
import { predictWall } from "../../packages/core/src/classify/wall-model/predict.js";
import { convertLoadedHtml } from "../../packages/core/src/formats/html/convert-html.js";
import { loadHtml } from "../../packages/core/src/formats/html/load-html.js";
import type { CorpusPage } from "./examples.js";

/** For each content page, the milliseconds of a whole conversion and of the wall model's part in it. */
export function measureModelCost(pages: readonly CorpusPage[]): { totalMs: number; modelMs: number }[] {
  return pages.map(({ bytes, url }) => {
    const startedAt = performance.now();
    const loaded = loadHtml({ body: bytes, url });
    convertLoadedHtml(loaded, {});
    const convertedAt = performance.now();
    predictWall(computeFeatures(loaded.page, DEFAULT_WALL_MODEL.getNgramWeights), DEFAULT_WALL_MODEL.weights);
    return { totalMs: convertedAt - startedAt, modelMs: performance.now() - convertedAt };
  });
}

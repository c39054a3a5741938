import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { joinBlocks } from "../packages/core/src/block.js";
import { OccamError } from "../packages/core/src/failure.js";
import { convertHtml } from "../packages/core/src/formats/html/convert-html.js";
import { selectByModel } from "../packages/core/src/select/auto.js";
import type { Extractor } from "../packages/core/src/select/extractor.js";
import type { Model } from "../packages/core/src/select/model/score.js";
import { loadModel, type StoredModel } from "../packages/core/src/select/model/serialization.js";
import { getFold } from "./folds.js";

/** One model per fold, trained without that fold. Used only for evaluation. */
export const FOLD_MODELS = "training/fold-models.json.gz";

interface SavedPage {
  bytes: Uint8Array;
  url: string;
}

/** An `OccamError` yields empty Markdown and no confidence. */
export function convertPage(
  { bytes, url }: SavedPage,
  extractor: Extractor,
): { markdown: string; confidence?: number } {
  try {
    const { blocks, confidence } = convertHtml({ body: bytes, url }, { extractor });
    return { markdown: joinBlocks(blocks), confidence };
  } catch (error) {
    if (error instanceof OccamError) return { markdown: "" };
    throw error;
  }
}

/** Creates a converter that uses, for each corpus page, the model trained without its site. */
export function createHeldOutConverter() {
  const stored: StoredModel[] = JSON.parse(gunzipSync(readFileSync(FOLD_MODELS)).toString());
  const models = stored.map(loadModel);
  return (saved: SavedPage) => convertPage(saved, (page) => selectByModel(page, models[getFold(saved.url)] as Model));
}

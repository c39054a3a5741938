import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { classifySegments, selectByModel } from "../packages/core/src/select/auto.js";
import { computeConfidenceFeatures } from "../packages/core/src/select/confidence.js";
import { loadModel, type StoredModel } from "../packages/core/src/select/model/serialization.js";
import { type CorpusPage, createExample, type Example, parseCorpusPage } from "./examples.js";
import { fitConfidence } from "./fit-confidence.js";
import { fitModel } from "./fit-model.js";
import { FOLDS, getFold } from "./folds.js";
import { convertPage, FOLD_MODELS } from "./held-out.js";

interface Corpus {
  pages: CorpusPage[];
  visibleText(markdown: string): string;
  wordScore(predicted: string, expected: string): { f1: number };
}

/** Writes the default model and one model per fold. */
export function trainModel(corpus: Corpus): void {
  const examples = corpus.pages.flatMap((source) => {
    const page = parseCorpusPage(source);
    return (page && createExample(source, page)) ?? [];
  });
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    console.error(`Fitting without fold ${fold + 1} of ${FOLDS}`);
    const isHeldOut = ({ source }: Example) => getFold(source.url) === fold;
    const model = fitModel(examples.filter((example) => !isHeldOut(example)));
    return { model, outcomes: computeOutcomes(corpus, examples.filter(isHeldOut), model) };
  });
  const calibrateModel = (model: StoredModel) => ({
    ...model,
    confidence: fitConfidence(folds.flatMap((fold) => (fold.model === model ? [] : fold.outcomes))),
  });
  writeFileSync(FOLD_MODELS, gzipSync(JSON.stringify(folds.map(({ model }) => calibrateModel(model)))));

  console.error("Fitting on every page");
  writeFileSync(
    "packages/core/src/select/model/weights.json",
    `${JSON.stringify(calibrateModel(fitModel(examples)))}\n`,
  );
}

function computeOutcomes({ wordScore, visibleText }: Corpus, examples: Example[], stored: StoredModel) {
  const model = loadModel(stored);
  return examples.flatMap(({ source, layout }) => {
    const labels = classifySegments(layout.page, model);
    if (source.text === undefined || !labels) return [];
    const { markdown } = convertPage(source, (page) => selectByModel(page, model));
    return markdown
      ? { features: computeConfidenceFeatures(labels), f1: wordScore(visibleText(markdown), source.text).f1 }
      : [];
  });
}

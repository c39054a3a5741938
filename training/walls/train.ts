import { writeFileSync } from "node:fs";
import { classifyPage } from "../../packages/core/src/classify/classify-page.js";
import { computeFeatures } from "../../packages/core/src/classify/wall-model/features.js";
import type { NgramWeights } from "../../packages/core/src/classify/wall-model/ngram-model.js";
import { predictWall, WALL_THRESHOLD } from "../../packages/core/src/classify/wall-model/predict.js";
import { FOLDS } from "../folds.js";
import { type CorpusPage, generateExamples } from "./examples.js";
import { fitWallModel } from "./fit.js";
import { fitNgramModel, listNgramRows } from "./fit-ngrams.js";
import { loadSamples } from "./samples.js";

const MODEL_DIRECTORY = "packages/core/src/classify/wall-model";

const writeJson = (name: string, value: unknown) =>
  writeFileSync(`${MODEL_DIRECTORY}/${name}.json`, `${JSON.stringify(value, null, 2)}\n`);
const fitFolds = <Row extends { fold: number | undefined }, Model>(rows: Row[], fitModel: (rows: Row[]) => Model) =>
  Array.from({ length: FOLDS }, (_, fold) => fitModel(rows.filter((row) => row.fold !== fold)));

/** Prints the cross-validated error rates, then fits the models to all examples and writes their weights. */
export function trainWallModel(corpus: readonly CorpusPage[], listErrors: boolean): void {
  const samples = loadSamples();
  const ngramRows = listNgramRows(corpus, samples);
  const foldNgramWeights = fitFolds(ngramRows, fitNgramModel);
  const rows = Array.from(generateExamples(corpus, samples), ({ page, ...example }) => {
    // The page model must learn how far to trust a n-gram score on text that the n-gram model has not seen.
    const getNgramWeights = () => foldNgramWeights[example.fold] as NgramWeights;
    return {
      ...example,
      features: computeFeatures(page, getNgramWeights),
      // Without weights, only the rules apply.
      ruleReason: classifyPage(page, {}, { weights: {}, getNgramWeights }).error?.details.reason,
    };
  });
  const trainingRows = rows.filter(({ features }) => Object.keys(features).length > 0);

  const foldWeights = fitFolds(trainingRows, fitWallModel);
  const report = Map.groupBy(rows, ({ set }) => set)
    .entries()
    .map(([set, members]) => {
      const errors = members.filter(({ name, kinds, fold, features, ruleReason }) => {
        const { kind, probability = 0 } = predictWall(features, foldWeights[fold] ?? {}) ?? {};
        const isError = (ruleReason !== undefined || probability >= WALL_THRESHOLD) !== kinds.length > 0;
        if (isError && listErrors) console.log(set, probability.toFixed(2), ruleReason ?? kind, name.slice(0, 100));
        return isError;
      });
      return { set, pages: members.length, misclassified: errors.length };
    });
  console.table(report.toArray());
  writeJson("weights", fitWallModel(trainingRows));
  writeJson("ngram-weights", { weights: new Uint8Array(fitNgramModel(ngramRows).buffer).toBase64() });
}

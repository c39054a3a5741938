// Prints the accuracy on the held-out hosts of weights fitted to the others, then fits all pages and writes the weights.
import { writeFileSync } from "node:fs";
import { loadMetadataCorpus } from "../../test/bench/support/metadata-corpus.mjs";
import { load } from "../load.mjs";

const WEIGHTS_PATH = "packages/core/src/html/metadata/weights.json";

/** The features were written without reading the pages of a third of the hosts. */
const isHeldOut = ({ url, id }) =>
  [...(URL.parse(url)?.hostname ?? id)].reduce((hash, char) => (hash * 31 + char.charCodeAt(0)) >>> 0, 7) % 3 === 0;

const { createExample, fitWeights, predictValues } = await load("metadata/train");
const { pages, isMatch, summarizePages } = await loadMetadataCorpus();
for (const page of pages) page.example = createExample(page);
const fitPages = (subset) =>
  fitWeights(
    subset.flatMap(({ example }) => example ?? []),
    isMatch,
  );

fitPages(pages.filter((page) => !isHeldOut(page)));
const heldOut = pages
  .filter(isHeldOut)
  .map((page) => ({ ...page, predicted: page.example && predictValues(page.example) }));
console.table({ "held out": summarizePages(heldOut) });
writeFileSync(WEIGHTS_PATH, `${JSON.stringify(fitPages(pages), null, 2)}\n`);

// `--errors` lists the pages that cross-validation misclassifies.
import { loadCorpus } from "../../test/bench/support/corpus.mjs";
import { load } from "../load.mjs";

const { trainWallModel } = await load("walls/train");
const { pages } = await loadCorpus(["walls", "wcxb", "multilingual", "products"]);
trainWallModel(pages, process.argv.includes("--errors"));

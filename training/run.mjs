import { loadCorpus } from "../test/bench/support/corpus.mjs";
import { load } from "./load.mjs";

const { trainModel } = await load("train");
trainModel(await loadCorpus());

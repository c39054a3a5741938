import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../../scripts/workspace.mjs";

/** The labelled pages and their scorer are not part of this repository; see docs/benchmarks.md. */
export const corpusDirectory = resolve(process.env.CORPUS ?? join(root, "../shared/corpus"));
export const hasCorpus = existsSync(join(corpusDirectory, "score.mjs"));

/** The scorer's functions, and `pages`: every page of `sets`, with its `set`, `id`, `url`, `bytes` and labels. */
export async function loadCorpus(sets = ["wcxb", "multilingual"]) {
  if (!hasCorpus) {
    console.error(`No corpus in ${corpusDirectory}. Set CORPUS to its directory.`);
    process.exit(1);
  }
  const scorer = await import(pathToFileURL(join(corpusDirectory, "score.mjs")).href);
  const load = (set) => scorer.loadPages(join(corpusDirectory, set)).map((page) => ({ ...page, set }));
  return { ...scorer, pages: sets.flatMap(load) };
}

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { corpusDirectory, loadCorpus } from "./corpus.mjs";

/** The pages with their `title`, `author` and `published` labels, and functions that score each page's `predicted`. */
export async function loadMetadataCorpus() {
  const { wcxb, multilingual } = Object.groupBy((await loadCorpus()).pages, ({ set }) => set);
  const { addMetadataLabels, hasHeadline, scoreMetadata } = await import(
    pathToFileURL(join(corpusDirectory, "score-facts.mjs")).href
  );
  const scorePages = (subset) =>
    scoreMetadata(
      subset,
      subset.map(({ predicted }) => predicted),
    );

  function summarizePages(subset) {
    const { author, published } = scorePages(subset);
    const figures = {
      headline: scorePages(subset.filter(hasHeadline)).title.accuracy,
      "other titles": scorePages(subset.filter((page) => !hasHeadline(page))).title.accuracy,
      author: author.accuracy,
      date: published.accuracy,
      "author, unlabelled": author.unlabelledRate,
      "date, unlabelled": published.unlabelledRate,
    };
    return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(3))]));
  }

  return {
    pages: [...wcxb, ...addMetadataLabels(multilingual, join(corpusDirectory, "multilingual"))],
    isMatch: (labels, field, value) => scoreMetadata([labels], [{ [field]: value }])[field].accuracy === 1,
    summarizePages,
  };
}

// Measures how often the answer to a question is retained with `maxTokens: 800`. See docs/benchmarks.md.
import { readFileSync } from "node:fs";
import { htmlToMarkdown } from "@occam/core";
import { containsAnswer } from "./support/answers.mjs";
import { loadCorpus } from "./support/corpus.mjs";

const maxTokens = 800;
const OPTION_SETS = {
  "whole page": () => ({}),
  "plain cut": () => ({ maxTokens }),
  focusQuery: (focusQuery) => ({ maxTokens, focusQuery }),
  "+ fitMarkdown": (focusQuery) => ({ maxTokens, focusQuery, fitMarkdown: true }),
};

const { pages, visibleText } = await loadCorpus();
const questions = JSON.parse(readFileSync(new URL("focus-questions.json", import.meta.url), "utf8"));
const byPage = Map.groupBy(questions, (question) =>
  pages.find(({ set, id }) => set === question.set && id === question.id),
);

function measureRetention(half) {
  const samples = half.flatMap(([page, pageQuestions]) => pageQuestions.map((question) => ({ page, question })));
  const row = { pages: half.length, questions: samples.length };
  for (const [name, getOptions] of Object.entries(OPTION_SETS)) {
    const retainedSamples = samples.filter(({ page, question }) => {
      const result = htmlToMarkdown(page.bytes, { url: page.url, ...getOptions(question.question) });
      return result.ok && containsAnswer(visibleText(result.markdown), question);
    });
    row[name] = `${((100 * retainedSamples.length) / samples.length).toFixed(1)}%`;
  }
  return row;
}

// Splits by page, so that the held-out half has no page that the ranker was tuned on.
const selectHalf = (parity) => [...byPage].filter((_, i) => i % 2 === parity);
console.log(`Answers that survive at ${maxTokens} tokens (model-labelled questions)`);
console.table({ "tuned on": measureRetention(selectHalf(0)), "held out": measureRetention(selectHalf(1)) });

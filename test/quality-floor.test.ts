// Regression test for the content model; runs only if the corpus is present. `npm run bench -- quality` gives the full
// figures.
import { expect, test } from "vitest";
import { createHeldOutConverter } from "../training/held-out.js";
import { hasCorpus, loadCorpus } from "./bench/support/corpus.mjs";

test.runIf(hasCorpus)(
  "out of fold, every fourth labelled page stays above the floor",
  { timeout: 300_000 },
  async () => {
    const { pages, score } = await loadCorpus();
    const convertPage = createHeldOutConverter();
    const scoreSet = (set) => {
      const sample = pages.filter((page, i) => page.set === set && i % 4 === 0);
      return score(
        sample,
        sample.map((page) => convertPage(page).markdown),
      );
    };
    const wcxb = scoreSet("wcxb");
    expect(wcxb.f1).toBeGreaterThan(0.87);
    expect(wcxb.gutted).toBeLessThan(0.045);
    expect(scoreSet("multilingual").snippetF1).toBeGreaterThan(0.92);
  },
);

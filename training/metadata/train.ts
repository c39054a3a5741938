import type { Block } from "../../packages/core/src/block.js";
import { OccamError } from "../../packages/core/src/failure.js";
import { convertLoadedHtml } from "../../packages/core/src/formats/html/convert-html.js";
import { loadHtml } from "../../packages/core/src/formats/html/load-html.js";
import { AuthorCollector } from "../../packages/core/src/html/metadata/author.js";
import { Byline } from "../../packages/core/src/html/metadata/byline.js";
import { extractPageMeta, listMainEntities } from "../../packages/core/src/html/metadata/page-meta.js";
import { DateCollector } from "../../packages/core/src/html/metadata/publication-date.js";
import type { Candidate, FeatureWeights } from "../../packages/core/src/html/metadata/ranking.js";
import { findPageTitle, isArticle, TitleCollector } from "../../packages/core/src/html/metadata/title.js";
import weights from "../../packages/core/src/html/metadata/weights.json" with { type: "json" };
import type { Page } from "../../packages/core/src/html/page.js";
import { type Choice, fitRanking } from "./fit.js";

type Field = "title" | "author" | "published";
type Values = Partial<Record<Field, string>>;
/** Whether `value` matches the page's label for `field`. */
type Matcher = (labels: Values, field: Field, value: string) => boolean;

interface Example extends Values {
  page: Page;
  blocks: Block[];
}

/** A missing label is weak evidence that the page has no author or date. */
const UNLABELLED_WEIGHT = 0.4;

/** Returns `undefined` for a page that Occam refuses. */
export function createExample({
  bytes,
  url,
  ...labels
}: Values & { bytes: Uint8Array; url: string }): Example | undefined {
  try {
    const loaded = loadHtml({ body: bytes, url });
    return { ...labels, page: loaded.page, blocks: convertLoadedHtml(loaded, {}).blocks };
  } catch (error) {
    if (error instanceof OccamError) return undefined;
    throw error;
  }
}

export function predictValues({ page, blocks }: Example): Values & { lang?: string } {
  const title = findPageTitle(page, blocks);
  const { author, publishedAt, lang } = extractPageMeta(page, title);
  return { title, author, published: publishedAt, lang };
}

/** Replaces the imported weights field by field, since the title locates the byline and the date is a feature of the author. */
export function fitWeights(allExamples: readonly Example[], isMatch: Matcher): typeof weights {
  const examples = allExamples.filter(({ title }) => title);
  const toChoice = (example: Example, field: Field, candidates: Candidate[], isOptional: boolean): Choice => {
    const options = candidates.map(({ value, features }) => ({
      features,
      isCorrect: Boolean(example[field]) && isMatch(example, field, value),
    }));
    if (isOptional) options.push({ features: [], isCorrect: !options.some(({ isCorrect }) => isCorrect) });
    return { options, weight: example[field] ? 1 : UNLABELLED_WEIGHT };
  };

  // A title feature has a weight that all pages share, and one for the kind of page.
  const titleWeights = fitRanking(
    examples.flatMap((example) => {
      const collector = new TitleCollector(example.page, example.blocks);
      if (collector.findConfirmedHeadline()) return [];
      const kind = isArticle(example.page, example.blocks) ? "articleTitle" : "title";
      const candidates = collector
        .listCandidates()
        .map(({ value, features }) => ({ value, features: features.flatMap((name) => [name, `${kind} ${name}`]) }));
      return toChoice(example, "title", candidates, false);
    }),
  );
  Object.assign(weights, {
    title: sumWeights(titleWeights, "title"),
    articleTitle: sumWeights(titleWeights, "articleTitle"),
  });

  const dateChoices = examples.map((example) => {
    const { page } = example;
    const { title = "", lang } = predictValues(example);
    const collector = new DateCollector(page, listMainEntities(page), new Byline(page, title), lang);
    collector.addHeadlineRuns();
    if (!collector.declaredDate) collector.addDistantRuns();
    return toChoice(example, "published", collector.candidates.toArray(), !collector.declaredDate);
  });
  Object.assign(weights, { date: fitRanking(dateChoices) });

  const authorChoices = examples.flatMap((example) => {
    const { page } = example;
    const { title = "", published } = predictValues(example);
    const collector = new AuthorCollector(page, listMainEntities(page), new Byline(page, title), Boolean(published));
    if (collector.linkedPerson) return [];
    collector.addHeadlineRuns();
    if (!collector.isDeclared) collector.addDistantRuns();
    return toChoice(example, "author", collector.candidates.toArray(), !collector.isDeclared);
  });
  return Object.assign(weights, { author: fitRanking(authorChoices) });
}

function sumWeights(titleWeights: FeatureWeights, kind: string): FeatureWeights {
  const shared = Object.entries(titleWeights).filter(([name]) => !name.includes(" "));
  return Object.fromEntries(
    shared.map(([name, weight]) => [name, Number((weight + (titleWeights[`${kind} ${name}`] ?? 0)).toFixed(2))]),
  );
}

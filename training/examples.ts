import type { Page } from "../packages/core/src/html/page.js";
import type { Extractor } from "../packages/core/src/select/extractor.js";
import type { FeatureTable } from "../packages/core/src/select/model/feature-table.js";
import { computeLayout, type PageLayout } from "../packages/core/src/select/model/layout.js";
import { buildSegmentTree } from "../packages/core/src/select/segment-tree.js";
import { convertPage } from "./held-out.js";
import { labelFromSnippets, labelFromText } from "./labels.js";
import { createSeededRandom } from "./random.js";

export interface CorpusPage {
  set: string;
  id: string;
  url: string;
  bytes: Uint8Array;
  text?: string;
  with: string[];
  without: string[];
}

/** A labelled page, prepared for training. */
export interface Example {
  source: CorpusPage;
  layout: PageLayout;
  /** The sampled segments. */
  rows: { index: number; label: number; weight: number }[];
  /** Set by `fitModel`. */
  features?: FeatureTable;
}

/** Segments with a lower weight, mostly menu entries, are subsampled and given this weight. */
const MIN_ROW_WEIGHT = 0.008;

export function createExample(source: CorpusPage, page: Page): Example | undefined {
  const tree = buildSegmentTree(page.body);
  if (tree.segments.length === 0) return undefined;
  const layout = computeLayout(page, tree);
  const { values, weights } =
    source.text === undefined
      ? labelFromSnippets(layout, source.with, source.without)
      : labelFromText(layout, source.text);
  const random = createSeededRandom(1 + Number(source.id));
  const rows = [...weights].flatMap((weight, index) =>
    weight > MIN_ROW_WEIGHT * random()
      ? [{ index, label: values[index] as number, weight: Math.max(weight, MIN_ROW_WEIGHT) }]
      : [],
  );
  return { source, layout, rows };
}

/** The page as an extractor receives it, after repair and content recovery. Returns `undefined` for a wall. */
export function parseCorpusPage({ bytes, url }: CorpusPage): Page | undefined {
  let captured: Page | undefined;
  const extractor: Extractor = (page) => {
    captured = page;
    return { nodes: [], confidence: 0, noise: 0 };
  };
  convertPage({ bytes, url }, extractor);
  return captured;
}

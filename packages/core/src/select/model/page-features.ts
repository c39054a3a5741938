import { TAG } from "../element-names.js";
import { HashMap } from "../hash-map.js";
import type { Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";
import type { FeatureTable } from "./feature-table.js";
import type { PageLayout } from "./layout.js";
import { KIND_SIGNAL_COUNT } from "./page-kind.js";
import { computeRatio } from "./sums.js";

export const PAGE_COLUMN_COUNT = KIND_SIGNAL_COUNT + 9;

/** Fills the features that are the same for every segment. They are coarse, so that trees cannot memorize a page. */
export function fillPageFeatures(table: FeatureTable, layout: PageLayout): void {
  const { page, kind, segments, words, prose, linkWords, densest, inheritedTags } = layout;
  let priceCount = 0;
  let tags = 0;
  for (let i = 0; i < segments.length; i++) {
    const segment = segments[i] as Segment;
    if (segment.currencies > 0 && segment.words.length < 8) priceCount++;
    tags |= inheritedTags[segment.group.index] as number;
  }
  for (const isMatch of kind.signals) table.fillConstant(+isMatch);
  table.fillConstant(Math.round(Math.log2(words.total)));
  table.fillConstant(Math.round(Math.log2(1 + prose.total)));
  table.fillConstant(Math.round((5 * linkWords.total) / words.total));
  table.fillConstant(Math.round(5 * computeRatio(prose.sumSpan(densest), prose.total)));
  table.fillConstant(Math.round(0.7 * Math.log2(1 + priceCount)));
  table.fillConstant(+isEnglish(layout));
  table.fillConstant(tags & TAG.main ? 1 : 0);
  table.fillConstant(tags & TAG.article ? 1 : 0);
  table.fillConstant(+page.metaTags.has("article:published_time"));
}

const COMMON_ENGLISH = HashMap.createSet(hashWords("the and of to is with for you"));
const SAMPLE_WORDS = 300;
const MIN_ENGLISH_SHARE = 0.035;

/** The text model knows mostly English words, so its scores mean less in other languages. */
function isEnglish({ segments, densest }: PageLayout): boolean {
  let wordCount = 0;
  let matchCount = 0;
  for (let i = 0; i < segments.length && wordCount < SAMPLE_WORDS; i++) {
    const { words } = segments[(densest.start + i) % segments.length] as Segment;
    wordCount += words.length;
    matchCount += COMMON_ENGLISH.countMatches(words);
  }
  return matchCount >= MIN_ENGLISH_SHARE * wordCount;
}

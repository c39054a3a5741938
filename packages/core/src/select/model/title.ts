import type { Page } from "../../html/page.js";
import { HINT, TAG } from "../element-names.js";
import { HashMap } from "../hash-map.js";
import type { Segment } from "../segment-tree.js";
import { hashWords } from "../text-stats.js";

const MAX_TITLE_WORDS = 40;
const MISPLACED_TAGS = TAG.nav | TAG.footer | TAG.aside | TAG.dialog | TAG.item;
const HOME_PAGE = /^(?:https?:\/\/[^/]+)?\/?$/;

/** The index of the segment that is the page's main heading, or -1. */
export function findTitle(page: Page, segments: readonly Segment[], inheritedTags: Int32Array): number {
  const documentWords = HashMap.createSet(hashWords(page.documentTitle));
  const openGraphWords = HashMap.createSet(hashWords(page.metaTags.get("og:title") ?? ""));
  let title = -1;
  let best = 0.55;
  for (let i = 0; i < segments.length; i++) {
    const { level, words, group, href, linkChars, chars } = segments[i] as Segment;
    const rank = level === 1 ? 0.6 : level === 2 ? 0.25 : level > 0 ? 0.15 : 0;
    let score =
      rank +
      Math.max(
        computeSimilarity(documentWords, words, best - rank),
        computeSimilarity(openGraphWords, words, best - rank),
      );
    if (score <= best) continue;
    if ((inheritedTags[group.index] as number) & MISPLACED_TAGS) score -= 0.3;
    // The heading of a blog's comments quotes the title.
    if (group.hints & HINT.comment && level > 1) score -= 0.6;
    // A heading that links to the home page is the site's name.
    score -= href !== "" && HOME_PAGE.test(href) ? 0.6 : (0.1 * linkChars) / chars;
    if (score > best) [title, best] = [i, score];
  }
  return title;
}

/** The Dice coefficient of `title` and `words`, or 0 if their lengths show that it cannot exceed `minimum`. */
function computeSimilarity(title: HashMap, words: readonly number[], minimum: number): number {
  const meanLength = (words.length + title.size) / 2;
  const maxMatchCount = Math.min(words.length, title.size);
  if (maxMatchCount === 0 || words.length > MAX_TITLE_WORDS || maxMatchCount <= minimum * meanLength) return 0;
  return Math.min(title.countMatches(words), title.size) / meanLength;
}

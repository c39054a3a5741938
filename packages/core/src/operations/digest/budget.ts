import { estimateTokens } from "../../block.js";
import { scoreTexts } from "../../ranking/bm25.js";
import { type ShapeOptions, shapeDocument } from "../../shape/shape.js";
import { formatHeading } from "./combine.js";
import type { FetchedPage } from "./fetch-pages.js";

/** Enough for a heading, one or two sentences and the omission marker. */
export const MIN_TOKENS_PER_PAGE = 64;
/** The weight of a page that matches no focus term. The best page has this weight plus 1. */
const MIN_WEIGHT = 0.1;

export interface TokenDemand {
  /** The page's size without a total budget. */
  requiredTokens: number;
  weight: number;
}

/** Computes each page's `maxTokens`, such that the excerpts and their headings fit in `total`. */
export function computePageBudgets(
  pages: readonly FetchedPage[],
  options: ShapeOptions,
  total: number,
): (number | undefined)[] {
  const weights = options.focusQuery === undefined ? [] : scoreRelevance(options.focusQuery, pages);
  const demands = pages.map((fetched, i) => {
    const { fields } = shapeDocument(fetched.page.blocks, { ...options, fragment: fetched.request.target.url.hash });
    // With the blank lines that follow the heading and the excerpt.
    const headingTokens = estimateTokens(formatHeading(fetched.page.title, fetched.request.target.href, true)) + 1;
    const content = fields.compile?.tokensEstimated ?? estimateTokens(fields.markdown);
    return { headingTokens, requiredTokens: headingTokens + content, weight: MIN_WEIGHT + (weights[i] ?? 0) };
  });
  const shares = allocateTokens(total, demands);
  return demands.map(({ headingTokens, requiredTokens }, i) => {
    const share = shares[i] ?? 0;
    return share >= requiredTokens ? options.maxTokens : share - headingTokens;
  });
}

/** Gives each demand up to `MIN_TOKENS_PER_PAGE`, then divides the rest by weight, redistributing any surplus. */
export function allocateTokens(total: number, demands: readonly TokenDemand[]): number[] {
  const parts = demands.map(({ requiredTokens, weight }) => {
    const share = Math.min(requiredTokens, MIN_TOKENS_PER_PAGE);
    return { share, unmetTokens: requiredTokens - share, weight };
  });
  let tokens = total - parts.reduce((sum, { share }) => sum + share, 0);
  let weights = parts.reduce((sum, { weight }) => sum + weight, 0);
  for (const part of parts.toSorted((a, b) => a.unmetTokens / a.weight - b.unmetTokens / b.weight)) {
    const extraTokens = Math.min(part.unmetTokens, tokens, Math.round((tokens * part.weight) / weights));
    part.share += extraTokens;
    tokens -= extraTokens;
    weights -= part.weight;
  }
  return parts.map(({ share }) => share);
}

/** From 0 to 1. The blocks of all pages are ranked together, so that their scores can be compared. */
function scoreRelevance(query: string, pages: readonly FetchedPage[]): number[] {
  const texts = pages.map(({ page }) => [page.title, ...page.blocks.map(({ text }) => text)]);
  const ranked = scoreTexts(query, texts.flat());
  const scores = texts.map(({ length }) => {
    const blockScores = ranked.splice(0, length).map(({ score, coverage }) => score * coverage);
    // Only the three best blocks count, so that page length does not raise the score.
    const [first = 0, second = 0, third = 0] = blockScores.sort((a, b) => b - a);
    return first + second / 2 + third / 4;
  });
  const best = Math.max(...scores);
  return scores.map((score) => score && score / best);
}

import { estimateTokens, TOKEN_ESTIMATOR } from "../block.js";
import type { HeadingOutline } from "./outline.js";
import type { ResultPage } from "./paginate.js";
import type { ReadingPlan } from "./plan.js";
import { getPlanIndex } from "./plan-cache.js";
import type { Compile, Completeness, Content, Omitted, OmittedEntries, TruncationStrategy } from "./result.js";
import { estimateFieldTokens } from "./side-fields.js";

const MAX_LISTED_SECTIONS = 8;

/** Builds `compile`: the token count of each field, and the omissions. */
export function buildCompileReport(
  content: Content,
  omitted: Omitted | undefined,
  truncationStrategy: TruncationStrategy | null,
): Compile {
  const { markdown, blocks, tables, chunks, mediaRefs, feed, ...other } = content;
  const costs = {
    markdown: estimateTokens(markdown),
    blocks: estimateFieldTokens({ blocks }),
    tables: estimateFieldTokens({ tables }),
    chunks: estimateFieldTokens({ chunks }),
    media: estimateFieldTokens({ mediaRefs }),
    feed: estimateFieldTokens({ feed }),
    other: estimateFieldTokens(other),
  };
  const total = Object.values(costs).reduce((sum, cost) => sum + cost);
  return {
    tokensEstimated: total,
    tokenEstimator: TOKEN_ESTIMATOR,
    truncated: truncationStrategy !== null,
    truncationStrategy,
    budget: { total, ...costs },
    ...(omitted && { omitted }),
  };
}

/** Returns null if the budget truncated nothing. */
export function getTruncationStrategy(plan: ReadingPlan, { next }: ResultPage): TruncationStrategy | null {
  if (!next) return null;
  return plan.byRelevance ? "focus_window" : "head_safe";
}

export function describeOmissions(
  outline: HeadingOutline,
  plan: ReadingPlan,
  resultPage: ResultPage,
  entries: OmittedEntries,
): Omitted | undefined {
  const { rendered, next } = resultPage;
  const { scope, outOfScopeTokens } = getPlanIndex(outline, plan);
  const filtered = plan.filtered || outOfScopeTokens > 0;
  const structured = Object.entries(entries).filter(([, count]) => count);
  const regions: Omitted["regions"] = [];
  if (next) regions.push(plan.byRelevance ? "unchosen" : "tail");
  if (filtered) regions.push("filtered");
  if (structured.length > 0) regions.push("structured");
  if (regions.length === 0) return undefined;

  const shown = new Set(rendered.slices.map(({ index }) => index));
  const first = rendered.slices[0]?.index ?? outline.blocks.length;
  const isOnEarlierPage = (index: number) => !plan.byRelevance && scope.has(index) && index < first;
  const sections = outline.sections
    .values()
    .filter(({ start }) => !shown.has(start) && !isOnEarlierPage(start))
    .take(MAX_LISTED_SECTIONS)
    .toArray();
  const strategy = getTruncationStrategy(plan, resultPage);
  return {
    reason: filtered ? (strategy ? "focus_filtered_and_budget" : "focus_filtered") : (strategy ?? "response_budget"),
    tokensDropped: rendered.omittedTokens + outOfScopeTokens,
    regions,
    ...(sections[0] && { sections: sections.map(({ heading }) => heading.slice(0, 80)) }),
    ...(structured[0] && { structured: Object.fromEntries(structured) }),
  };
}

/** Completeness is relative to the request: a fully returned section is `complete`, however long the page. */
export function getCompleteness(plan: ReadingPlan, { rendered, next }: ResultPage, tokensUsed: number): Completeness {
  if (next) {
    const isCoreTruncated = next.step < plan.coreSpanCount;
    return {
      status: isCoreTruncated ? "incomplete" : "partial",
      incompleteReason: isCoreTruncated ? "focus_body_truncated" : "context_truncated",
      suggestedMinTokens: tokensUsed + rendered.omittedTokens,
      nextStep: "Pass nextCursor as cursor to read on.",
    };
  }
  if (!plan.filtered) return { status: "complete" };
  const nextStep = "Read without the focus for the passages that it left out.";
  return { status: "partial", incompleteReason: "context_truncated", nextStep };
}

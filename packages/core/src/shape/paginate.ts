import { estimateTokens } from "../block.js";
import { type CursorPosition, createCursorError } from "./cursor.js";
import { fillPage } from "./fill-page.js";
import type { ShapeOptions } from "./options.js";
import type { HeadingOutline } from "./outline.js";
import { PageRenderer, type RenderedPage } from "./page-renderer.js";
import type { Span } from "./passages.js";
import type { ReadingPlan } from "./plan.js";
import type { OmittedEntries } from "./result.js";
import { createSideFieldBuilder, estimateFieldTokens, isDeltaOnly, type SideFields } from "./side-fields.js";

/** The part of a plan that one result returns. */
export interface ResultPage {
  rendered: RenderedPage;
  fields: SideFields;
  omitted: OmittedEntries;
  /** The start of the next page, if the budget truncated this one. */
  next?: CursorPosition;
}

/** Twice the characters that `estimateTokens` allows a token. Longer text is rejected without being rendered. */
const MAX_TOKEN_LENGTH = 8;

/** Tried in order until a piece of text fits. The last always succeeds. */
const FALLBACKS = [
  { omitsContext: false, hasSideFields: true },
  { omitsContext: true, hasSideFields: true },
  { omitsContext: true, hasSideFields: false },
];

/** The longest part of `plan` from `start` that fits `budget` tokens, including its side fields. */
export function buildResultPage(
  outline: HeadingOutline,
  plan: ReadingPlan,
  options: ShapeOptions,
  start: CursorPosition,
  budget: number,
): ResultPage {
  const queue = getRemainingSpans(plan, start, options.cursor);
  const buildSideFields = createSideFieldBuilder(outline, plan, options);
  for (const { omitsContext, hasSideFields } of FALLBACKS) {
    const renderer = new PageRenderer(outline, plan, budget, omitsContext);
    const fitsBudget = (spans: readonly Span[]) => {
      if (budget === Number.POSITIVE_INFINITY) return true;
      if (!(hasSideFields && isDeltaOnly(options)) && exceedsLength(spans, budget * MAX_TOKEN_LENGTH)) return false;
      const { markdown, slices } = renderer.renderSpans(spans);
      const remainingTokens = budget - (hasSideFields && isDeltaOnly(options) ? 0 : estimateTokens(markdown));
      return (
        remainingTokens >= 0 &&
        (!hasSideFields || estimateFieldTokens(buildSideFields(slices).fields) <= remainingTokens)
      );
    };
    const spans = fillPage({
      blocks: outline.blocks,
      queue,
      budget,
      fitsBudget,
      truncateSpan: (...args) => renderer.truncateSpan(...args),
    });
    if (!spans) continue;
    const rendered = renderer.renderSpans(spans);
    const { fields, omittedMediaCount } = buildSideFields(rendered.slices);
    const next = getNextPosition(plan, start, spans);
    if (hasSideFields) return { rendered, fields, omitted: { media: omittedMediaCount }, next };
    return { rendered, fields: {}, omitted: countEntries(fields), next };
  }
  throw new Error(`No text fits a budget of ${budget} tokens.`);
}

function getRemainingSpans({ order }: ReadingPlan, { step, offset }: CursorPosition, cursor?: string): Span[] {
  const spans = order.slice(step);
  const first = spans[0];
  if (first ? offset > 0 && first.from + offset >= first.to : step + offset > 0) throw createCursorError(cursor);
  if (first) spans[0] = { ...first, from: first.from + offset };
  return spans;
}

function exceedsLength(spans: readonly Span[], maxLength: number): boolean {
  let length = 0;
  for (const { from, to } of spans) {
    length += to - from;
    if (length > maxLength) return true;
  }
  return false;
}

function getNextPosition(
  { order }: ReadingPlan,
  start: CursorPosition,
  spans: readonly Span[],
): CursorPosition | undefined {
  const step = start.step + spans.length;
  const [planned, read] = [order[step - 1], spans.at(-1)];
  if (planned && read && read.to < planned.to) return { step: step - 1, offset: read.to - planned.from };
  return step < order.length ? { step, offset: 0 } : undefined;
}

function countEntries({ blocks, tables, chunks, mediaRefs, diff }: SideFields): OmittedEntries {
  return {
    blocks: blocks?.length,
    tables: tables?.length,
    chunks: chunks?.length,
    media: mediaRefs?.length,
    ...(diff && { diff: diff.addedBlocks.length + diff.blockHashes.length }),
  };
}

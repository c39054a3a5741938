import type { Block } from "../block.js";
import { findMaxByBisection } from "./bisection.js";
import type { Span } from "./passages.js";

/** Pieces are sized in steps of this many quarter tokens. */
const STEP = 8;
/** The minimum size of a piece, in steps. */
const MIN_STEPS = 8;

export interface FillOptions {
  blocks: readonly Block[];
  /** The remaining spans, in reading order. */
  queue: readonly Span[];
  budget: number;
  fitsBudget(spans: readonly Span[]): boolean;
  truncateSpan(span: Span, capacity: number): Span;
}

/** The prefix of `queue` that fits one page; only its last span may be truncated. Undefined if nothing fits. */
export function fillPage({
  blocks,
  queue,
  budget,
  fitsBudget,
  truncateSpan,
}: FillOptions): readonly Span[] | undefined {
  if (fitsBudget(queue)) return queue;
  const count = findMaxByBisection(queue.length - 1, (n) => fitsBudget(queue.slice(0, n)));
  const taken = queue.slice(0, count);
  // Trailing headings move to the next page, with their text.
  const withoutTrailingHeadings = taken.slice(
    0,
    taken.findLastIndex(({ index }) => blocks[index]?.type !== "heading") + 1,
  );
  const next = queue[count];
  if (!next) return undefined;
  if (withoutTrailingHeadings.length > 0 && fitsBudget([...taken.slice(withoutTrailingHeadings.length), next]))
    return fitsBudget(withoutTrailingHeadings) ? withoutTrailingHeadings : taken;

  // `next` fits no page, so it is split, starting on this one.
  const withPiece = (steps: number) => [...taken, truncateSpan(next, (MIN_STEPS + steps - 1) * STEP)];
  const steps = findMaxByBisection((budget * 4) / STEP, (n) => fitsBudget(withPiece(n)));
  const spans = steps > 0 ? withPiece(steps) : undefined;
  const { type, markdown } = blocks[next.index] ?? {};
  const cutsLine = type !== "paragraph" && markdown?.[(spans?.at(-1)?.to ?? 0) - 1] !== "\n";
  // After other text, a piece must exceed a quarter of `budget` and split no row or line of code.
  if (spans && (withoutTrailingHeadings.length === 0 || (steps * STEP > budget && !cutsLine))) return spans;
  return [withoutTrailingHeadings, taken].find((candidate) => candidate.length > 0 && fitsBudget(candidate));
}

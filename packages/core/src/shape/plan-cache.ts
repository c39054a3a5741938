import { type Block, countQuarterTokens, estimateTokens, joinBlocks } from "../block.js";
import { createFootnoteFinder } from "./footnotes.js";
import type { ShapeOptions } from "./options.js";
import { buildOutline, type HeadingOutline } from "./outline.js";
import { planReading, type ReadingPlan } from "./plan.js";

// Every cursor call on a page needs the same values. Computing them once keeps reading the page linear in its size.

const lastPlans = new WeakMap<readonly Block[], { key: string; outline: HeadingOutline; plan: ReadingPlan }>();
const planIndexes = new WeakMap<ReadingPlan, PlanIndex>();

export interface PlanIndex {
  scope: ReadonlySet<number>;
  /** For each block, the quarter tokens of the scope that precede it; then the total. */
  prefixSums: number[];
  outOfScopeTokens: number;
  findFootnotes(markdown: string): number[];
}

/** Reuses the last plan of `blocks` if the options that order it are the same. Throws an `OccamError`. */
export function getReadingPlan(blocks: readonly Block[], options: ShapeOptions) {
  const { focusQuery, section, contentSelectors, fitMarkdown, fragment } = options;
  const key = JSON.stringify([focusQuery, section, contentSelectors, fitMarkdown || false, fragment || ""]);
  let entry = lastPlans.get(blocks);
  if (entry?.key !== key) {
    const outline = entry?.outline ?? buildOutline(blocks);
    entry = { key, outline, plan: planReading(outline, options) };
    lastPlans.set(blocks, entry);
  }
  return entry;
}

export function getPlanIndex({ blocks }: HeadingOutline, plan: ReadingPlan): PlanIndex {
  return planIndexes.getOrInsertComputed(plan, () => {
    const scope = new Set(plan.scope);
    const prefixSums = [0];
    let total = 0;
    for (const [index, { markdown }] of blocks.entries()) {
      if (scope.has(index)) total += countQuarterTokens(markdown) + 2;
      prefixSums.push(total);
    }
    const outOfScopeTokens = estimateTokens(joinBlocks(blocks.filter((_, index) => !scope.has(index))));
    return { scope, prefixSums, outOfScopeTokens, findFootnotes: createFootnoteFinder(blocks) };
  });
}

import { type Block, joinBlocks } from "../block.js";
import { BlockSplitter } from "./block-splitter.js";
import { getSectionPath, type HeadingOutline } from "./outline.js";
import { getBlockSpan, type Span } from "./passages.js";
import type { ReadingPlan } from "./plan.js";
import { getPlanIndex } from "./plan-cache.js";

/** A span with its content as a separate block. */
export interface BlockSlice extends Span {
  block: Block;
}

export interface RenderedPage {
  slices: BlockSlice[];
  markdown: string;
  /** The tokens in scope that the SNIP markers replace. */
  omittedTokens: number;
}

/** Kept between cursor calls, because a splitter indexes its whole block. Keyed by the limit for repeated text. */
const splitters = new WeakMap<Block, Map<number, BlockSplitter>>();

/** Renders spans as Markdown in document order, with a SNIP marker for each omission. */
export class PageRenderer {
  private readonly findFootnotes: (markdown: string) => number[];
  private readonly prefixSums: number[];

  /** With `omitsContext`, no heading, footnote or large table header is repeated, since those can fill `budget`. */
  constructor(
    private readonly outline: HeadingOutline,
    private readonly plan: ReadingPlan,
    private readonly budget: number,
    private readonly omitsContext = false,
  ) {
    const { findFootnotes, prefixSums } = getPlanIndex(outline, plan);
    this.findFootnotes = findFootnotes;
    this.prefixSums = prefixSums;
  }

  /** The prefix of `span` with at most `capacity` quarter tokens of new text. */
  truncateSpan(span: Span, capacity: number): Span {
    const block = this.outline.blocks[span.index];
    const splitter = block && this.getSplitter(block);
    return splitter
      ? { ...span, to: splitter.findCutOffset(span.from, capacity + splitter.measureOverhead(span.from), span.to) }
      : span;
  }

  renderSpans(spans: readonly Span[]): RenderedPage {
    const { byRelevance } = this.plan;
    const slices = mergeSpans(byRelevance && !this.omitsContext ? this.withContext(spans) : spans).flatMap((span) =>
      this.sliceBlock(span),
    );
    const pieces: Pick<Block, "markdown" | "tight">[] = [];
    let omittedTokens = 0;
    // In document order, preceding text was returned on earlier pages, so it needs no marker.
    let renderedPosition = byRelevance || !slices[0] ? 0 : this.getTokenPosition(slices[0].index, slices[0].from);
    const markOmission = (position: number) => {
      const tokens = Math.ceil((position - renderedPosition) / 4);
      if (tokens > 0) pieces.push({ markdown: `<!-- SNIP: ${tokens} tokens -->` });
      omittedTokens += tokens;
      return tokens > 0;
    };
    for (const [i, { index, from, to, block }] of slices.entries()) {
      const isAdjacent = !markOmission(this.getTokenPosition(index, from)) && slices[i - 1]?.index === index - 1;
      pieces.push(isAdjacent ? block : { markdown: block.markdown });
      renderedPosition = this.getTokenPosition(index, to);
    }
    markOmission(this.prefixSums.at(-1) ?? 0);
    return { slices, markdown: joinBlocks(pieces), omittedTokens };
  }

  private withContext(spans: readonly Span[]): Span[] {
    const { blocks } = this.outline;
    const context = new Set<number>();
    for (const { index, from, to } of spans) {
      for (const { start } of getSectionPath(this.outline, index)) if (start !== index) context.add(start);
      for (const note of this.findFootnotes(blocks[index]?.markdown.slice(from, to) ?? "")) {
        if (note !== index) context.add(note);
      }
    }
    const isInScope = (index: number) => this.prefixSums[index] !== this.prefixSums[index + 1];
    return [...spans, ...[...context].filter(isInScope).map((index) => getBlockSpan(blocks, index))];
  }

  private sliceBlock(span: Span): BlockSlice[] {
    const { index, from, to } = span;
    const block = this.outline.blocks[index];
    if (!block) return [];
    const isFullBlock = from === 0 && to === block.markdown.length;
    return [{ index, from, to, block: isFullBlock ? block : this.getSplitter(block).sliceBlock(from, to) }];
  }

  private getTokenPosition(index: number, offset: number): number {
    const [start = 0, end = 0] = this.prefixSums.slice(index, index + 2);
    const length = this.outline.blocks[index]?.markdown.length;
    return start + (end - start) * (length ? offset / length : 1);
  }

  private getSplitter(block: Block): BlockSplitter {
    return splitters
      .getOrInsertComputed(block, () => new Map())
      .getOrInsertComputed(this.omitsContext ? 48 : this.budget * 2.5, (limit) => new BlockSplitter(block, limit));
  }
}

/** Sorts `spans` in document order, and merges adjacent or overlapping ones. */
function mergeSpans(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const { index, from, to } of spans.toSorted((a, b) => a.index - b.index || a.from - b.from)) {
    const last = result.at(-1);
    if (last?.index === index && from <= last.to) last.to = Math.max(last.to, to);
    else result.push({ index, from, to });
  }
  return result;
}

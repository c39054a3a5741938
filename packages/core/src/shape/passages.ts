import { type Block, countQuarterTokens } from "../block.js";
import { scoreTexts, type TextScore } from "../ranking/bm25.js";
import { BlockSplitter } from "./block-splitter.js";
import { getSectionPath, type HeadingOutline } from "./outline.js";

/** Part of a block's Markdown, or all of it. */
export interface Span {
  index: number;
  from: number;
  to: number;
}

export interface Passage extends Span {
  score: number;
  /** The fraction of query terms found in the passage, its headings and its neighbours. */
  coverage: number;
}

/** In quarter tokens. A longer block is ranked in pieces, so that one row or sentence can be returned alone. */
const MAX_UNSPLIT_SIZE = 880;
const PIECE_SIZE = 400;

/** The weight of a term at each position around a passage, tuned on half of the focus benchmark. */
const HEADING_WEIGHT = 1.2;
const LEVEL_DECAY = 0.5;
/**
 * The start of a section is most relevant to its heading, so this fraction of the heading's weight decays per block.
 */
const DECAYING_SHARE = 0.6;
const DISTANCE_DECAY = 0.8;
const PRECEDING_WEIGHTS = [0.35, 0.15];
const FOLLOWING_WEIGHTS = [0.2];
/** A term's best occurrence has full weight; its other occurrences in and around the passage have this weight. */
const REPEAT_WEIGHT = 0.3;

export function getBlockSpan(blocks: readonly Block[], index: number): Span {
  return { index, from: 0, to: blocks[index]?.markdown.length ?? 0 };
}

/** A heading with a body is returned as context for that body; only one without is a passage itself. */
export function isContextHeading({ sectionByBlock }: HeadingOutline, index: number): boolean {
  const section = sectionByBlock[index];
  return section?.start === index && section.end > index + 1;
}

/** The blocks at `indexes` as passages in document order, each scored with its headings and neighbours. */
export function scorePassages(outline: HeadingOutline, indexes: readonly number[], query: string): Passage[] {
  const units = indexes.flatMap((index) => splitBlock(outline.blocks, index));
  const ranked = scoreTexts(
    query,
    units.map(({ text }) => text),
  );
  const scoreByBlock = new Map(units.map(({ index }, i) => [index, ranked[i]]));
  const passages = units.map(({ index, from, to }, i) => {
    const sources: [TextScore | undefined, number][] = [[ranked[i], 1]];
    const headings = getSectionPath(outline, index).filter(({ start }) => start !== index);
    for (const [levelDistance, { start }] of headings.reverse().entries()) {
      const proximity = 1 - DECAYING_SHARE + DECAYING_SHARE * DISTANCE_DECAY ** (index - start - 1);
      sources.push([scoreByBlock.get(start), HEADING_WEIGHT * LEVEL_DECAY ** levelDistance * proximity]);
    }
    const addNeighbor = (unitIndex: number, weight: number) => {
      const other = units[unitIndex]?.index ?? -1;
      const sameSection = outline.sectionByBlock[other] === outline.sectionByBlock[index];
      if (sameSection && !isContextHeading(outline, other)) sources.push([ranked[unitIndex], weight]);
    };
    for (const [distance, weight] of PRECEDING_WEIGHTS.entries()) addNeighbor(i - 1 - distance, weight);
    for (const [distance, weight] of FOLLOWING_WEIGHTS.entries()) addNeighbor(i + 1 + distance, weight);
    return { index, from, to, ...combineScores(sources) };
  });
  return passages.filter(({ index }) => !isContextHeading(outline, index));
}

function combineScores(sources: [TextScore | undefined, number][]): { score: number; coverage: number } {
  const best: number[] = [];
  const similarities: number[] = [];
  let total = 0;
  for (const [source, weight] of sources) {
    if (!source?.score) continue;
    total += source.score * weight;
    for (const [term, part] of source.byTerm.entries()) {
      best[term] = Math.max(best[term] ?? 0, part * weight);
      similarities[term] = Math.max(similarities[term] ?? 0, source.similarities[term] ?? 0);
    }
  }
  const sumNumbers = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  return {
    score: sumNumbers(best) + REPEAT_WEIGHT * (total - sumNumbers(best)),
    coverage: sumNumbers(similarities) / (similarities.length || 1),
  };
}

function splitBlock(blocks: readonly Block[], index: number): (Span & { text: string })[] {
  const block = blocks[index];
  if (!block) return [];
  if (block.type === "heading" || countQuarterTokens(block.markdown) <= MAX_UNSPLIT_SIZE) {
    return [{ ...getBlockSpan(blocks, index), text: block.text }];
  }
  const splitter = new BlockSplitter(block, 0);
  const header = block.table ? `${block.table.caption} ${block.table.headers.join(" ")}`.slice(0, PIECE_SIZE) : "";
  return Array.from(splitter.iterateRanges(block.type === "code" ? MAX_UNSPLIT_SIZE : PIECE_SIZE), ([from, to]) => ({
    index,
    from,
    to,
    text: `${header} ${splitter.sliceText(from, to)}`,
  }));
}

import { type Block, countQuarterTokens, estimateTokens, joinBlocks } from "../block.js";
import { computeShortHash } from "../hash.js";
import { type CitedRange, findNearestAnchors } from "./anchors.js";
import { BlockSplitter } from "./block-splitter.js";
import { isLabelLine } from "./lines.js";
import { getSectionPath, type HeadingOutline } from "./outline.js";
import type { BlockSlice } from "./page-renderer.js";
import type { Chunk } from "./result.js";

const DEFAULT_CHUNK_TOKENS = 512;
const SEPARATOR_SIZE = 2;

/** Headings and terms share a chunk with their text if they fill at most this fraction of it. */
const MAX_LEAD_SHARE = 0.8;

type Piece = Pick<Block, "markdown" | "tight">;

interface ChunkDraft {
  pieces: Piece[];
  quarterTokens: number;
  /** The index of its last leading heading, or else of its first block. */
  index: number;
  /** Where in that block's Markdown it starts. */
  offset: number;
  hasBody: boolean;
}

/** Each section and each anchored definition starts a chunk, so an edit changes no chunk boundary outside it. */
export function buildChunks(
  outline: HeadingOutline,
  slices: readonly BlockSlice[],
  chunkTokens = DEFAULT_CHUNK_TOKENS,
): Chunk[] {
  const hashCounts = new Map<string, number>();
  const ranges = findNearestAnchors(outline);
  return buildDrafts(outline, ranges, slices, chunkTokens * 4).map(({ pieces, index, offset }) => {
    const text = joinBlocks(pieces);
    const hash = computeShortHash(text);
    const duplicateCount = hashCounts.get(hash) ?? 0;
    hashCounts.set(hash, duplicateCount + 1);
    const anchor = ranges[index]?.anchor;
    const { page, pageOffsets = [], url, ocr } = outline.blocks[index] ?? {};
    return {
      id: duplicateCount === 0 ? hash : `${hash}-${duplicateCount}`,
      text,
      headers: getSectionPath(outline, index).map(({ heading }) => heading.slice(0, 300)),
      ...(anchor && { anchor }),
      tokens: estimateTokens(text),
      ...(page && { page: page + pageOffsets.findLastIndex((start) => start <= offset) + 1 }),
      ...(ocr && { ocr }),
      ...(url && { url }),
    };
  });
}

const measurePiece = ({ markdown }: Piece) => countQuarterTokens(markdown) + SEPARATOR_SIZE;

/** Groups each run of terms or bold labels with the block after it, unless that starts another section. */
function groupLeads({ sectionByBlock }: HeadingOutline, slices: readonly BlockSlice[]): BlockSlice[][] {
  const groups: BlockSlice[][] = [];
  let previous: BlockSlice | undefined;
  for (const slice of slices) {
    const isLead =
      previous?.index === slice.index - 1 &&
      sectionByBlock[previous.index] === sectionByBlock[slice.index] &&
      (previous.block.isTerm ? previous.block.blockCount !== 1 : isLabelLine(previous.block.markdown));
    if (isLead) groups.at(-1)?.push(slice);
    else groups.push([slice]);
    previous = slice;
  }
  return groups;
}

function buildDrafts(
  outline: HeadingOutline,
  ranges: readonly (CitedRange | undefined)[],
  slices: readonly BlockSlice[],
  capacity: number,
): ChunkDraft[] {
  const drafts: ChunkDraft[] = [];
  const fitsLastDraft = (size: number) => (drafts.at(-1)?.quarterTokens ?? 0) + size - SEPARATOR_SIZE <= capacity;
  const addPiece = (index: number, piece: Piece, canJoin: boolean, offset: number) => {
    const size = measurePiece(piece);
    let draft = drafts.at(-1);
    if (!draft || !canJoin || !fitsLastDraft(size)) {
      draft = { pieces: [], quarterTokens: 0, index, offset, hasBody: false };
      drafts.push(draft);
    }
    draft.pieces.push(piece);
    draft.quarterTokens += size;
    if (outline.blocks[index]?.type === "heading") draft.index = index;
    else draft.hasBody = true;
  };
  /** Adds a block, and splits it if it does not fit after the `leadSize` quarter tokens that must precede it. */
  const addBlock = (
    { index, block, from: sliceOffset }: BlockSlice,
    canJoin: boolean,
    leadSize: number,
    mustJoin: boolean,
  ) => {
    // Code and tables that fit `capacity` are not split, even if that separates them from their heading.
    if (countQuarterTokens(block.markdown) <= capacity - (mustJoin || block.type === "paragraph" ? leadSize : 0)) {
      addPiece(index, block, canJoin, sliceOffset);
      return;
    }
    const splitter = new BlockSplitter(block, capacity * 0.6);
    for (let from = 0, to = 0; from < block.markdown.length; from = to) {
      to = splitter.findCutOffset(from, from === 0 ? capacity - leadSize : capacity);
      const markdown = splitter.sliceMarkdown(from, to);
      if (markdown !== "") addPiece(index, { markdown }, from === 0 && leadSize > 0, sliceOffset + from);
    }
  };
  let entryStart: number | undefined;
  for (const group of groupLeads(outline, slices)) {
    const { index } = group[0] as BlockSlice;
    const body = group.at(-1) as BlockSlice;
    const last = drafts.at(-1);
    const section = outline.sectionByBlock[index];
    const lastSection = last && outline.sectionByBlock[last.index];
    const isAfterHeading = last !== undefined && !last.hasBody;
    // A heading with no body joins its first subsection.
    let canJoin = isAfterHeading
      ? section === lastSection || section?.parent === lastSection
      : section === lastSection && ranges[index]?.entryStart === entryStart;
    if (last?.hasBody && outline.blocks[index]?.url !== outline.blocks[last.index]?.url) canJoin = false;
    if (last?.hasBody && outline.blocks[index]?.ocr !== outline.blocks[last.index]?.ocr) canJoin = false;
    entryStart = ranges[body.index]?.entryStart;
    const groupSize = group.reduce((sum, { block }) => sum + measurePiece(block), 0);
    const termSize = groupSize - measurePiece(body.block);
    const maxHeadingSize = termSize > 0 ? capacity * MAX_LEAD_SHARE - termSize : capacity / 2;
    const headingSize = isAfterHeading && canJoin && last.quarterTokens < maxHeadingSize ? last.quarterTokens : 0;
    if (termSize > 0 && headingSize === 0 && !fitsLastDraft(groupSize)) canJoin = false;
    let leadSize = headingSize + termSize;
    let startsLead = false;
    for (const term of group.slice(0, -1)) {
      // Of more terms than fit, the last ones stay with the definition.
      const isExcess = leadSize > capacity * MAX_LEAD_SHARE;
      addBlock(term, canJoin && (isExcess || !startsLead), 0, false);
      if (isExcess) leadSize -= measurePiece(term.block);
      startsLead = isExcess;
      canJoin = true;
    }
    addBlock(body, canJoin, leadSize, group[0]?.block.isTerm === true);
  }
  return drafts;
}

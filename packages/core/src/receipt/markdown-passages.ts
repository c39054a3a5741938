// Splits saved Markdown, for which no blocks are stored, into the passages that `searchSite` ranks and cites.
import { computeMerkleRoot, hashBlock } from "./merkle.js";

/** In characters, without link targets. About 250 tokens. */
const MAX_PASSAGE_LENGTH = 1000;
/** A shorter passage is extended past `MAX_PASSAGE_LENGTH`, so that a term or a lead-in stays with what follows. */
const MIN_PASSAGE_LENGTH = 200;
/** A shorter page is no larger than a passage with its proof. */
const MIN_SIGNED_LENGTH = 2048;

const FENCE = /^[ >]*(?:(?:[-*+]|\d{1,9}[.)]) +)*(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^(#{1,6}) +(.*)/;
/** A paragraph that is entirely bold or code, as the term of a definition list is. */
const TERM = /^(?:\*\*(?!Note|Warning|Caution|Tip|See also).{1,300}\*\*|(?:\*[a-z ]{1,30}\* )?`.{1,300}`)$/;
const SENTENCE_END = /[.!?] |[。！？]/g;

/** A range of the Markdown, in UTF-16 code units. */
export interface MarkdownRange {
  start: number;
  end: number;
}

export interface MarkdownBlock extends MarkdownRange {
  isCode: boolean;
}

export interface MarkdownPassage extends MarkdownRange {
  /** The Markdown of the headings above it, outermost first. */
  headings: string[];
  /** The Markdown of the terms that it starts with. */
  term: string;
  /** It is a part of a long code block, without the fences. */
  isBareCode: boolean;
}

/** Paragraphs, lists, tables, headings and fenced code, separated by blank lines. */
export function* splitMarkdownBlocks(markdown: string): Generator<MarkdownBlock> {
  let start = -1;
  let fence = "";
  for (let lineStart = 0, lineEnd = 0; lineStart < markdown.length; lineStart = lineEnd + 1) {
    lineEnd = markdown.indexOf("\n", lineStart);
    if (lineEnd < 0) lineEnd = markdown.length;
    const line = markdown.slice(lineStart, lineEnd);
    const marker = FENCE.exec(line)?.[1];
    if (fence) {
      if (!marker?.startsWith(fence) || !line.trimEnd().endsWith(marker)) continue;
      yield { start, end: lineEnd, isCode: true };
      [start, fence] = [-1, ""];
    } else if (marker || HEADING.test(line) || /^[\s>]*$/.test(line)) {
      if (start >= 0) yield { start, end: lineStart - 1, isCode: false };
      if (line[0] === "#") yield { start: lineStart, end: lineEnd, isCode: false };
      [start, fence] = marker ? [lineStart, marker] : [-1, ""];
    } else if (start < 0) start = lineStart;
  }
  if (start >= 0) yield { start, end: markdown.length, isCode: fence !== "" };
}

/** A passage ends at a heading or a term, and otherwise at the last block that fits. */
export function splitPassages(markdown: string): MarkdownPassage[] {
  const passages: MarkdownPassage[] = [];
  let sections: { level: number; text: string }[] = [];
  let headings: string[] = [];
  let emptySection: MarkdownPassage | undefined;
  let current: MarkdownPassage | undefined;
  let [length, hasOnlyTerms] = [0, false];
  for (const block of splitMarkdownBlocks(markdown)) {
    const source = markdown.slice(block.start, block.end);
    const [, marks, text = ""] = HEADING.exec(source) ?? [];
    if (marks) {
      // A heading with no text or subsection is a passage itself, or it could not be found.
      if (emptySection && marks.length <= (sections.at(-1)?.level ?? 0)) passages.push(emptySection);
      sections = [...sections.filter(({ level }) => level < marks.length), { level: marks.length, text }];
      headings = sections.map(({ text }) => text);
      emptySection = { start: block.start, end: block.end, headings, term: "", isBareCode: false };
      current = undefined;
      continue;
    }
    emptySection = undefined;
    const isTerm = TERM.test(source);
    const pieces = splitLongBlock(markdown, block);
    const isBareCode = block.isCode && pieces[0] !== block;
    for (const { start, end } of pieces) {
      const pieceLength = measureText(markdown.slice(start, end));
      const isFull = length >= MIN_PASSAGE_LENGTH && length + pieceLength > MAX_PASSAGE_LENGTH;
      if (!current || isBareCode || current.isBareCode || isFull || (isTerm && !hasOnlyTerms)) {
        current = { start, end, headings, term: "", isBareCode };
        passages.push(current);
        length = 0;
      }
      current.end = end;
      if (isTerm) current.term += `${source} `;
      length += pieceLength;
      hasOnlyTerms = isTerm;
    }
  }
  return emptySection ? [...passages, emptySection] : passages;
}

export const hashPassages = (markdown: string, passages: readonly MarkdownRange[]) =>
  passages.map(({ start, end }) => hashBlock(markdown.slice(start, end)));

/** The field manifest's `passageRoot`. */
export const computePassageRoot = (markdown: string) =>
  markdown.length < MIN_SIGNED_LENGTH ? undefined : computeMerkleRoot(hashPassages(markdown, splitPassages(markdown)));

/** The length without link targets, so that the host's name does not affect where passages end. */
function measureText(source: string): number {
  return source.includes("](") ? source.replace(/\]\([^\s)\]]+\)/g, "").length : source.length;
}

function splitLongBlock(markdown: string, block: MarkdownBlock): MarkdownRange[] {
  const source = markdown.slice(block.start, block.end);
  if (source.length <= 2 * MAX_PASSAGE_LENGTH) return [block];
  const lines = source.split("\n");
  let start = block.start;
  if (block.isCode) {
    start += (lines.shift()?.length ?? 0) + 1;
    if (FENCE.test(lines.at(-1) ?? "")) lines.pop();
  }
  const pieces: MarkdownRange[] = [];
  let length = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    for (const part of splitLongLine(line)) {
      const [last, partLength] = [pieces.at(-1), measureText(part) + 1];
      length += partLength;
      if (last && length <= MAX_PASSAGE_LENGTH) last.end = start + part.length;
      else if (part.trim() !== "") {
        pieces.push({ start, end: start + part.length });
        length = partLength;
      }
      start += part.length;
    }
    start++;
  }
  return pieces;
}

/** Cuts after a sentence, or failing that after a space. A longer run without either stays whole. */
function splitLongLine(line: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (line.length - start > 2 * MAX_PASSAGE_LENGTH) {
    const window = line.slice(start, start + MAX_PASSAGE_LENGTH);
    const sentenceEnd = [...window.matchAll(SENTENCE_END)].at(-1);
    const end = sentenceEnd
      ? start + sentenceEnd.index + sentenceEnd[0].length
      : line.indexOf(" ", start + MAX_PASSAGE_LENGTH) + 1;
    if (end === 0) break;
    parts.push(line.slice(start, end));
    start = end;
  }
  return [...parts, line.slice(start)];
}

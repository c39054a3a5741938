import type { TextRun } from "./page.js";

const LEFT_TO_RIGHT = /[\p{L}\p{N}]/u;
/** PDFium decomposes these presentation forms itself, in logical order. No ligature has the reverse order. */
const DECOMPOSED_LIGATURE = /^(?:ل[آأإا]|الله)$/;

/** Hebrew, Arabic, Syriac and Thaana, with their presentation forms. Arabic digits run from left to right. */
export function isRightToLeftCode(code: number): boolean {
  if (code < 0x590) return false;
  if (code < 0x900) return !((code >= 0x660 && code <= 0x66c) || (code >= 0x6f0 && code <= 0x6f9));
  return (code >= 0xfb1d && code <= 0xfdff) || (code >= 0xfe70 && code <= 0xfefc);
}

export const isRightToLeftRun = ({ text }: TextRun) => isRightToLeftCode(text.charCodeAt(0));

/** A character of a right-to-left word, with its extent along the line. */
export interface Glyph {
  text: string;
  left: number;
  right: number;
}

/**
 * Joins the characters of a right-to-left word in logical order. Their positions decide, because PDFium reverses the
 * text of some producers and not of others. The characters of a ligature share one box, and are reversed with the word.
 */
export function joinGlyphs(glyphs: readonly Glyph[]): string {
  const clusters: Glyph[] = [];
  const marks: Glyph[] = [];
  for (const glyph of glyphs) {
    const last = clusters.at(-1);
    if (/\p{M}/u.test(glyph.text)) marks.push(glyph);
    else if (last?.left === glyph.left && last.right === glyph.right) last.text += glyph.text;
    else clusters.push({ ...glyph });
  }
  const wasReversed = (clusters[0]?.left ?? 0) >= (clusters.at(-1)?.left ?? 0);
  for (const cluster of clusters)
    if (wasReversed && !DECOMPOSED_LIGATURE.test(cluster.text)) cluster.text = [...cluster.text].reverse().join("");
  clusters.sort((a, b) => b.left + b.right - a.left - a.right);
  for (const mark of marks) {
    const base = clusters.find(({ left }) => left <= (mark.left + mark.right) / 2) ?? clusters.at(-1);
    if (base) base.text += mark.text;
    else clusters.push({ ...mark });
  }
  return clusters.map(({ text }) => text).join("");
}

/** Producers differ in whether they store a mirrored bracket as it looks or as it reads, so the spacing decides. */
export const orientBrackets = (text: string) =>
  text
    .replace(/(?<=^|\s)[)\]](?=[\p{sc=Arabic}\p{sc=Hebrew}])/gu, (bracket) => (bracket === ")" ? "(" : "["))
    .replace(/(?<=[\p{sc=Arabic}\p{sc=Hebrew}])[([](?=[\s.,،؛:]|$)/gu, (bracket) => (bracket === "(" ? ")" : "]"));

/**
 * Sorts the runs of a line, given from left to right, into logical order: the inverse of rule L2 of the Unicode
 * bidirectional algorithm, with two embedding levels. The direction of the line is that of most of its letters.
 */
export function toLogicalOrder(runs: readonly TextRun[]): readonly TextRun[] {
  if (!runs.some(isRightToLeftRun)) return runs;
  const isLeftToRightRun = (run: TextRun) => !isRightToLeftRun(run) && LEFT_TO_RIGHT.test(run.text);
  const isLatinWord = (run: TextRun) => !isRightToLeftRun(run) && /\p{L}/u.test(run.text);
  const countCharacters = (matches: TextRun[]) => matches.reduce((sum, run) => sum + run.text.length, 0);
  if (countCharacters(runs.filter(isRightToLeftRun)) < countCharacters(runs.filter(isLatinWord)))
    return reverseSequences(runs, isRightToLeftRun, isLatinWord);
  // Numbers with a space between them are separate words of the right-to-left text, unless a Latin word joins them.
  return reverseSequences(
    runs.toReversed(),
    isLeftToRightRun,
    isRightToLeftRun,
    (sequence) =>
      sequence.some(isLatinWord) || sequence.every((run, index) => !sequence[index + 1] || !run.followsSpace),
  );
}

/** Reverses each longest sequence that starts and ends with a member, and contains no terminator. */
function reverseSequences(
  runs: readonly TextRun[],
  isMember: (run: TextRun) => boolean,
  isTerminator: (run: TextRun) => boolean,
  isReversible = (_sequence: TextRun[]) => true,
): TextRun[] {
  const result = [...runs];
  let [start, end] = [-1, -1];
  for (let index = 0; index <= runs.length; index++) {
    const run = runs[index];
    if (run && isMember(run)) [start, end] = [start < 0 ? index : start, index + 1];
    else if (start >= 0 && (!run || isTerminator(run))) {
      const sequence = runs.slice(start, end);
      if (isReversible(sequence)) for (const [offset, member] of sequence.entries()) result[end - 1 - offset] = member;
      start = -1;
    }
  }
  return result;
}

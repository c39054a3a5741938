import { type Box, computeBounds, getTextBox, type TextRun } from "../page.js";
import { BULLET, NUMBER } from "../patterns.js";
import { createPhrase, type Phrase } from "./phrases.js";

/** A boundary between two columns. */
export interface Separator {
  x: number;
  /** The vertical rules on it. Whitespace alone marks a boundary that has none. */
  rules: Box[];
}

export const MAX_COLUMNS = 60;
/** The resolution of the whitespace profile, in bins across the table. */
const BIN_COUNT = 1000;

/** Finds the column boundaries, and sets `first` and `last` on each phrase. A phrase may be split between numbers. */
export function findColumns(lines: Phrase[][], verticalRules: readonly Box[], box: Box): Separator[] {
  const ruled: Separator[] = [];
  for (const rule of verticalRules) {
    const last = ruled.at(-1);
    if (last && rule.left - last.x < 4) last.rules.push(rule);
    else ruled.push({ x: rule.left, rules: [rule] });
  }
  const isGrid = ruled.some((separator) => isLongSeparator(separator, box));
  const separators = [...ruled, ...findWhitespaceSeparators(lines, ruled, isGrid, box)].sort((a, b) => a.x - b.x);
  for (const [index, phrases] of lines.entries())
    lines[index] = phrases.flatMap((phrase) => splitNumbers(phrase, separators));
  assignColumns(lines, separators);
  const necessary = removeRedundantSeparators(lines, separators);
  assignColumns(lines, necessary);
  const extents = measureColumns(lines, necessary.length + 1);
  for (const [index, phrases] of lines.entries())
    lines[index] = phrases.length > 1 ? phrases.flatMap((phrase) => splitTitles(phrase, extents)) : phrases;
  return necessary;
}

/** Whether rules draw the boundary along most of the table's height. */
export const isLongSeparator = ({ rules }: Separator, { top, bottom }: Box) =>
  rules.reduce((sum, rule) => sum + Math.min(rule.bottom, bottom) - Math.max(rule.top, top), 0) > 0.5 * (bottom - top);

/**
 * Each gap between two phrases votes for a boundary inside it, and each phrase votes against one through it. The best
 * position is taken repeatedly, so a header that spans columns does not merge them.
 */
function findWhitespaceSeparators(lines: Phrase[][], ruled: Separator[], isGrid: boolean, box: Box): Separator[] {
  const binWidth = (box.right - box.left) / BIN_COUNT || 1;
  const addVotes = (votes: Float32Array, left: number, right: number, weight: number) => {
    const end = Math.min(BIN_COUNT, (right - box.left) / binWidth);
    for (let bin = Math.max(0, Math.ceil((left - box.left) / binWidth)); bin < end; bin++)
      (votes[bin] as number) += weight;
  };
  const crossings = new Float32Array(BIN_COUNT);
  const support = new Float32Array(BIN_COUNT);
  let gaps: { left: number; right: number }[] = [];
  for (const phrases of lines) {
    for (const [index, phrase] of phrases.entries()) {
      // A line with one phrase is often a subheading that runs across the columns.
      addVotes(crossings, phrase.left, phrase.right, phrases.length === 1 && !isGrid ? 0.6 : 1);
      const next = phrases[index + 1];
      if (!next || ruled.some(({ x }) => x > phrase.right - 1 && x < next.left + 1)) continue;
      // Inside a ruled cell, only values form columns of their own.
      if (
        isGrid &&
        (BULLET.test(phrase.text) ||
          NUMBER.test(phrase.text) ||
          (!next.isNumeric && next.left - phrase.right < next.size))
      )
        continue;
      gaps.push({ left: phrase.right, right: next.left });
      addVotes(support, phrase.right, next.left, 1);
    }
  }

  const getScore = (bin: number) => {
    const [votesFor, votesAgainst] = [support[bin] as number, crossings[bin] as number];
    const isAccepted = isGrid
      ? votesFor >= 3 && votesFor >= 0.3 * lines.length && votesFor > 2 * votesAgainst
      : votesFor > votesAgainst;
    return isAccepted ? votesFor - votesAgainst : 0;
  };
  const separators: Separator[] = [];
  while (separators.length <= MAX_COLUMNS) {
    let [start, bestScore] = [0, 0];
    for (let bin = 0; bin < BIN_COUNT; bin++) if (getScore(bin) > bestScore) [start, bestScore] = [bin, getScore(bin)];
    if (bestScore === 0) break;
    let end = start;
    while (end + 1 < BIN_COUNT && getScore(end + 1) === bestScore) end++;
    const x = box.left + binWidth * ((start + end) / 2);
    separators.push({ x, rules: [] });
    gaps = gaps.filter(({ left, right }) => {
      const isResolved = left <= x + 1e-6 && right >= x - 1e-6;
      if (isResolved) addVotes(support, left, right, -1);
      return !isResolved;
    });
  }
  return separators;
}

/** Wide numbers in adjacent columns can be only a space apart. */
function splitNumbers(phrase: Phrase, separators: readonly Separator[]): Phrase[] {
  if (!phrase.isNumeric || phrase.runs.length < 2) return [phrase];
  const groups = Map.groupBy(phrase.runs, (run) => separators.findLastIndex(({ x }) => x < (run.left + run.right) / 2));
  const parts = groups.size > 1 ? [...groups.values()].map(createPhrase) : [];
  return parts.length > 0 && parts.every((part) => /\d/.test(part.text)) ? parts : [phrase];
}

/** The bounds of the text that lies in each column alone. */
export function measureColumns(lines: readonly Phrase[][], columnCount: number): Box[] {
  const boxes = Array.from({ length: columnCount }, (): Box[] => []);
  for (const phrase of lines.flat()) if (phrase.first === phrase.last) boxes[phrase.first]?.push(getTextBox(phrase));
  return boxes.map(computeBounds);
}

/**
 * The titles of adjacent columns can be little more than a space apart. Splits a spanning phrase at each gap that is
 * wider than a space or at a column's edge, if that leaves one part above each column.
 */
function splitTitles(phrase: Phrase, columns: readonly Box[]): Phrase[] {
  const { runs, first, last, size } = phrase;
  if (first === last) return [phrase];
  const parts: Phrase[] = [];
  let start = 0;
  for (let column = first; column < last; column++) {
    const [own, next] = [columns[column], columns[column + 1]] as [Box, Box];
    const end = runs.findIndex((run, index) => {
      const right = index > start ? (runs[index - 1] as TextRun).right : Number.NaN;
      const isAtEdge = Math.abs(right - own.right) < 0.1 * size || Math.abs(run.left - next.left) < 0.1 * size;
      const isBetween = right > (own.left + own.right) / 2 && run.left < (next.left + next.right) / 2;
      return isBetween && run.left - right > (isAtEdge ? 0.1 : run.isMonospace ? 0.7 : 0.4) * size;
    });
    if (end < 0) continue;
    parts.push(
      Object.assign(createPhrase(runs.slice(start, end)), {
        first: (parts.at(-1)?.last ?? first - 1) + 1,
        last: column,
      }),
    );
    start = end;
  }
  // A subheading in the first column runs on by chance.
  if (parts.length === 0 || (first === 0 && parts.length < last)) return [phrase];
  return [...parts, Object.assign(createPhrase(runs.slice(start)), { first: (parts.at(-1) as Phrase).last + 1, last })];
}

function assignColumns(lines: Phrase[][], separators: readonly Separator[]): void {
  const findColumn = (position: number) => separators.findLastIndex(({ x }) => x < position) + 1;
  for (const phrases of lines) {
    for (const phrase of phrases) {
      // A small overhang does not make a span, and a number never spans.
      const inset = Math.min(
        (phrase.right - phrase.left) / 2,
        phrase.isNumeric && phrase.runs.length === 1 && phrase.text.length < 5 ? Infinity : 0.6 * phrase.size,
      );
      phrase.first = findColumn(phrase.left + inset);
      phrase.last = Math.max(phrase.first, findColumn(phrase.right - inset));
    }
  }
}

/** Merges a column into its neighbour if it has no text of its own, or if no line has text in both. */
function removeRedundantSeparators(lines: Phrase[][], separators: Separator[]): Separator[] {
  const lineSets = Array.from({ length: separators.length + 1 }, () => new Set<number>());
  for (const [index, phrases] of lines.entries())
    for (const { first, last } of phrases) if (first === last) lineSets[first]?.add(index);
  let previous = lineSets[0] as Set<number>;
  return separators.filter(({ rules }, index) => {
    const next = lineSets[index + 1] as Set<number>;
    const isSparse = Math.min(previous.size, next.size) <= 2;
    const isRedundant =
      next.size === 0 || previous.size === 0 || (rules.length === 0 && isSparse && previous.isDisjointFrom(next));
    previous = isRedundant ? previous.union(next) : next;
    return !isRedundant;
  });
}

import type { TextRun } from "./page.js";
import { BULLET, NUMBER } from "./patterns.js";
import { isRightToLeftRun, orientBrackets, toLogicalOrder } from "./right-to-left.js";

/** Runs that share a baseline. `font` is empty if their fonts differ. */
export interface Line extends TextRun {
  /** The parts between gaps that are too wide for a space. */
  cells: TextRun[];
  runs: TextRun[];
}

/** In ems. */
const SPACE = 0.12;
const CELL_GAP = 0.8;

/** Groups runs into lines from top to bottom, regardless of draw order. */
export function toLines(runs: readonly TextRun[]): Line[] {
  const rows: { anchor: TextRun; runs: TextRun[] }[] = [];
  const tableLines: Line[] = [];
  for (const run of runs.toSorted(comparePositions)) {
    const row = rows.at(-1);
    const tolerance = row
      ? 0.5 * Math.min(Math.max(run.size, row.anchor.size), 2 * Math.min(run.size, row.anchor.size))
      : 0;
    if (run.table) tableLines.push({ ...run, cells: [run], runs: [run] });
    else if (row && run.angle === row.anchor.angle && run.y - row.anchor.y < tolerance) {
      row.runs.push(run);
      if (run.size > row.anchor.size) row.anchor = run;
    } else rows.push({ anchor: run, runs: [run] });
  }
  const lines = rows.map((row) => buildLine(row.runs.sort((a, b) => a.left - b.left)));
  return tableLines.length > 0 ? [...lines, ...tableLines].sort(comparePositions) : lines;
}

const comparePositions = (a: TextRun, b: TextRun) =>
  a.angle === b.angle ? a.y - b.y : Math.abs(a.angle) - Math.abs(b.angle) || a.angle - b.angle;

/** `runs` go from left to right. */
export function buildLine(runs: TextRun[]): Line {
  const groups: TextRun[][] = [];
  let last: TextRun | undefined;
  for (const run of runs) {
    // Bold is sometimes simulated by drawing the same text twice.
    if (last?.text === run.text && run.left - last.left < 0.1 * run.size) continue;
    const afterMarker =
      last === runs[0] && (last?.text.length ?? 0) < 5 && last?.text.replace(BULLET, "").replace(NUMBER, "") === "";
    if (last && run.left - last.right < (afterMarker ? 3 : CELL_GAP) * Math.max(run.size, last.size))
      groups.at(-1)?.push(run);
    else groups.push([run]);
    last = run;
  }
  const cells = groups.length > 2 && isJustified(runs) ? [mergeRuns(runs)] : groups.map(mergeRuns);
  const { text, left, right, y, size, angle, font, isMonospace, isBold, isItalic, tag } =
    cells.length === 1 ? (cells[0] as TextRun) : mergeRuns(groups.flat());
  return { text, left, right, y, size, angle, font, isMonospace, isBold, isItalic, tag, cells, runs };
}

/** Justification can stretch spaces to the width of a gap between cells, but it stretches them all alike. */
function isJustified(runs: readonly TextRun[]): boolean {
  const { size } = runs[0] as TextRun;
  const gaps = runs
    .slice(1)
    .map((run, index) => run.left - (runs[index] as TextRun).right)
    .filter((gap) => gap > SPACE * size);
  const maxGap = gaps.reduce((maximum, gap) => Math.max(maximum, gap), 0);
  const hasWords = runs.filter((run) => /^\p{Ll}{2}/u.test(run.text)).length > runs.length / 4;
  return hasWords && maxGap < 2.5 * size && gaps.every((gap) => gap > 0.8 * maxGap);
}

/** Joins runs, given from left to right, into one that has the style of most of their text. */
export function mergeRuns(runs: readonly TextRun[]): TextRun {
  const main = findMainRun(runs);
  let text = "";
  let superscriptText = "";
  let right = Number.NEGATIVE_INFINITY;
  let previous: TextRun | undefined;
  let { font, isMonospace, isBold, isItalic } = main;
  const orderedRuns = toLogicalOrder(runs);
  for (const run of orderedRuns) {
    const space = previous && hasSpaceBetween(previous, run, main.size) ? " " : "";
    previous = run;
    right = Math.max(right, run.right);
    isMonospace &&= run.isMonospace;
    if (run.size < 0.85 * main.size && main.y - run.y > 0.25 * main.size) {
      if (superscriptText === "") text += space;
      superscriptText += superscriptText === "" ? run.text : space + run.text;
      continue;
    }
    if (superscriptText === "") text += space + run.text;
    else text += formatSuperscript(superscriptText) + (text === "" ? " " : space) + run.text;
    superscriptText = "";
    // Symbols and punctuation are often in another font than the words around them.
    if ((run.font !== main.font || run.isBold !== main.isBold) && /[\p{L}\d]{2}/u.test(run.text)) {
      font = "";
      isBold &&= run.isBold;
      isItalic &&= run.isItalic;
    }
  }
  if (superscriptText !== "") text += formatSuperscript(superscriptText);
  if (orderedRuns !== runs) text = orientBrackets(text);
  const { y, size, angle, tag } = main;
  return { text, left: runs[0]?.left ?? 0, right, y, size, angle, font, isMonospace, isBold, isItalic, tag };
}

/** The longest run of the size that covers the most width. */
function findMainRun(runs: readonly TextRun[]): TextRun {
  let main = runs[0] as TextRun;
  let hasOneSize = true;
  for (const run of runs) {
    if (run.size !== main.size) hasOneSize = false;
    if (run.text.length > main.text.length) main = run;
  }
  if (hasOneSize) return main;
  const size = findMostCommon(
    runs,
    (run) => run.size,
    (run) => Math.min(run.size, 14) ** 2 * run.text.length,
  );
  return main.size === size ? main : findMainRun(runs.filter((run) => run.size === size));
}

function hasSpaceBetween(a: TextRun, b: TextRun, size: number): boolean {
  const first = a.left <= b.left ? a : b;
  const second = first === a ? b : a;
  // Listings centre each token in its columns, which leaves gaps that are not spaces.
  if (first.isMonospace && second.isMonospace) return second.left - first.right > 0.35 * size;
  // Word puts the space after a Latin word in right-to-left text on the wrong side of it.
  if (isRightToLeftRun(b) && /[a-z]$/i.test(a.text)) return true;
  // PDFium moves the spaces of right-to-left text, so only the gap counts there.
  return (second.followsSpace && !isRightToLeftRun(first)) || second.left - first.right > SPACE * size;
}

/** Without a marker, the superscript in 10³ would read as 103. */
function formatSuperscript(text: string): string {
  if (/^[-−+]?\d+$/.test(text))
    return text.replace(/./g, (character) => "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺".charAt("0123456789-−+".indexOf(character)));
  if (!/[\p{L}\d]/u.test(text) || /^(st|nd|rd|th|er?)$/.test(text)) return text;
  return text.length > 1 ? `^(${text})` : `^${text}`;
}

/** The weighted mode. */
export function findMostCommon<T, V>(
  items: readonly T[],
  getValue: (item: T) => V,
  getWeight: (item: T) => number = () => 1,
): V | undefined {
  const totals = new Map<V, number>();
  let [best, bestTotal]: [V | undefined, number] = [undefined, -1];
  for (const item of items) {
    const value = getValue(item);
    const total = (totals.get(value) ?? 0) + getWeight(item);
    totals.set(value, total);
    if (total > bestTotal) [best, bestTotal] = [value, total];
  }
  return best;
}

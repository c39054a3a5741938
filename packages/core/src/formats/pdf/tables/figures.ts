import {
  type Box,
  computeArea,
  computeBounds,
  containsRun,
  getMiddleY,
  getTextBox,
  hasIntersection,
  type TextRun,
} from "../page.js";
import { mergeOverlappingBoxes } from "./ruled-tables.js";
import type { Rules } from "./rules.js";

export interface Chart {
  box: Box;
  /** The labels of its numeric axes. Without the plot they are only a sequence of round numbers. */
  ticks: TextRun[];
}

const TICK = /^[-−–]?[$€£]?\d[\d,]*(?:\.\d+)?%?$/;
const MIN_TICK_COUNT = 3;

const parseTick = ({ text }: TextRun) => Number(text.replace(/[,%$€£]/g, "").replace(/^[−–]/, "-"));
const getCenterX = ({ left, right }: TextRun) => (left + right) / 2;

/** Finds charts by a numeric axis: round numbers at equal distances along a line, with no row of cells beside them. */
export function findCharts(runs: readonly TextRun[], rules: Rules, shapes: readonly Box[]): Chart[] {
  if (rules.horizontal.length + rules.vertical.length + shapes.length < 3) return [];
  const numbers = runs.filter((run) => TICK.test(run.text));
  const columns = groupAligned(numbers, (run) => run.right).flatMap((group) => findScales(group, (run) => -run.y));
  if (columns.length === 0) return [];
  const rows = groupAligned(numbers, (run) => run.y).flatMap((group) => findScales(group, getCenterX));
  return columns.flatMap((ticks) => {
    const labels = computeBounds(ticks.map(getTextBox));
    const { size } = ticks[0] as TextRun;
    const isBeside = (run: TextRun, tick: TextRun) =>
      run !== tick && Math.abs(run.y - tick.y) < 0.1 * size && Math.abs(run.left - tick.right) < 15 * size;
    const hasRow = (tick: TextRun) => runs.some((run) => isBeside(run, tick));
    const hasMark = (tick: TextRun) =>
      rules.horizontal.some(
        (rule) => Math.abs(rule.top - getMiddleY(tick)) < 0.3 * size && Math.abs(rule.left - tick.right) < 2 * size,
      );
    const isMarked = ticks.filter(hasMark).length > ticks.length / 2;
    const strip = { ...labels, right: labels.right + 2 * size };
    const parts = [...rules.horizontal, ...rules.vertical, ...shapes].filter(
      (part) => hasIntersection(part, strip, 2) && part.left > labels.left,
    );
    if (parts.length === 0 || (!isMarked && ticks.filter(hasRow).length > ticks.length / 2)) return [];
    const right = Math.max(labels.right + 10 * size, computeBounds(parts).right);
    const box = { left: labels.left - 2 * size, right, top: labels.top - size, bottom: labels.bottom + 2.5 * size };
    const isBaseAxis = ([first]: TextRun[]) => first && containsRun({ ...box, top: labels.bottom - size }, first);
    return { box, ticks: [...ticks, ...rows.filter(isBaseAxis).flat()] };
  });
}

function groupAligned(runs: readonly TextRun[], getPosition: (run: TextRun) => number): TextRun[][] {
  const groups: TextRun[][] = [];
  for (const run of runs.toSorted((a, b) => getPosition(a) - getPosition(b))) {
    const group = groups.at(-1);
    if (group && getPosition(run) - getPosition(group[0] as TextRun) < 1.5) group.push(run);
    else groups.push([run]);
  }
  return groups.filter((group) => group.length >= MIN_TICK_COUNT);
}

/** The sequences in which both the values and the positions rise in equal steps. */
function findScales(group: TextRun[], getPosition: (run: TextRun) => number): TextRun[][] {
  const runs = group.toSorted((a, b) => getPosition(a) - getPosition(b));
  const hasEqualSteps = (index: number, getValue: (run: TextRun) => number, tolerance: number) => {
    const [a = 0, b = 0, c = 0] = runs.slice(index - 2, index + 1).map(getValue);
    return b > a && Math.abs(c - 2 * b + a) < tolerance * (b - a);
  };
  const scales: TextRun[][] = [];
  for (let index = 2; index < runs.length; index++) {
    if (!hasEqualSteps(index, parseTick, 0.01) || !hasEqualSteps(index, getPosition, 0.15)) continue;
    const scale = scales.at(-1);
    if (scale && scale.at(-1) === runs[index - 1]) scale.push(runs[index] as TextRun);
    else scales.push(runs.slice(index - 2, index + 1));
  }
  // A table's column can have equal steps by chance, but it goes on beyond them, or its values are not round.
  return scales.filter((scale) => {
    const [first, second] = scale as [TextRun, TextRun];
    const last = scale.at(-1) as TextRun;
    const distance = getPosition(second) - getPosition(first);
    const step = parseTick(second) - parseTick(first);
    const multiple = parseTick(first) / step;
    const [before, after] = [runs[runs.indexOf(first) - 1], runs[runs.indexOf(last) + 1]];
    const isNear = (other: TextRun | undefined, end: TextRun) =>
      other && Math.abs(getPosition(other) - getPosition(end)) < 1.2 * distance;
    const isRound =
      Math.abs(multiple - Math.round(multiple)) < 0.01 && (multiple <= 0 || scale.length > MIN_TICK_COUNT);
    return isRound && !isNear(before, first) && !isNear(after, last);
  });
}

/** The areas in which curves cluster and text is sparse. A rounded box around a paragraph is not one. */
export function findDrawings(shapes: readonly Box[], runs: readonly TextRun[]): Box[] {
  return mergeOverlappingBoxes(shapes, 12).filter(
    (box) => box.right - box.left > 50 && box.bottom - box.top > 30 && isSparse(box, runs),
  );
}

export function isSparse(box: Box, runs: readonly TextRun[]): boolean {
  const textArea = runs.reduce((sum, run) => sum + (containsRun(box, run) ? (run.right - run.left) * run.size : 0), 0);
  return textArea < 0.13 * computeArea(box);
}

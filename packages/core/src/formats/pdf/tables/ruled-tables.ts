import { type Line, toLines } from "../lines.js";
import { type Box, computeBounds, containsRun, getMiddleY, hasIntersection, type TextRun } from "../page.js";
import { CAPTION } from "../patterns.js";
import { clipRules, type Rules } from "./rules.js";

/** In points. */
const TOLERANCE = 3;
const MIN_TABLE_WIDTH = 60;
const MAX_SUBHEADING_HEIGHT = 24;
/** Rules are compared in pairs. More of them are a drawing. */
const MAX_RULES = 1500;

/** Finds the areas that rules mark as possible tables: grids, and stacks of horizontal rules of equal width. */
export function findRuledAreas(runs: readonly TextRun[], rules: Rules): Box[] {
  if (rules.horizontal.length + rules.vertical.length > MAX_RULES) return [];
  const grids = findGrids(rules, runs);
  return mergeOverlappingBoxes([...grids, ...findRuleStacks(runs, rules, grids)], -1);
}

/** Replaces boxes that intersect by their bounds, until none do. */
export function mergeOverlappingBoxes(boxes: readonly Box[], tolerance: number): Box[] {
  let merged: Box[] = [];
  for (let box of boxes) {
    for (let count = -1; count !== merged.length;) {
      count = merged.length;
      merged = merged.filter((other) => {
        if (!hasIntersection(box, other, tolerance)) return true;
        box = computeBounds([box, other]);
        return false;
      });
    }
    merged.push(box);
  }
  return merged;
}

/** The bounds of each connected set of rules that has an inner vertical one. */
function findGrids({ horizontal, vertical }: Rules, runs: readonly TextRun[]): Box[] {
  // The line beside a page margin has text on one side only.
  const hasTextOnBothSides = ({ left: x }: Box, box: Box) =>
    runs.some((run) => run.right < x + 1 && containsRun(box, run)) &&
    runs.some((run) => run.left > x - 1 && containsRun(box, run));
  let components: Set<Box>[] = [];
  for (const rule of vertical) {
    let component = new Set(horizontal.filter((other) => hasIntersection(rule, other, TOLERANCE))).add(rule);
    components = components.filter((other) => {
      if (other.isDisjointFrom(component)) return true;
      component = other.union(component);
      return false;
    });
    components.push(component);
  }
  return components.flatMap((component) => {
    const members = [...component];
    const box = computeBounds(members);
    const isInner = (rule: Box) =>
      rule.left === rule.right &&
      rule.left > box.left + 8 &&
      rule.left < box.right - 8 &&
      hasTextOnBothSides(rule, box);
    return members.length > 2 && members.some(isInner) ? [box] : [];
  });
}

function findRuleStacks(runs: readonly TextRun[], { horizontal }: Rules, grids: readonly Box[]): Box[] {
  const stacks: Box[][] = [];
  for (const rule of horizontal) {
    if (rule.right - rule.left < MIN_TABLE_WIDTH) continue;
    const stack = stacks.find(
      ([first]) =>
        first && Math.abs(first.left - rule.left) < 2 * TOLERANCE && Math.abs(first.right - rule.right) < 2 * TOLERANCE,
    );
    if (stack) stack.push(rule);
    else stacks.push([rule]);
  }
  return stacks.flatMap((stack) => {
    const areas: Box[] = [];
    let isOpen = false;
    for (const [index, rule] of stack.slice(1).entries()) {
      const band = computeBounds([stack[index] as Box, rule]);
      const isBetweenGrids =
        band.bottom - band.top > MAX_SUBHEADING_HEIGHT &&
        grids.some((grid) => Math.abs(grid.bottom - band.top) < TOLERANCE) &&
        grids.some((grid) => Math.abs(grid.top - band.bottom) < TOLERANCE);
      const kind = isBetweenGrids ? "other" : classifyBand(band, runs);
      if (kind === "cells" && isOpen) (areas.at(-1) as Box).bottom = band.bottom;
      else if (kind === "cells") areas.push(band);
      if (kind !== "neutral") isOpen = kind === "cells";
    }
    return areas;
  });
}

/** A `neutral` band, such as a subheading, is part of a table only between two bands of cells. */
function classifyBand(band: Box, pageRuns: readonly TextRun[]): "cells" | "neutral" | "other" {
  const height = band.bottom - band.top;
  const runs = pageRuns.filter(
    (run) =>
      run.y > band.top &&
      getMiddleY(run) < band.bottom &&
      getMiddleY(run) > band.top &&
      run.right > band.left &&
      run.left < band.right,
  );
  if (runs.length === 0) return height < 14 ? "neutral" : "other";
  if (runs.some((run) => run.left < band.left - 2 * run.size || run.right > band.right + 2 * run.size)) return "other";
  if (isRunningText(runs)) return "other";
  const lines = toLines(runs);
  if (lines.some((line) => CAPTION.test(line.text) && (line.cells.length < 3 || line.cells.some(isLongText))))
    return "other";
  const positions = [band.top, ...lines.map((line) => line.y), band.bottom];
  if (positions.some((y, index) => y - (positions[index - 1] ?? y) > 6 * (lines[0] as Line).size)) return "other";
  const splitCount = lines.filter((line) => line.cells.length > 1).length;
  const wideCount = lines.filter((line) =>
    line.cells.some(
      (cell) => cell.left < band.left + 3 * cell.size && cell.right - cell.left > 0.7 * (band.right - band.left),
    ),
  ).length;
  if (splitCount > wideCount && splitCount >= lines.length / 5) return "cells";
  return lines.length <= 2 && wideCount < 2 && height < 2.4 * (lines.length + 0.2) * (lines[0] as Line).size
    ? "neutral"
    : "other";
}

const isLongText = (cell: TextRun) => cell.right - cell.left > 14 * cell.size;

/** Whether nearly all the text is in long lines of words, as between the header and footer rules of a page. */
function isRunningText(runs: readonly TextRun[]): boolean {
  if (runs.length < 120) return false;
  let [longCount, start] = [0, 0];
  for (let index = 1; index <= runs.length; index++) {
    const [last, run] = [runs[index - 1] as TextRun, runs[index]];
    if (run && Math.abs(run.y - last.y) < last.size && Math.abs(run.left - last.right) < last.size) continue;
    if (last.right - (runs[start] as TextRun).left > 14 * last.size) longCount += index - start;
    start = index;
  }
  return longCount > 0.85 * runs.length;
}

/**
 * Selects the lines of the table in `area`. A caption or note inside the frame is left out, and a row just outside
 * the outermost rule, such as an unruled header, is taken in.
 */
export function selectTableLines(area: Box, runs: readonly TextRun[], rules: Rules): Line[] {
  const margin = 40;
  const nearbyRuns = runs.filter((run) =>
    containsRun({ ...area, top: area.top - margin, bottom: area.bottom + margin }, run),
  );
  const lines = toLines(nearbyRuns);
  let start = lines.findIndex((line) => getMiddleY(line) > area.top);
  let end = lines.findLastIndex((line) => getMiddleY(line) < area.bottom) + 1;
  if (start < 0 || end - start < 2) return [];

  const { horizontal, vertical } = clipRules(rules, { ...area, left: area.left + 8, right: area.right - 8 });
  const isSplit = (line: Line) =>
    (line.cells.length > 1 &&
      !CAPTION.test(line.text) &&
      !line.cells.some((cell) => cell.right - cell.left > 0.75 * (area.right - area.left))) ||
    vertical.some((rule) => rule.top < getMiddleY(line) && rule.bottom > getMiddleY(line));
  const isRuleBetween = (upper: Line, lower: Line) =>
    horizontal.some(
      (rule) =>
        rule.top > getMiddleY(upper) &&
        rule.top < getMiddleY(lower) &&
        rule.right - rule.left > 0.9 * (area.right - area.left),
    );
  const firstSplit = lines.findIndex((line, index) => index >= start && isSplit(line));
  const lastSplit = lines.findLastIndex((line, index) => index < end && isSplit(line));
  if (firstSplit < 0 || lastSplit < firstSplit) return [];
  const [innerStart, innerEnd] = [start, end];
  for (let index = start + 1; index <= firstSplit; index++)
    if (isRuleBetween(lines[index - 1] as Line, lines[index] as Line)) start = index;
  for (let index = end - 1; index > lastSplit; index--)
    if (isRuleBetween(lines[index - 1] as Line, lines[index] as Line)) end = index;

  const cellCount = Math.max(...lines.slice(start, end).map((line) => line.cells.length));
  const isOuterRow = (line: Line | undefined, neighbor: Line) =>
    line !== undefined &&
    isSplit(line) &&
    line.cells.length >= Math.max(2, 0.6 * cellCount) &&
    !line.cells.some(isLongText) &&
    Math.abs(line.y - neighbor.y) < 2.4 * line.size &&
    Math.abs(line.size - neighbor.size) < 0.2 * line.size;
  if (start === innerStart) while (isOuterRow(lines[start - 1], lines[start] as Line)) start--;
  if (end === innerEnd) while (isOuterRow(lines[end], lines[end - 1] as Line)) end++;
  return lines.slice(start, end);
}

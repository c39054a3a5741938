import { type Line, toLines } from "../lines.js";
import type { TextRun } from "../page.js";
import { isRightToLeftRun } from "../right-to-left.js";

const MAX_COLUMNS = 5;
const MIN_COLUMN_RUNS = 20;

const isProse = (cell: TextRun) =>
  !cell.table && !cell.isMonospace && cell.angle === 0 && cell.right - cell.left > 9 * cell.size;

/**
 * Detects columns by draw order, which also works for tables and short lines. Columns must be tall, of similar width
 * and adjacent, which excludes values drawn over a form's labels.
 */
export function findColumnsByDrawOrder(runs: readonly TextRun[], pageHeight: number): TextRun[][] | undefined {
  const flows: TextRun[][] = [];
  let start = 0;
  for (let index = 1; index <= runs.length; index++) {
    const run = runs[index];
    if (run && (runs[index - 1] as TextRun).y - run.y <= pageHeight / 2) continue;
    flows.push(runs.slice(start, index));
    start = index;
  }
  if (flows.length < 2 || flows.some(({ length }) => length < MIN_COLUMN_RUNS)) return undefined;
  const extents = flows.map((flow) => {
    const edges = new Float32Array(2 * flow.length);
    flow.forEach(({ left, right }, index) => {
      edges[2 * index] = left;
      edges[2 * index + 1] = right;
    });
    edges.sort();
    const [left = 0, right = 0] = [0.05, 0.95].map((quantile) => edges[Math.floor(edges.length * quantile)]);
    return {
      left,
      right,
      width: right - left,
      isWide: right - left > 12 * (flow[0]?.size ?? 0),
    };
  });
  const isColumn = extents.every(({ left, width, isWide }, index) => {
    const before = extents[index - 1];
    return isWide && (!before || (left > before.right && width > 0.75 * before.width && before.width > 0.75 * width));
  });
  return isColumn ? flows : undefined;
}

/** Splits a page into regions in reading order. Each is a column, or a range of lines that spans the columns. */
export function toRegions(lines: Line[], depth = 1): Line[][] {
  const splits = depth < MAX_COLUMNS ? listGutters(lines).map((gutter) => splitAtGutter(lines, gutter)) : [];
  const countSplitCells = (bands: Band[]) =>
    bands.reduce((sum, { sides }) => sum + (sides?.flat().filter(isProse).length ?? 0), 0);
  const bands = splits.reduce((best, split) => (countSplitCells(split) > countSplitCells(best) ? split : best), []);
  if (bands.length === 0) return [lines];

  const regions: Line[][] = [[]];
  for (const band of bands) {
    if (band.sides) {
      const isRightToLeft = band.lines.filter(isRightToLeftRun).length > band.lines.length / 2;
      for (const side of isRightToLeft ? band.sides.toReversed() : band.sides) {
        regions.push(...toRegions(selectCells(band.lines, new Set(side)), depth + 1));
      }
      regions.push([]);
    } else for (const line of band.lines) regions.at(-1)?.push(line);
  }
  // What lies above or below the columns may have columns of its own.
  const wholeBands = new Set(bands.flatMap((band) => (band.sides ? [] : band.lines)));
  return regions.flatMap((region) =>
    region[0] ? (wholeBands.has(region[0]) ? toRegions(region, depth + 1) : [region]) : [],
  );
}

/** Rebuilds lines from the runs of `cells`, since the baselines of the other column no longer affect them. */
function selectCells(lines: readonly Line[], cells: ReadonlySet<TextRun>): Line[] {
  const runs: TextRun[] = [];
  for (const line of lines) {
    const selected = line.cells.filter((cell) => cells.has(cell));
    const [left, right] = [selected[0]?.left ?? Infinity, selected.at(-1)?.right ?? -Infinity];
    for (const run of line.runs) if (run.left >= left && run.left <= right) runs.push(run);
  }
  return toLines(runs);
}

/** Consecutive lines, with their cells left and right of a gutter if they form two columns. */
interface Band {
  lines: Line[];
  sides?: [TextRun[], TextRun[]];
}

/** The x coordinates just outside the most common edges of long lines, with other text beyond them. */
function listGutters(lines: readonly Line[]): number[] {
  const cells = lines.flatMap((line) => line.cells);
  const prose = cells.filter(isProse);
  const listEdges = (getEdge: (cell: TextRun) => number, hasTextBeyond: (edge: number) => boolean) =>
    [...Map.groupBy(prose, (cell) => Math.round(getEdge(cell) / 2))]
      .filter(([, group]) => group.length > 1)
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, 6)
      .map(([edge]) => 2 * edge)
      .filter(hasTextBeyond)
      .slice(0, 3);
  return [
    ...listEdges(
      (cell) => cell.right,
      (edge) => cells.some((cell) => cell.left > edge),
    ).map((edge) => edge + 3.5),
    ...listEdges(
      (cell) => cell.left,
      (edge) => cells.some((cell) => cell.right < edge),
    ).map((edge) => edge - 3.5),
  ];
}

function splitAtGutter(lines: Line[], gutter: number): Band[] {
  const bands: (Band & { isSpanning: boolean })[] = [];
  const lastRight = lines.findLastIndex((line) => line.cells.some((cell) => cell.left >= gutter));
  for (const [index, line] of lines.entries()) {
    const isSpanning = line.angle !== 0 || line.cells.some((cell) => cell.left < gutter && cell.right > gutter);
    const previous = lines[index - 1] ?? line;
    // Columns end where both have a gap at the same height, even if the next line is too narrow to span them.
    const isBelow =
      index > lastRight && index <= lastRight + 3 && line.y - previous.y > 2 * line.size && line.size > previous.size;
    if (isSpanning !== bands.at(-1)?.isSpanning || isBelow) bands.push({ lines: [], isSpanning });
    bands.at(-1)?.lines.push(line);
  }
  for (const band of bands) {
    if (band.isSpanning) continue;
    const cells = band.lines.flatMap((line) => line.cells);
    const [left, right] = [cells.filter((cell) => cell.left < gutter), cells.filter((cell) => cell.left >= gutter)];
    if (
      left.length > 0 &&
      right.length > 0 &&
      (areColumns(left, right) || isBesideProse(left, right) || isBesideProse(right, left))
    )
      band.sides = [left, right];
  }
  // One long pair of columns shows that the short ones on the same gutter are columns too.
  if (bands.some((band) => band.sides?.every(isRunningText))) {
    for (const band of bands) {
      const cells = band.isSpanning || band.sides ? [] : band.lines.flatMap((line) => line.cells);
      const sides: Band["sides"] = [
        cells.filter((cell) => cell.left < gutter),
        cells.filter((cell) => cell.left >= gutter),
      ];
      if (sides.every((side) => side.some(isProse)) && cells.filter(isProse).length > cells.length / 2)
        band.sides = sides;
    }
  }
  return bands;
}

const countMidSentence = (cells: TextRun[]) => cells.filter((cell) => !/^[\p{Lu}\d]/u.test(cell.text)).length;

/** Whether many lines are of one width, as wrapped text is, and continue a sentence. */
function isRunningText(cells: TextRun[]): boolean {
  const prose = cells.filter(isProse);
  const width = computeMedianWidth(prose);
  const full = prose.filter((cell) => Math.abs(cell.right - cell.left - width) < 0.15 * width);
  return full.length >= 5 && width > 13 * (full[0] as TextRun).size && countMidSentence(full) >= full.length / 4;
}

/** Table cells can have many words too, but their widths differ or each starts a new phrase. */
function areColumns(left: TextRun[], right: TextRun[]): boolean {
  const [before, after] = [left.filter(isProse), right.filter(isProse)];
  if (before.length < 2 || after.length < 2) return false;
  const ratio = computeMedianWidth(before) / computeMedianWidth(after);
  const span = (after[0] as TextRun).left - before.reduce((minimum, cell) => Math.min(minimum, cell.left), Infinity);
  const isLong = after.length > 12 && computeMedianWidth(before) > 0.7 * span;
  const isMidSentence = countMidSentence([...before, ...after]) >= (before.length + after.length) / 4;
  // With three columns, the side that has two has as many lines again, and they are as wide.
  return before.length >= 0.4 * left.length && ratio > 0.6 && ratio < 1.7 && (isLong || isMidSentence);
}

/**
 * Whether `other` is a sidebar, a figure or a column of short lines beside the running text of `main`. The labels of a
 * table's rows are not: each shares its baseline with the start of a sentence.
 */
function isBesideProse(main: TextRun[], other: TextRun[]): boolean {
  if (!isRunningText(main)) return false;
  const words = other.filter((cell) => cell.table || /\p{L}{3}/u.test(cell.text));
  const starts = main.filter((cell) => !/^\p{Ll}/u.test(cell.text));
  const labels = words.filter((cell) => !/^\p{Ll}/u.test(cell.text));
  const alignedCount = labels.filter((cell) => starts.some(({ y }) => Math.abs(y - cell.y) < 0.1 * cell.size)).length;
  const isMarkerColumn = words.length < other.length / 4 && other.length < main.length;
  return (
    (words.length >= 2 || words.some((cell) => cell.table)) && !isMarkerColumn && alignedCount <= labels.length / 3
  );
}

function computeMedianWidth(cells: TextRun[]): number {
  return cells.map((cell) => cell.right - cell.left).sort((a, b) => a - b)[cells.length >> 1] ?? 0;
}

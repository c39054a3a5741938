import { toLines } from "../lines.js";
import { createRotation, transformBox } from "../matrix.js";
import {
  type Box,
  computeArea,
  computeBounds,
  getTextBox,
  hasIntersection,
  type PdfPage,
  type Table,
  type TableCell,
  type TaggedCell,
  type TextRun,
} from "../page.js";
import { buildTable } from "./build-table.js";
import { findCharts, findDrawings, isSparse } from "./figures.js";
import { findRuledAreas, selectTableLines } from "./ruled-tables.js";
import { collectRules, type Rules } from "./rules.js";
import { countFilledCells, getCellText, isFilled, isList } from "./table.js";

/** What table detection knows of a page, in the coordinates of text at one angle. */
export interface PageGeometry {
  rules: Rules;
  /** Charts and drawings. Their labels are neither tables nor headings. */
  figures: Box[];
}

export interface PageTables {
  /** The page's runs, in which one run with a `table` replaces the text of each table. */
  runs: TextRun[];
  geometries: Map<number, PageGeometry>;
}

const MIN_ROTATED_RUNS = 20;
const MAX_SHAPES = 2000;

/** Extracts the tables that the structure tree or ruling lines mark. Others are found after the page's columns. */
export function extractPageTables(page: PdfPage): PageTables {
  const placeholders = new Map<TextRun, TextRun>();
  const addTable = (table: Table, runs: TextRun[]) => {
    const { left, right, top } = table.box;
    const first = runs[0] as TextRun;
    const placeholder = { ...first, text: "", left, right, y: top + 0.75 * first.size, tag: undefined, table };
    for (const run of runs) placeholders.set(run, placeholder);
  };
  const taggedRuns = page.runs.filter(({ tag }) => tag && "rows" in tag);
  for (const [rows, runs] of Map.groupBy(taggedRuns, (run) => (run.tag as TaggedCell).rows)) {
    const table = buildTaggedTable(rows, runs);
    if (table) addTable(table, runs);
  }

  const tickLabels = new Set<TextRun>();
  const geometries = new Map<number, PageGeometry>();
  for (const [angle, runs] of Map.groupBy(
    page.runs.filter((run) => !placeholders.has(run)),
    (run) => run.angle,
  )) {
    if (angle !== 0 && (runs.length < MIN_ROTATED_RUNS || Math.abs(Math.sin(2 * angle)) > 0.01)) continue;
    const rotation = createRotation(angle).map(Math.round) as unknown as Parameters<typeof transformBox>[1];
    const rotateBoxes = <T extends Box>(boxes: T[]) =>
      angle === 0 ? boxes : boxes.map((box) => ({ ...box, ...transformBox(box, rotation) }));
    const rules = collectRules({ rules: rotateBoxes(page.rules), fills: rotateBoxes(page.fills) });
    const shapes = rotateBoxes(page.shapes.slice(0, MAX_SHAPES));
    const charts = findCharts(runs, rules, shapes);
    for (const tick of charts.flatMap((chart) => chart.ticks)) tickLabels.add(tick);
    const figures = [...charts.map((chart) => chart.box), ...findDrawings(shapes, runs)];
    for (const area of findRuledAreas(runs, rules)) {
      const hasAxis = charts.some(({ box }) => hasIntersection(box, area, -10));
      const lines = selectTableLines(
        area,
        runs.filter((run) => !placeholders.has(run)),
        rules,
      );
      const table = lines.length > 1 ? buildTable(lines, rules) : undefined;
      if (
        table &&
        !hasTextAcrossSides(area, runs) &&
        isRuledTable(table, area, shapes, rules) &&
        !(hasAxis && computeFillRatio(table) < 0.9)
      ) {
        addTable(
          table,
          lines.flatMap((line) => line.runs),
        );
      } else if (hasAxis || isSparse(area, runs)) figures.push(area);
    }
    geometries.set(angle, { rules, figures });
  }
  const runs =
    placeholders.size + tickLabels.size > 0
      ? [...new Set(page.runs.flatMap((run) => placeholders.get(run) ?? (tickLabels.has(run) ? [] : run)))]
      : page.runs;
  return { runs, geometries };
}

/** Whether words straddle the sides of `area`, which is then a decoration and not a frame. */
function hasTextAcrossSides({ left, right, top, bottom }: Box, runs: readonly TextRun[]): boolean {
  const isAcross = (run: TextRun, x: number) => run.left < x - run.size && run.right > x + run.size;
  return (
    runs.filter((run) => run.y > top && run.y < bottom && (isAcross(run, left) || isAcross(run, right))).length > 2
  );
}

const computeFillRatio = ({ rows }: Table) => rows.flat().filter(isFilled).length / rows.flat().length;

function isRuledTable(table: Table, area: Box, shapes: readonly Box[], rules: Rules): boolean {
  const { rows, box } = table;
  const recordCount = rows.filter((row) => countFilledCells(row) > 1).length;
  if (recordCount < 2 || isList(rows) || recordCount < rows.length / 3) return false;
  const isLong = (rule: Box) =>
    hasIntersection(rule, area) &&
    (rule.right - rule.left > 0.7 * (box.right - box.left) || rule.bottom - rule.top > 0.9 * (box.bottom - box.top));
  if ([...rules.horizontal, ...rules.vertical].filter(isLong).length < 2) return false;
  const cells = rows.flat();
  const fillRatio = computeFillRatio(table);
  // Cells that hold columns of running text are a page layout.
  if (rows.length < 4 && cells.some((cell) => cell.lines.length > 25)) return false;
  const innerShapes = shapes.filter(
    (shape) => hasIntersection(shape, area, -4) && computeArea(shape) < 0.8 * computeArea(area),
  );
  const hasPlot = innerShapes.some((shape) => shape.right - shape.left > 30 && shape.bottom - shape.top > 15);
  // The lines of a table end at other lines or at its edge, and do not run through text. A chart's bars do neither.
  const crossedCount = cells.filter((cell) => cell.lines.some((line) => isCrossed(line, rules))).length;
  if (crossedCount > 0.2 * cells.filter(isFilled).length) return false;
  if (computeArea(box) < 0.3 * computeArea(area) && fillRatio < 0.9) return false;
  const ruleCount =
    rules.horizontal.filter((rule) => hasIntersection(rule, area)).length +
    rules.vertical.filter((rule) => hasIntersection(rule, area)).length;
  const hasExcessRules = ruleCount > 3 * (rows.length + (rows[0]?.length ?? 0) + 2);
  return fillRatio >= (hasPlot || hasExcessRules ? 0.8 : innerShapes.length > 3 ? 0.5 : 0.25);
}

function isCrossed(run: TextRun, { horizontal, vertical }: Rules): boolean {
  const { left, right, top, bottom } = getTextBox(run);
  const inset = 0.25 * run.size;
  const core = { left: left + 2 * inset, right: right - 2 * inset, top: top + inset, bottom: bottom - inset };
  return (
    core.left < core.right &&
    (vertical.some((rule) => hasIntersection(rule, core)) || horizontal.some((rule) => hasIntersection(rule, core)))
  );
}

/** Lays out the cells of a `Table` structure element. Returns `undefined` if it is used for layout, or is irregular. */
function buildTaggedTable(taggedRows: TaggedCell["rows"], runs: TextRun[]): Table | undefined {
  const runsByCell = Map.groupBy(runs, (run) => run.tag);
  const presentRows = taggedRows.filter((cells) => cells.some((cell) => runsByCell.has(cell)));
  const rows: TableCell[][] = presentRows.map(() => []);
  for (const [index, cells] of presentRows.entries()) {
    let column = 0;
    for (const tag of cells) {
      while (rows[index]?.[column]) column++;
      const cell = { lines: toLines((tag && runsByCell.get(tag)) ?? []) };
      for (const row of rows.slice(index, index + (tag?.rowSpan ?? 1)))
        for (let offset = 0; offset < (tag?.columnSpan ?? 1); offset++) row[column + offset] = cell;
    }
  }
  const columnCount = rows[0]?.length ?? 0;
  const isRegular = rows.every((row) => row.length === columnCount && !row.includes(undefined as never));
  const isLayout = rows.some((row) => row.some((cell) => getCellText(cell).length > 1500));
  const hasAllRuns = rows.length > 0 && new Set(rows.flat().filter(isFilled)).size === runsByCell.size;
  return isRegular && !isLayout && hasAllRuns && rows.some((row) => countFilledCells(row) > 1)
    ? { rows, box: computeBounds(runs.map(getTextBox)) }
    : undefined;
}

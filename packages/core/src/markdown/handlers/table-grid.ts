import type { Element } from "hast";
import { createLimitError } from "../../failure.js";
import { type ConversionContext, getChildElements, readAttribute } from "../context.js";

const MAX_CELLS = 1_000_000;
/** The slots that spans and short rows may add to a table, beyond 20 per cell. */
const MAX_EXTRA_SLOTS = 20_000;
/** The HTML standard's maximum. */
const MAX_COLSPAN = 1000;

export const isCell = (element: Element) => element.tagName === "td" || element.tagName === "th";

/** The rows of each `<thead>`, `<tbody>` and `<tfoot>`, in rendering order. */
export function getRowGroups(table: Element): Element[][] {
  const children = getChildElements(table);
  const filterRows = (elements: Element[]) => elements.filter((row) => row.tagName === "tr");
  const getGroups = (name: string) =>
    children.filter((child) => child.tagName === name).map((group) => filterRows(getChildElements(group)));
  return [...getGroups("thead"), filterRows(children), ...getGroups("tbody"), ...getGroups("tfoot")];
}

/** The cell that covers each slot of the table. Columns in which no cell starts are omitted. */
export function toGrid(groups: Element[][], context: ConversionContext): (Element | undefined)[][] {
  const cells = groups.map((rows) => rows.map((row) => getChildElements(row).filter(isCell)));
  return expandSpans(cells, readAttribute, context);
}

/** `toGrid` for any tree: `groups` has the cells of each row of each row group. */
export function expandSpans<Cell>(
  groups: Cell[][][],
  getAttribute: (cell: Cell, name: string) => string | undefined,
  context: Pick<ConversionContext, "cellCount">,
): (Cell | undefined)[][] {
  const maxSlotCount = MAX_EXTRA_SLOTS + 20 * groups.flat().reduce((sum, row) => sum + row.length, 0);
  const assertSlotCount = (slotCount: number) => {
    if (context.cellCount + slotCount > MAX_CELLS) throw createLimitError("table_cells", MAX_CELLS, "table cells");
    if (slotCount > maxSlotCount)
      throw createLimitError("table_spans", maxSlotCount, "slots covered by the cells of one table");
  };
  const starts = new Set<number>();
  let coveredSlotCount = 0;
  const grid = groups.flatMap((rows) => {
    const lines = rows.map((): Cell[] => []);
    for (const [y, row] of rows.entries()) {
      let x = 0;
      for (const cell of row) {
        while (lines[y]?.[x]) x++;
        const columnSpan = Math.min(parseSpan(getAttribute(cell, "colspan")) || 1, MAX_COLSPAN);
        const rowSpan = Math.min(parseSpan(getAttribute(cell, "rowspan")) || rows.length, rows.length - y);
        coveredSlotCount += columnSpan * rowSpan;
        assertSlotCount(coveredSlotCount);
        for (const line of lines.slice(y, y + rowSpan)) for (let i = x; i < x + columnSpan; i++) line[i] ??= cell;
        starts.add(x);
        x += columnSpan;
      }
    }
    return lines;
  });
  const columns = [...starts].sort((a, b) => a - b);
  assertSlotCount(columns.length * grid.length);
  context.cellCount += columns.length * grid.length;
  return grid.map((line) => columns.map((x) => line[x]));
}

function parseSpan(text: string | undefined): number {
  const value = Number.parseInt(text ?? "1", 10);
  return value >= 0 ? value : 1;
}

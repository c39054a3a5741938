import { type Box, containsPoint, type Graphics } from "../page.js";

/** Ruling lines, with collinear segments joined. Each list is sorted by position across the lines. */
export interface Rules {
  horizontal: Box[];
  vertical: Box[];
}

/** In points: the offset between collinear segments, and the gap that a crossing line leaves between them. */
const MAX_OFFSET = 1.5;
const MAX_GAP = 3.5;
/** Fills are compared in pairs. More of them are a heat map or a bitmap drawn as rectangles. */
const MAX_FILLS = 1500;

export const EMPTY_RULES: Rules = { horizontal: [], vertical: [] };

/** The page's ruling lines, and the edges of its shaded areas, which delimit cells as lines do. */
export function collectRules({ rules, fills }: Pick<Graphics, "rules" | "fills">): Rules {
  const segments = [...rules, ...(fills.length <= MAX_FILLS ? listFillEdges(fills) : [])];
  return {
    horizontal: joinSegments(segments.filter((rule) => rule.top === rule.bottom)),
    vertical: joinSegments(segments.filter((rule) => rule.top !== rule.bottom).map(transposeBox)).map(transposeBox),
  };
}

/** Word processors shade a cell in several pieces, so an edge counts only where the colour changes. */
function listFillEdges(fills: Graphics["fills"]): Box[] {
  return [...Map.groupBy(fills, (fill) => fill.color).values()].flatMap((sameColor) =>
    sameColor.flatMap(({ left, right, top, bottom }) => {
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const isOutside = (x: number, y: number) => !sameColor.some((fill) => containsPoint(fill, x, y));
      return [
        isOutside(x, top - 0.3) && { left, right, top, bottom: top },
        isOutside(x, bottom + 0.3) && { left, right, top: bottom, bottom },
        isOutside(left - 0.3, y) && { left, right: left, top, bottom },
        isOutside(right + 0.3, y) && { left: right, right, top, bottom },
      ].filter((edge) => edge !== false);
    }),
  );
}

const transposeBox = ({ left, right, top, bottom }: Box): Box => ({
  left: top,
  right: bottom,
  top: left,
  bottom: right,
});

function joinSegments(horizontal: Box[]): Box[] {
  const collinearGroups: Box[][] = [];
  for (const segment of horizontal.sort((a, b) => a.top - b.top)) {
    const group = collinearGroups.at(-1);
    if (group && segment.top - (group[0] as Box).top <= MAX_OFFSET) group.push(segment);
    else collinearGroups.push([segment]);
  }
  return collinearGroups.flatMap((group) => {
    const joined: Box[] = [];
    for (const segment of group.sort((a, b) => a.left - b.left)) {
      const last = joined.at(-1);
      if (last && segment.left <= last.right + MAX_GAP) last.right = Math.max(last.right, segment.right);
      else joined.push({ ...segment });
    }
    return joined;
  });
}

/** The rules that pass through `box`. */
export function clipRules({ horizontal, vertical }: Rules, { left, right, top, bottom }: Box): Rules {
  const isInside = (rule: Box) => rule.right > left && rule.left < right && rule.bottom > top && rule.top < bottom;
  return { horizontal: horizontal.filter(isInside), vertical: vertical.filter(isInside) };
}

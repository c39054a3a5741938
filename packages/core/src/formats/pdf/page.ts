/** A rectangle, in points from the top left of the page. */
export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** A word, or a part of one in a single font. Coordinates are measured along the text direction. */
export interface TextRun {
  text: string;
  left: number;
  right: number;
  /** The baseline. */
  y: number;
  size: number;
  /** In radians, clockwise. */
  angle: number;
  font: string;
  isMonospace: boolean;
  isBold: boolean;
  isItalic: boolean;
  /** A space precedes the run, however narrow the gap is. */
  followsSpace?: boolean;
  tag?: StructureTag;
  /** From 0 to 1, if OCR recognised the text. */
  confidence?: number;
  /** The run has no text, and holds the position of this table in the reading order. */
  table?: Table;
}

/** A heading or table cell of the structure tree. All runs of one element share one object. */
export type StructureTag = { headingLevel: number } | TaggedCell;

export interface TaggedCell {
  /** The rows of the cell's table. An empty cell is `undefined`. */
  rows: (TaggedCell | undefined)[][];
  rowSpan: number;
  columnSpan: number;
}

export interface Graphics {
  /** Horizontal and vertical lines, as boxes of zero height or width. */
  rules: Box[];
  /** Filled rectangles that are not white. */
  fills: (Box & { color: number })[];
  /** The bounds of paths with curves or diagonals, which tables do not have and charts do. */
  shapes: Box[];
  images: Box[];
}

export interface PdfPage extends Graphics {
  /** From 1. */
  number: number;
  width: number;
  height: number;
  runs: TextRun[];
  /** The titles of the bookmarks that refer to this page. */
  bookmarks?: string[];
  isDamaged?: boolean;
  /** Text was dropped because its font has no map to Unicode. */
  hasUnmappedText?: boolean;
}

export const createEmptyPage = (number: number, width = 0, height = 0): PdfPage => ({
  number,
  width,
  height,
  runs: [],
  rules: [],
  fills: [],
  shapes: [],
  images: [],
});

export function computeBounds(boxes: readonly Box[]): Box {
  const bounds = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { left, right, top, bottom } of boxes) {
    bounds.left = Math.min(bounds.left, left);
    bounds.right = Math.max(bounds.right, right);
    bounds.top = Math.min(bounds.top, top);
    bounds.bottom = Math.max(bounds.bottom, bottom);
  }
  return bounds;
}

/** The box from the height of capitals to the descenders. */
export const getTextBox = ({ left, right, y, size }: TextRun): Box => ({
  left,
  right,
  top: y - 0.75 * size,
  bottom: y + 0.15 * size,
});

export const getMiddleY = ({ y, size }: TextRun) => y - 0.3 * size;

export const containsPoint = (box: Box, x: number, y: number) =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

export const containsRun = (box: Box, run: TextRun) => containsPoint(box, (run.left + run.right) / 2, getMiddleY(run));

export const hasIntersection = (a: Box, b: Box, tolerance = 0) =>
  a.left <= b.right + tolerance &&
  b.left <= a.right + tolerance &&
  a.top <= b.bottom + tolerance &&
  b.top <= a.bottom + tolerance;

export const computeArea = ({ left, right, top, bottom }: Box) => (right - left) * (bottom - top);

export interface TableCell {
  /** The cell's text, one entry per line. */
  lines: TextRun[];
}

export interface Table {
  /** A rectangular grid. A merged cell is the same object in each position that it covers. */
  rows: TableCell[][];
  box: Box;
  /** The index of the first row of each later page, if the table was joined across pages. */
  pageStartRows?: number[];
}

import { type Element, getAttribute, isElement } from "../tree.js";

type Point = [x: number, y: number];
export type IconShape = "tick" | "cross" | "dash";

const MAX_PATH_LENGTH = 2000;
const PARAMETER_COUNTS: Record<string, number> = { m: 2, l: 2, h: 1, v: 1, c: 6, s: 4, q: 4, t: 2, a: 7 };
const NUMBER = /[\s,]*(-?(?:\d*\.\d+|\d+)(?:e-?\d+)?)/y;
/** An arc's flags may be written without separators. */
const FLAG = /[\s,]*([01])/y;

/** The strokes of each shape in a unit square, with y pointing down. */
const STROKES: [IconShape, [Point, Point][]][] = [
  [
    "cross",
    [
      [
        [0, 0],
        [1, 1],
      ],
      [
        [1, 0],
        [0, 1],
      ],
    ],
  ],
  [
    "tick",
    [
      [
        [0, 0.52],
        [0.34, 1],
      ],
      [
        [0.34, 1],
        [1, 0],
      ],
    ],
  ],
];
/** How far an outline may be from a stroke, which allows for the width of a filled shape. */
const TOLERANCE = 0.24;

/** Recognizes the mark that an unlabelled SVG icon draws, alone or inside a circle or a box. */
export function detectIconShape(svg: Element): IconShape | undefined {
  const outlines = listOutlines(svg).filter((points) => points.length > 1);
  // The largest outline may be a frame or a transparent background.
  const inner = outlines.toSorted((a, b) => measureBounds(b).width - measureBounds(a).width);
  return [0, 1, 2].map((frameCount) => matchShape(inner.slice(frameCount).flat())).find(Boolean);
}

function measureBounds(points: Point[]) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { left, top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

function matchShape(points: Point[]): IconShape | undefined {
  if (points.length < 2) return undefined;
  const { left, top, width, height } = measureBounds(points);
  if (height < width / 4) return "dash";
  if (height > width * 1.3) return undefined;
  const scaled = points.map(([x, y]): Point => [(x - left) / width, (y - top) / height]);
  return STROKES.find(
    ([, strokes]) =>
      scaled.every((point) => strokes.some((stroke) => measureDistance(point, stroke) < TOLERANCE)) &&
      strokes.flat().every(([endX, endY]) => scaled.some(([x, y]) => Math.hypot(x - endX, y - endY) < TOLERANCE)),
  )?.[0];
}

function measureDistance([x, y]: Point, [[x1, y1], [x2, y2]]: [Point, Point]): number {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const fraction = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(x - x1 - fraction * dx, y - y1 - fraction * dy);
}

function listOutlines(element: Element): Point[][] {
  const readValues = (...names: string[]) => names.map((name) => getAttribute(element, name) ?? 0).join(" ");
  if (element.tagName === "path") return parsePath(readValues("d"));
  if (element.tagName === "line") return parsePath(`M${readValues("x1", "y1", "x2", "y2")}`);
  if (/^poly(?:line|gon)$/.test(element.tagName)) return parsePath(`M${readValues("points")}`);
  if (/^(?:defs|clipPath|mask)$/.test(element.tagName)) return [];
  return element.childNodes.filter(isElement).slice(0, 8).flatMap(listOutlines);
}

/** The vertices and the midpoints of the straight edges of each subpath. A subpath without such edges is a circle. */
function parsePath(data: string): Point[][] {
  const subpaths: { points: Point[]; hasEdge: boolean }[] = [];
  let position: Point = [0, 0];
  for (const [, letter = "", text = ""] of data
    .slice(0, MAX_PATH_LENGTH)
    .matchAll(/([mlhvcsqtaz])([^mlhvcsqtaz]*)/gi)) {
    let command = letter.toLowerCase();
    if (command === "z") position = subpaths.at(-1)?.points[0] ?? position;
    for (const values of parseParameters(text, command)) {
      const [originX, originY] = letter > "Z" ? position : [0, 0];
      const [x, y] = position;
      position = [
        command === "v" ? x : originX + (values.at(command === "h" ? -1 : -2) ?? 0),
        command === "h" ? y : originY + (values.at(-1) ?? 0),
      ];
      if (command === "m") subpaths.push({ points: [], hasEdge: false });
      const subpath = subpaths.at(-1);
      if (subpath && "lhv".includes(command)) {
        subpath.hasEdge = true;
        subpath.points.push([(x + position[0]) / 2, (y + position[1]) / 2]);
      }
      subpath?.points.push(position);
      if (command === "m") command = "l";
    }
  }
  return subpaths.filter(({ hasEdge }) => hasEdge).map(({ points }) => points);
}

function* parseParameters(text: string, command: string): Generator<number[]> {
  const count = PARAMETER_COUNTS[command] ?? 0;
  for (let offset = 0, values: number[] = []; count > 0;) {
    const pattern = command === "a" && (values.length === 3 || values.length === 4) ? FLAG : NUMBER;
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (!match) return;
    offset = pattern.lastIndex;
    if (values.push(Number(match[1])) < count) continue;
    yield values;
    values = [];
  }
}

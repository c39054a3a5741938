import { type Matrix, multiplyMatrices, transformBox } from "../matrix.js";
import { type Box, computeBounds, type Graphics } from "../page.js";
import { type Pdfium, readFloat, readInteger, readMatrix } from "./pdfium.js";

const OBJECT_TYPE = { path: 2, image: 3, form: 5 };
const SEGMENT_TYPE = { bezier: 1, move: 2 };
/** In points. A thinner filled rectangle is a line. */
const MAX_RULE_THICKNESS = 3;
const MIN_RULE_LENGTH = 3;
/** More paths than this are a map or a plot, and table detection compares them in pairs. */
const MAX_PATHS = 20_000;
const WHITE = 0xffffff;

/** Collects the page's ruling lines, filled rectangles, other shapes and images. `toPage` maps PDF user space. */
export function readGraphics(pdfium: Pdfium, page: number, toPage: Matrix): Graphics {
  const graphics: Graphics = { rules: [], fills: [], shapes: [], images: [] };
  const { scratch } = pdfium;

  function visitObject(object: number, parentMatrix: Matrix): void {
    const type = pdfium._FPDFPageObj_GetType(object);
    if (type === OBJECT_TYPE.image) graphics.images.push(readBounds(object, parentMatrix));
    if (type !== OBJECT_TYPE.path && type !== OBJECT_TYPE.form) return;
    pdfium._FPDFPageObj_GetMatrix(object, scratch);
    const matrix = multiplyMatrices(readMatrix(pdfium), parentMatrix);
    if (type === OBJECT_TYPE.form) {
      const count = pdfium._FPDFFormObj_CountObjects(object);
      for (let index = 0; index < count; index++) visitObject(pdfium._FPDFFormObj_GetObject(object, index), matrix);
    } else if (graphics.rules.length + graphics.fills.length + graphics.shapes.length < MAX_PATHS) {
      const subpaths = readRectilinearPath(pdfium, object, matrix);
      if (subpaths) addPath(object, subpaths);
      else graphics.shapes.push(readBounds(object, parentMatrix));
    }
  }

  function readBounds(object: number, matrix: Matrix): Box {
    pdfium._FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    const [left, bottom, right, top] = [0, 1, 2, 3].map((index) => readFloat(pdfium, index));
    return transformBox({ left, right, top, bottom } as Box, matrix);
  }

  function addPath(object: number, subpaths: Box[][]): void {
    pdfium._FPDFPath_GetDrawMode(object, scratch, scratch + 4);
    const [isFilled, isStroked] = [readInteger(pdfium, 0), readInteger(pdfium, 1)];
    pdfium._FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    const color = (readInteger(pdfium, 0) << 16) | (readInteger(pdfium, 1) << 8) | readInteger(pdfium, 2);
    for (const edges of subpaths) {
      const box = computeBounds(edges);
      if (Math.min(box.right - box.left, box.bottom - box.top) <= MAX_RULE_THICKNESS) addRule(box);
      else {
        if (isStroked) edges.forEach(addRule);
        if (isFilled && color !== WHITE) graphics.fills.push({ ...box, color });
      }
    }
  }

  function addRule({ left, right, top, bottom }: Box): void {
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    if (Math.max(right - left, bottom - top) < MIN_RULE_LENGTH) return;
    graphics.rules.push(
      right - left > bottom - top ? { left, right, top: y, bottom: y } : { left: x, right: x, top, bottom },
    );
  }

  const count = pdfium._FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visitObject(pdfium._FPDFPage_GetObject(page, index), toPage);
  return graphics;
}

/** The edges of each subpath, or `undefined` if the path has a curve or a diagonal. */
function readRectilinearPath(pdfium: Pdfium, object: number, [a, b, c, d, e, f]: Matrix): Box[][] | undefined {
  const subpaths: Box[][] = [];
  const count = pdfium._FPDFPath_CountSegments(object);
  let [lastX, lastY] = [0, 0];
  for (let index = 0; index < count; index++) {
    const segment = pdfium._FPDFPath_GetPathSegment(object, index);
    const type = pdfium._FPDFPathSegment_GetType(segment);
    if (type === SEGMENT_TYPE.bezier) return undefined;
    pdfium._FPDFPathSegment_GetPoint(segment, pdfium.scratch, pdfium.scratch + 4);
    const x = a * readFloat(pdfium, 0) + c * readFloat(pdfium, 1) + e;
    const y = b * readFloat(pdfium, 0) + d * readFloat(pdfium, 1) + f;
    if (type === SEGMENT_TYPE.move) subpaths.push([]);
    // The mitred corner of a border is a short diagonal.
    else if (Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) > 1.6) return undefined;
    else {
      const [left, right] = x < lastX ? [x, lastX] : [lastX, x];
      subpaths.at(-1)?.push({ left, right, top: Math.min(y, lastY), bottom: Math.max(y, lastY) });
    }
    [lastX, lastY] = [x, y];
  }
  return subpaths.filter((edges) => edges.length > 0);
}

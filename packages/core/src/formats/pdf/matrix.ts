import type { Box } from "./page.js";

/** An affine transformation `[a, b, c, d, e, f]`, as in ISO 32000-1, 8.3.3. */
export type Matrix = readonly [number, number, number, number, number, number];

/** The transformation that applies `first`, and then `second`. */
export function multiplyMatrices(first: Matrix, second: Matrix): Matrix {
  const [a, b, c, d, e, f] = first;
  const [g, h, i, j, k, l] = second;
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

/** Maps page coordinates to those of text that runs at `angle`. */
export function createRotation(angle: number): Matrix {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos, -sin, sin, cos, 0, 0];
}

/** Exact for rotations by multiples of 90 degrees, which keep opposite corners opposite. */
export function transformBox({ left, right, top, bottom }: Box, [a, b, c, d, e, f]: Matrix): Box {
  const [x1, y1] = [a * left + c * top + e, b * left + d * top + f];
  const [x2, y2] = [a * right + c * bottom + e, b * right + d * bottom + f];
  return { left: Math.min(x1, x2), right: Math.max(x1, x2), top: Math.min(y1, y2), bottom: Math.max(y1, y2) };
}

import type { OcrPage } from "@occam/core";
import type { Bitmap } from "./bitmap.js";

export type Rule = NonNullable<OcrPage["rules"]>[number];

const DARK = 160;
/** In pixels: a third of an inch at 300 dpi, which is taller than the letters of a heading. */
const MIN_LENGTH = 100;
const MAX_THICKNESS = 10;
/** The stem of a large letter is thicker than this for its length. */
const MIN_ASPECT_RATIO = 25;

/**
 * Erases long thin lines from `bitmap`, and returns them. Tesseract skips most of the text in a ruled table, and table
 * detection needs the lines.
 */
export function eraseRulingLines({ width, height, pixels }: Bitmap): Rule[] {
  const horizontal = eraseLines(pixels, { length: width, step: 1 }, { length: height, step: width });
  const vertical = eraseLines(pixels, { length: height, step: width }, { length: width, step: 1 });
  return [
    ...horizontal.map(({ position, start, end }) => ({ left: start, right: end, top: position, bottom: position })),
    ...vertical.map(({ position, start, end }) => ({ left: position, right: position, top: start, bottom: end })),
  ];
}

/** A direction in the pixel array. */
interface Axis {
  length: number;
  step: number;
}

function eraseLines(pixels: Uint8Array, along: Axis, across: Axis) {
  const lines: { position: number; start: number; end: number }[] = [];
  const isDark = (position: number, offset: number) =>
    position >= 0 &&
    position < across.length &&
    (pixels[position * across.step + offset * along.step] as number) < DARK;

  /** Keeps the parts that a letter or another line crosses. Returns whether most of the run was thin. */
  function eraseRun(position: number, start: number, end: number): boolean {
    const maxThickness = Math.min(MAX_THICKNESS, (end - start) / MIN_ASPECT_RATIO);
    const slices: [offset: number, first: number, last: number][] = [];
    for (let offset = start; offset < end; offset++) {
      let [first, last] = [position, position];
      while (last - first < maxThickness && isDark(first - 1, offset)) first--;
      while (last - first < maxThickness && isDark(last + 1, offset)) last++;
      if (last - first < maxThickness) slices.push([offset, first, last]);
    }
    if (slices.length < (end - start) / 2) return false;
    // One more pixel on each side removes the line's anti-aliased edge.
    for (const [offset, first, last] of slices)
      for (let index = Math.max(0, first - 1); index <= Math.min(across.length - 1, last + 1); index++)
        pixels[index * across.step + offset * along.step] = 255;
    return true;
  }

  for (let position = 0; position < across.length; position++) {
    // A run of `MIN_LENGTH` pixels contains a multiple of `MIN_LENGTH`, so only those are probed.
    for (let probe = 0; probe < along.length; probe += MIN_LENGTH) {
      if (!isDark(position, probe)) continue;
      let [start, end] = [probe, probe + 1];
      while (start > 0 && isDark(position, start - 1)) start--;
      while (end < along.length && isDark(position, end)) end++;
      if (end - start >= MIN_LENGTH && eraseRun(position, start, end)) lines.push({ position, start, end });
      probe = end - (end % MIN_LENGTH);
    }
  }
  return lines;
}

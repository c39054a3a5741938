import { OccamError } from "../failure.js";

/** One item of a range: `3`, `1-5`, or `7-` for page 7 to the end. */
const ITEM = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/;

export const PAGE_RANGE_SYNTAX = 'page numbers from 1 and ascending ranges, such as "1-5,9" or "10-"';

/** Parses a `pageRange` into inclusive intervals. Returns `undefined` if it is malformed. */
export function parsePageRange(pageRange: string): [first: number, last: number][] | undefined {
  const intervals: [number, number][] = [];
  for (const item of pageRange.split(",")) {
    const [, start, dash, end] = ITEM.exec(item) ?? [];
    const first = Number(start);
    const last = dash ? Number(end || Infinity) : first;
    if (!(first >= 1 && last >= first)) return undefined;
    intervals.push([first, last]);
  }
  return intervals;
}

/**
 * Lists the 1-based numbers that `pageRange` selects among `pageCount` pages or slides, ascending and without
 * duplicates. A range may extend past the last page. Throws an `OccamError` if it selects nothing.
 */
export function selectPages(pageRange: string | undefined, pageCount: number, unit = "page"): number[] {
  const numbers = Array.from({ length: pageCount }, (_, index) => index + 1);
  if (pageRange === undefined) return numbers;
  const intervals = parsePageRange(pageRange) ?? [];
  const selected = numbers.filter((number) => intervals.some(([first, last]) => number >= first && number <= last));
  if (selected.length > 0) return selected;
  const message = `pageRange: expected a ${unit} from 1 to ${pageCount}, received ${JSON.stringify(pageRange)}.`;
  throw new OccamError("invalid_arguments", message, { reason: "page_range" });
}

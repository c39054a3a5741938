import { allocateArray } from "../typed-arrays.js";

/** A range of segments. */
export interface Span {
  start: number;
  end: number;
}

/** A class, since V8 shares a literal's shape with unrelated code, whose field types would deoptimize every reader. */
export class SegmentRange implements Span {
  constructor(
    public start: number,
    public end: number,
  ) {}
}

/** Prefix sums of one value per segment, for constant-time range sums. */
export class PrefixSums {
  private readonly totals: Float64Array;
  private count = 0;

  /** `appendValue` must then be called `capacity` times. */
  constructor(capacity: number) {
    this.totals = allocateArray(Float64Array, capacity + 1);
  }

  get total(): number {
    return this.totals[this.count] as number;
  }

  appendValue(value: number): void {
    const total = this.total + value;
    this.totals[++this.count] = total;
  }

  /** A `start` below 0 and an `end` beyond the last segment are clamped. */
  sumRange(start: number, end: number): number {
    const { totals } = this;
    return (totals[Math.min(end, totals.length - 1)] as number) - (totals[Math.max(start, 0)] as number);
  }

  sumSpan(span: Span): number {
    return (this.totals[span.end] as number) - (this.totals[span.start] as number);
  }
}

export function computeWeightedSums(values: Float32Array, weights: Float32Array): PrefixSums {
  const sums = new PrefixSums(values.length);
  for (let i = 0; i < values.length; i++) sums.appendValue((values[i] as number) * (weights[i] as number));
  return sums;
}

export const computeRatio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

export const containsIndex = (span: Span, i: number): boolean => span.start <= i && i < span.end;

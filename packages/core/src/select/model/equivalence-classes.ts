import { HashMap } from "../hash-map.js";
import { allocateArray } from "../typed-arrays.js";

/** Items partitioned by a hash key. */
export class EquivalenceClasses {
  /** For each item, the first item of its class. */
  readonly representatives: Int32Array;
  /** For each item, the number of earlier items in its class. */
  readonly positions: Int32Array;
  /** The size of each class, at the index of its representative. */
  private readonly counts: Int32Array;

  constructor(keys: Int32Array) {
    const count = keys.length;
    const byKey = new HashMap(count);
    this.representatives = allocateArray(Int32Array, count);
    this.positions = allocateArray(Int32Array, count);
    this.counts = allocateArray(Int32Array, count);
    for (let i = 0; i < count; i++) {
      const first = byKey.getOrInsert(keys[i] as number, i);
      this.representatives[i] = first;
      const position = this.counts[first] as number;
      this.positions[i] = position;
      this.counts[first] = position + 1;
    }
  }

  getSize(item: number): number {
    return this.counts[this.representatives[item] as number] as number;
  }

  /** For each item, the mean of `values` over its class. */
  computeMeans(values: Float32Array): Float32Array {
    const { representatives, counts } = this;
    const sums = allocateArray(Float32Array, representatives.length);
    for (let i = 0; i < representatives.length; i++) {
      const first = representatives[i] as number;
      sums[first] = (sums[first] as number) + (values[i] as number);
    }
    // Iterates backwards, so that a class's sum, stored at its first index, is overwritten last.
    for (let i = representatives.length - 1; i >= 0; i--) {
      const first = representatives[i] as number;
      sums[i] = (sums[first] as number) / (counts[first] as number);
    }
    return sums;
  }
}

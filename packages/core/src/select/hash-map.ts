import { allocateArray } from "./typed-arrays.js";

/**
 * An open-addressing map from `combineHash` values to integers. A page needs tens of thousands of lookups, and V8
 * inlines these, unlike calls to `Map`.
 */
export class HashMap {
  size = 0;
  /** Pairs of `key + 1` and value, so that 0 marks an empty slot. */
  private readonly cells: Int32Array;
  private readonly shift: number;

  /** @param capacity The maximum number of keys. */
  constructor(capacity: number) {
    // Most lookups are for missing keys, whose probes are slow in a dense table, so a small table is sparser.
    this.shift = Math.clz32(Math.max(2 * capacity, Math.min(8 * capacity, 511)) + 1);
    this.cells = allocateArray(Int32Array, 2 << (32 - this.shift));
  }

  static createSet(keys: readonly number[]): HashMap {
    const map = new HashMap(keys.length);
    for (const key of keys) map.set(key, 1);
    return map;
  }

  has(key: number): boolean {
    return this.cells[this.findSlot(key)] !== 0;
  }

  /** The number of `keys` that are in the map, counting repetitions. */
  countMatches(keys: readonly number[]): number {
    let count = 0;
    for (let i = 0; i < keys.length; i++) if (this.has(keys[i] as number)) count++;
    return count;
  }

  /** Returns 0 for a missing key. */
  get(key: number): number {
    return this.cells[this.findSlot(key) + 1] as number;
  }

  set(key: number, value: number): void {
    const slot = this.findSlot(key);
    if (this.cells[slot] === 0) this.fillSlot(slot, key, value);
    else this.cells[slot + 1] = value;
  }

  /** Returns the value of `key`, after setting it to `value` if the key is missing. */
  getOrInsert(key: number, value: number): number {
    const slot = this.findSlot(key);
    if (this.cells[slot] === 0) this.fillSlot(slot, key, value);
    return this.cells[slot + 1] as number;
  }

  private fillSlot(slot: number, key: number, value: number): void {
    this.size++;
    this.cells[slot] = key + 1;
    this.cells[slot + 1] = value;
  }

  private findSlot(key: number): number {
    const { cells } = this;
    let slot = (Math.imul(key, HASH_MULTIPLIER) >>> this.shift) << 1;
    while (cells[slot] !== 0 && cells[slot] !== key + 1) slot = (slot + 2) & (cells.length - 1);
    return slot;
  }
}

/** Odd and random, so that a page cannot force hash collisions. Results do not depend on it. */
const HASH_MULTIPLIER = (Math.random() * 2 ** 32) | 0x40000001;

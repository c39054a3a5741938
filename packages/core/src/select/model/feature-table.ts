/** Features have seven bits, so that four of them are compared in one 32-bit addition without a carry between them. */
export const MAX_FEATURE_VALUE = 127;
const ZERO = 64;

/** Quantized features, stored by column. The `write` methods fill one row, and the `fill` methods whole columns. */
export class FeatureTable {
  /** The distance between columns: `rowCount` rounded up to a multiple of four. */
  readonly stride: number;
  readonly values: Uint8Array;
  private offset = 0;

  /** @param buffer Reused without clearing, if it is large enough. */
  constructor(
    readonly rowCount: number,
    readonly columnCount: number,
    buffer?: Uint8Array,
  ) {
    this.stride = (rowCount + 3) & ~3;
    const length = this.stride * columnCount;
    this.values = buffer && buffer.length >= length ? buffer : new Uint8Array(length);
  }

  seekCell(row: number, column: number): void {
    this.offset = column * this.stride + row;
  }

  /** @param value An integer from 0 to `MAX_FEATURE_VALUE`. */
  writeInteger(value: number): void {
    this.values[this.offset] = value;
    this.offset += this.stride;
  }

  /** @param share From 0 to 1. */
  writeShare(share: number): void {
    this.writeInteger(share * MAX_FEATURE_VALUE);
  }

  /** Maps any number into the range. The resolution is highest for magnitudes up to `scale`. */
  writeMagnitude(value: number, scale: number): void {
    this.writeInteger(ZERO + 0.5 + (63 * value) / (Math.abs(value) + scale));
  }

  fillConstant(value: number): void {
    this.values.fill(value, this.offset, this.offset + this.stride);
    this.offset += this.stride;
  }

  /** Fills one column for each of `bits`, with whether each row's mask has that bit. */
  fillBits(masks: Int32Array, bits: readonly number[]): void {
    const { values, rowCount } = this;
    for (let i = 0; i < bits.length; i++) {
      const shift = 31 - Math.clz32(bits[i] as number);
      const { offset } = this;
      for (let row = 0; row < rowCount; row++) values[offset + row] = ((masks[row] as number) >> shift) & 1;
      this.offset += this.stride;
    }
  }

  /** Fills one column for each column of `source`. Row `i` receives the row `sourceRows[i]`. */
  fillFromRows(source: FeatureTable, sourceRows: Int32Array): void {
    const { values, rowCount } = this;
    const sourceValues = source.values;
    for (let column = 0; column < source.columnCount; column++) {
      const { offset } = this;
      const sourceOffset = column * source.stride;
      for (let row = 0; row < rowCount; row++)
        values[offset + row] = sourceValues[sourceOffset + (sourceRows[row] as number)] as number;
      this.offset += this.stride;
    }
  }

  /** Checks the column counts, which are maintained by hand. */
  assertColumnCount(expectedCount: number): void {
    const count = Math.floor(this.offset / this.stride);
    if (count !== expectedCount) throw new Error(`FeatureTable: expected ${expectedCount} columns, received ${count}.`);
  }
}

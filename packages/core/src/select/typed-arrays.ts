/** A typed array with its own buffer costs eight times as much to create as a view, and a page needs about a hundred. */
const SLAB_BYTES = 1 << 16;
let slab = new ArrayBuffer(0);
let usedBytes = 0;

/** Reserves `byteLength` zeroed bytes of `slab`, replacing it if it is full, and returns their offset. No byte is reused. */
function reserveBytes(byteLength: number): number {
  if (usedBytes + byteLength > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    usedBytes = 0;
  }
  const offset = usedBytes;
  usedBytes += (byteLength + 7) & ~7;
  return offset;
}

interface TypedArrayConstructor<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): T;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/** Creates a zeroed typed array. A small one shares its buffer with others, as in `Buffer.allocUnsafe`. */
export function allocateArray<T>(ArrayType: TypedArrayConstructor<T>, length: number): T {
  const byteLength = length * ArrayType.BYTES_PER_ELEMENT;
  if (byteLength > SLAB_BYTES / 4) return new ArrayType(length);
  const offset = reserveBytes(byteLength);
  return new ArrayType(slab, offset, length);
}

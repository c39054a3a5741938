const HEADER_OFFSET = 4;
const ENTRY_BYTES = 12;

const createView = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const isLittleEndian = (tiff: Uint8Array) => tiff[0] === 0x49;

/** The offset of each page's image file directory (TIFF 6.0, section 2). A fax or a scanner writes several. */
export function listTiffPages(tiff: Uint8Array): { offsets: number[]; isTruncated: boolean } {
  const view = createView(tiff);
  const offsets = new Set<number>();
  for (let pointer = HEADER_OFFSET; pointer + 4 <= tiff.length;) {
    const offset = view.getUint32(pointer, isLittleEndian(tiff));
    if (offset === 0 || offsets.has(offset)) return { offsets: [...offsets], isTruncated: false };
    if (offset + 2 > tiff.length) break;
    offsets.add(offset);
    pointer = offset + 2 + ENTRY_BYTES * view.getUint16(offset, isLittleEndian(tiff));
  }
  return { offsets: [...offsets], isTruncated: true };
}

/** A copy of the file whose first page is the one with the 1-based `number`. */
export function extractTiffPage(tiff: Uint8Array, number: number): Uint8Array {
  const copy = new Uint8Array(tiff);
  createView(copy).setUint32(HEADER_OFFSET, listTiffPages(tiff).offsets[number - 1] ?? 0, isLittleEndian(tiff));
  return copy;
}

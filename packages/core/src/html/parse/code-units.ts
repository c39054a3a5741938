import { endianness } from "node:os";

/** Fits all but the largest pages. Allocating a buffer of this size costs more than filling it. */
const SCRATCH_BYTES = 1 << 21;
let scratch: Buffer | undefined;

function getScratchBuffer(bytes: number): Buffer {
  scratch ??= Buffer.allocUnsafeSlow(SCRATCH_BYTES);
  return bytes <= SCRATCH_BYTES ? scratch : Buffer.allocUnsafeSlow(bytes);
}

/**
 * The UTF-16 code units of `text` and `suffix`. A typed array is several times faster to index than a string of unknown
 * internal representation. The result is valid until the next call into this module.
 */
export function toCodeUnits(text: string, suffix: string): Uint16Array {
  const length = text.length + suffix.length;
  const bytes = getScratchBuffer(2 * length).subarray(0, 2 * length);
  bytes.write(suffix, bytes.write(text, "utf16le"), "utf16le");
  if (endianness() === "BE") bytes.swap16();
  return new Uint16Array(bytes.buffer, 0, length);
}

/**
 * The low byte of each code unit of `text`, as a one-byte string. V8 stores every slice of a page in two bytes per
 * character if the page has one character above 0xFF, and most string operations are slower on those.
 */
export function toLowBytes(text: string): string {
  const buffer = getScratchBuffer(text.length);
  return buffer.toString("latin1", 0, buffer.write(text, "latin1"));
}

/** Ten times faster than `text.includes`, whose byte search stops at the zero high byte of most two-byte characters. */
export function hasNul(text: string, lowBytes: string): boolean {
  for (let offset = lowBytes.indexOf("\0"); offset >= 0; offset = lowBytes.indexOf("\0", offset + 1))
    if (text[offset] === "\0") return true;
  return false;
}

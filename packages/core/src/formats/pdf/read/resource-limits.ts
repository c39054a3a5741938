// File size does not bound the work, since a PDF's streams are compressed and may be drawn repeatedly.
import { constants, inflateSync } from "node:zlib";
import { createLimitError, OccamError } from "../../../failure.js";

/** The limit in bytes: a constant, plus a factor of the file size. */
const INFLATED = { base: 24 << 20, perByte: 16 };
/** Dense real text takes about a third of this. */
const CPU_MS = { base: 4000, perByte: 8000 / 2 ** 20 };
/** Images and attachments are never inflated for text extraction. */
const NON_TEXT_STREAM = /\/Subtype\s*\/Image\b|\/EmbeddedFile\b/;
const FLATE_FILTER = /\/Filter\s*\[?\s*\/FlateDecode\b/;
/** A stream this short holds no text operator, and an attempt to inflate it costs more than reading it could. */
const MIN_FLATE_BYTES = 16;
const DICTIONARY_BYTES = 1000;

/**
 * Inflates every stream before PDFium does, for two reasons. PDFium inflates a stream whole and without a pause, so a
 * decompression bomb must be rejected first. It also reads a corrupt Flate stream as short text, with no error.
 */
export function checkStreams(bytes: Uint8Array): { hasCorruptStream: boolean } {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const maxLength = INFLATED.base + INFLATED.perByte * file.length;
  let remainingLength = maxLength;
  let hasCorruptStream = false;
  for (const { dictionary, data } of iterateStreams(file)) {
    if (NON_TEXT_STREAM.test(dictionary)) continue;
    const length = measureInflatedLength(data, remainingLength + 1, constants.Z_FINISH);
    hasCorruptStream ||= length === undefined && FLATE_FILTER.test(dictionary) && data.length > MIN_FLATE_BYTES;
    remainingLength -=
      length ?? measureInflatedLength(data, remainingLength + 1, constants.Z_SYNC_FLUSH) ?? data.length;
    if (remainingLength < 0) throw createLimitError("pdf_inflated", maxLength, "bytes once its streams are inflated");
  }
  // The streams of an encrypted file inflate only after decryption.
  return { hasCorruptStream: hasCorruptStream && !file.includes("/Encrypt") };
}

function* iterateStreams(file: Buffer) {
  for (let from = 0, index = file.indexOf("stream"); index >= 0; index = file.indexOf("stream", from)) {
    const endIndex = file.indexOf("endstream", index);
    const end = endIndex < 0 ? file.length : endIndex;
    const before = file.toString("latin1", Math.max(from, index - DICTIONARY_BYTES), index);
    const start = index + (file[index + 6] === 0x0d && file[index + 7] === 0x0a ? 8 : 7);
    yield { dictionary: before.slice(before.lastIndexOf("endobj") + 1), data: file.subarray(start, end) };
    from = end + "endstream".length;
  }
}

/** `undefined` if `data` is not a valid zlib stream. */
function measureInflatedLength(data: Buffer, maxOutputLength: number, finishFlush: number): number | undefined {
  // A zlib header is a multiple of 31.
  if (data.length <= MIN_FLATE_BYTES || data.readUInt16BE() % 31 !== 0) return undefined;
  try {
    return inflateSync(data, { maxOutputLength, finishFlush }).length;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE" ? maxOutputLength : undefined;
  }
}

/**
 * Creates a check that throws at the `pdf_time` limit for `fileBytes`. System load inflates wall-clock time and other
 * threads inflate CPU time, so both must exceed the limit.
 */
export function createTimeLimitCheck(fileBytes: number): () => void {
  const limit = Math.round(CPU_MS.base + CPU_MS.perByte * fileBytes);
  const [start, before] = [performance.now(), process.cpuUsage()];
  return () => {
    if (performance.now() - start < limit || process.cpuUsage(before).user / 1000 < limit) return;
    const message = `The PDF takes more than ${limit} ms to read, too long for its size (the pdf_time limit).`;
    throw new OccamError("response_too_large", message, { reason: "pdf_time" });
  };
}

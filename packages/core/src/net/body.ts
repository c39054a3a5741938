import { pipeline, type Transform } from "node:stream";
import { constants, createBrotliDecompress, createInflate, createInflateRaw, createZstdDecompress } from "node:zlib";
import { createLimitError, OccamError } from "../failure.js";
import { decompressGzip } from "./gzip.js";

export const ACCEPT_ENCODING = "gzip, deflate, br, zstd";

const MAX_ENCODINGS = 3;
/** The prefix length that format detection needs. */
const SNIFF_BYTES = 4096;
// Each chunk costs a round trip to the thread pool, and the default `chunkSize` is only 16 KiB.
const ZLIB_OPTIONS = { chunkSize: 128 << 10 };
// RFC 9659 limits the window to 8 MiB; by default a response could make the decoder allocate 128 MiB.
const ZSTD_OPTIONS = { ...ZLIB_OPTIONS, params: { [constants.ZSTD_d_windowLogMax]: 23 } };

type Decoder = (body: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

// Some servers omit the zlib header, whose first byte declares compression method 8.
const createInflater = (firstByte: number) =>
  (firstByte & 0x0f) === 8 ? createInflate(ZLIB_OPTIONS) : createInflateRaw(ZLIB_OPTIONS);

const DECODERS = new Map<string, Decoder>([
  ["gzip", (body) => decompressGzip(body, ZLIB_OPTIONS)],
  ["x-gzip", (body) => decompressGzip(body, ZLIB_OPTIONS)],
  ["zstd", (body) => decodeStream(body, () => createZstdDecompress(ZSTD_OPTIONS))],
  ["br", (body) => decodeStream(body, () => createBrotliDecompress(ZLIB_OPTIONS))],
  ["deflate", (body) => decodeStream(body, createInflater)],
]);

/** Decodes `contentEncoding`. Like browsers, ignores labels that are not compression formats, such as `utf-8`. */
export function decompressBody(body: AsyncIterable<Uint8Array>, contentEncoding = ""): AsyncIterable<Uint8Array> {
  const labels = contentEncoding.toLowerCase().match(/[\w-]+/g) ?? [];
  const unsupportedLabel = labels.find((label) => /^((x-)?compress|dc[bz])$/.test(label));
  if (unsupportedLabel) {
    const message = `Content-Encoding: expected one of ${ACCEPT_ENCODING}, received ${unsupportedLabel}.`;
    throw new OccamError("network_error", message, { reason: "bad_compression" });
  }
  const decoders = labels.flatMap((label) => DECODERS.get(label) ?? []);
  if (decoders.length > MAX_ENCODINGS)
    throw createLimitError("content_encodings", MAX_ENCODINGS, "layers of compression");
  return decoders.reduceRight((stream, decode) => decode(stream), body);
}

/** Decodes `body` with the decoder that its first byte selects. */
export async function* decodeByFirstByte(
  body: AsyncIterable<Uint8Array>,
  selectDecoder: (firstByte: number) => Decoder,
) {
  const chunks = body[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  async function* replayChunks() {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  yield* selectDecoder(first.value[0] ?? 0)(replayChunks());
}

// An error in either stream destroys the decoder, and so propagates to the consumer.
const decodeStream = (body: AsyncIterable<Uint8Array>, createDecoder: (firstByte: number) => Transform) =>
  decodeByFirstByte(body, (firstByte) => (chunks) => pipeline(chunks, createDecoder(firstByte), () => {}));

/** Reads at most `maxBytes`; sets `truncated` if the body is longer. A `maxBytes` function gets the first 4 KiB. */
export async function readBody(
  body: AsyncIterable<Uint8Array>,
  maxBytes: number | ((start: Uint8Array) => number),
): Promise<{ body: Uint8Array; truncated: boolean }> {
  const chunks: Uint8Array[] = [];
  let byteLimit = typeof maxBytes === "number" ? maxBytes : undefined;
  let byteCount = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    byteCount += chunk.length;
    if (typeof maxBytes !== "number" && byteCount >= SNIFF_BYTES)
      byteLimit ??= maxBytes(Buffer.concat(chunks, SNIFF_BYTES));
    if (byteLimit !== undefined && byteCount > byteLimit)
      return { body: Buffer.concat(chunks, byteLimit), truncated: true };
  }
  return { body: Buffer.concat(chunks, byteCount), truncated: false };
}

import { promisify } from "node:util";
import { crc32, createInflateRaw, type ZlibOptions } from "node:zlib";
import { createLimitError } from "../failure.js";

const MAGIC_NUMBER = 0x1f8b;
const FIXED_HEADER_BYTES = 10;
const TRAILER_BYTES = 8;
const MAX_HEADER_BYTES = 128 << 10;
/** Each member needs its own inflater, which costs about 0.5 ms however small the member is. */
const MAX_MEMBERS = 1000;
const FLAGS = { headerChecksum: 2, extra: 4, name: 8, comment: 16 };

/** Has a zlib error code, so that `toNetworkError` reports it as `bad_compression`. */
const createDataError = (message: string) => Object.assign(new Error(message), { code: "Z_DATA_ERROR" });

/** A byte stream with lookahead. */
class ByteReader {
  buffer: Buffer = Buffer.alloc(0);

  constructor(private readonly chunks: AsyncIterator<Uint8Array>) {}

  /** Reads until `buffer` has `byteCount` bytes. Returns false if the stream ends first. */
  async fillBuffer(byteCount: number): Promise<boolean> {
    while (this.buffer.length < byteCount) {
      const { done, value } = await this.chunks.next();
      if (done) return false;
      this.buffer = Buffer.concat([this.buffer, value]);
    }
    return true;
  }

  skipBytes(byteCount: number): void {
    this.buffer = this.buffer.subarray(byteCount);
  }
}

/**
 * Decompresses the members of a gzip stream (RFC 1952). Unlike `createGunzip`, and like browsers, accepts a missing
 * trailer and trailing bytes. Throws if the deflate data is truncated or a checksum is wrong.
 */
export async function* decompressGzip(
  body: AsyncIterable<Uint8Array>,
  options: ZlibOptions,
): AsyncIterable<Uint8Array> {
  const reader = new ByteReader(body[Symbol.asyncIterator]());
  if (!(await reader.fillBuffer(1))) return;
  let memberCount = 0;
  do {
    if (++memberCount > MAX_MEMBERS) throw createLimitError("gzip_members", MAX_MEMBERS, "gzip members");
    await skipHeader(reader);
    let checksum = 0;
    for await (const chunk of inflateMember(reader, options)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (!(await reader.fillBuffer(TRAILER_BYTES))) return;
    if (reader.buffer.readUInt32LE() !== checksum) throw createDataError("gzip: the CRC-32 does not match.");
    reader.skipBytes(TRAILER_BYTES);
  } while ((await reader.fillBuffer(2)) && reader.buffer.readUInt16BE() === MAGIC_NUMBER);
}

async function skipHeader(reader: ByteReader): Promise<void> {
  const readByte = async (offset: number) => {
    if (offset > MAX_HEADER_BYTES || !(await reader.fillBuffer(offset + 1)))
      throw createDataError("gzip: the header does not end.");
    return reader.buffer.readUInt8(offset);
  };
  const flags = await readByte(3);
  if (reader.buffer.readUInt16BE() !== MAGIC_NUMBER) throw createDataError("gzip: the magic number is missing.");
  let length = FIXED_HEADER_BYTES;
  if (flags & FLAGS.extra) length += 2 + (await readByte(length)) + 256 * (await readByte(length + 1));
  for (const flag of [FLAGS.name, FLAGS.comment]) if (flags & flag) while ((await readByte(length++)) !== 0);
  if (flags & FLAGS.headerChecksum) length += 2;
  await readByte(length);
  reader.skipBytes(length);
}

/** Leaves the bytes after the deflate data in `reader`. */
async function* inflateMember(reader: ByteReader, options: ZlibOptions): AsyncIterable<Uint8Array> {
  const inflater = createInflateRaw(options);
  const writeChunk = promisify((chunk: Buffer, callback: (error: unknown) => void) => inflater.write(chunk, callback));
  const writeInput = async () => {
    while (await reader.fillBuffer(1)) {
      const { bytesWritten } = inflater;
      await writeChunk(reader.buffer);
      reader.skipBytes(inflater.bytesWritten - bytesWritten);
      if (reader.buffer.length > 0) return;
    }
    inflater.end();
  };
  const written = writeInput().catch((error) => inflater.destroy(error));
  yield* inflater;
  await written;
}

import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { decompressBody } from "./body.js";

const TEXT = Array.from({ length: 300 }, (_, index) => `Stop ${(index * 7919) % 10007}.`).join(" ");
const GZIP = gzipSync(TEXT);
const concat = (...parts: (string | Uint8Array)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

describe.each([1, 7, 100_000])("gzip in chunks of %i bytes", (chunkSize) => {
  async function decompress(bytes: Buffer) {
    async function* splitBytes() {
      for (let offset = 0; offset < bytes.length; offset += chunkSize) yield bytes.subarray(offset, offset + chunkSize);
    }
    return Buffer.concat(await Array.fromAsync(decompressBody(splitBytes(), "gzip"))).toString();
  }

  test("accepts trailing bytes, a missing trailer, optional header fields and several members", async () => {
    const header = concat(Buffer.of(0x1f, 0x8b, 8, 30), GZIP.subarray(4, 10), "\x02\0abname\0comment\0xx");
    const variants = [GZIP, concat(GZIP, "<!-- cached -->"), GZIP.subarray(0, -8), concat(header, GZIP.subarray(10))];
    for (const bytes of variants) expect(await decompress(bytes)).toBe(TEXT);
    expect(await decompress(concat(GZIP, gzipSync("!"), "\n"))).toBe(`${TEXT}!`);
  });

  test("rejects truncated data, a wrong checksum and plain text", async () => {
    const wrongChecksum = concat(GZIP.subarray(0, -8), "12345678");
    for (const bytes of [GZIP.subarray(0, 5), GZIP.subarray(0, -9), wrongChecksum, concat(TEXT)])
      await expect(decompress(bytes)).rejects.toMatchObject({ code: expect.stringMatching(/^Z_/) });
  });
});

test("rejects more than 1,000 members", async () => {
  const body = ReadableStream.from([Buffer.concat(Array(1001).fill(gzipSync("")))]);
  await expect(Array.fromAsync(decompressBody(body, "gzip"))).rejects.toMatchObject({
    details: { reason: "gzip_members" },
  });
});

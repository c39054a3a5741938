import { constants, crc32, inflateRawSync } from "node:zlib";
import { type Entry, fromBufferPromise } from "yauzl";
import { createLimitError, OccamError } from "../../failure.js";
import { createBrokenError, createEncryptedError, createTruncatedError } from "./errors.js";
import { parseXml, type XmlElement, type XmlOptions, type XmlUsage } from "./xml.js";

/** A relative path with no escape, dot segment, query or fragment. */
const PLAIN_REFERENCE = /^(?:[\w-]+\/)*[\w-][\w.-]*$/;
const MAX_ENTRIES = 10_000;
/** The limit on inflated bytes is `base + factor * size`, up to `max`. Repetitive sheets reach a ratio of about 100. */
const INFLATED_BYTES = { base: 24 << 20, factor: 200, max: 256 << 20 };

/** A ZIP archive in memory. Only the entries that are read are inflated, and only they count against the limits. */
export class Archive {
  readonly #maxInflatedBytes: number;
  readonly #xmlUsage: XmlUsage = { nodeCount: 0, byteCount: 0 };
  #inflatedBytes = 0;

  constructor(
    private readonly bytes: Buffer,
    /** By lower-case path, since the part names of an Office package are case-insensitive. */
    private readonly entries: ReadonlyMap<string, Entry>,
  ) {
    const { base, factor, max } = INFLATED_BYTES;
    this.#maxInflatedBytes = Math.min(max, base + factor * bytes.length);
  }

  hasEntry(path: string): boolean {
    return this.entries.has(path.toLowerCase());
  }

  /** Throws an `OccamError` if the entry is missing, encrypted or corrupt, or exceeds a limit. */
  readBytes(path: string): Buffer {
    const header = this.entries.get(path.toLowerCase());
    if (!header) throw createBrokenError(`its part ${quotePath(path)} is missing`);
    if (header.isEncrypted()) throw createEncryptedError();
    const size = header.uncompressedSize;
    this.#inflatedBytes += size;
    if (this.#inflatedBytes > this.#maxInflatedBytes)
      throw createLimitError("archive_inflated", this.#maxInflatedBytes, "bytes once decompressed");
    try {
      // The data follows the local header's 30 bytes, its name and its extra field.
      const start = header.relativeOffsetOfLocalHeader;
      const dataOffset = start + 30 + this.bytes.readUInt16LE(start + 26) + this.bytes.readUInt16LE(start + 28);
      const stored = this.bytes.subarray(dataOffset, dataOffset + header.compressedSize);
      // `maxOutputLength` stops an entry that understates its size. One chunk of the full size avoids a copy.
      const options = { maxOutputLength: size + 1, chunkSize: size + constants.Z_MIN_CHUNK };
      const content = header.compressionMethod === 0 ? stored : inflateRawSync(stored, options);
      if (content.length === size && crc32(content) === header.crc32) return content;
    } catch {
      // Reported below, like a wrong checksum.
    }
    throw createBrokenError(`its part ${quotePath(path)} does not decompress to its declared size and checksum`);
  }

  /** Returns the root element of an entry. */
  readXml(path: string, options?: XmlOptions): XmlElement {
    const root = parseXml(this.readBytes(path), this.#xmlUsage, options);
    if (!root) throw createBrokenError(`its part ${quotePath(path)} is not complete XML`);
    return root;
  }

  /** `readXml` for an optional entry. */
  findXml(path: string | undefined): XmlElement | undefined {
    return path !== undefined && this.hasEntry(path) ? this.readXml(path) : undefined;
  }
}

const quotePath = (path: string) => JSON.stringify(path.slice(0, 100));

/** Reads the central directory. Throws an `OccamError` if it is missing, corrupt or too long. */
export async function openArchive(bytes: Buffer): Promise<Archive> {
  const entries = new Map<string, Entry>();
  try {
    // Tolerates bytes after the directory's last record, such as the newline that a download script appends.
    const endOffset = bytes.lastIndexOf("PK\x05\x06");
    if (endOffset < 0 || endOffset + 22 > bytes.length) throw createTruncatedError("its ZIP directory is missing");
    const zip = await fromBufferPromise(bytes.subarray(0, endOffset + 22 + bytes.readUInt16LE(endOffset + 20)));
    if (zip.entryCount > MAX_ENTRIES) throw createLimitError("archive_entries", MAX_ENTRIES, "entries in its archive");
    for await (const header of zip.eachEntry()) entries.set(header.fileName.toLowerCase(), header);
  } catch (error) {
    throw error instanceof OccamError ? error : createBrokenError("its ZIP directory is invalid");
  }
  return new Archive(bytes, entries);
}

/** Resolves `reference` against the entry at `basePath`. Returns `undefined` if it is outside the archive. */
export function resolveEntryPath(reference: string, basePath: string): string | undefined {
  if (PLAIN_REFERENCE.test(reference)) return basePath.slice(0, basePath.lastIndexOf("/") + 1) + reference;
  const base = `archive:/${basePath.split("/").map(encodeURIComponent).join("/")}`;
  const url = URL.parse(reference.replaceAll("\\", "/"), base);
  if (url?.protocol !== "archive:" || url.host) return undefined;
  try {
    return decodeURIComponent(url.pathname.slice(1));
  } catch {
    return url.pathname.slice(1);
  }
}

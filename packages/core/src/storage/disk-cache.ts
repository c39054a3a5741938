import { hash } from "node:crypto";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "./atomic-write.js";

const MAX_BYTES = 256 << 20;
/** Minimum accounted size of an entry, which also bounds the entry count. */
const MIN_ENTRY_BYTES = 32 << 10;
/** Only matching files are evicted, since the directory may contain others. The 1 is the format version. */
const ENTRY_NAME = /^[0-9a-f]{64}\.occam1$/;

/** A size-bounded disk cache of JSON values. Evicts the oldest entries first; a corrupt entry is a cache miss. */
export class DiskCache<T> {
  #bytesSinceEviction = Number.POSITIVE_INFINITY;

  constructor(
    private readonly directory: string,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  async get(key: string, ttlS: number): Promise<{ value: T; ageS: number } | undefined> {
    const text = await readFile(this.#getEntryPath(key), "utf8").catch(() => "");
    const json = text.slice(65);
    if (text.slice(0, 64) !== hash("sha256", key + json)) return undefined;
    const { storedAt, value }: { storedAt: number; value: T } = JSON.parse(json);
    const ageS = (Date.now() - storedAt) / 1000;
    return ageS >= 0 && ageS < ttlS ? { value, ageS: Math.floor(ageS) } : undefined;
  }

  async set(key: string, value: T): Promise<void> {
    const json = JSON.stringify({ storedAt: Date.now(), value });
    await writeAtomically(this.#getEntryPath(key), `${hash("sha256", key + json)}\n${json}`, { durable: false });
    this.#bytesSinceEviction += Math.max(MIN_ENTRY_BYTES, Buffer.byteLength(json));
    if (this.#bytesSinceEviction > this.maxBytes / 16) await this.#evictOldest();
  }

  #getEntryPath(key: string): string {
    return join(this.directory, `${hash("sha256", key)}.occam1`);
  }

  /** Evicts to 15/16 of `maxBytes`, reserving capacity for the writes before the next eviction. */
  async #evictOldest(): Promise<void> {
    this.#bytesSinceEviction = 0;
    const names = (await readdir(this.directory)).filter((name) => ENTRY_NAME.test(name));
    const entries = await Promise.all(
      names.map(async (name) => {
        const path = join(this.directory, name);
        // Another process may have evicted the file.
        const { size, mtimeMs } = await stat(path).catch(() => ({ size: 0, mtimeMs: 0 }));
        return { path, size, mtimeMs };
      }),
    );
    let remainingBytes = (this.maxBytes * 15) / 16;
    for (const { path, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
      remainingBytes -= Math.max(MIN_ENTRY_BYTES, size);
      if (remainingBytes < 0) await rm(path, { force: true });
    }
  }
}

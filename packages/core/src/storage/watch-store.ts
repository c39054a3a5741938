import { realpath } from "node:fs/promises";
import { OccamError } from "../failure.js";
import { computeShortHash } from "../hash.js";
import { writeAtomically } from "./atomic-write.js";
import { withLock } from "./file-lock.js";
import { parseWatchRecord, readWatchFile, serializeWatchFile, type WatchFile, type WatchRecord } from "./watch-file.js";

export type WatchKey = Pick<WatchRecord, "url" | "view">;

export type SaveRecord = (record: WatchRecord) => Promise<void>;

/** Baselines of watched pages, in one file shared between processes. Methods may throw an `OccamError`. */
export class WatchStore {
  #loading?: Promise<WatchFile>;
  #pendingBatch?: { records: WatchRecord[]; saved: Promise<void> };

  constructor(readonly path: string) {}

  /**
   * Runs `work` while holding the lock for the record of `key`. Polls of one page are serialized; otherwise a slow
   * response with the old content would be recorded as a revert.
   */
  withRecord<T>(
    key: WatchKey,
    work: (record: WatchRecord | undefined, saveRecord: SaveRecord) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const name = computeShortHash(JSON.stringify([key.url, key.view]));
    const runWork = async (assertHeld: () => Promise<void>) => {
      const { records } = await this.#load();
      const stored = records[findRecordIndex(key, records)];
      return work(stored && parseWatchRecord(stored, this.path), async (record) => {
        await assertHeld();
        await this.#saveRecord(record);
      });
    };
    return this.#withRealPath((path) => withLock(`${path}.${name}`, runWork, signal));
  }

  /** Resolves once `record` is on disk. Calls that wait for the lock concurrently are batched into one write. */
  #saveRecord(record: WatchRecord): Promise<void> {
    if (!this.#pendingBatch) {
      const records: WatchRecord[] = [];
      const closeBatch = () => {
        if (this.#pendingBatch?.records === records) this.#pendingBatch = undefined;
      };
      const saveBatch = async (path: string, assertHeld: () => Promise<void>) => {
        const file = await readWatchFile(path);
        closeBatch();
        for (const record of records) file.records[findRecordIndex(record, file.records)] = record;
        await assertHeld();
        await writeAtomically(path, serializeWatchFile(file));
      };
      this.#pendingBatch = {
        records,
        saved: this.#withRealPath((path) => withLock(path, (assertHeld) => saveBatch(path, assertHeld))).finally(
          closeBatch,
        ),
      };
    }
    this.#pendingBatch.records.push(record);
    return this.#pendingBatch.saved;
  }

  /** Calls in one event loop iteration share a read. An earlier read could miss another process's write. */
  #load(): Promise<WatchFile> {
    this.#loading ??= new Promise(setImmediate).then(() => {
      this.#loading = undefined;
      return readWatchFile(this.path);
    });
    return this.#loading;
  }

  async #withRealPath<T>(use: (path: string) => Promise<T>): Promise<T> {
    try {
      // Resolve symbolic links, which the atomic write would otherwise replace.
      return await use(await realpath(this.path).catch(() => this.path));
    } catch (error) {
      if (!(error instanceof Error && "syscall" in error)) throw error;
      const message = `The watch store ${this.path} cannot be used: ${error.message}.`;
      throw new OccamError("store_damaged", message, { reason: "file_system" });
    }
  }
}

/** Returns `records.length` if no record matches. */
function findRecordIndex({ url, view }: WatchKey, records: WatchFile["records"]): number {
  const index = records.findIndex((record) => record.url === url && record.view === view);
  return index < 0 ? records.length : index;
}

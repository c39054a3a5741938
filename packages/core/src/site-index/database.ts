// The SQLite file of a site index. It is derived data, so any file that cannot be used is deleted and rebuilt.
import { chmodSync, closeSync, lstatSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode, OccamError } from "../failure.js";

/** Increase it when the schema, the terms or the passages change. */
const FORMAT_VERSION = 2;
const BUSY_TIMEOUT_MS = 120_000;
const BUSY_POLL_MS = 25;
/** The time for which a commit blocks the thread while another process reads. */
const COMMIT_TIMEOUT_MS = 100;
const [SQLITE_BUSY, SQLITE_READONLY, SQLITE_FULL, SQLITE_CANTOPEN] = [5, 8, 13, 14];

/** The terms are computed in JavaScript, so FTS5 only has to split them at spaces. */
const TOKENIZER = `tokenize = "ascii tokenchars '_'"`;
const SCHEMA = `
  CREATE TABLE state (manifest_stamp TEXT, page_count INTEGER, mean_length REAL);
  INSERT INTO state VALUES (NULL, 0, 0);
  CREATE TABLE pages (id INTEGER PRIMARY KEY, url TEXT UNIQUE, content_key TEXT, length INTEGER, record TEXT);
  CREATE INDEX unreadable_pages ON pages (id) WHERE length IS NULL;
  CREATE TABLE passages (id INTEGER PRIMARY KEY, title_terms TEXT, checksum INTEGER, term_ids BLOB);
  CREATE TABLE outgoing_links (id INTEGER PRIMARY KEY, links TEXT);
  CREATE VIRTUAL TABLE page_terms USING fts5 (title, headings, body, content = '', contentless_delete = 1, ${TOKENIZER});
  CREATE VIRTUAL TABLE link_terms USING fts5 (terms, ${TOKENIZER});
  INSERT INTO page_terms (page_terms, rank) VALUES ('hashsize', 8000000);
  INSERT INTO page_terms (page_terms, rank) VALUES ('automerge', 16);
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Thrown for stored data that SQLite accepts and the index cannot use. */
export class DamagedIndexError extends Error {}

/** A connection for one call. No transaction spans an `await`, so a kill leaves the last committed batch. */
export class IndexDatabase implements Disposable {
  readonly connection: DatabaseSync;

  constructor(
    path: string,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.connection = new DatabaseSync(path, { timeout: COMMIT_TIMEOUT_MS });
  }

  /** Waits while another process holds the lock. `work` is run again if its commit was blocked. */
  async runTransaction<T>(mode: "DEFERRED" | "IMMEDIATE", work: () => T): Promise<T> {
    const { connection, signal } = this;
    const deadline = performance.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      signal?.throwIfAborted();
      try {
        connection.exec(`BEGIN ${mode}`);
        const result = work();
        connection.exec("COMMIT");
        return result;
      } catch (error) {
        if (connection.isTransaction) connection.exec("ROLLBACK");
        if (getSqliteCode(error) !== SQLITE_BUSY) throw error;
      }
      if (performance.now() > deadline)
        throw new OccamError("timeout", `Another process has locked the search index for ${BUSY_TIMEOUT_MS} ms.`);
      await sleep(BUSY_POLL_MS, undefined, { signal });
    }
  }

  async ensureSchema(): Promise<void> {
    const readVersion = () => this.connection.prepare("PRAGMA user_version").get()?.user_version;
    if ((await this.runTransaction("DEFERRED", readVersion)) === FORMAT_VERSION) return;
    await this.runTransaction("IMMEDIATE", () => {
      const version = readVersion();
      if (version === 0) this.connection.exec(SCHEMA);
      else if (version !== FORMAT_VERSION) throw new DamagedIndexError(`The index has format version ${version}.`);
    });
  }

  [Symbol.dispose](): void {
    this.connection.close();
  }
}

export interface IndexLocation {
  path: string;
  /** Used if `path` cannot be written. */
  fallbackPath: string;
  /** The permission bits of the manifest, since the index reveals the same pages. */
  mode: number;
}

/** Runs `work` on the index, and once more on an empty one if that is damaged. Throws an `OccamError`. */
export async function withIndexDatabase<T>(
  { path, fallbackPath, mode }: IndexLocation,
  signal: AbortSignal | undefined,
  work: (database: IndexDatabase) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    let inode: number | undefined;
    try {
      inode = prepareFile(path, mode);
      using database = new IndexDatabase(path, signal);
      await database.ensureSchema();
      return await work(database);
    } catch (error) {
      const code = getSqliteCode(error);
      const isFileError = inode === undefined;
      if (!isFileError && code === undefined && !(error instanceof DamagedIndexError || error instanceof SyntaxError))
        throw error;
      if (attempt === 3 || code === SQLITE_FULL)
        throw new OccamError("store_damaged", `The search index ${path} cannot be written. ${error}`);
      // Another process has replaced the file, so its error says nothing about the new one.
      if (!isFileError && lstatSync(path, { throwIfNoEntry: false })?.ino !== inode) continue;
      if (isFileError || code === SQLITE_READONLY || code === SQLITE_CANTOPEN || !removeFile(path)) path = fallbackPath;
    }
  }
}

/** Creates the file with `mode` before SQLite does with its default, and returns its inode. */
function prepareFile(path: string, mode: number): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) {
    if (stats.mode & 0o044 & ~mode) chmodSync(path, mode | 0o600);
    return stats.ino;
  }
  // A symbolic link would redirect the writes to another file.
  if (stats) rmSync(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, "a", mode | 0o600));
  return lstatSync(path).ino;
}

function removeFile(path: string): boolean {
  try {
    for (const suffix of ["-journal", ""]) rmSync(path + suffix, { force: true });
    return true;
  } catch {
    return false;
  }
}

/** The primary result code, without its extension. */
const getSqliteCode = (error: unknown) =>
  getErrorCode(error) === "ERR_SQLITE_ERROR" ? Object(error).errcode & 0xff : undefined;

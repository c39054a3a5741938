import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { OccamError } from "@occam/core/operations";

/** Stored as `user_version`. It covers the tables, and the JSON in them. */
const FORMAT_VERSION = 1;

/** Plans and webhooks contain secrets, so each has its own row, which is deleted as soon as it is no longer needed. */
const SCHEMA = `
  CREATE TABLE jobs (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, status TEXT NOT NULL, owner TEXT NOT NULL, idempotency_key TEXT,
    document_count INTEGER NOT NULL DEFAULT 0, pending_count INTEGER NOT NULL, expires_at INTEGER, warning TEXT,
    UNIQUE (kind, idempotency_key)
  );
  CREATE INDEX jobs_by_expiry ON jobs (expires_at);
  CREATE TABLE plans (job_id TEXT PRIMARY KEY, listing TEXT, plan TEXT NOT NULL);
  CREATE TABLE webhooks (job_id TEXT PRIMARY KEY, next_index INTEGER, webhook TEXT NOT NULL);
  CREATE TABLE documents (
    job_id TEXT NOT NULL, position INTEGER NOT NULL, page_key TEXT NOT NULL, document TEXT NOT NULL,
    UNIQUE (job_id, position), UNIQUE (job_id, page_key)
  );
  CREATE TABLE errors (job_id TEXT NOT NULL, page_key TEXT NOT NULL, error TEXT NOT NULL, UNIQUE (job_id, page_key));
  CREATE TABLE manifests (job_id TEXT NOT NULL, entry TEXT NOT NULL);
  CREATE INDEX manifests_by_job ON manifests (job_id);
  PRAGMA user_version = ${FORMAT_VERSION};`;

/** Opens or creates a database that only the user can read. SQLite gives its journal files the same mode. */
export function openPrivateDatabase(path: string, timeout: number): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Closing any descriptor of a file would release this process's POSIX locks on it.
  if (!existsSync(path)) appendFileSync(path, "", { mode: 0o600 });
  return new DatabaseSync(path, { timeout });
}

/** Throws `store_damaged`, and leaves the file as it is, if it is corrupt or has another version. */
export function openJobDatabase(path: string): DatabaseSync {
  const database = openPrivateDatabase(path, 5000);
  try {
    runTransaction(database, () => {
      const version = database.prepare("PRAGMA user_version").get()?.user_version;
      if (version === 0) database.exec(SCHEMA);
      else if (version !== FORMAT_VERSION)
        throw new Error(`expected format version ${FORMAT_VERSION}, received ${version}`);
    });
    // With NORMAL, a commit survives the death of the process without an fsync on the event loop.
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON");
    return database;
  } catch (error) {
    database.close();
    throw new OccamError("store_damaged", `${path} could not be opened: ${(error as Error).message}.`);
  }
}

export function runTransaction<T>(database: DatabaseSync, work: () => T): T {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}

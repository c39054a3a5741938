import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { openPrivateDatabase } from "./database.js";

const SQLITE_BUSY = 5;

/**
 * Identifies one of the servers that share a database. It holds SQLite's exclusive lock on an empty file, which the
 * system releases when the process dies, so its jobs can be adopted at once and never while it is alive.
 */
export class OwnerLock {
  readonly id = randomUUID();
  readonly #lock: DatabaseSync | undefined;

  constructor(private readonly directory: string) {
    this.#lock = tryLock(join(directory, this.id));
  }

  /** Also deletes the lock file of a dead owner. */
  isOwnerAlive(id: string): boolean {
    const path = join(this.directory, id);
    if (id === this.id) return true;
    if (!existsSync(path)) return false;
    const lock = tryLock(path);
    if (lock) releaseLock(lock, path);
    return !lock;
  }

  release(): void {
    if (this.#lock) releaseLock(this.#lock, join(this.directory, this.id));
  }
}

function tryLock(path: string): DatabaseSync | undefined {
  const lock = openPrivateDatabase(path, 0);
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if (Object(error).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}

function releaseLock(lock: DatabaseSync, path: string): void {
  lock.close();
  rmSync(path, { force: true });
}

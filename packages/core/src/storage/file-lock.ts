import { randomUUID } from "node:crypto";
import { mkdir, readFile, rm, stat, utimes, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode, OccamError } from "../failure.js";
import { ignoreMissingFile } from "./read-file.js";

/** The holder renews its lock every `RENEW_MS`, so a lock older than this belongs to a terminated process. */
export const STALE_MS = 8000;
export const RENEW_MS = 500;
const POLL_MS = 40;

interface Lock {
  /** False if the lock expired, as during a system suspend, and another process took it. */
  isHeld(): Promise<boolean>;
  release(): Promise<void>;
}

/**
 * Runs `work` under an exclusive cross-process lock on `path`. The file need not exist. Before it writes, `work` calls
 * `assertHeld`, which throws an `OccamError` if the lock was lost.
 */
export async function withLock<T>(
  path: string,
  work: (assertHeld: () => Promise<void>) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // The waiter that holds the gate is next, so a process that locks in a loop cannot starve the others.
  const gate = await acquireLock(`${path}.gate`, signal);
  const lock = await acquireLock(path, signal).finally(gate.release);
  const assertHeld = async () => {
    if (await lock.isHeld()) return;
    const message = `The lock on ${path} expired while this process was stalled, so nothing was saved.`;
    throw new OccamError("timeout", message, { reason: "lock_expired" });
  };
  return work(assertHeld).finally(lock.release);
}

// proper-lockfile is unsuitable: its signal hooks kill applications that shut down via `process.once("SIGTERM")`.
async function acquireLock(path: string, signal: AbortSignal | undefined): Promise<Lock> {
  const [lockPath, token] = [`${path}.lock`, randomUUID()];
  while (!(await tryCreateLock(lockPath, token))) {
    if (await isStale(lockPath)) await removeStaleLock(lockPath, signal);
    else await sleep(POLL_MS * Math.random(), undefined, { signal });
  }
  const stopHeartbeat = startHeartbeat(lockPath);
  const isHeld = async () => (await readFile(lockPath, "utf8").catch(() => "")) === token;
  return {
    isHeld,
    async release() {
      stopHeartbeat();
      if (await isHeld()) await rm(lockPath).catch(() => {});
    },
  };
}

async function isStale(lockPath: string): Promise<boolean> {
  const lockStats = await stat(lockPath).catch(ignoreMissingFile);
  return lockStats !== undefined && Math.abs(Date.now() - lockStats.mtimeMs) > STALE_MS;
}

/**
 * Checks again under a lock on the lock file. Otherwise, of two waiters that saw it stale, the slower would remove the
 * new lock of the faster. If that lock is stale too, the same applies to it.
 */
async function removeStaleLock(lockPath: string, signal: AbortSignal | undefined): Promise<void> {
  const removalLock = await acquireLock(lockPath, signal);
  try {
    if (await isStale(lockPath)) await rm(lockPath, { force: true });
  } finally {
    await removalLock.release();
  }
}

async function tryCreateLock(lockPath: string, token: string): Promise<boolean> {
  try {
    await writeFile(lockPath, token, { flag: "wx" });
    return true;
  } catch (error) {
    if (getErrorCode(error) !== "EEXIST") throw error;
    return false;
  }
}

/** Updates the mtime of `path` every `RENEW_MS` until the returned function is called. The timer is unreferenced. */
export function startHeartbeat(path: string): () => void {
  const timer = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), RENEW_MS).unref();
  return () => clearInterval(timer);
}

import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getErrorCode, OccamError } from "../../failure.js";
import { RENEW_MS, STALE_MS, startHeartbeat } from "../../storage/file-lock.js";
import { ignoreMissingFile } from "../../storage/read-file.js";

const LOCK_FILE_NAME = /^\.occam-writer-([1-9]\d*)$/;

export const createInUseError = (directory: string) =>
  new OccamError(
    "invalid_arguments",
    `Another run is writing to ${directory}. Wait for it to finish, or use another output directory.`,
    {
      reason: "folder_in_use",
    },
  );

/**
 * Locks `directory` against other processes and returns the release function. Throws an `OccamError` if it is locked.
 * Unlike `withLock`, the lock file names its pid, so a run after a kill need not wait for the lock to go stale.
 */
export async function acquireWriterLock(directory: string): Promise<() => Promise<void>> {
  const path = join(directory, `.occam-writer-${process.pid}`);
  await mkdir(directory, { recursive: true });
  await rm(path, { force: true });
  await writeFile(path, "", { flag: "wx" });
  const stopRenewing = startHeartbeat(path);
  const releaseLock = () => {
    stopRenewing();
    return rm(path, { force: true });
  };
  // Each process checks after creating its lock file, so of two concurrent ones at least one sees the other.
  await assertUnlocked(directory).catch(async (error) => {
    await releaseLock();
    throw error;
  });
  return releaseLock;
}

/** Also removes the lock files of killed processes. */
export async function assertUnlocked(directory: string): Promise<void> {
  for (const name of (await readdir(directory).catch(ignoreMissingFile)) ?? []) {
    const pid = Number(LOCK_FILE_NAME.exec(name)?.[1] ?? process.pid);
    if (pid === process.pid) continue;
    // The pid may have been reused, so only a heartbeat proves that the writer is alive.
    if (isRunning(pid) && (await isRenewed(join(directory, name)))) throw createInUseError(directory);
    await rm(join(directory, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === "EPERM";
  }
}

async function isRenewed(path: string): Promise<boolean> {
  const readMtimeMs = () => stat(path).then(({ mtimeMs }) => mtimeMs, ignoreMissingFile);
  const initialMtimeMs = await readMtimeMs();
  for (let waitedMs = 0; waitedMs < STALE_MS; waitedMs += RENEW_MS) {
    await sleep(RENEW_MS);
    const currentMtimeMs = await readMtimeMs();
    if (currentMtimeMs === undefined || currentMtimeMs !== initialMtimeMs) return currentMtimeMs !== undefined;
  }
  return false;
}

// The directories under `siteIndexRoot`: one for each crawled site, evicted by least recent use.
import { readdir, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../hash.js";
import { withLock } from "../storage/file-lock.js";
import { ignoreMissingFile } from "../storage/read-file.js";

/** Only matching directories are evicted, since the root may contain others. The 1 is the format version. */
const DIRECTORY_NAME = /^[0-9a-f]{32}\.site1$/;
const EVICTION_LOCK_TIMEOUT_MS = 200;

export const getSiteDirectory = (root: string, key: string) => join(root, `${sha256(key).slice(0, 32)}.site1`);

export const markSiteUsed = (directory: string) => utimes(directory, new Date(), new Date()).catch(() => {});

export async function measureDirectory(directory: string): Promise<number> {
  const names = (await readdir(directory, { recursive: true }).catch(ignoreMissingFile)) ?? [];
  // Another process may be replacing or evicting the files.
  const allStats = await Promise.all(names.map((name) => stat(join(directory, name)).catch(() => undefined)));
  return allStats.reduce((sum, stats) => sum + (stats?.isFile() ? stats.size : 0), 0);
}

/** Deletes the least recently used sites beyond `maxBytes`, except `keptDirectory` and those being crawled. */
export async function evictSites(root: string, maxBytes: number, keptDirectory: string): Promise<void> {
  const sites = [];
  for (const name of (await readdir(root)).filter((name) => DIRECTORY_NAME.test(name))) {
    const directory = join(root, name);
    const stats = await stat(directory).catch(ignoreMissingFile);
    if (stats) sites.push({ directory, usedAt: stats.mtimeMs, size: await measureDirectory(directory) });
  }
  let totalBytes = sites.reduce((sum, { size }) => sum + size, 0);
  for (const { directory, size } of sites.sort((a, b) => a.usedAt - b.usedAt)) {
    if (totalBytes <= maxBytes) return;
    if (directory === keptDirectory) continue;
    const removeSite = async () => {
      await rm(directory, { recursive: true, force: true });
      totalBytes -= size;
    };
    await withLock(directory, removeSite, AbortSignal.timeout(EVICTION_LOCK_TIMEOUT_MS)).catch(() => {});
  }
}

import { lstat, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../hash.js";
import { ignoreMissingFile } from "../../storage/read-file.js";

const TEMP_FILE_NAME = /^\.[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/;

/**
 * Returns the hash of the file at `name` under `root`. A symbolic link is `blocked`, because it may point outside
 * `root`.
 */
export async function inspectPath(root: string, name: string): Promise<"none" | "blocked" | { hash: string }> {
  const segments = name.split("/");
  let path = root;
  for (const [i, segment] of segments.entries()) {
    path = join(path, segment);
    const stats = await lstat(path).catch(ignoreMissingFile);
    if (!stats) return "none";
    if (!(i === segments.length - 1 ? stats.isFile() : stats.isDirectory())) return "blocked";
  }
  return { hash: sha256(await readFile(path)) };
}

/** Removes what `writeAtomically` leaves when its process is killed. */
export async function removeTempFiles(directory: string): Promise<void> {
  for (const entry of await readdir(directory, { withFileTypes: true }).catch(() => [])) {
    const path = join(directory, entry.name);
    if (entry.isDirectory() && !entry.name.startsWith(".")) await removeTempFiles(path);
    else if (entry.isFile() && TEMP_FILE_NAME.test(entry.name)) await rm(path);
  }
}

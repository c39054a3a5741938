import { randomUUID } from "node:crypto";
import { link, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export interface WriteOptions {
  /**
   * Restricts the file (0600) and any created directories (0700) to the owner.
   * @defaultValue true
   */
  secret?: boolean;
  /** Rejects with `EEXIST` instead of overwriting, so exactly one concurrent writer succeeds. */
  exclusive?: boolean;
  /**
   * Calls fsync, so that a power failure cannot leave an empty file. Unnecessary for a cache.
   * @defaultValue true
   */
  durable?: boolean;
}

/** Writes `path` through a temporary file, creating parent directories. Readers never see partial content. */
export async function writeAtomically(
  path: string,
  data: string | Uint8Array,
  { secret = true, exclusive = false, durable = true }: WriteOptions = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: secret ? 0o700 : 0o777 });
  const tempPath = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(tempPath, data, { flag: "wx", mode: secret ? 0o600 : 0o666, flush: durable });
    await (exclusive ? link(tempPath, path) : rename(tempPath, path));
  } finally {
    await rm(tempPath, { force: true });
  }
}

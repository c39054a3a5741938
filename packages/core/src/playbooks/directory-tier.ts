import { type FSWatcher, readdirSync, readFileSync, statSync, watch } from "node:fs";
import { join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { getErrorCode } from "../failure.js";
import { MAX_PLAYBOOK_BYTES } from "./parse.js";
import { createTier, formatIgnoredWarning, loadEntry, type PlaybookEntry, type Provenance, type Tier } from "./tier.js";

/** Up to this many files, one `stat` per file on every lookup is cheap enough. */
const MAX_UNWATCHED_FILES = 16;
/** File timestamps are coarse: two writes within this interval may have the same time. */
const TIMESTAMP_RESOLUTION_MS = 20;
const MISSING = "missing";
const PLAYBOOK_FILE = /^[^.].*\.json$/i;

/**
 * The playbooks of a directory, cached until they change. A lookup stats the directory, which detects added and removed
 * files, and the matching file. A watcher detects edits to the other files.
 */
export class DirectoryTier implements Tier {
  readonly #path: string;
  #files = new Map<string, { fingerprint: string | undefined; loaded: PlaybookEntry | string }>();
  #tier = createTier([]);
  #fingerprint: string | undefined;
  #watcher: FSWatcher | undefined;

  constructor(
    path: string,
    private readonly provenance: Provenance,
  ) {
    this.#path = resolve(path);
  }

  get warnings(): readonly string[] {
    return this.#tier.warnings;
  }

  findEntry(keys: readonly string[]): ReturnType<Tier["findEntry"]> {
    const found = this.#tier.findEntry(keys);
    const pathsToCheck = this.#watcher ? (found ? [found.entry.sourcePath] : []) : [...this.#files.keys()];
    if (
      isUnchanged(this.#path, this.#fingerprint) &&
      pathsToCheck.every((path) => isUnchanged(path, this.#files.get(path)?.fingerprint))
    ) {
      return found;
    }
    this.#scanDirectory();
    return this.#tier.findEntry(keys);
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #scanDirectory(): void {
    this.close();
    this.#fingerprint = computeFingerprint(this.#path);
    const { paths, warnings } = this.#listFiles();
    if (paths.length > MAX_UNWATCHED_FILES) this.#watchDirectory();
    const previousFiles = this.#files;
    this.#files = new Map();
    for (const path of paths) {
      const [fingerprint, cached] = [computeFingerprint(path), previousFiles.get(path)];
      this.#files.set(
        path,
        cached && fingerprint && cached.fingerprint === fingerprint
          ? cached
          : { fingerprint, loaded: this.#loadFile(path) },
      );
    }
    this.#tier = createTier([...warnings, ...[...this.#files.values()].map(({ loaded }) => loaded)]);
  }

  #listFiles(): { paths: string[]; warnings: string[] } {
    // The local directory does not exist until the first save.
    if (this.#fingerprint === MISSING && this.provenance === "local") return { paths: [], warnings: [] };
    try {
      const names = readdirSync(this.#path).filter((name) => PLAYBOOK_FILE.test(name));
      return { paths: names.sort().map((name) => join(this.#path, name)), warnings: [] };
    } catch (error) {
      return {
        paths: [],
        warnings: [formatIgnoredWarning(this.#path, `The directory cannot be read (${getErrorCode(error)}).`)],
      };
    }
  }

  #loadFile(path: string): PlaybookEntry | string {
    try {
      const stats = statSync(path);
      if (!stats.isFile() || stats.size > MAX_PLAYBOOK_BYTES)
        return formatIgnoredWarning(path, "Expected a regular file of at most 1 MiB.");
      return loadEntry(legacyHookDecode(readFileSync(path), "utf-8"), this.provenance, path);
    } catch (error) {
      return formatIgnoredWarning(path, `The file cannot be read (${getErrorCode(error)}).`);
    }
  }

  #watchDirectory(): void {
    const invalidateFingerprint = () => {
      this.#fingerprint = undefined;
    };
    try {
      this.#watcher = watch(this.#path, { persistent: false }, invalidateFingerprint).on(
        "error",
        invalidateFingerprint,
      );
    } catch {
      // Without a watcher, such as at the inotify limit, every lookup stats every file.
    }
  }
}

const isUnchanged = (path: string, fingerprint: string | undefined) =>
  fingerprint !== undefined && computeFingerprint(path) === fingerprint;

/** Changes whenever the content does. Undefined if `path` changed within `TIMESTAMP_RESOLUTION_MS`. */
function computeFingerprint(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return MISSING;
    const { ino, size, mtimeMs, ctimeMs } = stats;
    return Math.abs(Date.now() - ctimeMs) < TIMESTAMP_RESOLUTION_MS
      ? undefined
      : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    return getErrorCode(error) === "ENOTDIR" ? MISSING : getErrorCode(error);
  }
}

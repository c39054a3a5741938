import { randomUUID } from "node:crypto";
import { appendFile, chmod, mkdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { createFailure, type Failed, getErrorCode, OccamError, toFailure } from "../../failure.js";
import { sha256 } from "../../hash.js";
import type { TranscodeResult } from "../../pipeline/types.js";
import { writeAtomically } from "../../storage/atomic-write.js";
import { ignoreMissingFile, parseObject, readText } from "../../storage/read-file.js";
import { stripUserinfo } from "../../url.js";
import { createManifestEntry, type ManifestEntry, parseManifest, type SavedEntry } from "../manifest.js";
import { foldFileName, generateFileNames, isPageFile, MANIFEST_FILE } from "./file-names.js";
import { inspectPath, removeTempFiles } from "./files.js";
import { formatLlmsTxt } from "./llms-txt.js";
import { acquireWriterLock, assertUnlocked, createInUseError } from "./writer-lock.js";

const INDEX_FILE = "llms.txt";
/** Exists while a run is unfinished, and contains its id. */
const UNFINISHED_FILE = ".unfinished.json";

/**
 * An output directory of Markdown files with an index and a manifest, as written by `occam crawl` and `occam batch`.
 * It has one writer at a time: for a second, `open` fails, or `save` and `close` reject.
 * A page's file is written atomically before its manifest line, so a killed process loses no recorded page.
 */
export class PageFolder {
  /** Resumes an unfinished run that used the same `options`, or starts a new run. */
  static async open(path: string, options: object = {}): Promise<PageFolder | Failed> {
    try {
      // This class is exported from the package's entry point, and these modules import the whole pipeline.
      const [{ hashPageOptions }, { pickPageArgs }] = await Promise.all([
        import("../fetch-page.js"),
        import("../options.js"),
      ]);
      const output = new PageFolder(path, hashPageOptions(pickPageArgs(options)));
      output.#isPrivate = Boolean(Reflect.get(options, "session") ?? Reflect.get(options, "sessionProfile"));
      await output.#load();
      return output;
    } catch (error) {
      if (error instanceof OccamError) return toFailure(error);
      return createFailure(
        "invalid_arguments",
        `${path} cannot be used as the output directory (${getErrorCode(error)}).`,
      );
    }
  }

  readonly #entries = new Map<string, SavedEntry>();
  /** URLs whose file still matches `contentHash`. */
  readonly #unmodifiedUrls = new Set<string>();
  /** Keyed by the case-folded file name. */
  readonly #urlByFileName = new Map<string, string>();
  #runId: string = randomUUID();
  /** Restricts the files to their owner, once any page of the directory has been read with a credential. */
  #isPrivate = false;
  #loadedHash?: string;
  #runStarted?: Promise<() => Promise<void>>;

  private constructor(
    readonly path: string,
    private readonly optionsHash: string,
  ) {}

  /**
   * The `previous` option of `crawl`. An entry whose file is missing or edited has no `revisit`, so it is fetched in
   * full.
   */
  get previous(): SavedEntry[] {
    return Array.from(this.#entries.values(), (entry) =>
      this.#unmodifiedUrls.has(entry.url) ? entry : { ...entry, revisit: undefined },
    );
  }

  /** The `resume` option of `crawl`: the pages that this run has saved. */
  get resume(): SavedEntry[] {
    return [...this.#entries.values()].filter(({ url }) => this.has(url));
  }

  /** Whether this run has saved the page. */
  has(url: string): boolean {
    const entry = this.#entries.get(stripUserinfo(url));
    return entry?.ok === true && entry.run === this.#runId && this.#unmodifiedUrls.has(entry.url);
  }

  /** Saves a result; calls must not overlap. Without a crawl's `entry`, the file path starts with the host name. */
  async save(result: TranscodeResult & { entry?: ManifestEntry }): Promise<SavedEntry> {
    const becomesPrivate = !this.#isPrivate && result.ok && result.session !== undefined;
    this.#isPrivate ||= becomesPrivate;
    this.#runStarted ??= this.#beginRun();
    await this.#runStarted;
    if (becomesPrivate) await this.#compactManifest();
    const url = result.entry?.url ?? result.url?.url ?? "";
    const previousEntry = this.#entries.get(url);
    const entry: SavedEntry = {
      ...(result.entry ?? createManifestEntry(url, result, previousEntry)),
      file: previousEntry?.file,
      run: this.#runId,
    };
    if (result.ok && !result.unchanged) entry.file = await this.#writePage(url, result.markdown, !result.entry);
    if (result.ok && result.missing && entry.file) {
      const { data, evidence, missing, partial, receipt } = result;
      const json = JSON.stringify({ url: result.url, data, evidence, missing, partial, receipt });
      await this.#writeFile(entry.file.replace(/(?:\.md)?$/, ".data.json"), `${json}\n`);
    }
    // An unchanged file is not rewritten, so it would keep its mode.
    if (this.#isPrivate && entry.file && this.#unmodifiedUrls.has(url)) await chmod(join(this.path, entry.file), 0o600);
    await appendFile(join(this.path, MANIFEST_FILE), formatManifestLine(entry));
    this.#entries.set(url, entry);
    return entry;
  }

  /**
   * Writes the index and compacts the manifest to one line per URL. Unless `finished`, the next `open` resumes this
   * run.
   */
  async close({ finished, gone = [] }: { finished: boolean; gone?: readonly string[] }): Promise<void> {
    this.#runStarted ??= this.#beginRun();
    const release = await this.#runStarted;
    for (const url of gone) {
      const entry = this.#entries.get(url);
      if (entry) this.#entries.set(url, { ...entry, ok: false, change: "gone" });
    }
    try {
      await this.#compactManifest();
      await this.#writeFile(INDEX_FILE, formatLlmsTxt([...this.#entries.values()]));
      if (finished) await rm(join(this.path, UNFINISHED_FILE), { force: true });
    } finally {
      await release();
    }
  }

  async #load(): Promise<void> {
    const path = join(this.path, MANIFEST_FILE);
    await assertUnlocked(this.path);
    const text = await readText(path).catch(ignoreMissingFile);
    this.#loadedHash = sha256(text ?? "");
    // The manifest still lists the pages of earlier runs.
    if (text !== undefined && ((await stat(path)).mode & 0o077) === 0) this.#isPrivate = true;
    if (text === undefined && (await inspectPath(this.path, INDEX_FILE)) !== "none") {
      throw new OccamError(
        "invalid_arguments",
        `${this.path} has an ${INDEX_FILE} that Occam did not write. Use another output directory.`,
      );
    }
    const entries: SavedEntry[] = parseManifest(text ?? "", path);
    for (const entry of entries) {
      this.#entries.set(entry.url, entry);
      if (!isPageFile(entry.file)) {
        entry.file = undefined;
        continue;
      }
      this.#urlByFileName.set(foldFileName(entry.file), entry.url);
      const existingFile = await inspectPath(this.path, entry.file);
      if (typeof existingFile === "object" && existingFile.hash === entry.contentHash)
        this.#unmodifiedUrls.add(entry.url);
    }
    const marker = await readText(join(this.path, UNFINISHED_FILE)).then(parseObject, ignoreMissingFile);
    if (marker?.options === this.optionsHash && typeof marker.run === "string") this.#runId = marker.run;
    if (marker) await removeTempFiles(this.path);
  }

  /** Deferred until the first write, so that a mistyped command creates no files. */
  async #beginRun(): Promise<() => Promise<void>> {
    if (this.#isPrivate) await mkdir(this.path, { recursive: true, mode: 0o700 });
    const release = await acquireWriterLock(this.path);
    const manifest = await readText(join(this.path, MANIFEST_FILE)).catch(ignoreMissingFile);
    // Another run has written the manifest since `open`, and compaction would drop its lines.
    if (sha256(manifest ?? "") !== this.#loadedHash) {
      await release();
      throw createInUseError(this.path);
    }
    await this.#writeFile(UNFINISHED_FILE, JSON.stringify({ v: 1, run: this.#runId, options: this.optionsHash }));
    // Compaction also removes a truncated last line.
    await this.#compactManifest();
    return release;
  }

  /** Uses the first name that is unused, already has this content, or is the page's own unmodified file. */
  async #writePage(url: string, markdown: string, withHost: boolean): Promise<string> {
    const previousEntry = this.#entries.get(url);
    const hash = sha256(markdown);
    const names = generateFileNames(new URL(url), withHost);
    for (let name = previousEntry?.file ?? names.next().value; ; name = names.next().value) {
      if ((this.#urlByFileName.get(foldFileName(name)) ?? url) !== url) continue;
      const existingFile = await inspectPath(this.path, name);
      if (existingFile === "blocked") continue;
      if (existingFile === "none" || existingFile.hash !== hash) {
        if (
          existingFile !== "none" &&
          (name !== previousEntry?.file || existingFile.hash !== previousEntry.contentHash)
        )
          continue;
        await this.#writeFile(name, markdown);
      }
      this.#urlByFileName.set(foldFileName(name), url);
      this.#unmodifiedUrls.add(url);
      return name;
    }
  }

  #compactManifest(): Promise<void> {
    return this.#writeFile(MANIFEST_FILE, Array.from(this.#entries.values(), formatManifestLine).join(""));
  }

  #writeFile(name: string, text: string): Promise<void> {
    return writeAtomically(join(this.path, name), text, { secret: this.#isPrivate });
  }
}

const formatManifestLine = (entry: SavedEntry) => `${JSON.stringify(entry)}\n`;

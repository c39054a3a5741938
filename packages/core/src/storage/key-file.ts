import { type KeyObject, randomUUID } from "node:crypto";
import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { getErrorCode, OccamError } from "../failure.js";

export interface KeyFormat<Key> {
  /** The setting that supplies the key instead of the file. */
  setting: string;
  /** Describes a valid key, for error messages. */
  expected: string;
  /** Returns undefined if `text` is not a valid key. */
  parseKey(text: string): Key | undefined;
  generateKey(): KeyObject;
}

/** A private key: `configuredText`, or else the file at `path`. Both methods may throw an `OccamError`. */
export class KeyFile<Key> {
  #key: Key | undefined;
  #isInitialized = false;

  constructor(
    private readonly format: KeyFormat<Key>,
    private readonly path: string,
    private readonly configuredText: string | undefined,
  ) {}

  /** Returns the key, generating the file if it does not exist. */
  getKey(): Key {
    // If another process creates the file first, its key is used.
    this.#key ??= this.findKey() ?? this.#createFile();
    if (!this.#isInitialized && this.configuredText === undefined) this.#removeTempFiles();
    this.#isInitialized = true;
    return this.#key;
  }

  /** Returns the key if one exists. Never writes to disk. */
  findKey(): Key | undefined {
    if (this.configuredText !== undefined) this.#key ??= this.#parseSetting(this.configuredText);
    else if (!this.#key && existsSync(this.path)) this.#key = this.#readFile();
    return this.#key;
  }

  #parseSetting(text: string): Key {
    const key = this.format.parseKey(String(text));
    if (!key) throw new OccamError("invalid_arguments", `${this.format.setting}: expected ${this.format.expected}.`);
    return key;
  }

  #readFile(): Key {
    const key = this.format.parseKey(this.#runFileOperation("read", () => readFileSync(this.path, "utf8")));
    const hint = "Restore it, or move it to generate a new key.";
    if (!key) throw new OccamError("store_damaged", `${this.path} is not ${this.format.expected}. ${hint}`);
    return key;
  }

  #createFile(): Key {
    const pem = this.format.generateKey().export({ type: "pkcs8", format: "pem" });
    const tempPath = `${this.path}.${randomUUID()}.tmp`;
    this.#runFileOperation("written", () => {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      try {
        writeFileSync(tempPath, pem, { mode: 0o600, flush: true });
        createLink(tempPath, this.path);
      } finally {
        rmSync(tempPath, { force: true });
      }
    });
    return this.#readFile();
  }

  /** Removes what a killed process left. Once the key file exists, a live process no longer needs its copy either. */
  #removeTempFiles(): void {
    const directory = dirname(this.path);
    try {
      for (const name of readdirSync(directory)) {
        if (name.replace(/\.[\da-f-]{36}\.tmp$/, "\0") === `${basename(this.path)}\0`)
          rmSync(join(directory, name), { force: true });
      }
    } catch {
      // A read-only directory must not prevent signing.
    }
  }

  #runFileOperation<T>(verb: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      const hint = `Set \`home\` or OCCAM_KEYS_ROOT to a writable directory, or pass \`${this.format.setting}\`.`;
      const message = `The signing key ${this.path} cannot be ${verb} (${getErrorCode(error)}). ${hint}`;
      throw new OccamError("store_damaged", message, { reason: "key_unavailable" });
    }
  }
}

/** Creating a hard link is atomic and, unlike a rename, never overwrites `path`. */
function createLink(tempPath: string, path: string): void {
  try {
    linkSync(tempPath, path);
  } catch {
    // FAT and some network file systems do not support hard links.
    if (!existsSync(path)) copyFileSync(tempPath, path, constants.COPYFILE_EXCL);
  }
}

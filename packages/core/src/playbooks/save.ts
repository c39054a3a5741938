import { rename } from "node:fs/promises";
import { join, resolve } from "node:path";
import { getErrorCode, OccamError } from "../failure.js";
import { type JsonObject, toArray } from "../html/json-ld.js";
import { toSortedJson } from "../receipt/canonical-json.js";
import type { Signer } from "../receipt/signature.js";
import { writeAtomically } from "../storage/atomic-write.js";
import { withLock } from "../storage/file-lock.js";
import { ignoreMissingFile, readText } from "../storage/read-file.js";
import { MAX_PLAYBOOK_BYTES, parsePlaybook } from "./parse.js";
import type { Lesson } from "./playbook.js";
import { type PlaybookVerification, signPlaybook } from "./signature.js";

const MAX_LESSONS = 50;
/** A portable file name with no path separators. */
const FILE_NAME = /^(?!.*\.\.)[\p{L}\p{N}_][\p{L}\p{M}\p{N}._-]*$/u;
const MAX_ID_BYTES = 200;

/** Returns the file path for `id`. Throws if `id` is not a valid file name. */
export function getPlaybookPath(root: string, id: string): string {
  if (FILE_NAME.test(id) && Buffer.byteLength(id) <= MAX_ID_BYTES) return join(resolve(root), `${id}.playbook.json`);
  const message = `id: expected a file name of letters, digits, ".", "_" and "-", up to ${MAX_ID_BYTES} bytes.`;
  throw new OccamError("playbook_save_rejected", message, { reason: "id" });
}

interface SaveOptions {
  verify: PlaybookVerification;
  lesson?: Lesson;
  signer: Signer;
}

/** Signs and writes a playbook, keeping the lessons of the file that it replaces. Returns warnings. */
export async function writePlaybook(path: string, playbook: JsonObject, options: SaveOptions): Promise<string[]> {
  try {
    return await withLock(path, () => replacePlaybook(path, playbook, options));
  } catch (error) {
    if (error instanceof OccamError) throw error;
    const message = `${path} cannot be written (${getErrorCode(error)}). Set home or OCCAM_PLAYBOOKS_LOCAL_ROOT.`;
    throw new OccamError("playbook_save_rejected", message, { reason: "unwritable" });
  }
}

async function replacePlaybook(
  path: string,
  playbook: JsonObject,
  { verify, lesson, signer }: SaveOptions,
): Promise<string[]> {
  const existingText = await readText(path).catch(ignoreMissingFile);
  const existing = parsePlaybook(existingText ?? "").playbook;
  const allLessons = [...(existing?.lessons ?? []), ...toArray(playbook.lessons)];
  const uniqueLessons = new Map(allLessons.map((item) => [toSortedJson(JSON.stringify(item)), item]));
  const lessons = [...uniqueLessons.values(), ...toArray(lesson)].slice(-MAX_LESSONS);
  const text = signPlaybook({ ...playbook, ...(lessons.length > 0 && { lessons }) }, verify, signer);
  if (Buffer.byteLength(text) > MAX_PLAYBOOK_BYTES) {
    throw new OccamError("playbook_save_rejected", "The signed playbook is larger than 1 MiB.", {
      reason: "too_large",
    });
  }
  const warnings = existingText?.trim() && !existing ? [await renameDamagedFile(path)] : [];
  await writeAtomically(path, text);
  return warnings;
}

/** An invalid file may contain manual edits, so it is backed up instead of overwritten. */
async function renameDamagedFile(path: string): Promise<string> {
  const backupPath = `${path}.${Date.now()}.damaged`;
  await rename(path, backupPath);
  return `playbook_set_aside: the existing file is invalid, and was backed up as ${backupPath}.`;
}

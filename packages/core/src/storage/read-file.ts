import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { getErrorCode } from "../failure.js";

/** Reads a text file as UTF-8, or in the encoding of its byte order mark. */
export async function readText(path: string): Promise<string> {
  return legacyHookDecode(await readFile(path), "utf-8");
}

/** A `catch` handler that returns undefined for ENOENT and rethrows any other error. */
export function ignoreMissingFile(error: unknown): undefined {
  if (getErrorCode(error) !== "ENOENT") throw error;
}

/** Returns undefined unless `text` is a JSON object. Discards the parse error, which may quote a secret. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === "object" && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

import * as z from "zod";
import { OccamError } from "../failure.js";
import { ignoreMissingFile, parseObject, readText } from "./read-file.js";

const VERSION = 1;

/** The unversioned format may use snake_case field names, and null for absent fields. */
const normalizeEntry = (entry: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(entry)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()), value]),
  );

const recordSchema = z.looseObject({
  url: z.string(),
  /** Distinguishes watches of one URL that use different options. Absent for the default options. */
  view: z.string().optional(),
  content_hash: z.string().regex(/^(sha256:)?[0-9a-f]{64}$/),
  block_hashes: z.array(z.string()),
  first_seen_at: z.string(),
  last_seen_at: z.string(),
  last_changed_at: z.string().nullish(),
  backend: z.string().optional(),
  playbook: z.string().optional(),
  /** The reason that the page was incomplete, if it was. */
  partial: z.string().optional(),
  history: z.array(z.looseObject({}).transform(normalizeEntry)).nullish(),
});

/** Validates only `url` on load, so that a poll does not validate every other record. */
const fileSchema = z.looseObject({
  version: z.literal(VERSION).optional(),
  records: z.array(z.looseObject({ url: z.string().transform((url) => URL.parse(url)?.href ?? url) })),
});

export type WatchFile = z.output<typeof fileSchema>;
export type WatchRecord = z.output<typeof recordSchema>;

/** A missing file is an empty store. Throws an `OccamError`. */
export async function readWatchFile(path: string): Promise<WatchFile> {
  const text = await readText(path).catch(ignoreMissingFile);
  if (text === undefined) return { records: [] };
  const json = parseObject(text);
  if (!json) throw createDamagedStoreError(path, text.trim() ? "it is not a valid JSON object" : "it is empty");
  if (typeof json.version === "number" && json.version > VERSION) {
    const message = `The watch store ${path} has version ${json.version}; this release supports ${VERSION}. Upgrade Occam.`;
    throw new OccamError("store_damaged", message, { reason: "later_version" });
  }
  return parseStoredValue(fileSchema, json, path);
}

export const parseWatchRecord = (stored: unknown, path: string): WatchRecord =>
  parseStoredValue(recordSchema, stored, path);

export const serializeWatchFile = (file: WatchFile): string => JSON.stringify({ version: VERSION, ...file });

export const createDamagedStoreError = (path: string, reason: string) =>
  new OccamError("store_damaged", `The watch store ${path} is damaged: ${reason}.`);

function parseStoredValue<Schema extends z.ZodType>(schema: Schema, value: unknown, path: string): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw createDamagedStoreError(path, `${parsed.error.issues[0]?.path.join(".")} is missing or malformed`);
}

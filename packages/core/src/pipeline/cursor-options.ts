import * as z from "zod";
import { createCursorError } from "../shape/cursor.js";
import { parseObject } from "../storage/read-file.js";
import { type ConvertArgs, convertFields, pickConvertOptions } from "./options.js";

// A position is valid only in the same Markdown, so a cursor carries the conversion options after this separator.
const SEPARATOR = "~";

export function appendConvertOptions(cursor: string, args: ConvertArgs): string {
  const json = JSON.stringify(pickConvertOptions(args));
  return json === "{}" ? cursor : cursor + SEPARATOR + Buffer.from(json).toString("base64url");
}

/** Returns `args` with the conversion options of its cursor as defaults. Throws an `OccamError`. */
export function restoreConvertOptions<Args extends ConvertArgs & { cursor?: string }>(args: Args): Args {
  const encoded = args.cursor?.trim().split(SEPARATOR)[1];
  if (encoded === undefined) return args;
  const stored = z.strictObject(convertFields).safeParse(parseObject(Buffer.from(encoded, "base64url").toString()));
  if (!stored.success) throw createCursorError(args.cursor);
  return { ...args, ...stored.data, ...pickConvertOptions(args) };
}

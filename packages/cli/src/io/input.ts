import { createReadStream, existsSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { UsageError } from "./invocation.js";

const describeSource = (path: string) => (path === "-" ? "Standard input" : path);

const MAX_TEXT_BYTES = 128 << 20;

/** Reads a file, or stdin for `-`. Stops after more than `maxBytes`, so that infinite input terminates. */
export async function readBytes(path: string, signal: AbortSignal, maxBytes = MAX_TEXT_BYTES): Promise<Buffer> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of addAbortSignal(signal, path === "-" ? process.stdin : createReadStream(path))) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) break;
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new UsageError(`No such file: ${path}`);
    throw new UsageError(
      `${describeSource(path)} ${code === "EISDIR" ? "is a directory" : `cannot be read (${code})`}.`,
    );
  }
}

/** Keyed by byte order mark. Windows PowerShell's `>` writes UTF-16LE. */
const UTF_16: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** Decodes as UTF-8, or as UTF-16 by its byte order mark, and strips the mark. */
export async function readText(path: string, signal: AbortSignal): Promise<string> {
  const bytes = await readBytes(path, signal);
  if (bytes.length > MAX_TEXT_BYTES)
    throw new UsageError(`${describeSource(path)} is larger than ${MAX_TEXT_BYTES >> 20} MiB.`);
  try {
    return new TextDecoder(UTF_16[bytes.toString("hex", 0, 2)] ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${describeSource(path)} is not UTF-8 text. Save it in that encoding.`);
  }
}

/** Returns `argument` if it is inline JSON, or else the content of the file that it names. */
export async function readJsonText(argument: string, signal: AbortSignal): Promise<string> {
  return isInlineJson(argument) ? argument : readText(argument, signal);
}

export async function readJson(argument: string, signal: AbortSignal): Promise<unknown> {
  const text = await readJsonText(argument, signal);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message may quote its input, which can have a header value or the text of a fill action.
    const cause = String(error).replace(/, (\.\.\.)?".*/s, "");
    throw new UsageError(`${isInlineJson(argument) ? "The value" : describeSource(argument)} is not JSON. ${cause}`);
  }
}

const isInlineJson = (argument: string) => /^\s*[[{]/.test(argument) && !existsSync(argument);

const LOCAL_HOST = /^(localhost|[\d.]+\.\d+|\[[\da-f:.]+\]|[\w-]+(?=:\d))(:\d+)?([/?#]|$)/i;
const NAMED_HOST = /^([\p{L}\p{N}_-]+\.)+\p{L}[\p{L}\p{N}-]+(:\d+)?([/?#]|$)/u;

/** Trims `input`, and adds a scheme if it starts with a host, as an address bar does. */
export function normalizeUrl(input: string): string {
  const text = input.trim();
  if (LOCAL_HOST.test(text)) return `http://${text}`;
  return NAMED_HOST.test(text) ? `https://${text}` : text;
}

/** `.md` is also a top-level domain, but a mistyped file name must not cause a request. */
const FILE_NAME =
  /^[^/]*\.([sxm]?html?|mht|md|mdx|markdown|txt|text|pdf|jsonl?|xml|rss|atom|[ct]sv|docx?|xlsx?|pptx?|od[tsp]|epub|ipynb|php|aspx?|gz)$/i;

/** Classifies `input` as a file path or a URL. An existing file takes precedence. */
export function resolveSource(input: string): { path: string } | { url: string } {
  const path = [input, input.trim()].find((name) => name === "-" || existsSync(name));
  if (path) return { path };
  const url = normalizeUrl(input);
  return /^[a-z][a-z\d+.-]+:/i.test(url) && !FILE_NAME.test(input.trim()) ? { url } : { path: input };
}

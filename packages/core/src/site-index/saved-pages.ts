// Reads the manifest and the page files of an output directory.
import { createReadStream, readFileSync, statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { hasContent, ManifestParser, type SavedEntry } from "../crawl/manifest.js";
import { isPageFile, MANIFEST_FILE } from "../crawl/output/file-names.js";
import type { PartialEntry } from "../document.js";
import { getErrorCode, OccamError } from "../failure.js";
import { sha256 } from "../hash.js";
import type { CitableMarkdown } from "../receipt/markdown-citation.js";

/** The part of a manifest entry that a search result needs. */
export interface SavedPage extends CitableMarkdown {
  title: string;
  file: string;
  contentHash: string;
  partial?: PartialEntry[];
  /** The URL that redirected to the page. */
  requestedUrl?: string;
}

/** `stamp` changes whenever the manifest does. Throws an `OccamError`. */
export async function readManifestStamp(directory: string): Promise<{ stamp: string; mode: number }> {
  try {
    const { size, mtimeNs, ctimeNs, mode } = await stat(join(directory, MANIFEST_FILE), { bigint: true });
    return { stamp: `${size} ${mtimeNs} ${ctimeNs}`, mode: Number(mode) & 0o666 };
  } catch (error) {
    const expected = "expected an http(s) URL, or the output directory of a crawl or a batch";
    const received = `${JSON.stringify(directory)}, which has no readable ${MANIFEST_FILE} (${getErrorCode(error)})`;
    throw new OccamError("invalid_arguments", `site: ${expected}, received ${received}.`);
  }
}

/** The pages that have content, by manifest URL. The manifest is streamed, since most of it is lists of links. */
export async function readSavedPages(directory: string): Promise<Map<string, SavedPage>> {
  const path = join(directory, MANIFEST_FILE);
  const parser = new ManifestParser(path);
  const pages = new Map<string, SavedPage>();
  const input = createReadStream(path, { highWaterMark: 1 << 20 });
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      const entry = parser.parseLine(line);
      const page = entry && toSavedPage(entry);
      if (page) pages.set(entry.url, page);
      else if (entry) pages.delete(entry.url);
    }
  } catch (error) {
    if (error instanceof OccamError) throw error;
    throw new OccamError("invalid_arguments", `site: ${path} cannot be read (${getErrorCode(error)}).`);
  } finally {
    input.destroy();
  }
  return pages;
}

function toSavedPage(entry: SavedEntry): SavedPage | undefined {
  const { signed, fieldManifest } = entry.receipt ?? {};
  const url = signed?.finalUrl ?? entry.url;
  if (!hasContent(entry) || !isPageFile(entry.file) || !URL.canParse(url)) return undefined;
  const { title = "", file, contentHash, checkedAt, requestedUrl, partial = entry.revisit?.fields?.partial } = entry;
  return { url, title, file, contentHash, checkedAt, requestedUrl, partial, receipt: { signed, fieldManifest } };
}

/** Returns undefined if the file is missing, or no longer has the text that was fetched. */
export function readPageMarkdown(directory: string, { file, contentHash }: SavedPage): string | undefined {
  const path = join(directory, file);
  try {
    if (!statSync(path).isFile()) return undefined;
    const bytes = readFileSync(path);
    if (sha256(bytes) === contentHash) return bytes.toString();
    // Git and editors add carriage returns, a byte order mark or a final line feed.
    const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
    return [text, text.trimEnd()].find((candidate) => sha256(candidate) === contentHash);
  } catch {
    return undefined;
  }
}

import * as z from "zod";
import type { PartialEntry } from "../document.js";
import { type Failure, OccamError } from "../failure.js";
import { migratePartial } from "../pipeline/partial.js";
import type { TranscodeResult, TranscodeSuccess } from "../pipeline/types.js";
import type { Envelope } from "../receipt/envelope.js";
import type { Receipt } from "../receipt/receipt.js";
import { parseObject } from "../storage/read-file.js";

const VERSION = 1;

export type Change = "new" | "changed" | "unchanged" | "gone";

/** The state of one page. After a failure it keeps the fields of the last successful fetch. */
export interface ManifestEntry {
  /** The version of the format. */
  v: 1;
  url: string;
  ok: boolean;
  change?: Change;
  checkedAt: string;
  failure?: Pick<Failure, "code" | "message">;
  /** The negative receipt, if the failure was a response from the site. */
  failureReceipt?: Envelope;
  title?: string;
  contentHash?: string;
  receipt?: Receipt;
  /** What the saved content is known to lack. */
  partial?: PartialEntry[];
  /** The page's `agentHints.warnings`. */
  warnings?: string[];
  depth?: number;
  /** The requested URL, if it redirected to `url`. */
  requestedUrl?: string;
  /** Data for a later crawl's conditional request. Its fields are not a public interface. */
  revisit?: Revisit;
}

/** A line of an output directory's `manifest.jsonl`. */
export interface SavedEntry extends ManifestEntry {
  /** Relative to the output directory, with forward slashes. */
  file?: string;
  /** The id of the run that wrote the line. */
  run?: string;
}

export interface Revisit {
  etag?: string;
  lastModified?: string;
  /** A hash of the page options. */
  options: string;
  /** A hash of the site's playbook, if any. */
  playbook?: string;
  /** A hash of the custom formats and plugins, if any. */
  converters?: string;
  /** A hash of the text, for duplicate detection. */
  fingerprint: string;
  links: string[];
  /** The later pages that `paginationLimit` joined to this one. */
  joinedUrls?: string[];
  /** The remaining result fields, returned after a 304. */
  fields: Pick<
    TranscodeSuccess,
    "backend" | "contentType" | "confidence" | "quality" | "meta" | "materializationKey" | "access" | "partial"
  >;
}

const webUrl = z.string().refine((url) => /^https?:/.test(url) && URL.canParse(url));
const text = z.string().optional();
const entrySchema = z.looseObject({
  v: z.literal(VERSION),
  url: z.string(),
  ok: z.boolean(),
  title: text,
  contentHash: text,
  partial: z.array(z.looseObject({ reason: z.string(), url: text })).optional(),
  warnings: z.array(z.string()).optional(),
  depth: z.int().min(0).optional(),
  requestedUrl: webUrl.optional(),
  revisit: z
    .looseObject({
      etag: text,
      lastModified: text,
      options: z.string(),
      fingerprint: z.string(),
      links: z.array(z.string()),
      joinedUrls: z.array(webUrl).optional(),
    })
    .optional(),
});

/** Validates a manifest and returns the last entry for each URL. A truncated last line is ignored. */
export function parseManifest(manifest: string | readonly unknown[], name: string): ManifestEntry[] {
  const parser = new ManifestParser(name);
  const entries = new Map<string, ManifestEntry>();
  for (const line of typeof manifest === "string" ? manifest.split("\n") : manifest) {
    const entry = parser.parseLine(line);
    if (entry) entries.set(entry.url, entry);
  }
  return [...entries.values()];
}

/** Validates the lines of a manifest in order. */
export class ManifestParser {
  #lineNumber = 0;
  #entryCount = 0;
  /** The error for a truncated line, thrown only if another line follows it. */
  #pendingError?: OccamError;

  constructor(private readonly name: string) {}

  /** Returns undefined for a blank or truncated line. Throws an `OccamError`. */
  parseLine(line: unknown): ManifestEntry | undefined {
    if (this.#pendingError) throw this.#pendingError;
    this.#lineNumber++;
    if (typeof line === "string" && line.trim() === "") return undefined;
    const value = typeof line === "string" ? parseObject(line) : line;
    if (!isEntry(value)) {
      const isNewer = z.object({ v: z.int().gt(VERSION) }).safeParse(value).success;
      const detail = isNewer ? "is from a later release of Occam" : "is not a crawl manifest entry";
      this.#pendingError = new OccamError("invalid_arguments", `${this.name}: line ${this.#lineNumber} ${detail}.`);
      if (!value && isTruncatedLine(line, this.#entryCount)) return undefined;
      throw this.#pendingError;
    }
    this.#entryCount++;
    const { revisit } = value;
    return revisit?.fields?.partial
      ? { ...value, revisit: { ...revisit, fields: migratePartial(revisit.fields) } }
      : value;
  }
}

const isEntry = (value: unknown): value is ManifestEntry => entrySchema.safeParse(value).success;

/** With no preceding entry, the line must start like one: the file may belong to another program. */
const isTruncatedLine = (line: unknown, precedingCount: number) =>
  typeof line === "string" && (precedingCount > 0 || `{"v":${VERSION},`.startsWith(line.slice(0, 7)));

/** Whether the page had content at its last successful fetch and is not gone. */
export const hasContent = <Entry extends ManifestEntry>(
  entry: Entry | undefined,
): entry is Entry & { contentHash: string } => entry?.contentHash !== undefined && entry.change !== "gone";

export const isNotFound = ({ code }: Pick<Failure, "code">) => code === "http_404" || code === "http_410";

/** A 404 or 410 marks the page gone only if it `isAboutPage`: by default, if there was no redirect. */
export function createManifestEntry(
  url: string,
  result: TranscodeResult,
  previousEntry?: ManifestEntry,
  isAboutPage = URL.parse(url)?.href.split("#")[0] === result.url?.finalUrl.split("#")[0],
): ManifestEntry {
  const baseFields = { v: VERSION, url, ok: result.ok, checkedAt: new Date().toISOString() } as const;
  if (result.ok) {
    const { title, contentHash, receipt, partial } = result;
    const warnings = result.agentHints?.warnings ?? [];
    const change = !hasContent(previousEntry)
      ? "new"
      : previousEntry.contentHash === contentHash
        ? "unchanged"
        : "changed";
    return {
      ...baseFields,
      change,
      title,
      contentHash,
      receipt,
      ...(partial && { partial }),
      ...(warnings.length > 0 && { warnings }),
    };
  }
  const { code, message } = result.failure;
  const isGone =
    previousEntry?.change === "gone" || (hasContent(previousEntry) && isAboutPage && isNotFound(result.failure));
  return {
    ...previousEntry,
    ...baseFields,
    change: isGone ? "gone" : undefined,
    failure: { code, message },
    failureReceipt: result.receipt,
  };
}

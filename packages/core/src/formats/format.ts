import type { Block } from "../block.js";
import type { ConvertedDocument, ConvertOptions, PartialReason, Source } from "../document.js";
import type { MarkdownOptions } from "../markdown/to-blocks.js";
import type { Archive } from "./archive/archive.js";
import type { OcrResults } from "./ocr/ocr-engine.js";

/** What format detection sees of a document. */
export interface DocumentHead {
  /** The first 2,048 bytes of the body, or all of a shorter one. */
  bytes: Uint8Array;
  /** The `Content-Type` header, with its parameters. */
  contentType?: string;
  /** The name of a saved file, or the last segment of the URL's path. */
  fileName?: string;
}

/** A document type that `transcode` and `convert` can read. */
export interface DocumentFormat {
  /** Identifies the format in error messages. */
  name: string;
  /** Returns the document's media type if it has this format. It may be called several times per document. */
  detect(head: DocumentHead): string | undefined;
  /**
   * The largest accepted body, after decompression.
   * @defaultValue the `maxResponseBytes` setting
   */
  maxBytes?: number;
  /** A module whose default export is a `FormatConverter`. It is a URL so that a worker thread can import it. */
  module: URL;
}

/** Converts a document to HTML or to blocks. All of it is content: no boilerplate is removed. */
export type FormatConverter = (source: Source, options: { signal: AbortSignal }) => Promise<FormatOutput>;

export type FormatOutput = ({ html: string } | { blocks: Block[] }) & {
  title?: string;
  /** Why the output is only part of the document, if it is. */
  partial?: PartialReason[];
  /** Each is a stable token, then free text. */
  warnings?: string[];
};

export interface DocumentOptions extends ConvertOptions {
  /** Also returns the entries of a feed as data. */
  jsonFeed?: boolean;
  /** Selects pages or slides. A converter that applies it calls `selectPages`, and sets `page` on its blocks. */
  pageRange?: string;
  /** The client has an OCR engine, so a converter that needs it returns only `ocrPages`. */
  canOcr?: boolean;
  /** What the engine found on those pages, when the converter is called again. */
  ocr?: OcrResults;
  /** A spreadsheet's converter fills it: the ISO 8601 date of each text that a date cell displays. */
  cellDates?: Map<string, string>;
}

/** A converter's output as blocks. `convertDocument` derives the missing fields from them. */
export interface FormatResult extends Partial<ConvertedDocument> {
  blocks: Block[];
  /** Replaces the detected type, which for an archive is known only once it is opened. */
  mediaType?: string;
  feed?: JsonFeed;
  /** The pages to recognise before the document can be converted. */
  ocrPages?: number[];
}

/** Unlike a `FormatConverter`, it receives the options of the call. */
export type BlockConverter = (
  source: DetectedSource,
  options: DocumentOptions,
  signal?: AbortSignal,
) => FormatResult | Promise<FormatResult>;

export interface ArchiveOptions extends MarkdownOptions, Pick<DocumentOptions, "pageRange" | "cellDates"> {}

/** Converts a format that is stored as a ZIP archive. */
export type ArchiveConverter = (archive: Archive, options: ArchiveOptions) => FormatResult;

/** The result of format detection. Plain data, so that it can be sent to a worker thread. */
export interface DetectedFormat {
  /**
   * `archive` is an office file or EPUB, `text` is prose or Markdown, `code` is data or source code, and `custom` is
   * one of the client's `formats`.
   */
  kind: "html" | "pdf" | "image" | "archive" | "notebook" | "csv" | "feed" | "text" | "code" | "custom" | "unsupported";
  /** In lower case and without parameters. It may differ from the `Content-Type` header. */
  mediaType: string;
  custom?: { name: string; moduleUrl: string; maxBytes?: number };
}

export interface DetectedSource extends Source {
  format: DetectedFormat;
}

export function getMarkdownOptions({ url }: Source, { images, compactLinks }: DocumentOptions): MarkdownOptions {
  return { baseUrl: url, images, compactLinks };
}

/** The entries of a feed as data. A field that the feed lacks is empty. */
export interface JsonFeed {
  title: string;
  items: {
    title: string;
    link: string;
    /** ISO 8601, or the feed's own words where they are not a date. */
    publishedAt: string;
    summaryHtml: string;
    summaryText: string;
    summaryMarkdown: string;
  }[];
}

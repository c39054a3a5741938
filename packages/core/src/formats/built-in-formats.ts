import { detectArchive } from "./archive/detect-archive.js";
import { detectCsv } from "./csv/detect-csv.js";
import type { BlockConverter, DetectedFormat } from "./format.js";
import { convertHtml } from "./html/convert-html.js";
import { detectImage } from "./image/detect-image.js";
import { detectNotebook } from "./notebook/detect-notebook.js";
import type { SniffedHead } from "./sniff.js";
import { convertCode, convertText } from "./text/convert-text.js";
import { detectLanguage, getExtensionLanguage, isHtmlDocument } from "./text/language.js";

/** A `DocumentFormat` with `load` in place of `module`, since a bundler can follow `import()` but not a URL. */
export interface BuiltInFormat {
  name: DetectedFormat["kind"];
  detect(head: SniffedHead): string | undefined;
  /** Only such a format is tried on a body that looks binary. */
  acceptsBinary?: boolean;
  load(): Promise<BlockConverter>;
}

/** In order of detection. */
export const BUILT_IN_FORMATS: readonly BuiltInFormat[] = [
  {
    name: "archive",
    detect: detectArchive,
    acceptsBinary: true,
    load: async () => (await import("./convert-archive.js")).convertArchive,
  },
  {
    name: "notebook",
    detect: detectNotebook,
    load: async () => (await import("./notebook/convert-notebook.js")).convertNotebook,
  },
  {
    name: "pdf",
    detect: detectPdf,
    acceptsBinary: true,
    load: async () => (await import("./pdf/convert-pdf.js")).convertPdf,
  },
  {
    name: "image",
    detect: detectImage,
    acceptsBinary: true,
    load: async () => (await import("./image/convert-image.js")).convertImage,
  },
  { name: "feed", detect: detectFeed, load: async () => (await import("./feed/convert-feed.js")).convertFeed },
  { name: "csv", detect: detectCsv, load: async () => (await import("./csv/convert-csv.js")).convertCsv },
  { name: "html", detect: detectHtml, load: async () => convertHtmlDocument },
  { name: "text", detect: detectText, load: async () => convertText },
  { name: "code", detect: detectCode, load: async () => convertCode },
];

const HTML_TAG =
  /<(!doctype\s+html|html|head|body|title|meta|link|script|style|main|article|section|div|p|h[1-6]|table|[uod]l|pre|a|b|span|br|img)[\s/>]/i;
const PDF_TYPE = /\/(x-)?pdf$/;
/** A login page, or a report that is really HTML, is often sent with one of these. */
const DOWNLOAD_TYPE = /csv|separated-values|msword|ms-excel|officedocument|opendocument|epub/;
const TEXTUAL_TYPE = /^(text|application)\//;
const MARKDOWN_EXTENSION = /^(md|mdx|markdown)$/;

const convertHtmlDocument: BlockConverter = async (source, { extractor, ...options }) =>
  convertHtml(source, {
    ...options,
    extractor: extractor === "readability" ? (await import("../select/readability.js")).readability : extractor,
  });

function detectPdf({ declaredType, text, markup }: SniffedHead): string | undefined {
  // A login or error page is often served with the media type of the requested file.
  const isPdf = /^%PDF-\d/.test(text) || (PDF_TYPE.test(declaredType) && markup.search(HTML_TAG) !== 0);
  return isPdf ? "application/pdf" : undefined;
}

function detectFeed({ declaredType, markup }: SniffedHead): string | undefined {
  if (/^<rss[\s>]/i.test(markup)) return "application/rss+xml";
  if (/^<(\w+:)?feed[\s>]/.test(markup)) return "application/atom+xml";
  if (/^<rdf:RDF\s/.test(markup) && markup.includes("/rss/")) return "application/rdf+xml";
  if (markup.startsWith("{") && /"version"\s*:\s*"https?:\\?\/\\?\/jsonfeed\.org/.test(markup))
    return "application/feed+json";
  return /^application\/(rss|atom)\+xml$/.test(declaredType) && !isHtmlDocument(markup) ? declaredType : undefined;
}

function detectHtml({ declaredType, isGeneric, subtype, extension, text, markup }: SniffedHead): string | undefined {
  if (PDF_TYPE.test(declaredType)) return "text/html";
  if (DOWNLOAD_TYPE.test(declaredType) && isHtmlDocument(markup)) return "text/html";
  if (!isGeneric) {
    const isXhtml = declaredType === "application/xhtml+xml" || (subtype === "xml" && isHtmlDocument(markup));
    return subtype === "html" || isXhtml ? declaredType : undefined;
  }
  if (declaredType === "text/plain" || extension === "txt" || MARKDOWN_EXTENSION.test(extension)) return undefined;
  const language = getExtensionLanguage(extension);
  // A URL that ends in `.php` or `.pl` returns the script's output, not its source.
  if (language && !/^(php|perl|python)$/.test(language)) return language === "html" ? "text/html" : undefined;
  const tagIndex = markup.search(HTML_TAG);
  return tagIndex === 0 || (tagIndex > 0 && markup.startsWith("<") && markup === text) ? "text/html" : undefined;
}

function detectText(head: SniffedHead): string | undefined {
  const { declaredType, isGeneric, subtype, extension } = head;
  if (!isGeneric)
    return TEXTUAL_TYPE.test(declaredType) && /^(markdown|md|mdx|rst|asciidoc)$/.test(subtype)
      ? declaredType
      : undefined;
  if (MARKDOWN_EXTENSION.test(extension)) return "text/markdown";
  return detectLanguage(head) ? undefined : "text/plain";
}

function detectCode(head: SniffedHead): string | undefined {
  const { declaredType, isGeneric, subtype, extension, text } = head;
  const language = detectLanguage(head);
  if (!isGeneric) {
    const isCode = language ? TEXTUAL_TYPE.test(declaredType) : declaredType.startsWith("text/") && subtype !== "rtf";
    return isCode ? declaredType : undefined;
  }
  if (language === "json" && /^[[{]\s*["[{]/.test(text)) return "application/json";
  return language === "xml" && !getExtensionLanguage(extension) ? "application/xml" : "text/plain";
}

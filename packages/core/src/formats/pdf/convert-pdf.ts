import type { PartialEntry, Source } from "../../document.js";
import { OccamError } from "../../failure.js";
import { stripInvisible } from "../../html/invisible.js";
import { collapseWhitespace } from "../../html/tree.js";
import { type DocumentOptions, type FormatResult, getMarkdownOptions } from "../format.js";
import { OCR_FIX, OCR_HINT } from "../ocr/ocr-engine.js";
import { convertPages } from "./convert-pages.js";
import type { PdfPage } from "./page.js";
import { createBrokenPdfError, isTruncatedPdf } from "./read/pdfium.js";
import { readPdfFile } from "./read/read-pages.js";
import { formatPageList, needsOcr } from "./unread-pages.js";

/** Default values that authoring programs write to the Title field. */
const PLACEHOLDER_TITLE = /^(untitled|about:blank|microsoft \w+ - |https?:)|\.\w{2,4}$|^$/i;

/** Throws an `OccamError` for an encrypted or corrupt file, and for one that has no readable text. */
export async function convertPdf(
  source: Source,
  options: DocumentOptions,
  signal?: AbortSignal,
): Promise<FormatResult> {
  const { pageRange, canOcr, ocr } = options;
  const bytes = typeof source.body === "string" ? Buffer.from(source.body) : source.body;
  const { pages, pageCount, info, hasCorruptStream } = await readPdfFile(bytes, pageRange, signal);
  const listPages = (isMatch: (page: PdfPage) => unknown) => pages.filter(isMatch).map((page) => page.number);
  const ocrPages = listPages(needsOcr);
  if (canOcr && !ocr && ocrPages.length > 0) return { blocks: [], ocrPages };

  const result = convertPages(pages, ocrPages, ocr, getMarkdownOptions(source, options));
  const damagedPages = listPages(
    (page) => page.isDamaged || (hasCorruptStream && page.runs.length === 0 && !needsOcr(page)),
  );
  const unmappedPages = listPages((page) => page.hasUnmappedText && !ocr?.pages.has(page.number));
  const isTruncated = isTruncatedPdf(bytes);
  const unreadPages = new Set(result.partial?.[0]?.pages);
  // A stamp or a page number on a scan is not the document's text.
  if (result.blocks.every(({ page = 0 }) => unreadPages.has(page)))
    throw damagedPages.length > 0 || isTruncated
      ? createBrokenPdfError("no page of it can be read", bytes)
      : createNoTextError(unmappedPages.length > 0, ocrPages.length > 0, ocr !== undefined);

  const warnings = [
    damagedPages.length > 0 && `pdf_pages_damaged: ${formatPageList(damagedPages)} could not be read`,
    unmappedPages.length > 0 &&
      `pdf_font_unreadable: text in a font with no map to Unicode is missing from ${formatPageList(unmappedPages)}`,
    hasCorruptStream && "pdf_stream_corrupt: a compressed stream is corrupt, so text may be missing or wrong",
    isTruncated && "pdf_truncated: the file stops before its end",
  ].filter((warning) => warning !== false);
  const incompletePages = [...unreadPages.union(new Set([...damagedPages, ...unmappedPages]))].sort((a, b) => a - b);
  const partial: PartialEntry[] = [];
  if (incompletePages.length > 0) partial.push({ reason: "unreadable_page", pages: incompletePages });
  else if (hasCorruptStream) partial.push({ reason: "unreadable_page" });
  if (isTruncated) partial.push({ reason: "truncated" });
  const [title = "", author, lang] = [info.title, info.author, info.lang].map((value) =>
    collapseWhitespace(stripInvisible(value)),
  );
  return {
    ...result,
    title: PLACEHOLDER_TITLE.test(title) ? result.title : title,
    meta: { ...(author && { author }), ...(lang && { lang }), pageCount },
    warnings: [...result.warnings, ...warnings],
    ...(partial.length > 0 && { partial }),
  };
}

function createNoTextError(hasUnmappedText: boolean, hasScans: boolean, hasTriedOcr: boolean): OccamError {
  const [reason, cause] = hasUnmappedText
    ? ["pdf_font_unreadable", "its fonts have no map to Unicode"]
    : ["pdf_scanned", hasScans ? "its pages are scanned images" : "its pages are blank"];
  const hint = hasTriedOcr ? "OCR found no legible text. Check that it has the document's language." : OCR_HINT;
  const message = `The PDF has no text to read: ${cause}.${hasScans ? ` ${hint}` : ""}`;
  return new OccamError("extraction_failed", message, { reason, ...(hasScans && !hasTriedOcr && { fix: OCR_FIX }) });
}

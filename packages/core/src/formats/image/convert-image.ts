import { OccamError } from "../../failure.js";
import { type DetectedSource, type DocumentOptions, type FormatResult, getMarkdownOptions } from "../format.js";
import { OCR_FIX, OCR_HINT } from "../ocr/ocr-engine.js";
import { selectPages } from "../page-range.js";
import { convertPages } from "../pdf/convert-pages.js";
import { createEmptyPage } from "../pdf/page.js";
import { listTiffPages } from "./tiff-pages.js";

/** Lays out the text that OCR found in an image. Throws an `OccamError` if the client has no OCR engine. */
export function convertImage(source: DetectedSource, options: DocumentOptions): FormatResult {
  const { mediaType } = source.format;
  if (!options.ocr && !options.canOcr)
    throw new OccamError("unsupported_content_type", `The body is an image (${mediaType}). ${OCR_HINT}`, {
      fix: OCR_FIX,
    });
  const tiff = mediaType === "image/tiff" ? listTiffPages(Buffer.from(source.body)) : undefined;
  const ocrPages = selectPages(options.pageRange, tiff?.offsets.length || 1);
  if (!options.ocr) return { blocks: [], ocrPages };

  const pages = ocrPages.map((number) => createEmptyPage(number));
  const result = convertPages(pages, ocrPages, options.ocr, getMarkdownOptions(source, options));
  if (result.blocks.length === 0)
    throw new OccamError("thin_extract", "OCR found no legible text in the image.", { reason: "ocr_no_text" });
  return tiff?.isTruncated ? { ...result, partial: [...(result.partial ?? []), { reason: "truncated" }] } : result;
}

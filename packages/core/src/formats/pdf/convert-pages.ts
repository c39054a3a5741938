import type { Block } from "../../block.js";
import { OccamError } from "../../failure.js";
import { createElement } from "../../html/tree.js";
import { type MarkdownOptions, toBlocks } from "../../markdown/to-blocks.js";
import type { FormatResult } from "../format.js";
import { OCR_HINT, type OcrResults } from "../ocr/ocr-engine.js";
import type { PageElement } from "./layout/elements.js";
import { layOutPages } from "./layout/lay-out-pages.js";
import { computeConfidence, toOcrPage } from "./ocr-text.js";
import type { PdfPage, Table } from "./page.js";
import { formatPageList } from "./unread-pages.js";

/** Reading order and structure are inferred from glyph positions. */
const LAYOUT_CONFIDENCE = 0.9;

/** Converts positioned text to blocks. The text of `scannedPages` comes from `ocr`, or is reported as missing. */
export function convertPages(
  pages: readonly PdfPage[],
  scannedPages: readonly number[],
  ocr: OcrResults | undefined,
  markdownOptions: MarkdownOptions,
): FormatResult & { warnings: string[] } {
  const recognizedPages = new Map<number, PdfPage>();
  for (const page of pages) {
    const words = ocr?.pages.get(page.number);
    const recognized = words && toOcrPage(page, words);
    if (recognized) recognizedPages.set(page.number, recognized);
  }
  const unreadPages = scannedPages.filter((number) => !recognizedPages.has(number));
  const skippedPages = unreadPages.filter((number) => ocr?.isTimedOut && !ocr.pages.has(number));
  const illegiblePages = unreadPages.filter((number) => !skippedPages.includes(number));
  const blocks = toPageBlocks(
    layOutPages(pages.map((page) => recognizedPages.get(page.number) ?? page)),
    markdownOptions,
  );
  if (blocks.length === 0 && skippedPages.length > 0)
    throw new OccamError("timeout", "OCR read no text before the deadline. Raise deadlineMs.", {
      reason: "ocr_timeout",
    });

  const textPages = [...recognizedPages.values()].filter((page) => page.runs.length > 0);
  const ocrConfidence = computeConfidence(textPages.flatMap((page) => page.runs));
  const warnings = [
    textPages.length > 0 &&
      `ocr_used: OCR read ${formatPageList(textPages.map((page) => page.number))}, with confidence ${ocrConfidence}`,
    skippedPages.length > 0 &&
      `ocr_timeout: OCR did not read ${formatPageList(skippedPages)} before the deadline. Select them with pageRange.`,
    illegiblePages.length > 0 &&
      (ocr
        ? `ocr_illegible: OCR could not read ${formatPageList(illegiblePages)}`
        : `pdf_pages_without_text: ${formatPageList(illegiblePages)} may be scanned, and could not be read. ${OCR_HINT}`),
  ].filter((warning) => warning !== false);
  return {
    blocks,
    title: blocks.find((block) => block.type === "heading" && block.page === blocks[0]?.page)?.text,
    confidence: textPages.length > 0 ? Math.round(100 * LAYOUT_CONFIDENCE * ocrConfidence) / 100 : LAYOUT_CONFIDENCE,
    warnings,
    ...(unreadPages.length > 0 && { partial: [{ reason: "unreadable_page", pages: unreadPages }] }),
  };
}

/** Elements whose blocks get the same fields are converted together, which is faster than one by one. */
function toPageBlocks(elements: readonly PageElement[], markdownOptions: MarkdownOptions): Block[] {
  const batches: { fields: Partial<Block>; key: string; elements: PageElement[] }[] = [];
  for (const element of elements) {
    const fields = getBlockFields(element);
    const key = JSON.stringify(fields);
    const batch = batches.at(-1);
    if (batch?.key === key) batch.elements.push(element);
    else batches.push({ fields, key, elements: [element] });
  }
  return batches.flatMap(({ fields, elements }) => {
    const root = createElement(
      "div",
      elements.map(({ element }) => element),
    );
    const table = elements.find(({ groups }) => groups[0].lines[0].table?.pageStartRows)?.groups[0].lines[0].table;
    return toBlocks([root], markdownOptions).map((block) => ({
      ...block,
      selector: "",
      ...fields,
      ...(table && block.table && { pageOffsets: computePageOffsets(block.markdown, table) }),
    }));
  });
}

/** Each row is one line of `markdown`. They are counted from the end, since the header may have gained or lost one. */
function computePageOffsets(markdown: string, { rows, pageStartRows = [] }: Table): number[] {
  const lineOffsets = Array.from(markdown.matchAll(/^/gm), ({ index }) => index);
  return pageStartRows.map((row) => lineOffsets[lineOffsets.length - rows.length + row] ?? markdown.length);
}

function getBlockFields({ groups }: PageElement): Partial<Block> {
  const { page } = groups[0];
  const endPage = groups.at(-1)?.endPage ?? page;
  const ocrRuns = groups.flatMap(({ lines }) =>
    lines.flatMap(({ runs }) => (runs[0]?.confidence === undefined ? [] : runs)),
  );
  return {
    page,
    ...(endPage > page && { endPage }),
    ...(ocrRuns.length > 0 && { ocr: true, ocrConfidence: computeConfidence(ocrRuns) }),
  };
}

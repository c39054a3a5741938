import { setImmediate } from "node:timers/promises";
import { createLimitError } from "../../../failure.js";
import { selectPages } from "../../page-range.js";
import type { Matrix } from "../matrix.js";
import { createEmptyPage, type PdfPage } from "../page.js";
import {
  createBrokenPdfError,
  type PdfDocument,
  type Pdfium,
  readFloat,
  readString,
  SCRATCH_BYTES,
  withDocument,
  writeString,
} from "./pdfium.js";
import { readGraphics } from "./read-graphics.js";
import { readOutline } from "./read-outline.js";
import { readStructureTags } from "./read-structure.js";
import { readText } from "./read-text.js";
import { checkStreams, createTimeLimitCheck } from "./resource-limits.js";

const MAX_PAGES = 5000;
const MAX_CHARACTERS = 16_000_000;
const MAX_RUNS = 1_000_000;

export interface PdfFile {
  /** The selected pages, in ascending order. */
  pages: PdfPage[];
  /** Of the whole file. */
  pageCount: number;
  info: { title: string; author: string; lang: string };
  hasCorruptStream: boolean;
}

/** Reads the positioned text and graphics of the pages in `pageRange`. Throws an `OccamError`. */
export function readPdfFile(bytes: Uint8Array, pageRange?: string, signal?: AbortSignal): Promise<PdfFile> {
  const { hasCorruptStream } = checkStreams(bytes);
  return withDocument(bytes, async (document) => {
    if (document.pageCount < 1) throw createBrokenPdfError("it has no pages", bytes);
    const numbers = selectPages(pageRange, document.pageCount);
    if (numbers.length > MAX_PAGES) throw createLimitError("pdf_pages", MAX_PAGES, "pages");
    const checkTime = createTimeLimitCheck(bytes.length);
    const pages: PdfPage[] = [];
    let [runCount, characterCount] = [0, 0];
    for (const number of numbers) {
      // When the task runs inline, a timeout or abort can only take effect here.
      if (signal) await setImmediate();
      signal?.throwIfAborted();
      const page = readPage(document, number);
      pages.push(page);
      checkTime();
      runCount += page.runs.length;
      for (const run of page.runs) characterCount += run.text.length;
      if (runCount > MAX_RUNS) throw createLimitError("pdf_runs", MAX_RUNS, "words");
      if (characterCount > MAX_CHARACTERS) throw createLimitError("pdf_text", MAX_CHARACTERS, "characters");
    }
    const outline = readOutline(document);
    for (const page of pages) page.bookmarks = outline.get(page.number);
    return { pages, pageCount: document.pageCount, info: readInfo(document), hasCorruptStream };
  });
}

function readInfo({ pdfium, handle }: PdfDocument): PdfFile["info"] {
  const readField = (name: string) =>
    readString(pdfium, pdfium._FPDF_GetMetaText(handle, writeString(pdfium, name), pdfium.scratch, SCRATCH_BYTES));
  const lang = readString(pdfium, pdfium._FPDFCatalog_GetLanguage(handle, pdfium.scratch, SCRATCH_BYTES));
  return { title: readField("Title"), author: readField("Author"), lang };
}

function readPage({ pdfium, handle }: PdfDocument, number: number): PdfPage {
  const page = pdfium._FPDF_LoadPage(handle, number - 1);
  if (!page) return { ...createEmptyPage(number), isDamaged: true };
  const { width, height, toPage } = readViewport(pdfium, page);
  const textPage = pdfium._FPDFText_LoadPage(page);
  const { runs, hasUnmappedText } = readText({ pdfium, toPage, tags: readStructureTags(pdfium, page) }, textPage);
  const graphics = readGraphics(pdfium, page, toPage);
  pdfium._FPDFText_ClosePage(textPage);
  pdfium._FPDF_ClosePage(page);
  // Text outside the crop box, such as a printer's slug, is not displayed.
  const visibleRuns = runs.filter(
    ({ angle, left, right, y, size }) => angle !== 0 || (right > 0 && left < width && y > 0 && y - size < height),
  );
  return { number, width, height, runs: visibleRuns, hasUnmappedText, ...graphics };
}

/** The size of the page as displayed, and the matrix from PDF user space to points from its top left. */
export function readViewport(pdfium: Pdfium, page: number): { width: number; height: number; toPage: Matrix } {
  pdfium._FPDF_GetPageBoundingBox(page, pdfium.scratch);
  const [left = 0, top = 0, right = 0, bottom = 0] = [0, 1, 2, 3].map((index) => readFloat(pdfium, index));
  const quarterTurns = pdfium._FPDFPage_GetRotation(page);
  const matrices: Matrix[] = [
    [1, 0, 0, -1, -left, top],
    [0, 1, 1, 0, -bottom, -left],
    [-1, 0, 0, 1, right, -bottom],
    [0, -1, -1, 0, top, right],
  ];
  const [width, height] = quarterTurns % 2 ? [top - bottom, right - left] : [right - left, top - bottom];
  return { width, height, toPage: matrices[quarterTurns] as Matrix };
}

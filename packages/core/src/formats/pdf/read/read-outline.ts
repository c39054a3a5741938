import { type PdfDocument, readString, SCRATCH_BYTES } from "./pdfium.js";

/** Also ends the traversal of an outline whose links form a cycle. */
const MAX_BOOKMARKS = 10_000;

/** The titles of the document's bookmarks (ISO 32000-1, 12.3.3), by the number of the page that each refers to. */
export function readOutline({ pdfium, handle }: PdfDocument): Map<number, string[]> {
  const titlesByPage = new Map<number, string[]>();
  const visited = new Set<number>();
  const queue = [pdfium._FPDFBookmark_GetFirstChild(handle, 0)];
  for (const bookmark of queue) {
    if (!bookmark || visited.has(bookmark)) continue;
    if (visited.add(bookmark).size > MAX_BOOKMARKS) break;
    queue.push(
      pdfium._FPDFBookmark_GetFirstChild(handle, bookmark),
      pdfium._FPDFBookmark_GetNextSibling(handle, bookmark),
    );
    const destination = pdfium._FPDFBookmark_GetDest(handle, bookmark);
    if (!destination) continue;
    const title = readString(pdfium, pdfium._FPDFBookmark_GetTitle(bookmark, pdfium.scratch, SCRATCH_BYTES));
    titlesByPage.getOrInsert(pdfium._FPDFDest_GetDestPageIndex(handle, destination) + 1, []).push(title);
  }
  return titlesByPage;
}

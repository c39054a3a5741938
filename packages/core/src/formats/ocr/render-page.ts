import type { DetectedSource } from "../format.js";
import { extractTiffPage } from "../image/tiff-pages.js";

/** The `renderPage` task: returns the 1-based `page` of a PDF or an image file as an image for an `OcrEngine`. */
export async function renderPage({ body, format }: DetectedSource, { page }: { page: number }): Promise<Uint8Array> {
  const bytes = typeof body === "string" ? Buffer.from(body) : body;
  if (format.kind === "pdf") return (await import("../pdf/read/rasterize-page.js")).rasterizePage(bytes, page);
  return format.mediaType === "image/tiff" && page > 1 ? extractTiffPage(bytes, page) : bytes;
}

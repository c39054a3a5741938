import { computeArea, type PdfPage } from "./page.js";

/** A blank page may have a logo or an ornament; text drawn as outlines takes far more paths. */
const MAX_BLANK_PAGE_SHAPES = 30;
/** The most text that a scanner or an archive stamps on a scanned page. */
const MAX_STAMP_LENGTH = 200;

/** Whether a page shows content that is not available as text: a scan, outlined glyphs, or an unmapped font. */
export function needsOcr({ runs, images, shapes, width, height, hasUnmappedText }: PdfPage): boolean {
  if (runs.length > MAX_STAMP_LENGTH) return false;
  if (runs.length === 0) return images.length > 0 || shapes.length > MAX_BLANK_PAGE_SHAPES || hasUnmappedText === true;
  // A page number or a stamp in the margin is not the text of the page.
  const isStamp = runs.every(({ y, angle }) => angle !== 0 || y < 0.1 * height || y > 0.9 * height);
  const textLength = runs.reduce((sum, run) => sum + run.text.length, 0);
  const imageArea = images.reduce((sum, image) => sum + computeArea(image), 0);
  return isStamp && textLength <= MAX_STAMP_LENGTH && (imageArea > 0.5 * width * height || hasUnmappedText === true);
}

export function formatPageList(pages: readonly number[]): string {
  const more = pages.length > 20 ? ` and ${pages.length - 20} more` : "";
  return `${pages.length > 1 ? "pages" : "page"} ${pages.slice(0, 20).join(", ")}${more}`;
}

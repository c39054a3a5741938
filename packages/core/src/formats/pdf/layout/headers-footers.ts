import type { Line } from "../lines.js";

export interface PageLines {
  number: number;
  height: number;
  lines: Line[];
}

/** The fraction of the page height, at the top and bottom, that is searched for headers and footers. */
const MARGIN_RATIO = 0.16;
const PAGE_NUMBER =
  /^(?:page |[-–] ?)?(?:\d{1,4}(?: ?(?:\/|of) ?\d{1,4})?|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?[-–])?$/i;

/** Finds running headers, footers and page numbers: isolated lines in a margin that repeat on other pages. */
export function findHeadersAndFooters(pages: readonly PageLines[], bodySize: number): Set<Line> {
  const candidates = pages.flatMap((page) =>
    [
      findMarginLines(page.lines, (line) => line.y < page.height * MARGIN_RATIO),
      findMarginLines(page.lines.toReversed(), (line) => line.y > page.height * (1 - MARGIN_RATIO)),
    ]
      .flat()
      .map((line) => ({ line, signatures: computeSignatures(line, page.number) })),
  );
  const counts = new Map<string, number>();
  for (const signature of candidates.flatMap(({ signatures }) => signatures))
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
  const minOccurrences = pages.length > 4 ? 3 : 2;
  const isHeaderOrFooter = ({ line, signatures }: (typeof candidates)[number]) =>
    line.size <= bodySize * 1.15 &&
    ((PAGE_NUMBER.test(line.text) && (pages.length > 1 || line.text === String(pages[0]?.number))) ||
      signatures.some((signature) => (counts.get(signature) ?? 0) >= minOccurrences));
  return new Set(candidates.filter(isHeaderOrFooter).map(({ line }) => line));
}

/** Up to three outermost lines, if a vertical gap separates them from the rest. */
function findMarginLines(lines: Line[], isInMargin: (line: Line) => boolean): Line[] {
  const upright = lines.filter((line) => line.angle === 0);
  for (const [lineIndex, line] of upright.slice(0, 3).entries()) {
    if (line.table || !isInMargin(line)) break;
    const inner = upright[lineIndex + 1];
    if (!inner || Math.abs(inner.y - line.y) > 1.9 * line.size) return upright.slice(0, lineIndex + 1);
  }
  return [];
}

/** The keys that match a line across pages. Only a number that increments with the page number may differ. */
function computeSignatures({ text, y, cells }: Line, page: number): string[] {
  const signatures = [text];
  for (const { 0: digits, index } of text.length < 300 ? text.matchAll(/\d+/g) : []) {
    signatures.push(`${text.slice(0, index)}<${Number(digits) - page}>${text.slice(index + digits.length)}`);
  }
  // A header with the current section's title changes its text, but has the page number at one end.
  for (const cell of new Set([cells[0], cells.at(-1)])) {
    if (cell && PAGE_NUMBER.test(cell.text)) signatures.push(`<${Number(/\d+/.exec(cell.text)?.[0]) - page}>`);
  }
  return [...new Set(signatures)].map((signature) => `${Math.round(y / 4)} ${signature}`);
}

import { stripInvisible } from "../../../html/invisible.js";
import { createRotation, type Matrix, multiplyMatrices } from "../matrix.js";
import type { PdfPage, StructureTag, TextRun } from "../page.js";
import { type Glyph, isRightToLeftCode, joinGlyphs } from "../right-to-left.js";
import { type Pdfium, readMatrix } from "./pdfium.js";
import { type FontStyle, readFontStyle } from "./read-font.js";

/** What the characters of one text object share. */
interface TextStyle extends FontStyle, Pick<TextRun, "size" | "angle" | "y" | "tag"> {
  /** Maps PDF user space to coordinates along the text direction. */
  matrix: Matrix;
  isDiagonal: boolean;
}

export interface TextContext {
  pdfium: Pdfium;
  /** Maps PDF user space to points from the top left of the page. */
  toPage: Matrix;
  tags: ReadonlyMap<number, StructureTag>;
}

/** PDFium replaces a hyphen at the end of a line with this code. */
const LINE_END_HYPHEN = 2;
const FILL_AND_STROKE_MODE = 2;
const RIGHT_ANGLE = Math.PI / 2;
/** In radians. The text layer of a skewed scan is this far from horizontal. */
const MAX_SKEW = 0.06;
/** In ems. A wider gap between two characters ends a word, even without a space. */
const MAX_LETTER_GAP = 0.25;
const DINGBAT_FONT = /^Wingdings(?:-Regular)?$/;
const DINGBATS: Record<number, string> = {
  111: "☐",
  168: "☐",
  251: "✗",
  252: "✓",
  253: "☒",
  254: "☑",
  223: "←",
  224: "→",
  225: "↑",
  226: "↓",
};
const SPECIAL_CHARACTER = /[\p{Cc}\uFB00-\uFDFF\uFE70-\uFEFF\uFFFE\u{E0000}-\u{E01EF}]/u;

/** Groups the characters of a loaded text page into words. */
export function readText(context: TextContext, textPage: number): Pick<PdfPage, "runs" | "hasUnmappedText"> {
  const { pdfium } = context;
  const boxIndex = pdfium.scratch >> 2;
  const fonts = new Map<number, FontStyle>();
  const runs: TextRun[] = [];
  const unmappedRuns: TextRun[] = [];
  const rightToLeftGlyphs = new Map<TextRun, Glyph[]>();
  let run: TextRun | undefined;
  let style: TextStyle | undefined;
  let styleObject = 0;
  let followsSpace = false;
  let wasRightToLeft = false;
  let glyphLeft = 0;

  const count = pdfium._FPDFText_CountChars(textPage);
  for (let index = 0; index < count; index++) {
    const code = pdfium._FPDFText_GetUnicode(textPage, index);
    if (code === 0x20 || code === 0xa0 || code === 0x0d || code === 0x0a || code === 0x09 || isWideSpace(code)) {
      followsSpace = code !== 0x0d && code !== 0x0a;
      run = undefined;
      continue;
    }
    const object = pdfium._FPDFText_GetTextObject(textPage, index);
    if (!object || code > 0x10ffff) continue;
    if (object !== styleObject || !style) {
      style = readStyle(context, fonts, textPage, index, object);
      styleObject = object;
      if (run && !hasStyle(run, style)) run = undefined;
    }

    pdfium._FPDFText_GetLooseCharBox(textPage, index, pdfium.scratch);
    const { HEAPF32: heap } = pdfium;
    const { matrix } = style;
    const x1 = matrix[0] * (heap[boxIndex] as number) + matrix[2] * (heap[boxIndex + 1] as number) + matrix[4];
    const x2 = matrix[0] * (heap[boxIndex + 2] as number) + matrix[2] * (heap[boxIndex + 3] as number) + matrix[4];
    // The box is aligned with the page, so for diagonal text only its centre is meaningful.
    const halfWidth = style.isDiagonal ? 0.3 * style.size : Math.abs(x2 - x1) / 2;
    const left = (x1 + x2) / 2 - halfWidth;
    const right = (x1 + x2) / 2 + halfWidth;
    const character = code === LINE_END_HYPHEN ? "-" : String.fromCodePoint(code);
    const isRightToLeft = isRightToLeftCode(code);
    const maxGap = MAX_LETTER_GAP * style.size;

    if (run && isRightToLeft === wasRightToLeft && left - run.right < maxGap && run.left - right < maxGap) {
      run.text += character;
      if (left < run.left) run.left = left;
      if (right > run.right) run.right = right;
    } else {
      const { y, size, angle, font, isMonospace, isBold, isItalic, tag } = style;
      followsSpace &&= left >= glyphLeft && !isRightToLeft;
      run = { text: character, left, right, y, size, angle, font, isMonospace, isBold, isItalic, followsSpace, tag };
      runs.push(run);
      if (pdfium._FPDFText_HasUnicodeMapError(textPage, index) === 1) unmappedRuns.push(run);
    }
    followsSpace = false;
    wasRightToLeft = isRightToLeft;
    glyphLeft = left;
    if (isRightToLeft) rightToLeftGlyphs.getOrInsert(run, []).push({ text: character, left, right });
  }

  for (const [word, glyphs] of rightToLeftGlyphs) word.text = joinGlyphs(glyphs);
  const hasUnmappedText = clearGlyphIds(unmappedRuns) || clearPrivateUseText(runs);
  for (const run of runs) {
    if (run.text.length === 1 && DINGBAT_FONT.test(run.font)) run.text = mapDingbat(run.text);
    else if (SPECIAL_CHARACTER.test(run.text)) run.text = normalizeText(run.text);
  }
  return { runs: runs.filter(({ text, size }) => text !== "" && size > 0), hasUnmappedText };
}

const isWideSpace = (code: number) => code >= 0x2000 && (code <= 0x200a || code === 0x202f || code === 0x3000);

const hasStyle = (run: TextRun, style: TextStyle) =>
  run.font === style.font &&
  run.size === style.size &&
  run.angle === style.angle &&
  run.tag === style.tag &&
  Math.abs(run.y - style.y) < 0.1 * style.size;

function roundAngle(angle: number): number {
  const quarterTurns = Math.round(angle / RIGHT_ANGLE);
  if (Math.abs(angle - quarterTurns * RIGHT_ANGLE) > MAX_SKEW) return Math.round(angle * 200) / 200;
  return (quarterTurns === -2 ? 2 : quarterTurns) * RIGHT_ANGLE || 0;
}

function readStyle(
  { pdfium, toPage, tags }: TextContext,
  fonts: Map<number, FontStyle>,
  textPage: number,
  index: number,
  object: number,
): TextStyle {
  const { scratch } = pdfium;
  const { font, isMonospace, isBold, isItalic } = fonts.getOrInsertComputed(
    pdfium._FPDFTextObj_GetFont(object),
    (handle) => readFontStyle(pdfium, handle),
  );
  pdfium._FPDFText_GetMatrix(textPage, index, scratch);
  const [a, b, c, d] = multiplyMatrices(readMatrix(pdfium), toPage);
  const fontSize = pdfium._FPDFText_GetFontSize(textPage, index);
  const direction = Math.sign(fontSize);
  // Measured along the text direction, so that a rotated table has lines too.
  const angle = roundAngle(Math.atan2(direction * b, direction * a));
  const matrix = angle === 0 ? toPage : multiplyMatrices(toPage, createRotation(angle));
  pdfium._FPDFText_GetCharOrigin(textPage, index, scratch, scratch + 8);
  const { HEAPF64: heap } = pdfium;
  return {
    font,
    isMonospace,
    // Bold is simulated by stroking the outline, in a font that has no bold face.
    isBold: isBold || pdfium._FPDFTextObj_GetTextRenderMode(object) === FILL_AND_STROKE_MODE,
    isItalic,
    size: Math.round((10 * Math.abs(fontSize * (a * d - b * c))) / Math.hypot(a, b)) / 10,
    angle,
    y: matrix[1] * (heap[scratch >> 3] as number) + matrix[3] * (heap[(scratch >> 3) + 1] as number) + matrix[5],
    tag: tags.size > 0 ? tags.get(pdfium._FPDFPageObj_GetMarkedContentID(object)) : undefined,
    matrix,
    isDiagonal: angle % RIGHT_ANGLE !== 0,
  };
}

/**
 * For a font without a map to Unicode, PDFium returns the character codes. Those are ASCII in many simple fonts, and
 * meaningless glyph ids in the others. Clears the text of the latter, and returns whether it was more than symbols.
 */
function clearGlyphIds(unmappedRuns: TextRun[]): boolean {
  let hasLostText = false;
  for (const runs of Map.groupBy(unmappedRuns, (run) => run.font).values()) {
    const text = runs.map((run) => run.text).join("");
    if (text.replace(/[^a-z\d.,]/g, "").length > 0.5 * text.length || runs.every((run) => run.text.length < 3))
      continue;
    for (const run of runs) run.text = "";
    hasLostText = true;
  }
  return hasLostText;
}

/** A font can also map its glyphs to private-use characters. A few of them are bullets and icons. */
function clearPrivateUseText(runs: TextRun[]): boolean {
  const privateRuns = runs.filter(({ text }) => text.length > 2 && /^[\p{Co}\uFFFD]{2}/u.test(text));
  if (privateRuns.length <= 0.3 * runs.length) return false;
  for (const run of privateRuns) run.text = "";
  return true;
}

/** Maps a Wingdings code, as itself or in the private-use area. Any symbol but a check mark or box is a bullet. */
function mapDingbat(character: string): string {
  const code = character.charCodeAt(0);
  return code > 0xff && code >> 8 !== 0xf0 ? character : (DINGBATS[code & 0xff] ?? "•");
}

/** Removes control characters, and decomposes ligatures and Arabic presentation forms. */
const normalizeText = (text: string) =>
  stripInvisible(text)
    .replace(/[\p{Cc}\uFEFF\uFFFE]/gu, "")
    .replace(/[\uFB00-\uFDFF\uFE70-\uFEFC]+/g, (forms) => forms.normalize("NFKC"));

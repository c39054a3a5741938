import type { TextRun } from "../page.js";
import { type Pdfium, readString, SCRATCH_BYTES } from "./pdfium.js";

export type FontStyle = Pick<TextRun, "font" | "isMonospace" | "isBold" | "isItalic">;

/** Flags of a font descriptor (ISO 32000-1, 9.8.2). */
const FLAG = { fixedPitch: 1, italic: 1 << 6, forceBold: 1 << 18 };
/** Descriptors often omit the style, so the name decides too: `Arial-BoldMT`, `AdvTT1234.B`, TeX's `CMBX10`. */
const BOLD_NAME =
  /[Bb]old|BOLD|[Bb]lack|[Hh]eavy|[Dd]emi|-Medi(?:Ital)?$|[-.,](?:B|Bd|Sb|Smbd)(?:I|It|Cn)?(?:\+|$)|^(?:CM|SF)(?:SS)?BX?\w*\d/;
const ITALIC_NAME = /[Ii]tal|[Oo]blique|[-.,]\w*It$|[-.]B?I(?:\+|$)|^(?:CM|SF)(?:BX)?TI\d/;
const MONOSPACE_NAME = /courier|mono(?!type)|consol|menlo|typewriter|code|^(?:CM|SF)TT\d|NimbusMon/i;
const SUBSET_PREFIX = /^[A-Z]{6}\+/;

export function readFontStyle(pdfium: Pdfium, font: number): FontStyle {
  const byteCount = pdfium._FPDFFont_GetBaseFontName(font, pdfium.scratch, SCRATCH_BYTES);
  const name = readString(pdfium, byteCount, "latin1").replace(SUBSET_PREFIX, "");
  const flags = Math.max(0, pdfium._FPDFFont_GetFlags(font));
  return {
    // A Type 3 font may have no name.
    font: name || "unnamed",
    isMonospace: MONOSPACE_NAME.test(name.replace(/unicode/i, "")) || (flags & FLAG.fixedPitch) !== 0,
    isBold: BOLD_NAME.test(name) || (flags & FLAG.forceBold) !== 0,
    isItalic: ITALIC_NAME.test(name) || (flags & FLAG.italic) !== 0,
  };
}

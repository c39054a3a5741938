import { stemmer } from "stemmer";
import { isCjkCodeUnit } from "../block.js";

/** Scripts that put no spaces between words. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
// Run length is capped because `Intl.Segmenter` takes quadratic time.
const RUN = /[\p{L}\p{N}\p{M}]{1,200}/gu;
const IDENTIFIER_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/u;

let segmenter: Intl.Segmenter | undefined;

/** The maximal runs of letters and digits, not normalized. */
export function findAlphanumericRuns(text: string): string[] {
  return text.replaceAll("\u00ad", "").match(RUN) ?? [];
}

/** The normalized words of one run. An identifier yields its parts and then itself: `maxRetries` is three words. */
export function splitWords(run: string): string[] {
  if (HAS_UNSPACED.test(run)) {
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return Array.from(segmenter.segment(run), ({ segment }) => foldText(segment));
  }
  const parts = run.split(IDENTIFIER_BOUNDARY);
  return (parts.length > 1 ? [...parts, run] : parts).map(foldText);
}

/** Normalizes case, character width and diacritics. */
export function foldText(text: string): string {
  const lower = text.toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  const unaccented = lower.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return unaccented.normalize("NFC").replaceAll("ß", "ss");
}

/** The Porter stem, for English. Other languages rely on `computeSimilarity`, which is language-independent. */
export function stemWord(word: string): string {
  return /^[a-z]{3,}$/.test(word) ? stemmer(word) : word;
}

/** 1 for equal stems, less for another inflection or a part of a compound, otherwise 0. */
export function computeSimilarity(a: string, b: string): number {
  if (a === b) return 1;
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  // Korean attaches its particles to the word, and the segmenter leaves some Chinese and Japanese compounds whole.
  if (isCjkCodeUnit(short.charCodeAt(0))) return short.length > 1 && long.includes(short) ? 0.7 : 0;
  if (short.length < 4) return 0;
  if (/^\d/.test(short)) return 0;
  let prefixLength = 0;
  while (prefixLength < short.length && short[prefixLength] === long[prefixLength]) prefixLength++;
  if (prefixLength >= 4 && long.length - prefixLength <= 2 && short.length - prefixLength <= (prefixLength > 4 ? 1 : 0))
    return 0.7;
  if (short.length === 4) return long.length > 7 && (prefixLength === 4 || long.endsWith(short)) ? 0.4 : 0;
  return long.includes(short) ? 0.4 : 0;
}

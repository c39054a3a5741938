import { stripInvisible } from "../../html/invisible.js";
import type { OcrPage, OcrWord } from "../ocr/ocr-engine.js";
import { transformBox } from "./matrix.js";
import { createEmptyPage, type PdfPage } from "./page.js";
import { isNumeric } from "./tables/table.js";

/** Text at a lower mean confidence is mostly wrong: a photograph, handwriting, or a language that is not installed. */
const MIN_PAGE_CONFIDENCE = 0.6;
/** A few isolated words with less are specks or parts of a drawing. In a sentence, such a word is kept. */
const MIN_PHRASE_CONFIDENCE = 0.45;
const MAX_NOISE_WORDS = 6;
/** The size in points that the body text of an image is taken to have. */
const BODY_SIZE = 10;
/** Sizes are estimated from the letters of each line, so those within this ratio are taken as one. */
const SIZE_TOLERANCE = 1.25;
/** What a ruling line is read as. */
const RULE_TEXT = /^[|_\s]*$/;

/** The mean confidence of `words`, weighted by their length. */
export function computeConfidence(words: readonly { text: string; confidence?: number }[]): number {
  const length = words.reduce((sum, { text }) => sum + text.length, 0);
  const total = words.reduce((sum, { text, confidence = 1 }) => sum + text.length * confidence, 0);
  return length === 0 ? 0 : Math.round((100 * total) / length) / 100;
}

/** Converts recognised words to the positioned text of `page`. Returns `undefined` if they are not legible. */
export function toOcrPage(page: PdfPage, { width, height, words, rules = [] }: OcrPage): PdfPage | undefined {
  const legibleWords = splitPhrases(words).flatMap((phrase) => (isNoise(phrase) ? [] : phrase));
  const hasFewLegibleWords = legibleWords.length < words.length / 3;
  if (words.length > 0 && (hasFewLegibleWords || computeConfidence(legibleWords) < MIN_PAGE_CONFIDENCE))
    return undefined;

  const bodySize =
    legibleWords.map((word) => word.fontSize).sort((a, b) => a - b)[legibleWords.length >> 1] ?? BODY_SIZE;
  const scale = page.width > 0 ? page.width / width : BODY_SIZE / bodySize;
  const runs = legibleWords.map(({ text, left, right, baseline, fontSize, confidence }) => {
    const step = Math.trunc(Math.log(fontSize / bodySize) / Math.log(SIZE_TOLERANCE));
    return {
      text: stripInvisible(text).replace(/\p{Cc}/gu, ""),
      left: left * scale,
      right: right * scale,
      y: baseline * scale,
      size: Math.max(1, Math.round(bodySize * scale)) * SIZE_TOLERANCE ** step,
      angle: 0,
      font: "ocr",
      isMonospace: false,
      isBold: false,
      isItalic: false,
      followsSpace: !/^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u.test(text),
      confidence,
    };
  });
  return {
    ...createEmptyPage(page.number, width * scale, height * scale),
    runs,
    rules: rules.map((rule) => transformBox(rule, [scale, 0, 0, scale, 0, 0])),
  };
}

/** Groups consecutive words that share a baseline and have no wide gap between them. */
function splitPhrases(words: readonly OcrWord[]): OcrWord[][] {
  const phrases: OcrWord[][] = [];
  for (const word of words) {
    if (RULE_TEXT.test(word.text)) continue;
    const last = phrases.at(-1)?.at(-1);
    const gap = last ? Math.max(word.left - last.right, last.left - word.right) : 0;
    if (last?.baseline === word.baseline && gap < 2 * word.fontSize) phrases.at(-1)?.push(word);
    else phrases.push([word]);
  }
  return phrases;
}

/** A number is kept however doubtful it is, since it may be the value of a table cell. */
const isNoise = (phrase: readonly OcrWord[]) =>
  phrase.length <= MAX_NOISE_WORDS &&
  computeConfidence(phrase) < MIN_PHRASE_CONFIDENCE &&
  !phrase.every(({ text }) => isNumeric(text));

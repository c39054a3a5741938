import { foldText } from "./concepts.js";

/** The classes that the n-gram model distinguishes from content. */
export const NGRAM_CLASSES = ["notice", "prompt", "challenge", "placeholder", "interruption"] as const;
export type NgramClass = (typeof NGRAM_CLASSES)[number];

/** For each bucket of n-grams, one weight per class, in units of `WEIGHT_UNIT`. */
export type NgramWeights = Int8Array;
export const WEIGHT_UNIT = 1 / 16;
export const BUCKET_COUNT = 1 << 15;

const NGRAM_SIZE = 4;
const MAX_TEXT_LENGTH = 400;
const FIRST_IDEOGRAPHIC_CODE = 0x3000;

/** The buckets of the character 4-grams at the start of `text`. An ideograph or a kana counts as two characters. */
export function hashNgrams(text: string): number[] {
  const folded = ["", foldText(text.slice(0, MAX_TEXT_LENGTH)).trim(), ""].join(" ");
  const buckets = new Set<number>();
  for (let start = 0; start < folded.length; start++) {
    let hash = 0;
    let size = 0;
    for (let i = start; size < NGRAM_SIZE && i < folded.length; i++) {
      const code = folded.charCodeAt(i);
      hash = Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
      size += code < FIRST_IDEOGRAPHIC_CODE ? 1 : 2;
    }
    if (size >= NGRAM_SIZE) buckets.add((hash >>> 8) % BUCKET_COUNT);
  }
  return [...buckets];
}

/** The factor of each n-gram's weight. The constant keeps a text of a few words from getting a large score. */
export const getNgramScale = (ngramCount: number) => 1 / Math.sqrt(ngramCount + 20);

/**
 * What the text adds to the log-odds of each of `NGRAM_CLASSES` against content. Text in an unknown language scores
 * about 0, so that the page's structure decides.
 */
export function scoreNgrams(text: string, weights: NgramWeights): number[] {
  const buckets = hashNgrams(text);
  return NGRAM_CLASSES.map((_, index) => {
    let sum = 0;
    for (const bucket of buckets) sum += weights[bucket * NGRAM_CLASSES.length + index] as number;
    return sum * WEIGHT_UNIT * getNgramScale(buckets.length);
  });
}

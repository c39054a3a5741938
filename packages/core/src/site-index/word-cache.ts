// Tokenizes text without allocating a string per word, which would take most of the indexing time.
import { crc32 } from "node:zlib";
import { extractIndexTerms } from "../ranking/index-terms.js";

const SLOT_COUNT = 1 << 18;
const MAX_TERM_COUNT = 300_000;
const MAX_CACHED_WORD_LENGTH = 64;
/** By ASCII code: whether it can be in an identifier, or escape a character of one. */
const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.:\\-]/.test(String.fromCharCode(code))),
);

/** A collision can only add to a passage's score, since candidates are selected by the terms themselves. */
export const computeTermId = (term: string) => crc32(term) >>> 2;

/** One object for each distinct term, so that a caller can count it without a lookup. */
export interface Term {
  readonly text: string;
  readonly id: number;
  /** `count` applies to the page with this number. */
  pageNumber: number;
  count: number;
}

/** A direct-mapped cache from words to their terms. */
export class WordCache {
  readonly #slots = new Array<{ word: string; terms: Term[] } | undefined>(SLOT_COUNT).fill(undefined);
  readonly #terms = new Map<string, Term>();

  /** Appends the terms of `text` to `terms`. */
  tokenizeText(text: string, terms: Term[] = []): Term[] {
    const slots = this.#slots;
    for (let position = 0, start = 0, hash = 0; position <= text.length; position++) {
      const code = position < text.length ? text.charCodeAt(position) : 0;
      if (code > 127 || IS_WORD_CHARACTER[code]) {
        hash = Math.imul(hash ^ code, 0x9e3779b1);
        continue;
      }
      if (position > start) {
        const slot = hash >>> 14;
        let entry = slots[slot];
        if (!entry || entry.word.length !== position - start || !text.startsWith(entry.word, start)) {
          entry = this.#analyzeWord(text.slice(start, position));
          if (position - start <= MAX_CACHED_WORD_LENGTH) slots[slot] = entry;
        }
        for (const term of entry.terms) terms.push(term);
      }
      start = position + 1;
      hash = 0;
    }
    return terms;
  }

  #analyzeWord(source: string) {
    if (this.#terms.size > MAX_TERM_COUNT) {
      this.#terms.clear();
      this.#slots.fill(undefined);
    }
    // A substring would keep its whole page in memory.
    const word = Buffer.from(source).toString();
    const terms = extractIndexTerms(word.replace(/\\(?=[-_.])/g, "")).map((text) =>
      this.#terms.getOrInsertComputed(text, () => ({ text, id: computeTermId(text), pageNumber: 0, count: 0 })),
    );
    return { word, terms };
  }
}

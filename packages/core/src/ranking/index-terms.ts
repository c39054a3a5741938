// The terms of an inverted index. It matches only equal terms, so they include what `computeSimilarity` finds by scanning.
import { LOW_WEIGHT_WORDS, STOP_WORDS } from "./stop-words.js";
import { findSynonyms } from "./synonyms.js";
import { findAlphanumericRuns, foldText, splitWords, stemWord } from "./tokenizer.js";

const CJK_RUN = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ーｰﾞﾟ々]+)/u;
/** Words joined as in `max_connections`, `--force-with-lease`, `os.path.join` and `std::vector`. */
const IDENTIFIER =
  /(?<![\p{L}\p{N}])(--?|__?)?[\p{L}\p{N}\p{M}\u00ad]+(?:(?:[-._]|::|__)[\p{L}\p{N}\p{M}\u00ad]+){0,16}/gu;
const MAX_QUERY_TERMS = 32;
const LOW_WEIGHT = 0.4;
const LOW_WEIGHT_TERMS = new Set(LOW_WEIGHT_WORDS.map(stemWord));

export interface QueryTerm {
  term: string;
  /** 1, or less for a common word. */
  weight: number;
  synonyms: readonly string[];
}

/** The terms of `text`, in order. Chinese, Japanese and Korean yield each character and each pair of characters. */
export function extractIndexTerms(text: string): string[] {
  return text.split(CJK_RUN).flatMap((part, index) => {
    if (index % 2 === 0)
      return splitIdentifiers(part).flatMap(({ words, joinedTerms }) => [...words.map(stemWord), ...joinedTerms]);
    const characters = [...foldText(part)];
    return characters.flatMap((character, i) => (i > 0 ? [characters[i - 1] + character, character] : character));
  });
}

/** The distinct terms of `query`, in order, without stop words unless it has no other words. */
export function extractIndexQuery(query: string): QueryTerm[] {
  const weights = new Map<string, number>();
  const addTerm = (term: string, weight: number) => weights.set(term, Math.max(weight, weights.get(term) ?? 0));
  for (const [index, part] of query.split(CJK_RUN).entries()) {
    if (index % 2 === 1) {
      for (const [term, weight] of listCjkTerms(part)) addTerm(term, weight);
      continue;
    }
    for (const { source, words, joinedTerms } of splitIdentifiers(part)) {
      // `WITH` or `HAVING` among lowercase words is a keyword. Users write `AND` and `OR` as operators.
      const isKeyword = /^(?!AND$|OR$)[A-Z]{2,}$/.test(source) && /[a-z]/.test(query);
      for (const word of words) {
        const term = stemWord(word);
        addTerm(term, isKeyword ? 1 : STOP_WORDS.has(word) ? 0 : LOW_WEIGHT_TERMS.has(term) ? LOW_WEIGHT : 1);
      }
      for (const term of joinedTerms) addTerm(term, 1);
    }
  }
  const hasContentWord = weights.values().some(Boolean);
  return Array.from(weights, ([term, weight]) => ({
    term,
    weight: hasContentWord ? weight : 1,
    synonyms: findSynonyms(term),
  }))
    .filter(({ weight }) => weight > 0)
    .slice(0, MAX_QUERY_TERMS);
}

/** `joinedTerms` has each pair of joined words, so that `os.path` matches `os.path.join`, and a flag's first word. */
function splitIdentifiers(text: string) {
  return Array.from(text.matchAll(IDENTIFIER), ([source, prefix]) => {
    const runs = findAlphanumericRuns(source);
    const stems = runs.length > 1 || prefix ? runs.map((run) => stemWord(foldText(run))) : [];
    const joinedTerms = stems.flatMap((stem, i) => (i > 0 || prefix ? `${stems[i - 1] ?? ""}_${stem}` : []));
    return { source, words: runs.flatMap(splitWords), joinedTerms };
  });
}

/** The segmenter may split a word differently in a page, so it only decides which pairs of characters matter. */
function listCjkTerms(run: string): [term: string, weight: number][] {
  let previous = "";
  return findAlphanumericRuns(run)
    .flatMap(splitWords)
    .flatMap((word) => {
      const characters = [...word];
      const isGrammatical = STOP_WORDS.has(word) || /^\p{sc=Hiragana}{1,2}$/u.test(word);
      const pairs = characters.slice(1).map((character, i) => characters[i] + character);
      const weight = isGrammatical ? 0 : pairs.length > 0 ? 1 : LOW_WEIGHT;
      const terms = (pairs.length > 0 ? pairs : characters).map((term): [string, number] => [term, weight]);
      if (previous && !isGrammatical) terms.unshift([previous + characters[0], LOW_WEIGHT]);
      previous = isGrammatical ? "" : (characters.at(-1) ?? "");
      return terms;
    });
}

import { LOW_WEIGHT_WORDS, STOP_WORDS } from "./stop-words.js";
import { computeSimilarity, findAlphanumericRuns, foldText, splitWords, stemWord } from "./tokenizer.js";

/** The relevance of one text to a query. */
export interface TextScore {
  /** BM25: 0 if no term occurs, and comparable only within one call. */
  score: number;
  /** The fraction of the query's terms that occur in the text, from 0 to 1. */
  coverage: number;
  /** Each term's contribution to `score`, in the order of `extractQueryTerms`. */
  byTerm: readonly number[];
  /** For each term, the `computeSimilarity` of the closest word in the text. */
  similarities: readonly number[];
}

const BM25_K1 = 1.2;
const BM25_B = 0.3;
/** Keeps the time linear in the page's size when a whole document is passed as the query. */
const MAX_TERMS = 64;
/** Another inflection counts towards `coverage`; a part of a compound only adds to `score`. */
const MIN_COVERAGE_SIMILARITY = 0.7;
/** One page is too small a corpus for IDF to show that these words are common. */
const LOW_WEIGHT_TERMS = new Set(LOW_WEIGHT_WORDS.map(stemWord));
const LOW_WEIGHT = 0.4;
/** Terms within this many words of each other are likely to be a phrase match. */
const PROXIMITY_WINDOW = 3;
const PROXIMITY_BOOST = 1.3;

/** The distinct stems of `query`, without stop words unless it has no other words. */
export function extractQueryTerms(query: string): string[] {
  const words = findAlphanumericRuns(query).flatMap(splitWords);
  const contentWords = words.filter((word) => !STOP_WORDS.has(word));
  return [...new Set((contentWords.length > 0 ? contentWords : words).map(stemWord))].slice(0, MAX_TERMS);
}

/** Statistics of texts that were scored earlier and discarded. They still count towards IDF. */
export interface DiscardedTextStats {
  count: number;
  /** The sum of their `similarities`, for each term. */
  documentFrequency: number[];
}

/** Scores each text against `query`, in input order. Texts may be prose, titles or URL paths. */
export function scoreTexts(query: string, texts: readonly string[], discarded?: DiscardedTextStats): TextScore[] {
  const terms = extractQueryTerms(query);
  const allStats = texts.map(createTermCounter(terms));
  const meanLength = allStats.reduce((sum, { length }) => sum + length, 0) / texts.length;
  const total = texts.length + (discarded?.count ?? 0);
  const idf = terms.map((name, term) => {
    const documentFrequency = allStats.reduce(
      (sum, { similarities }) => sum + (similarities?.[term] ?? 0),
      discarded?.documentFrequency[term] ?? 0,
    );
    const weight = LOW_WEIGHT_TERMS.has(name) ? LOW_WEIGHT : 1;
    return weight * Math.log(1 + (total - documentFrequency + 0.5) / (documentFrequency + 0.5));
  });
  const zeros = terms.map(() => 0);
  const unrelated: TextScore = { score: 0, coverage: 0, byTerm: zeros, similarities: zeros };
  return allStats.map(({ length, counts, similarities, isAdjacent }) => {
    if (!counts || !similarities) return unrelated;
    const lengthNorm = BM25_K1 * (1 - BM25_B + (BM25_B * length) / meanLength);
    const byTerm = counts.map((count, term) => {
      const weight = (idf[term] ?? 0) * (isAdjacent?.[term] ? PROXIMITY_BOOST : 1);
      return (weight * count * (BM25_K1 + 1)) / (count + lengthNorm);
    });
    return {
      score: byTerm.reduce((sum, part) => sum + part),
      coverage: similarities.filter((similarity) => similarity >= MIN_COVERAGE_SIMILARITY).length / terms.length,
      byTerm,
      similarities,
    };
  });
}

/** Whether the text contains the query as a phrase, all of its terms, or two thirds of three or more terms. */
export function matchesQuery(query: string, text: string): boolean {
  const normalizePhrase = (source: string) => ` ${foldText(findAlphanumericRuns(source).join(" "))} `;
  const { length } = extractQueryTerms(query);
  if (length === 0) return false;
  const found = Math.round((scoreTexts(query, [text])[0]?.coverage ?? 0) * length);
  return found >= Math.ceil((2 * length) / 3) || normalizePhrase(text).includes(normalizePhrase(query));
}

/** A text's length in words and, if any term occurs, each term's frequency and best similarity. */
interface TermStats {
  length: number;
  counts?: number[];
  similarities?: number[];
  /** For each term, whether it occurs next to another. */
  isAdjacent?: boolean[];
}

function createTermCounter(terms: readonly string[]): (text: string) => TermStats {
  // Memoized: each distinct run is split, stemmed and compared once.
  const runCache = new Map<string, { length: number; hits: [term: number, like: number][] }>();
  const analyzeRun = (run: string) => {
    const words = splitWords(run);
    const hits: [number, number][] = [];
    for (const word of words) {
      const stem = stemWord(word);
      for (const [i, term] of terms.entries()) {
        const similarity = computeSimilarity(term, stem);
        if (similarity === 1 || (similarity > 0 && !STOP_WORDS.has(word))) hits.push([i, similarity]);
      }
    }
    const entry = { length: words.length, hits };
    runCache.set(run, entry);
    return entry;
  };
  return (text) => {
    const stats: TermStats = { length: 0 };
    let last = { term: -1, at: Number.NEGATIVE_INFINITY };
    for (const run of findAlphanumericRuns(text)) {
      const { length, hits } = runCache.get(run) ?? analyzeRun(run);
      stats.length += length;
      for (const [term, similarity] of hits) {
        stats.counts ??= terms.map(() => 0);
        stats.similarities ??= terms.map(() => 0);
        stats.counts[term] = (stats.counts[term] ?? 0) + similarity;
        stats.similarities[term] = Math.max(stats.similarities[term] ?? 0, similarity);
        if (term !== last.term && stats.length - last.at <= PROXIMITY_WINDOW) {
          stats.isAdjacent ??= terms.map(() => false);
          stats.isAdjacent[term] = stats.isAdjacent[last.term] = true;
        }
        last = { term, at: stats.length };
      }
    }
    return stats;
  };
}

// Scores one page for a query: BM25 of its best passage, of its whole text, of its title and of the links to it.
import { PASSAGE_HEADER_LENGTH } from "./page-analyzer.js";
import type { SavedPage } from "./saved-pages.js";
import { computeTermId } from "./word-cache.js";

/** Chosen on the tuning half of test/bench/site-search-questions.json. */
const WEIGHTS = {
  page: 0.7,
  /** The first passage, which usually says what the page is about. */
  lead: 0.6,
  /** Below 1, since the rarest word of a question is often the user's and not the manual's. */
  idfExponent: 0.7,
  title: 0.5,
  links: 0.3,
  /** An occurrence in a passage's headings or term, relative to one in its text. */
  heading: 1.5,
  synonym: 0.6,
  proximity: 0.3,
  /** Raises the common terms, which in long pages have an IDF near 0 and still distinguish passages. */
  passageIdfOffset: 0.8,
  passageK1: 1.2,
  passageB: 0.5,
  pageK1: 4,
  pageB: 0.75,
  releaseNotes: 0.6,
  secondPassage: 0.65,
};
const MEAN_PASSAGE_LENGTH = 90;
const PROXIMITY_WINDOW = 4;
const ID_FILTER_MASK = 0xfff;

const RELEASE_NOTES_TITLE =
  /release (?:notes|history|v?\d)|change ?log|what['’]s new|version history|recent news|更新日志|发行说明|リリースノート|変更履歴/i;
const RELEASE_NOTES_PATH = /\/(?:rel(?:ease)?[-_]?(?:notes|log)|releases?(?=[-/]v?\d)|change-?log|whats-?new)\b/i;
const RELEASE_QUERY =
  /\b(?:releas\w+|changelog|what['’]?s new|new in|(?:added|changed|removed|fixed) in|(?:which|what) version|deprecated)\b|\bv(?:ersion )?\d|\b[1-9]\d*\.\d+\.\d/i;
const INDEX_TITLE =
  /^(?:(?:general|master|full|subject|site) )?(?:index|site ?map|table of contents|索引)(?:$| [-–—|])|(?:keyword|permuted|alphabetical) index|cross.reference/i;

export interface WeightedTerm {
  weight: number;
  /** The term, then its synonyms. */
  variants: { term: string; idf: number }[];
}

export interface PageFields {
  titleTerms: string;
  linkTerms: string;
  termIds: Uint32Array;
}

interface Variant {
  /** Its index in an array of frequencies. */
  index: number;
  termIndex: number;
  /** Its term has the highest weight in the query. */
  isMain: boolean;
  pageWeight: number;
  passageWeight: number;
}

export class PageScorer {
  readonly #variants: Variant[] = [];
  readonly #variantsById = new Map<number, Variant>();
  /** Rejects nearly every other id without a lookup in `#variantsById`. */
  readonly #idFilter = new Uint8Array(ID_FILTER_MASK + 1);
  readonly #asksForRelease: boolean;

  constructor(
    query: string,
    terms: readonly WeightedTerm[],
    private readonly meanLength: number,
  ) {
    this.#asksForRelease = RELEASE_QUERY.test(query);
    const queryTerms = new Set(terms.map(({ variants }) => variants[0]?.term));
    for (const [termIndex, { weight, variants }] of terms.entries()) {
      for (const [i, { term, idf }] of variants.entries()) {
        const id = computeTermId(term);
        if (i > 0 && (queryTerms.has(term) || this.#variantsById.has(id))) continue;
        // A rare synonym of a common word is no stronger evidence than the word.
        const cappedIdf = Math.min(idf, variants[0]?.idf ?? idf) ** WEIGHTS.idfExponent;
        const factor = weight * (i > 0 ? WEIGHTS.synonym : 1);
        const variant = {
          index: this.#variants.length,
          termIndex,
          isMain: terms.every((other) => other.weight <= weight),
          pageWeight: factor * cappedIdf,
          passageWeight: factor * (cappedIdf + WEIGHTS.passageIdfOffset),
        };
        this.#variants.push(variant);
        this.#variantsById.set(id, variant);
        this.#idFilter[id & ID_FILTER_MASK] = 1;
      }
    }
  }

  /** Returns the best passage, and the second best if it matches too. */
  scorePage(
    page: SavedPage,
    { titleTerms, linkTerms, termIds }: PageFields,
  ): { passageIndex: number; score: number }[] {
    const pageCounts = new Float64Array(this.#variants.length);
    const { passages, linkRatio } = this.#scorePassages(termIds, pageCounts);
    const lead = passages[0]?.passageIndex === 0 ? passages[0].score : 0;
    const [best, second] = passages.sort((a, b) => b.score - a.score);
    // A page that has only the query's common words does not match.
    const fieldScore =
      WEIGHTS.title * this.#scoreField(titleTerms, pageCounts) +
      WEIGHTS.links * this.#scoreField(linkTerms, pageCounts);
    if (!best || !this.#variants.some(({ index, isMain }) => isMain && pageCounts[index])) return [];
    const pageNorm = WEIGHTS.pageK1 * (1 - WEIGHTS.pageB + (WEIGHTS.pageB * termIds.length) / (this.meanLength || 1));
    const pageScore =
      WEIGHTS.page * this.#sumTerms(pageCounts, "pageWeight", WEIGHTS.pageK1, pageNorm) +
      WEIGHTS.lead * lead +
      fieldScore;
    const isReleaseNotes = RELEASE_NOTES_TITLE.test(page.title) || RELEASE_NOTES_PATH.test(page.url);
    const prior =
      computeProseFactor(INDEX_TITLE.test(page.title) ? 1 : linkRatio) *
      (isReleaseNotes && !this.#asksForRelease ? WEIGHTS.releaseNotes : 1);
    const results = [{ ...best, score: prior * (best.score + pageScore) }];
    if (second && second.score > best.score / 2)
      results.push({ ...second, score: WEIGHTS.secondPassage * prior * (second.score + pageScore) });
    return results;
  }

  /** Also adds each term's frequency to `pageCounts`. */
  #scorePassages(termIds: Uint32Array, pageCounts: Float64Array) {
    const passages: { passageIndex: number; score: number }[] = [];
    const counts = new Float64Array(this.#variants.length);
    const idFilter = this.#idFilter;
    let [totalCount, totalLinkedCount] = [0, 0];
    for (let offset = 0, passageIndex = 0; offset < termIds.length; passageIndex++) {
      const [bodyCount, linkedCount] = [termIds[offset + 1] ?? 0, termIds[offset + 2] ?? 0];
      const bodyStart = offset + PASSAGE_HEADER_LENGTH + (termIds[offset] ?? 0);
      const end = bodyStart + bodyCount;
      const proseFactor = computeProseFactor(linkedCount / (bodyCount || 1));
      let pairs: Map<number, number> | undefined;
      let previous: Variant | undefined;
      let previousPosition = 0;
      for (let position = offset + PASSAGE_HEADER_LENGTH; position < end; position++) {
        const id = termIds[position] ?? 0;
        const variant = idFilter[id & ID_FILTER_MASK] ? this.#variantsById.get(id) : undefined;
        if (!variant) continue;
        const { index, termIndex, passageWeight } = variant;
        counts[index] = (counts[index] ?? 0) + (position < bodyStart ? WEIGHTS.heading : 1);
        pageCounts[index] = (pageCounts[index] ?? 0) + proseFactor;
        if (previous && previous.termIndex !== termIndex && position - previousPosition <= PROXIMITY_WINDOW) {
          pairs ??= new Map();
          pairs.set(2 ** termIndex + 2 ** previous.termIndex, Math.min(passageWeight, previous.passageWeight));
        }
        previous = variant;
        previousPosition = position;
      }
      if (previous) {
        const { passageK1: k1, passageB: b } = WEIGHTS;
        const termScore = this.#sumTerms(
          counts,
          "passageWeight",
          k1,
          k1 * (1 - b + (b * bodyCount) / MEAN_PASSAGE_LENGTH),
        );
        const pairScore = pairs?.values().reduce((sum, weight) => sum + weight) ?? 0;
        passages.push({ passageIndex, score: proseFactor * (termScore + WEIGHTS.proximity * pairScore) });
        counts.fill(0);
      }
      totalCount += bodyCount;
      totalLinkedCount += linkedCount;
      offset = end;
    }
    // A page that matches only by its title or the links to it is represented by its start.
    if (passages.length === 0 && termIds.length > 0) passages.push({ passageIndex: 0, score: 0 });
    return { passages, linkRatio: totalLinkedCount / (totalCount || 1) };
  }

  /** Also counts each term that is not in `pageCounts` once there. */
  #scoreField(terms: string, pageCounts: Float64Array): number {
    const counts = new Float64Array(this.#variants.length);
    for (const term of terms.split(" ")) {
      const index = this.#variantsById.get(computeTermId(term))?.index;
      if (index === undefined) continue;
      counts[index] = (counts[index] ?? 0) + 1;
      pageCounts[index] ||= 1;
    }
    return this.#sumTerms(counts, "passageWeight", 0.5, 0.5);
  }

  /** BM25, in which each query term counts once, by the best of its variants. */
  #sumTerms(counts: Float64Array, weightName: "pageWeight" | "passageWeight", k1: number, lengthNorm: number): number {
    let [sum, termScore, termIndex] = [0, 0, 0];
    for (const variant of this.#variants) {
      const count = counts[variant.index];
      if (!count) continue;
      if (variant.termIndex !== termIndex) [sum, termScore, termIndex] = [sum + termScore, 0, variant.termIndex];
      termScore = Math.max(termScore, (variant[weightName] * count * (k1 + 1)) / (count + lengthNorm));
    }
    return sum + termScore;
  }
}

/** 1 for prose, down to 0.4 for text that is all links, as an index or a table of contents is. */
const computeProseFactor = (linkRatio: number) => 1 - 0.6 * Math.min(1, Math.max(0, (linkRatio - 0.3) / 0.5));

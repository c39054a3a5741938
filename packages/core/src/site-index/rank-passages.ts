// Two stages: FTS5 selects candidate pages, and each of their passages is then scored from its stored term ids.
import type { DatabaseSync } from "node:sqlite";
import { crc32 } from "node:zlib";
import { extractIndexQuery, type QueryTerm } from "../ranking/index-terms.js";
import { DamagedIndexError } from "./database.js";
import { PageScorer, type WeightedTerm } from "./page-scorer.js";
import type { SavedPage } from "./saved-pages.js";
import { readIndexState } from "./update-index.js";

const PAGE_CANDIDATE_COUNT = 80;
const EXTRA_CANDIDATE_COUNT = 20;
/** Of the title, the headings and the body. */
const COLUMN_WEIGHTS = "8, 3, 1";

export interface RankedPassage {
  page: SavedPage;
  /** Its index in `splitPassages` of the page. */
  passageIndex: number;
  score: number;
}

/** Returns at most two passages of each page, best first. */
export function rankPassages(connection: DatabaseSync, query: string): RankedPassage[] {
  const { pageCount, meanLength } = readIndexState(connection);
  const terms = extractIndexQuery(query);
  if (terms.length === 0) return [];
  const weightedTerms = computeTermWeights(connection, terms, pageCount);
  const scorer = new PageScorer(query, weightedTerms, meanLength);
  const selectPage = connection.prepare(
    `SELECT record, title_terms, checksum, term_ids, (SELECT terms FROM link_terms WHERE rowid = ?1) AS link_terms
      FROM pages JOIN passages USING (id) WHERE id = ?1`,
  );
  const ranked = selectCandidates(connection, weightedTerms).flatMap((id) => {
    const row = selectPage.get(id);
    const bytes = row?.term_ids;
    if (!row || !(bytes instanceof Uint8Array) || crc32(bytes) !== row.checksum)
      throw new DamagedIndexError(`The passages of page ${id} do not match their checksum.`);
    const page: SavedPage = JSON.parse(String(row.record));
    const termIds = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    const fields = { titleTerms: String(row.title_terms), linkTerms: String(row.link_terms ?? ""), termIds };
    return scorer.scorePage(page, fields).map((passage) => ({ page, ...passage }));
  });
  return ranked.sort((a, b) => b.score - a.score || (a.page.url < b.page.url ? -1 : 1));
}

/** A term has only letters, digits and underscores, so in quotation marks it is never FTS5 syntax. */
const formatMatch = (terms: readonly string[]) => [...new Set(terms)].map((term) => `"${term}"`).join(" OR ");

function computeTermWeights(connection: DatabaseSync, terms: readonly QueryTerm[], pageCount: number): WeightedTerm[] {
  const countPages = connection.prepare("SELECT count(*) AS count FROM page_terms WHERE page_terms MATCH ?");
  const computeIdf = (term: string) => {
    const count = Number(countPages.get(formatMatch([term]))?.count);
    return Math.log(1 + (Math.max(0, pageCount - count) + 0.5) / (count + 0.5));
  };
  return terms.map(({ term, weight, synonyms }) => ({
    weight,
    variants: [term, ...synonyms].map((variant) => ({ term: variant, idf: computeIdf(variant) })),
  }));
}

function selectCandidates(connection: DatabaseSync, terms: readonly WeightedTerm[]): number[] {
  const selectIds = (table: string, weights: string, limit: number, matchTerms: string[]) =>
    connection
      .prepare(
        `SELECT rowid AS id FROM ${table} WHERE ${table} MATCH ? ORDER BY bm25(${table}, ${weights}) LIMIT ${limit}`,
      )
      .all(formatMatch(matchTerms))
      .map(({ id }) => Number(id));
  // FTS5 gives no weight to a term that is in half of the pages, and such terms have the most rows to rank.
  const rareTerms = terms.flatMap(({ variants: [exact] }) => (exact && exact.idf > Math.LN2 ? exact.term : []));
  const allTerms = terms.flatMap(({ variants }) => variants.map(({ term }) => term));
  const ids = rareTerms.length > 0 ? selectIds("page_terms", COLUMN_WEIGHTS, PAGE_CANDIDATE_COUNT, rareTerms) : [];
  // Synonyms and common terms only fill the remaining slots.
  if (ids.length < PAGE_CANDIDATE_COUNT)
    ids.push(
      ...selectIds(
        "page_terms",
        COLUMN_WEIGHTS,
        Math.max(EXTRA_CANDIDATE_COUNT, PAGE_CANDIDATE_COUNT - ids.length),
        allTerms,
      ),
    );
  return [...new Set([...ids, ...selectIds("link_terms", "1", EXTRA_CANDIDATE_COUNT, allTerms)])];
}

import { unescape as percentDecode } from "node:querystring";
import { type DiscardedTextStats, extractQueryTerms, matchesQuery, scoreTexts } from "../../ranking/bm25.js";
import type { MapLink } from "./types.js";

/** Words for a kind of page, which say little about its subject. */
const GENERIC_TERMS =
  "docs documentation guide tutorial reference manual overview introduction example api page article";
/** A capital letter that does not start a sentence, or the digits and separators of an identifier. */
const NAME = /(?<=\S\s+)\p{Lu}\S*|(?<!\S)(?=\S*(?:\p{L}\p{Lu}|\p{L}\d|\w[_.]\w))\S+/gu;
const NAME_WEIGHT = 3;
const GENERIC_TERM_WEIGHT = 0.25;

type RankableLink = Pick<MapLink, "url" | "title" | "path">;

function buildSearchText({ url, title = "", path }: RankableLink): string {
  const query = url.includes("?") ? url.slice(url.indexOf("?")) : "";
  // The last segment names the page itself; those before it are shared with its siblings.
  const lastSegment = path.slice(path.lastIndexOf("/", path.length - 2) + 1);
  return `${title} ${percentDecode(`${path} ${lastSegment} ${query}`)}`;
}

/** Scores links and sorts them, best first. Proper names and identifiers in `query` have a higher weight. */
export function rankLinks<Link extends RankableLink>(
  query: string,
  links: readonly Link[],
  discarded?: DiscardedTextStats,
) {
  // The 3 of `sqlite3` names nothing by itself.
  const names = new Set(extractQueryTerms(query.match(NAME)?.join(" ") ?? "").filter((term) => /\D/.test(term)));
  const genericTerms = new Set(extractQueryTerms(GENERIC_TERMS));
  const weights = extractQueryTerms(query).map((term) =>
    genericTerms.has(term) ? GENERIC_TERM_WEIGHT : names.has(term) ? NAME_WEIGHT : 1,
  );
  const ranked = scoreTexts(query, links.map(buildSearchText), discarded);
  const computeScore = (i: number) =>
    ranked[i]?.byTerm.reduce((sum, part, term) => sum + part * (weights[term] ?? 1), 0);
  return links
    .map((link, i) => ({ link, score: computeScore(i) ?? 0, closest: ranked[i]?.similarities ?? [] }))
    .sort((a, b) => b.score - a.score);
}

/** Whether a link's title or path matches `query`. */
export const matchesFocus = (query: string, link: RankableLink) => matchesQuery(query, buildSearchText(link));

// Baselines for searchSite, which rank whole pages. Each returns a function from a query to URLs, best first.
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";

const [K1, B] = [1.2, 0.75];

/** With its default options. */
export function createMiniSearch(pages) {
  const index = new MiniSearch({ idField: "url", fields: ["title", "text"] });
  index.addAll(pages);
  return (query) => index.search(query).map(({ id }) => id);
}

/** Okapi BM25 over Porter stems. */
export function createBm25Search(pages) {
  const stems = new Map();
  const tokenize = (text) =>
    (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => stems.getOrInsertComputed(word, stemmer));
  const documents = pages.map(({ url, title, text }) => {
    const terms = tokenize(`${title} ${text}`);
    const counts = new Map();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    return { url, counts, length: terms.length };
  });
  const meanLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length;
  return (query) => {
    const scores = new Map();
    for (const term of new Set(tokenize(query))) {
      const matches = documents.filter(({ counts }) => counts.has(term));
      const idf = Math.log(1 + (documents.length - matches.length + 0.5) / (matches.length + 0.5));
      for (const { url, counts, length } of matches) {
        const count = counts.get(term);
        const score = (idf * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / meanLength));
        scores.set(url, (scores.get(url) ?? 0) + score);
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([url]) => url);
  };
}

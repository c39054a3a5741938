import { join, resolve } from "node:path";
import { createMarkdownCiter, toPlainText } from "../receipt/markdown-citation.js";
import { splitPassages } from "../receipt/markdown-passages.js";
import { withIndexDatabase } from "./database.js";
import { type RankedPassage, rankPassages } from "./rank-passages.js";
import { readManifestStamp, readPageMarkdown, type SavedPage } from "./saved-pages.js";
import { getSiteDirectory } from "./site-store.js";
import type { SiteSearchHit } from "./types.js";
import { listUnreadablePages, readIndexState, updateIndex } from "./update-index.js";

const INDEX_FILE = ".occam-index.sqlite";

export interface DirectorySearch {
  query: string;
  maxResults: number;
  /** Holds the index of a directory that is read-only. */
  siteIndexRoot: string;
  /** Excludes a page from the results. */
  isAllowed?: (url: string) => Promise<boolean>;
  signal?: AbortSignal;
}

/** Updates the index of an output directory, and searches it. Throws an `OccamError`. */
export async function searchDirectory(directory: string, search: DirectorySearch) {
  const { query, maxResults, siteIndexRoot, isAllowed, signal } = search;
  const { stamp, mode } = await readManifestStamp(directory);
  const fallbackPath = join(getSiteDirectory(siteIndexRoot, resolve(directory)), INDEX_FILE);
  const location = { path: join(directory, INDEX_FILE), fallbackPath, mode };
  const { ranked, pageCount, unreadablePages } = await withIndexDatabase(location, signal, async (database) => {
    await updateIndex(database, directory, stamp);
    return database.runTransaction("DEFERRED", () => ({
      ranked: rankPassages(database.connection, query),
      pageCount: readIndexState(database.connection).pageCount,
      unreadablePages: listUnreadablePages(database.connection),
    }));
  });

  const results: SiteSearchHit[] = [];
  const hitBuilders = new Map<SavedPage, ReturnType<typeof createHitBuilder>>();
  for (const passage of ranked) {
    if (results.length === maxResults) break;
    const { page } = passage;
    if (isAllowed && !(await isAllowed(page.url))) continue;
    const hit = hitBuilders.getOrInsertComputed(page, () => createHitBuilder(directory, page))?.(passage);
    // A printable or a versioned copy of a page repeats its passages.
    if (hit && /[\p{L}\p{N}]/u.test(hit.text) && !results.some((other) => isDuplicate(other, hit))) results.push(hit);
  }
  for (const [page, buildHit] of hitBuilders) if (!buildHit) unreadablePages.push(page);
  const warnings = unreadablePages.slice(0, 1).map(({ file }) => {
    const location = unreadablePages.length > 1 ? `${unreadablePages.length} files, such as ${file},` : file;
    return `page_file_changed: ${location} could not be searched: missing, or edited since the fetch. Crawl again.`;
  });
  return { results, pageCount, warnings };
}

const isDuplicate = (a: SiteSearchHit, b: SiteSearchHit) =>
  a.text === b.text && a.headings.at(-1) === b.headings.at(-1);

/** A result's text always comes from the page's file, checked against its hash, and never from the index. */
function createHitBuilder(directory: string, page: SavedPage) {
  const markdown = readPageMarkdown(directory, page);
  if (markdown === undefined) return undefined;
  const passages = splitPassages(markdown);
  const citePassage = createMarkdownCiter(page, markdown, passages);
  return ({ passageIndex, score }: RankedPassage): SiteSearchHit | undefined => {
    const passage = passages[passageIndex];
    if (!passage) return undefined;
    const citation = citePassage(passage, passageIndex);
    return {
      url: page.url,
      title: page.title,
      // The marker keeps a heading's number from being read as that of a list item.
      headings: passage.headings.map((heading) => toPlainText(`\u200b${heading}`).slice(1)),
      text: citation.quote,
      score: Number(score.toPrecision(4)),
      ...(page.partial && { partial: page.partial }),
      citation,
    };
  };
}

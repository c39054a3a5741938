// Brings the index up to date with the manifest, reading only the pages that have changed.
import type { DatabaseSync } from "node:sqlite";
import { setImmediate } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { getPageKey } from "../sitemap/site.js";
import { DamagedIndexError, type IndexDatabase } from "./database.js";
import { PageAnalyzer } from "./page-analyzer.js";
import { readPageMarkdown, readSavedPages, type SavedPage } from "./saved-pages.js";

/** CPU time. A batch blocks the event loop and holds the write lock, and each commit adds an FTS5 segment. */
const BATCH_MS = 200;
const readCpuMs = () => process.threadCpuUsage().user / 1000;
const MAX_LINK_TEXTS_PER_PAGE = 64;

export interface IndexState {
  /** Null while an update is unfinished. */
  stamp: string | null;
  pageCount: number;
  /** The mean number of terms in a page. */
  meanLength: number;
}

export function readIndexState(connection: DatabaseSync): IndexState {
  const sql = "SELECT manifest_stamp AS stamp, page_count AS pageCount, mean_length AS meanLength FROM state";
  const state = connection.prepare(sql).get() as IndexState | undefined;
  if (!state) throw new DamagedIndexError("The index has no state row.");
  return state;
}

/** The pages whose file was missing or edited when they were indexed. */
export const listUnreadablePages = (connection: DatabaseSync): SavedPage[] =>
  connection
    .prepare("SELECT record FROM pages WHERE length IS NULL")
    .all()
    .map(({ record }) => JSON.parse(String(record)));

export async function updateIndex(database: IndexDatabase, directory: string, stamp: string): Promise<void> {
  const { connection } = database;
  const isCurrent = () =>
    readIndexState(connection).stamp === stamp &&
    listUnreadablePages(connection).every((page) => readPageMarkdown(directory, page) === undefined);
  if (await database.runTransaction("DEFERRED", isCurrent)) return;

  const pages = await readSavedPages(directory);
  const writer = await database.runTransaction("DEFERRED", () => new IndexWriter(connection, directory, pages));
  const urls = await database.runTransaction("DEFERRED", () => writer.listStaleUrls(true));
  for (let doneCount = 0; doneCount < urls.length; await setImmediate()) {
    doneCount = await database.runTransaction("IMMEDIATE", () => {
      connection.exec("UPDATE state SET manifest_stamp = NULL");
      const deadline = readCpuMs() + BATCH_MS;
      let index = doneCount;
      do writer.syncPage(urls[index++] ?? "");
      while (index < urls.length && readCpuMs() < deadline);
      return index;
    });
  }
  await database.runTransaction("IMMEDIATE", () => {
    if (urls.length > 0 || readIndexState(connection).stamp === null) updateLinkTerms(connection, pages);
    // A process that read another version of the manifest may have written in between.
    const isComplete = writer.listStaleUrls(false).length === 0;
    prepareWrite(
      connection,
      `UPDATE state SET manifest_stamp = ?,
          (page_count, mean_length) = (SELECT count(length), coalesce(avg(length), 0) FROM pages)`,
    ).run(isComplete ? stamp : null);
  });
}

/** `run` returns the last inserted rowid, which exceeds 2^53 after a deletion from an FTS5 table. */
const prepareWrite = (connection: DatabaseSync, sql: string) => connection.prepare(sql, { readBigInts: true });

class IndexWriter {
  readonly #analyzer = new PageAnalyzer();
  readonly #statements;

  constructor(
    private readonly connection: DatabaseSync,
    private readonly directory: string,
    private readonly pages: ReadonlyMap<string, SavedPage>,
  ) {
    this.#statements = {
      findPage: connection.prepare("SELECT id, content_key, length FROM pages WHERE url = ?"),
      updateRecord: prepareWrite(connection, "UPDATE pages SET record = ? WHERE id = ?"),
      insertPage: prepareWrite(connection, "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?)"),
      insertPassages: prepareWrite(connection, "INSERT INTO passages VALUES (?, ?, ?, ?)"),
      insertLinks: prepareWrite(connection, "INSERT INTO outgoing_links VALUES (?, ?)"),
      insertTerms: prepareWrite(
        connection,
        "INSERT INTO page_terms (rowid, title, headings, body) VALUES (?, ?, ?, ?)",
      ),
      deletions: ["pages", "passages", "outgoing_links", "page_terms", "link_terms"].map((table) =>
        prepareWrite(connection, `DELETE FROM ${table} WHERE rowid = ?`),
      ),
    };
  }

  /** The URLs that were added, changed or removed. */
  listStaleUrls(includeUnreadable: boolean): string[] {
    const urls = new Set(this.pages.keys());
    for (const { url, length, record } of this.connection.prepare("SELECT url, length, record FROM pages").iterate()) {
      const isCurrent =
        record === serializePage(this.pages.get(String(url))) && (length !== null || !includeUnreadable);
      if (isCurrent) urls.delete(String(url));
      else urls.add(String(url));
    }
    return [...urls];
  }

  /** Skips the work that another process has done since `listStaleUrls`. */
  syncPage(url: string): void {
    const statements = this.#statements;
    const page = this.pages.get(url);
    const contentKey = `${page?.contentHash} ${page?.title}`;
    const record = serializePage(page);
    const row = statements.findPage.get(url);
    if (row?.content_key === contentKey && row.length !== null)
      return void statements.updateRecord.run(record, Number(row.id));
    if (row) for (const deletion of statements.deletions) deletion.run(Number(row.id));
    if (!page) return;

    const markdown = readPageMarkdown(this.directory, page);
    if (markdown === undefined) return void statements.insertPage.run(url, contentKey, null, record);
    const { titleTerms, headingTerms, bodyTerms, passages, links } = this.#analyzer.analyzePage(
      page.url,
      page.title,
      markdown,
    );
    const id = statements.insertPage.run(url, contentKey, passages.length, record).lastInsertRowid;
    statements.insertPassages.run(id, titleTerms, crc32(passages), passages);
    statements.insertLinks.run(id, JSON.stringify(links));
    statements.insertTerms.run(id, titleTerms, headingTerms, bodyTerms);
  }
}

/** Every crawl changes `checkedAt`, which matters only for a page without a signed time. */
const serializePage = (page: SavedPage | undefined) =>
  JSON.stringify(page?.receipt?.signed ? { ...page, checkedAt: "" } : (page ?? null));

/** Collects the distinct texts of the links to each page, and writes the rows that differ. */
function updateLinkTerms(connection: DatabaseSync, pages: ReadonlyMap<string, SavedPage>): void {
  const textsById = new Map<number, Set<string>>();
  const textsByKey = new Map<string, Set<string>>();
  for (const { id, url } of connection.prepare("SELECT id, url FROM pages WHERE length IS NOT NULL").iterate()) {
    const page = pages.get(String(url));
    const texts = textsById.getOrInsert(Number(id), new Set());
    for (const alias of [url, page?.url, page?.requestedUrl]) {
      const parsed = URL.parse(String(alias));
      if (parsed) textsByKey.set(getPageKey(parsed), texts);
    }
  }
  // The order makes the texts within the limit independent of the order in which pages were indexed.
  const sql = "SELECT links FROM pages JOIN outgoing_links USING (id) ORDER BY url";
  for (const { links } of connection.prepare(sql).iterate()) {
    for (const [target, terms] of JSON.parse(String(links))) {
      const texts = textsByKey.get(target);
      if (texts && texts.size < MAX_LINK_TEXTS_PER_PAGE) texts.add(terms);
    }
  }
  const select = connection.prepare("SELECT terms FROM link_terms WHERE rowid = ?");
  const replace = prepareWrite(connection, "REPLACE INTO link_terms (rowid, terms) VALUES (?, ?)");
  const rows = Array.from(textsById, ([id, texts]) => [id, [...texts].join(" ")] as const);
  for (const [id, terms] of rows.filter(([id, terms]) => (select.get(id)?.terms ?? "") !== terms))
    replace.run(id, terms);
}

import { hash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";

/** The directory of each Debian package's HTML. */
export const MANUALS = {
  "sqlite3-doc": "/usr/share/doc/sqlite3",
  "git-doc": "/usr/share/doc/git-doc",
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
  "python3.11-doc": "/usr/share/doc/python3.11/html",
};

/** Serves a manual's HTML on loopback, and crawls it into `outputDirectory`. */
export async function crawlManual(occam, name, outputDirectory) {
  await using server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = path.endsWith(".html") ? await readFile(join(MANUALS[name], path)).catch(() => {}) : undefined;
    response.writeHead(body ? 200 : 404, { "content-type": "text/html; charset=utf-8" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  for await (const _ of occam.crawl(`http://127.0.0.1:${server.address().port}/`, {
    outputDirectory,
    backendPolicy: "http",
  }));
}

function* readEntries(directory) {
  for (const line of readFileSync(join(directory, "manifest.jsonl"), "utf8").trim().split("\n")) {
    const entry = JSON.parse(line);
    if (entry.file) yield { entry, markdown: readFileSync(join(directory, entry.file), "utf8") };
  }
}

/** The saved pages, without link targets. */
export const readPages = (directory) =>
  Array.from(readEntries(directory), ({ entry: { url, title }, markdown }) => ({
    url,
    title,
    text: markdown.replace(/\]\([^\s)]*\)/g, "]"),
  }));

/** Writes an output directory of `maxPages`, by repeating the crawls in `sources` under other hosts. */
export function writeLargeSite(sources, directory, maxPages) {
  mkdirSync(directory);
  let [pageCount, byteCount] = [0, 0];
  for (let copy = 0; ; copy++) {
    const renameHost = (text) => text.replace(/\/\/127\.0\.0\.1:\d+/g, `//copy${copy}.example`);
    for (const { entry, markdown } of readEntries(sources[copy % sources.length])) {
      if (pageCount === maxPages) return { pageCount, byteCount };
      const [text, file] = [renameHost(markdown), `${pageCount++}.md`];
      writeFileSync(join(directory, file), text);
      byteCount += Buffer.byteLength(text);
      const line = JSON.stringify({ ...entry, file, contentHash: hash("sha256", text) });
      appendFileSync(join(directory, "manifest.jsonl"), `${renameHost(line)}\n`);
    }
  }
}

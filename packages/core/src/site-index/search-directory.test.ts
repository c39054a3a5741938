import { execFile } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, it, vi } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { sha256 } from "../hash.js";

const CLI = fileURLToPath(new URL("../../../cli/dist/occam.js", import.meta.url));
const INDEX_FILE = ".occam-index.sqlite";
const FILLER = "The server keeps a log of each request, and writes it to disk when the buffer is full.";

/** Writes an unsigned output directory from Markdown by path. */
function writePages(pages, directory = createTempDirectory()) {
  const lines = Object.entries(pages).map(([path, markdown]) => {
    writeFileSync(join(directory, `${path}.md`), markdown);
    const title = /^# (.*)/.exec(markdown)?.[1] ?? "";
    const entry = { v: 1, url: `https://docs.test/${path}`, ok: true, checkedAt: "2027-01-01T00:00:00Z", title };
    return `${JSON.stringify({ ...entry, contentHash: sha256(markdown), file: `${path}.md` })}\n`;
  });
  writeFileSync(join(directory, "manifest.jsonl"), lines.join(""));
  return directory;
}

async function searchPaths(directory, query, options = {}) {
  const result = await createLocalClient().searchSite(directory, query, options);
  expect(result.failure).toBeUndefined();
  return result.results.map(({ url }) => new URL(url).pathname.slice(1));
}

describe("queries", () => {
  const pages = {
    prose: "# Notes\n\nThe max number of connections. Force a join of the path with the OS, and lease it.",
    setting: `# Settings\n\n**\`max_connections\`**\n\n${FILLER}`,
    flag: `# Push\n\n**--force-with-lease**\n\n${FILLER}`,
    function: `# Library\n\n\`os.path.join(path)\`\n\n${FILLER}`,
    camel: `# Client\n\nSet retryDelayMs. ${FILLER}`,
    chinese: "# 配置\n\n数据库连接池的最大连接数默认为一百。这只猫咪很可爱。",
    japanese: "# 設定\n\n署名鍵をローテーションするには、コマンドを実行します。",
    korean: "# 설정\n\n데이터베이스를 백업합니다.",
    french: "# Accès\n\nLa clé est générée au démarrage.",
    keyword: "# Clauses\n\nHAVING filters groups.",
  };
  it.each([
    ["max_connections", "setting"],
    ["--force-with-lease", "flag"],
    ["os.path.join", "function"],
    ["os.path", "function"],
    ["retry delay", "camel"],
    ["如何设置最大连接数", "chinese"],
    ["猫", "chinese"],
    ["鍵をローテーションする方法", "japanese"],
    ["ﾛｰﾃｰｼｮﾝ", "japanese"],
    ["데이터베이스", "korean"],
    ["CLE generee", "french"],
    ["what does HAVING do", "keyword"],
    ["filtering a group", "keyword"],
  ])("ranks the right page first for %s", async (query, expected) => {
    expect((await searchPaths(writePages(pages), query))[0]).toBe(expected);
  });

  it.each([
    '"',
    "zzz AND (",
    "title:zzz*",
    "NEAR(zzz yyy)",
    "^zzz -yyy",
    "'; DROP zzz; --",
    "\0\ud800",
    "how do I use zzz",
  ])("treats %j as text, and returns nothing if no page matches", async (query) =>
    expect(await searchPaths(writePages({ ...pages, use: "Use it." }), query)).toEqual([]),
  );

  it("names the argument that is invalid", async () => {
    const occam = createLocalClient();
    const getMessage = async (...args) => (await occam.searchSite(...args)).failure.message;
    expect(await getMessage(createTempDirectory(), "key")).toMatch(/^site: .*manifest\.jsonl/);
    expect(await getMessage(writePages(pages), " ")).toMatch(/^query/);
    expect(await getMessage(writePages(pages), "key", { maxPages: 3 })).toMatch(/^maxPages: requires a URL/);
  });
});

describe("ranking", () => {
  it("demotes an index and release notes, unless the query asks for a release", async () => {
    const directory = writePages({
      terms: "# Terms\n\n- [vacuum](https://docs.test/a)\n- [vacuum full](https://docs.test/b)",
      notes: "# Release notes\n\nVacuum is faster. Fix a crash in vacuum.",
      guide: `# Maintenance\n\nVacuum reclaims space. ${FILLER}`,
    });
    expect((await searchPaths(directory, "vacuum"))[0]).toBe("guide");
    expect((await searchPaths(directory, "which release changed vacuum"))[0]).toBe("notes");
  });

  it("does not demote a page about indexes", async () => {
    const directory = writePages({
      create: "# CREATE INDEX\n\nBuilds it concurrently.",
      other: `# Other\n\nConcurrently. ${FILLER}`,
    });
    expect((await searchPaths(directory, "concurrently"))[0]).toBe("create");
  });

  it("finds a page by the links to it, until they are removed", async () => {
    const target = `# Target\n\n${FILLER}`;
    const directory = writePages({ target, home: "# Home\n\nRead about [sharding](https://docs.test/target#top)." });
    expect(await searchPaths(directory, "sharding")).toContain("target");
    expect(await searchPaths(writePages({ target }, directory), "sharding")).toEqual([]);
  });

  it("returns at most two passages of a page, with their headings", async () => {
    const sections = [1, 2, 3, 4].map((n) => `## ${n}. Step\n\nRotate key ${n}.`).join("\n\n");
    const { results } = await createLocalClient().searchSite(writePages({ keys: `# Keys\n\n${sections}` }), "rotate");
    expect(results.map(({ headings, text }) => [headings, text])).toEqual([
      [["Keys", "1. Step"], "Rotate key 1."],
      [["Keys", "2. Step"], "Rotate key 2."],
    ]);
  });
});

describe("the index", () => {
  const pages = { a: "# A\n\nApples are red.", b: "# B\n\nBananas are yellow." };

  it("reads only the pages that have changed", async () => {
    const directory = writePages(pages);
    await searchPaths(directory, "apples");
    writePages({ a: pages.a, c: "# C\n\nCherries are small." }, directory);
    // Indexing this file again would report it.
    rmSync(join(directory, "a.md"));
    const result = await createLocalClient().searchSite(directory, "cherries bananas");
    expect(result).toMatchObject({ pageCount: 2, results: [{ url: "https://docs.test/c" }] });
    expect(result.agentHints).toBeUndefined();
  });

  it.each([
    ["missing", rmSync],
    ["empty", (path) => truncateSync(path, 0)],
    ["truncated", (path) => truncateSync(path, 9000)],
    ["overwritten", (path) => writeFileSync(path, "not a database".repeat(100))],
    ["zeroed after its first page", (path) => writeFileSync(path, readFileSync(path).fill(0, 4096))],
    ...["PRAGMA user_version = 99", "DROP TABLE pages", "UPDATE passages SET term_ids = x'00'"].map((sql) => [
      `changed by ${sql}`,
      (path) => {
        using database = new DatabaseSync(path);
        database.exec(sql);
      },
    ]),
  ])("is rebuilt if it is %s", async (_, damageFile) => {
    const directory = writePages(pages);
    await searchPaths(directory, "apples");
    damageFile(join(directory, INDEX_FILE));
    expect(await searchPaths(directory, "apples")).toEqual(["a"]);
  });

  it("survives a kill, and two processes that build it at once", async () => {
    const createPage = (_, n) => [`p${n}`, `# Page\n\nToken${n}x. ${`${FILLER}\n\n`.repeat(100)}`];
    const directory = writePages(Object.fromEntries(Array.from({ length: 600 }, createPage)));
    const runSearch = () =>
      promisify(execFile)(process.execPath, [CLI, "search-site", directory, "token599x", "--json"]);
    const killed = runSearch();
    await vi.waitUntil(() => existsSync(join(directory, `${INDEX_FILE}-journal`)), { interval: 2, timeout: 20_000 });
    killed.child.kill("SIGKILL");
    await killed.catch(() => {});
    for (const { stdout } of await Promise.all([runSearch(), runSearch()])) {
      const { pageCount, results } = JSON.parse(stdout);
      expect([pageCount, results[0].url]).toEqual([600, "https://docs.test/p599"]);
    }
  }, 60_000);

  it("omits an edited file with a warning, and accepts one that only has other line endings", async () => {
    const directory = writePages(pages);
    writeFileSync(join(directory, "a.md"), "# A\n\nApples are blue.");
    const result = await createLocalClient().searchSite(directory, "apples");
    expect(result).toMatchObject({
      results: [],
      agentHints: { warnings: [expect.stringMatching(/^page_file_changed: a.md/)] },
    });
    writeFileSync(join(directory, "a.md"), `\ufeff${pages.a.replaceAll("\n", "\r\n")}\r\n`);
    expect(await searchPaths(directory, "apples")).toEqual(["a"]);
  });

  it("is as private as the manifest", async () => {
    const directory = writePages(pages);
    await searchPaths(directory, "apples");
    chmodSync(join(directory, "manifest.jsonl"), 0o600);
    await searchPaths(directory, "apples");
    expect(statSync(join(directory, INDEX_FILE)).mode & 0o777).toBe(0o600);
  });
});

describe("citations", () => {
  async function expectTamperingDetected(occam, citation) {
    expect(await occam.verify(JSON.stringify(citation))).toMatchObject({ verdict: "citation_verified", unchecked: [] });
    for (const change of [
      { quote: `${citation.quote} Not.` },
      { quote: "Forged.", signedMarkdown: "Forged.", range: undefined },
      { fetchedAt: "2020-01-01T00:00:00Z" },
      { link: citation.link.replace(/\/\/[^/]+/, "//other.test") },
      { proof: [] },
    ])
      expect((await occam.verify({ ...citation, ...change })).verdict).toBe("citation_invalid");
  }

  it("carry the whole page if the receipt signs only its hash, as those of release 0.1.0 do", async () => {
    const root = createTempDirectory();
    cpSync(join(import.meta.dirname, "../../../../test/fixtures/stored-v1"), root, { recursive: true });
    const occam = createLocalClient({ home: join(root, "home") });
    const [{ url, text, citation }] = (await occam.searchSite(join(root, "crawl"), "what does a single cost")).results;
    expect([url, text]).toEqual(["http://ferry.test/fares", expect.stringContaining("A single costs two pounds.")]);
    expect(citation).toMatchObject({
      quote: text,
      fetchedAt: "2027-01-08T11:16:03Z",
      receipt: { toolchain: "occam/0.1.0" },
    });
    await expectTamperingDetected(occam, citation);
    const start = citation.signedMarkdown.indexOf("ounds.");
    const fragment = { quote: "ounds.", link: `${url}#:~:text=ounds.`, range: { start, end: start + 6 } };
    expect((await occam.verify({ ...citation, ...fragment })).verdict).toBe("citation_invalid");
  });

  it("carry only the passage for a long page, and keep the marks that affect its meaning", async () => {
    const sections = Array.from({ length: 40 }, (_, n) => `<h2>Part ${n}</h2><p>${n}: ${FILLER}</p>`).join("");
    const passage = "<p>The quota is <del>not</del> 2<sup>31</sup> rows, says <a href='/x'>the guide</a>.</p>";
    const { origin } = await serveRoutes({ "/": `<title>Guide</title><main>${sections}<h2>End</h2>${passage}</main>` });
    const [occam, outputDirectory] = [createLocalClient(), createTempDirectory()];
    await Array.fromAsync(occam.transcodeMany([`${origin}/`], { outputDirectory }));
    const [{ text, citation }] = (await occam.searchSite(outputDirectory, "quota")).results;
    expect(text).toBe("The quota is ~~not~~ 2^31 rows, says the guide.");
    expect(citation.signedMarkdown).not.toContain(FILLER);
    expect(citation.link).toBe(`${origin}/#:~:text=The%20quota%20is,31%20rows%2C%20says%20the%20guide.`);
    await expectTamperingDetected(occam, citation);
  });
});

// Measures searchSite's ranking on Debian's manuals, and its speed beside MiniSearch. See docs/benchmarks.md.
// `--all` adds the PostgreSQL and Python manuals, and times 10,000 pages instead of 2,000.
// `--cache DIRECTORY` keeps the crawls, and `--errors` lists the questions whose page is not in the first five.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createOccam } from "@occam/core";
import questions from "./site-search-questions.json" with { type: "json" };
import { crawlManual, MANUALS, readPages, writeLargeSite } from "./support/manuals.mjs";
import { createBm25Search, createMiniSearch } from "./support/page-search.mjs";

const { values: flags } = parseArgs({
  options: { all: { type: "boolean" }, errors: { type: "boolean" }, cache: { type: "string" } },
});
const tempDirectory = mkdtempSync(join(tmpdir(), "occam-site-search-"));
const occam = createOccam({ home: tempDirectory, allowPrivateUrls: true });

async function searchUrls(directory, query) {
  const result = await occam.searchSite(directory, query);
  if (!result.ok) throw new Error(result.failure.message);
  return result.results.map(({ url }) => url);
}

async function measureRanking(directories) {
  const table = {};
  for (const [name, directory] of Object.entries(directories)) {
    const pages = readPages(directory);
    const searches = {
      searchSite: (query) => searchUrls(directory, query),
      BM25: createBm25Search(pages),
      MiniSearch: createMiniSearch(pages),
    };
    for (const [half, expectedByQuery] of Object.entries(questions[name])) {
      const rows = [`${name}, ${half}`, `all, ${half}`].map((key) => (table[key] ??= { questions: 0 }));
      for (const [query, expected] of Object.entries(expectedByQuery)) {
        for (const row of rows) row.questions++;
        for (const [system, search] of Object.entries(searches)) {
          const paths = (await search(query)).slice(0, 5).map((url) => new URL(url).pathname.slice(1, -5));
          const rank = paths.findIndex((path) => expected.includes(path));
          if (flags.errors && rank < 0 && system === "searchSite") console.log(`${query}: ${paths.join(" ")}`);
          for (const row of rows) {
            row[`${system} top 5`] = (row[`${system} top 5`] ?? 0) + Number(rank >= 0);
            row[`${system} first`] = (row[`${system} first`] ?? 0) + Number(rank === 0);
          }
        }
      }
    }
  }
  console.table(Object.fromEntries(Object.entries(table).sort()));
}

async function measureTime(work) {
  const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  return { wallMs: performance.now() - startedAt, cpuMs: (user + system) / 1000 };
}

async function measureSpeed(directories) {
  const directory = join(tempDirectory, "large");
  const { pageCount, byteCount } = writeLargeSite(Object.values(directories), directory, flags.all ? 10_000 : 2000);
  const queries = Object.values(questions).flatMap((halves) => Object.keys(halves.heldOut));
  const table = {};
  const getMemoryMb = () => (process.memoryUsage().heapUsed + process.memoryUsage().external) / 2 ** 20;
  const builders = {
    searchSite: () => searchUrls(directory, "index").then(() => (query) => searchUrls(directory, query)),
    MiniSearch: () => createMiniSearch(readPages(directory)),
  };
  for (const [system, buildIndex] of Object.entries(builders)) {
    globalThis.gc();
    const memoryBeforeMb = getMemoryMb();
    let search;
    const indexing = await measureTime(async () => {
      search = await buildIndex();
    });
    globalThis.gc();
    const retainedMb = getMemoryMb() - memoryBeforeMb;
    for (const query of queries.slice(0, 20)) await search(query);
    const times = [];
    for (const query of queries) times.push(await measureTime(() => search(query)));
    const getPercentile = (field, fraction) =>
      Math.round(times.map((time) => time[field]).sort((a, b) => a - b)[Math.floor(fraction * times.length)]);
    table[system] = {
      "index ms": Math.round(indexing.wallMs),
      "index CPU ms": Math.round(indexing.cpuMs),
      "retained MB": Math.round(retainedMb),
      "query median ms": getPercentile("wallMs", 0.5),
      "query p95 ms": getPercentile("wallMs", 0.95),
      "query p95 CPU ms": getPercentile("cpuMs", 0.95),
    };
  }
  console.log(`${pageCount} pages, ${Math.round(byteCount / 2 ** 20)} MB of Markdown`);
  console.table(table);
}

try {
  const directories = {};
  for (const name of Object.keys(MANUALS).slice(0, flags.all ? undefined : 2)) {
    if (!existsSync(MANUALS[name])) {
      console.log(`Skipping ${name}: run "apt-get install ${name}".`);
      continue;
    }
    directories[name] = join(flags.cache ?? tempDirectory, name);
    if (!existsSync(join(directories[name], "llms.txt"))) await crawlManual(occam, name, directories[name]);
  }
  if (Object.keys(directories).length > 0) {
    await measureRanking(directories);
    await measureSpeed(directories);
  }
} finally {
  await occam.close();
  rmSync(tempDirectory, { recursive: true, force: true });
}

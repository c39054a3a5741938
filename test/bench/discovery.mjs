// Measures probe's wall detection and CPU time, and map's time and memory on a large sitemap. See docs/discovery.md.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { createOccam } from "@occam/core";
import { hasCorpus, loadCorpus } from "./support/corpus.mjs";
import { VARIATIONS } from "./support/wall-variations.mjs";

const SITEMAP_URLS = 50_000;
const HTML = { "content-type": "text/html" };

let routes = {};
const server = createServer(({ url }, response) => {
  const { status = 200, headers = HTML, body } = routes[url] ?? routes[url.split("?")[0]] ?? { status: 404 };
  response.writeHead(status, headers).end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;
const origin = `http://${host}`;
const occam = createOccam({ allowPrivateUrls: [host], workers: 0, receipts: false });

const formatPercent = (part, total) => `${((100 * part) / total).toFixed(1)}%`;
const WALL_FLAGS = ["requiresJavascript", "likelyChallenge", "likelyLoginRequired", "likelyPaywall"];
const findWallFlag = (probe) =>
  probe.ok
    ? (WALL_FLAGS.find((name) => probe.classification[name]) ??
      probe.classification.pageClass.match(/^(?:blocked|placeholder)$/)?.[0])
    : probe.failure.code;

async function reportWallDetection() {
  const directory = new URL("../cases/", import.meta.url);
  const cases = readdirSync(directory)
    .filter((file) => /^wall-(?!false)/.test(file))
    .map((file) => JSON.parse(readFileSync(new URL(file, directory), "utf8").replaceAll("{{origin}}", origin)));
  const toSite = (body) => ({
    name: body
      .replace(/<[^>]*>/g, " ")
      .replace(/\s+/g, " ")
      .slice(0, 100),
    start: "/",
    routes: { "/": { body } },
  });
  const sets = {
    cases,
    ...Object.fromEntries(Object.entries(VARIATIONS).map(([kind, all]) => [kind, all.map(toSite)])),
  };
  const rows = {};
  for (const [name, sites] of Object.entries(sets)) {
    let caught = 0;
    for (const site of sites) {
      routes = site.routes;
      if (findWallFlag(await occam.probe(origin + site.start))) caught++;
      else console.log(`missed: ${site.name}`);
    }
    rows[name] = { pages: sites.length, caught };
  }
  const total = (field) => Object.values(rows).reduce((sum, row) => sum + row[field], 0);
  console.log(`Walls and shells caught: ${formatPercent(total("caught"), total("pages"))} (model-written pages)`);
  console.table(rows);
}

async function reportFalsePositives() {
  const { pages } = await loadCorpus();
  const cpuMs = { probe: 0, transcode: 0 };
  const measureCall = async (name, options) => {
    const before = process.cpuUsage();
    const result = await occam[name](`${origin}/`, options);
    const { user, system } = process.cpuUsage(before);
    cpuMs[name] += (user + system) / 1000;
    return result;
  };
  const falsePositives = [];
  let count = 0;
  for (const page of pages.filter(hasContent)) {
    routes = { "/": { body: page.bytes } };
    // Alternate the order, so that neither operation always pays for the other's garbage collection.
    if (count++ % 2) await measureCall("transcode", { backendPolicy: "http" });
    const wallFlag = findWallFlag(await measureCall("probe"));
    if (count % 2) await measureCall("transcode", { backendPolicy: "http" });
    if (wallFlag) falsePositives.push(`${page.set}/${page.id} ${wallFlag}`);
  }
  console.log(
    `False positives on ${count} real pages with content: ${formatPercent(falsePositives.length, count)}`,
    falsePositives,
  );
  const [probe, transcode] = [cpuMs.probe, cpuMs.transcode].map((ms) => Number((ms / count).toFixed(1)));
  console.table({ "CPU ms per page": { probe, transcode, share: formatPercent(cpuMs.probe, cpuMs.transcode) } });
}

const hasContent = (page) => Boolean(page.text?.trim() || page.with?.length);

/** Runs in a child process, so that the peak memory excludes the corpus. */
async function reportSitemap() {
  const createEntry = (_, i) =>
    `<url><loc>${origin}/berths/${i % 97}/berth-${i}</loc><lastmod>2025-03-04</lastmod></url>\n`;
  const body = `<urlset>${Array.from({ length: SITEMAP_URLS }, createEntry).join("")}</urlset>`;
  routes = { "/sitemap.xml": { headers: { "content-type": "application/xml" }, body } };
  const program = `
    const { createOccam } = await import(${JSON.stringify(import.meta.resolve("@occam/core"))});
    const { getPeakMib } = await import(${JSON.stringify(import.meta.resolve("./support/process.mjs"))});
    const [start, cpu, idle] = [performance.now(), process.cpuUsage(), process.memoryUsage.rss()];
    const { links } = await createOccam({ allowPrivateUrls: ["${host}"] })
      .map("${origin}", { source: "sitemap", focusQuery: "berth ${SITEMAP_URLS - 1}" });
    const { user, system } = process.cpuUsage(cpu);
    console.log(JSON.stringify({ ms: Math.round(performance.now() - start), "CPU ms": Math.round((user + system) / 1000),
      "MiB before": idle >> 20, "peak MiB": Math.round(getPeakMib()), first: links[0].path }));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program]);
  console.table({ [`${SITEMAP_URLS} URLs, ranked`]: JSON.parse(stdout) });
}

await reportSitemap();
await reportWallDetection();
if (hasCorpus) await reportFalsePositives();
await occam.close();
server.close();

// Soak test with errors and aborts: heap, sockets and file descriptors must not grow. `soak 5000` sets the count.
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { createOccam } from "@occam/core";
import { SCHEMAS, SIZED_DOCUMENTS, SIZED_PAGES } from "./support/sized-inputs.mjs";
import { createFramedPage, createPage, createPaginatedPage, getPageNumber } from "./support/text.mjs";

const READS = Number(process.argv[2] ?? 50_000);
const ROUNDS = 10;
const CONCURRENCY = 16;
const MAX_GROWTH = { "heap MiB": 5, sockets: 2 * CONCURRENCY, descriptors: 4 * CONCURRENCY };

const createHandler = (type, body, headers) => (response, n) =>
  response.writeHead(200, { "content-type": type, ...headers }).end(body(n, response.req.url));
const createHtml = (n) => createPage(`<h2>Berth ${n}</h2><p>See <a href="/page/${n + 1}">the next berth</a>.</p>`);
const createFeed = (n) => `<rss><channel><title>Tides</title><item><title>Day ${n}</title></item></channel></rss>`;
const writePartialBody = (response, then) =>
  response.writeHead(200, { "content-length": 99_999 }).write("<p>Berth", then);

function createDocumentScenario(name) {
  const { headers, body } = SIZED_DOCUMENTS[name](25);
  return { reply: createHandler(headers["content-type"], () => body), outcome: "ok" };
}
const DOCUMENT_NAMES = ["csv: rows", "docx: paragraphs", "xlsx: rows", "pptx: slides", "epub: chapters", "pdf: pages"];

/** For each scenario, the server's handler, the expected outcome and, unless it is `transcode`, the call. */
const SCENARIOS = {
  page: { reply: createHandler("text/html", createHtml), outcome: "ok" },
  shaped: {
    reply: createHandler("text/html", createHtml),
    outcome: "ok",
    options: { maxTokens: 128, focusQuery: "berth" },
  },
  gzip: {
    reply: createHandler("text/html", (n) => gzipSync(createHtml(n)), { "content-encoding": "gzip" }),
    outcome: "ok",
  },
  text: { reply: createHandler("text/markdown", (n) => `# Berth ${n}\n\nKept clear.`), outcome: "ok" },
  feed: { reply: createHandler("application/rss+xml", createFeed), outcome: "ok" },
  ...Object.fromEntries(DOCUMENT_NAMES.map((name) => [name.split(":")[0], createDocumentScenario(name)])),
  corruptArchive: {
    reply: createHandler("application/zip", () => SIZED_DOCUMENTS["xlsx: rows"](25).body.subarray(0, 500)),
    outcome: "extraction_failed",
  },
  paginated: {
    reply: createHandler("text/html", (_, url) => createPaginatedPage(getPageNumber(url))),
    outcome: "ok",
    options: { paginationLimit: 2 },
  },
  framed: { reply: createHandler("text/html", (n) => createFramedPage(`/page/${n}`, 2)), outcome: "ok" },
  extract: {
    reply: createHandler("text/html", () => SIZED_PAGES.cards(5)),
    outcome: "ok",
    call: (url, options) => occam.extract(url, SCHEMAS.array, options),
  },
  searchSite: {
    reply: createHandler("text/html", createHtml),
    outcome: "ok",
    call: (url, options) => occam.searchSite(new URL("0", url).href, "ferry", { ...options, maxPages: 1 }),
  },
  redirect: {
    reply: (response, n) => response.writeHead(302, { location: `/page/${n}`, "set-cookie": `n=${n}` }).end(),
    outcome: "ok",
  },
  missing: { reply: (response) => response.writeHead(404).end("Not found"), outcome: "http_404" },
  shell: {
    reply: createHandler("text/html", () => '<div id="root"></div><script src="/a.js"></script>'),
    outcome: "thin_extract",
  },
  corrupt: { reply: createHandler("text/html", createHtml, { "content-encoding": "gzip" }), outcome: "network_error" },
  truncated: { reply: (response) => writePartialBody(response, () => response.socket.end()), outcome: "network_error" },
  reset: {
    reply: (response) => writePartialBody(response, () => response.socket.resetAndDestroy()),
    outcome: "network_error",
  },
  abortedWaiting: { reply: (_, n) => abortControllers.get(n)?.abort(), outcome: "AbortError" },
  abortedReading: {
    reply: (response, n) => writePartialBody(response, () => abortControllers.get(n)?.abort()),
    outcome: "AbortError",
  },
};
const names = Object.keys(SCENARIOS);
const abortControllers = new Map();

const server = createServer(({ url }, response) => {
  const [, name, n] = url.split("/");
  (SCENARIOS[name] ?? SCENARIOS.missing).reply(response, Number.parseInt(n, 10));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;
const home = mkdtempSync(join(tmpdir(), "occam-soak-"));
const occam = createOccam({ home, allowPrivateUrls: [host] });
// One signal for the process lifetime, as in a server, exposes leaked abort listeners.
const sharedController = new AbortController();
const unexpectedCounts = {};

async function runScenario(n) {
  const name = names[n % names.length];
  const { options, outcome: expected, call = occam.transcode } = SCENARIOS[name];
  if (expected === "AbortError") abortControllers.set(n, new AbortController());
  const { signal } = abortControllers.get(n) ?? sharedController;
  const outcome = await call(`http://${host}/${name}/${n}`, { backendPolicy: "http", signal, ...options }).then(
    (result) => result.failure?.code ?? "ok",
    (error) => error.name,
  );
  abortControllers.delete(n);
  if (outcome !== expected)
    unexpectedCounts[`${name}: ${outcome}`] = (unexpectedCounts[`${name}: ${outcome}`] ?? 0) + 1;
}

async function sampleResources() {
  await setTimeout(200);
  globalThis.gc();
  return {
    "heap MiB": Number((process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)),
    "RSS MiB": process.memoryUsage.rss() >> 20,
    sockets: await new Promise((resolve) => server.getConnections((_, count) => resolve(count))),
    descriptors: process.platform === "win32" ? 0 : readdirSync("/dev/fd").length,
  };
}

const samples = {};
let next = 0;
for (let round = 1; round <= ROUNDS; round++) {
  const runWorker = async () => {
    while (next < (READS * round) / ROUNDS) await runScenario(next++);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, runWorker));
  samples[`${next} reads`] = await sampleResources();
}
await occam.close();
console.table({ ...samples, closed: await sampleResources() });
server.close();
server.closeAllConnections();
rmSync(home, { recursive: true });

// The first round loads and compiles the code.
const [, warm, ...rest] = Object.values(samples);
const grownMetrics = Object.keys(MAX_GROWTH).filter((name) => rest.at(-1)[name] - warm[name] > MAX_GROWTH[name]);
console.log(
  grownMetrics.length > 0 ? `Grew: ${grownMetrics.join(", ")}.` : "Flat.",
  "Unexpected outcomes:",
  unexpectedCounts,
);
if (grownMetrics.length > 0 || Object.keys(unexpectedCounts).length > 0) process.exitCode = 1;

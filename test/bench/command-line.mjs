// Compares startup with Defuddle's CLI and the Readability stack, then times every operation at two input sizes,
// through the SDK, the command line, MCP and the HTTP server.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { createOccam } from "@occam/core";
import { operations } from "@occam/core/operations";
import { createMcpServer } from "@occam/mcp";
import { startServer } from "@occam/server";
import { root } from "../../scripts/workspace.mjs";
import { createGuide, QUOTE } from "./support/guide.mjs";
import { measureTime } from "./support/process.mjs";
import { SCHEMAS, SIZED_DOCUMENTS, SIZED_PAGES } from "./support/sized-inputs.mjs";
import { computeMedian, roundTo } from "./support/statistics.mjs";
import { createFramedPage, createPaginatedPage, getPageNumber } from "./support/text.mjs";

const OCCAM = join(root, "packages/cli/dist/occam.js");
const DEFUDDLE = join(root, "node_modules/defuddle/dist/cli.js");
const SIZES = { small: 1, "10×": 10 };

const home = mkdtempSync(join(tmpdir(), "occam-bench-"));
const writeTempFile = (name, text) => {
  writeFileSync(join(home, name), text);
  return join(home, name);
};

const REPORT_CPU = writeTempFile(
  "cpu.cjs",
  `process.on("exit", () => { const { user, system } = process.cpuUsage(); console.error("\\n" + (user + system)); });`,
);

/** Returns the wall and CPU milliseconds of one Node process. Rejects on a non-zero exit code. */
async function measureProcess(args, env) {
  const start = performance.now();
  const options = { cwd: root, env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
  const { stderr } = await promisify(execFile)(process.execPath, ["--require", REPORT_CPU, ...args], options);
  return { wall: performance.now() - start, cpu: Number(stderr.trim().split("\n").pop()) / 1000 };
}

/** Interleaves the runs, so that machine load affects both sides equally. */
async function compareProcesses(occamArgs, peerArgs, rounds) {
  const runs = [];
  for (let i = 0; i < rounds; i++) runs.push([await measureProcess(occamArgs), await measureProcess(peerArgs)]);
  const getMedian = (side, measure) => computeMedian(runs.map((pair) => pair[side][measure]));
  return {
    "Occam ms": roundTo(getMedian(0, "wall")),
    "peer ms": roundTo(getMedian(1, "wall")),
    ratio: roundTo(getMedian(0, "wall") / getMedian(1, "wall"), 2),
    "Occam CPU": roundTo(getMedian(0, "cpu")),
    "peer CPU": roundTo(getMedian(1, "cpu")),
    "CPU ratio": roundTo(getMedian(0, "cpu") / getMedian(1, "cpu"), 2),
  };
}

async function reportStartup() {
  const createImportArgs = (...names) => [
    "--input-type=module",
    "--eval",
    names.map((name) => `import "${name}";`).join(""),
  ];
  const compareConversion = (file, rounds) =>
    compareProcesses([OCCAM, file], [DEFUDDLE, "parse", file, "--markdown"], rounds);
  const stack = createImportArgs("@mozilla/readability", "linkedom", "turndown");
  const rows = {
    "import, beside Readability + linkedom + Turndown": await compareProcesses(
      createImportArgs("@occam/core"),
      stack,
      9,
    ),
    "examples/sample.html, beside Defuddle": await compareConversion(join(root, "examples/sample.html"), 9),
  };
  for (const sections of [20, 200]) {
    const html = createGuide(sections);
    rows[`${html.length >> 10} KB, beside Defuddle`] = await compareConversion(writeTempFile("page.html", html), 5);
  }
  console.log("Whole processes, median. A ratio below 1 means that Occam is faster.");
  console.table(rows);
}

// /<n>/ is a site of 10n pages with 20 sections each; its index has 20n sections. /search returns 2n results.
const pages = Object.fromEntries(Object.values(SIZES).map((n) => [n, createGuide(20 * n, 10 * n)]));
const plain = createGuide(20);
const DOCUMENTS = {
  csv: "csv: rows",
  docx: "docx: paragraphs",
  xlsx: "xlsx: rows",
  pptx: "pptx: slides",
  pdf: "pdf: pages",
};
const toHtmlResponse = (body) => ({ headers: { "content-type": "text/html" }, body });
const createResources = (n) => ({
  cards: toHtmlResponse(SIZED_PAGES.cards(50 * n)),
  framed: toHtmlResponse(createFramedPage(`/${n}/frame`, 1)),
  "frame-0": toHtmlResponse(pages[n]),
  ...Object.fromEntries(Object.entries(DOCUMENTS).map(([format, name]) => [format, SIZED_DOCUMENTS[name](100 * n)])),
});
const resources = Object.fromEntries(Object.values(SIZES).map((n) => [n, createResources(n)]));
const server = createServer(({ url }, response) => {
  const [, n, rest] = url.match(/^\/(\d+)\/(.*)/) ?? [];
  if (!n) return response.writeHead(404).end();
  const resource = rest.startsWith("paginated")
    ? toHtmlResponse(createPaginatedPage(getPageNumber(url)))
    : resources[n][rest];
  if (resource) return response.writeHead(200, resource.headers).end(resource.body);
  if (!rest.startsWith("search")) return response.setHeader("content-type", "text/html").end(rest ? plain : pages[n]);
  const results = Array.from({ length: 2 * n }, (_, i) => ({ url: `${origin}/${n}/page-${i}`, title: `Page ${i}` }));
  response.setHeader("content-type", "application/json").end(JSON.stringify({ results }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;
const origin = `http://${host}`;

/** Maps each operation, with an optional variant, to its method arguments and, if they differ, its CLI arguments. */
async function createCalls(n, occam) {
  const url = `${origin}/${n}/`;
  const urls = Array.from({ length: 10 * n }, (_, i) => `${url}page-${i}`);
  const page = JSON.stringify(await occam.transcode(url, { jsonBlocks: true }));
  const contentSelectors = ["article", ...Array.from({ length: 2 * n }, (_, i) => `#part-${i}`)];
  const extract = { contentSelectors };
  const playbook = JSON.stringify({ schema_version: "1.0", id: "guide", hosts: ["127.0.0.1"], extract });
  const createOutputArgs = () => ["--out", mkdtempSync(join(home, "out-"))];
  const schema = { headings: { selector: "h2", multiple: true } };
  return {
    transcode: [[url]],
    "transcode frames": [[`${url}framed`]],
    "transcode pagination": [
      [`${url}paginated`, { paginationLimit: 2 * n }],
      () => [`${url}paginated`, "--pagination-limit", String(2 * n)],
    ],
    ...Object.fromEntries(Object.keys(DOCUMENTS).map((format) => [`transcode ${format}`, [[url + format]]])),
    extract: [
      [`${url}cards`, SCHEMAS.array],
      () => [`${url}cards`, "--schema", writeTempFile("schema.json", JSON.stringify(SCHEMAS.array))],
    ],
    searchSite: [[url, "tide tables"]],
    convert: [[pages[n]], () => [writeTempFile("page.html", pages[n])]],
    probe: [[url]],
    map: [[url]],
    digest: [[[url]]],
    search: [["tides", { maxResults: 2 * n }], () => ["tides", "--max-results", String(2 * n)]],
    verify: [[page], () => [writeTempFile("page.json", page)]],
    claimCheck: [[url, QUOTE]],
    datasetExport: [[urls.slice(0, 2 * n)]],
    extractKnowledge: [[url, { schema }], () => [url, "--schema", JSON.stringify(schema)]],
    crawl: [[url], () => [url, ...createOutputArgs()]],
    transcodeMany: [[urls], () => [writeTempFile("urls.txt", urls.join("\n")), ...createOutputArgs()]],
    watch: [[url]],
    inspect: [[url]],
    healPlaybook: [[url]],
    lintPlaybook: [[playbook]],
    // These run last, because a saved playbook would apply to the other calls.
    savePlaybook: [[url, playbook]],
    resolvePlaybook: [[url]],
  };
}

/** Returns the median CPU milliseconds of a warm call, which include those of the loopback site. */
async function measureWarmCall(call) {
  const times = [];
  for (let i = 0; i < 4; i++) times.push((await measureTime(call)).cpuMs);
  return computeMedian(times.slice(1));
}

async function callMethod(occam, name, args) {
  const returnValue = occam[name](...args);
  for await (const result of Symbol.asyncIterator in returnValue ? returnValue : [returnValue]) {
    if (!result.ok) throw new Error(`${name}: ${result.failure.message}`);
  }
}

const convertCase = (name, separator) => name.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase());

/** Maps the method arguments of an operation to the input of its tool. */
const TOOL_INPUTS = {
  transcode: (url, { paginationLimit } = {}) => ({ url, pagination_limit: paginationLimit }),
  extract: (url, schema) => ({ url, schema }),
  searchSite: (url, query) => ({ url, query }),
  probe: (url) => ({ url }),
  map: (url) => ({ url }),
  digest: (urls) => ({ urls }),
  search: (query, { maxResults }) => ({ query, max_results: maxResults }),
  claimCheck: (url, claim) => ({ url, claim }),
  datasetExport: (urls) => ({ urls }),
};

/** Maps the method arguments of an operation to the server's route and request body. */
const SERVER_REQUESTS = {
  // The Firecrawl API has no equivalent of `paginationLimit`.
  transcode: (url, options) => !options && ["scrape", { url }],
  extract: (url, schema) => ["scrape", { url, formats: [{ type: "json", schema }] }],
  map: (url) => ["map", { url }],
  search: (query, { maxResults }) => ["search", { query, limit: maxResults }],
};

async function connectMcpClient(client) {
  const [clientTransport, serverTransport] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ client, profile: "full" }).connect(serverTransport);
  const mcpClient = new Client({ name: "bench", version: "1" });
  await mcpClient.connect(clientTransport);
  return mcpClient;
}

async function callTool(mcpClient, name, input) {
  const { isError, content } = await mcpClient.callTool({ name: `occam_${convertCase(name, "_")}`, arguments: input });
  if (isError) throw new Error(`${name}: ${content[0].text}`);
}

async function callRoute(serverUrl, route, body) {
  const response = await fetch(`${serverUrl}/v2/${route}`, { method: "POST", body: JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route}: ${text}`);
}

async function reportOperations() {
  const rows = Object.fromEntries(operations.map(({ name }) => [name, {}]));
  for (const n of Object.values(SIZES)) {
    const searchUrl = `${origin}/${n}/`;
    const config = { home: join(home, `home-${n}`), allowPrivateUrls: [host], searchProvider: "searxng", searchUrl };
    await using occam = createOccam(config);
    await using apiServer = await startServer({ port: 0, config });
    const mcpClient = await connectMcpClient(occam);
    const env = { OCCAM_SEARCH_PROVIDER: "searxng", OCCAM_SEARCH_URL: searchUrl };
    const flags = ["--home", config.home, "--allow-private-host", host, "--no-browser"];
    for (const [label, [args, getCliArgs = () => args.flat()]] of Object.entries(await createCalls(n, occam))) {
      const [name] = label.split(" ");
      const [toolInput, request] = [TOOL_INPUTS[name]?.(...args), SERVER_REQUESTS[name]?.(...args)];
      const times = {
        SDK: await measureWarmCall(() => callMethod(occam, name, args)),
        CLI: (await measureProcess([OCCAM, convertCase(name, "-"), ...getCliArgs(), ...flags], env)).cpu,
        ...(toolInput && { MCP: await measureWarmCall(() => callTool(mcpClient, name, toolInput)) }),
        ...(request && { server: await measureWarmCall(() => callRoute(apiServer.url, ...request)) }),
      };
      rows[label] ??= {};
      for (const [column, cpuMs] of Object.entries(times))
        rows[label][column] = [...(rows[label][column] ?? []), cpuMs];
    }
    await mcpClient.close();
  }
  const formatTimes = ([small, large]) => `${roundTo(small)}, ${roundTo(large)} (${roundTo(large / small, 1)}×)`;
  for (const row of Object.values(rows)) for (const column in row) row[column] = formatTimes(row[column]);
  console.log("CPU ms on small and 10× input: the median of three warm calls, or one whole process for the CLI.");
  console.table(rows);
}

try {
  if (!process.argv.includes("--operations")) await reportStartup();
  if (!process.argv.includes("--start-up")) await reportOperations();
} finally {
  server.close();
  rmSync(home, { recursive: true, force: true });
}

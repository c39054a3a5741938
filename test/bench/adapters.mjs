// Measures the MCP server's startup time and idle memory, and each adapter's overhead per call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { occamTools as aiTools } from "@occam/ai-sdk";
import { createOccam, estimateTokens } from "@occam/core";
import { occamTools as langchainTools } from "@occam/langchain";
import { createMcpServer } from "@occam/mcp";
import { root } from "../../scripts/workspace.mjs";
import { computeMedian } from "./support/statistics.mjs";

const STARTS = 7;
const CALLS = 60;
const EMPTY_SERVER = `import { McpServer } from "@modelcontextprotocol/server";
  import { serveStdio } from "@modelcontextprotocol/server/stdio";
  serveStdio(() => new McpServer({ name: "empty", version: "1" }, { capabilities: { tools: {} } }));`;

/** A minimal JSON-RPC client, so that the measurements are dominated by the server. */
async function connect(input, output) {
  const lines = createInterface(output)[Symbol.asyncIterator]();
  let id = 0;
  const sendRequest = async (method, params) => {
    input.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  };
  await sendRequest("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "b", version: "1" },
  });
  return sendRequest;
}

async function measureStartup(args) {
  const start = performance.now();
  const child = spawn(process.execPath, args, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const { tools } = await (await connect(child.stdin, child.stdout))("tools/list");
  const wall = performance.now() - start;
  // Reads /proc, so these columns are empty on platforms other than Linux.
  const readProcFile = (file) =>
    process.platform === "linux" ? readFileSync(`/proc/${child.pid}/${file}`, "utf8") : "";
  const cpu = Number.parseInt(readProcFile("schedstat"), 10) / 1e6;
  await setTimeout(300);
  const memory = /VmRSS:\s*(\d+)/.exec(readProcFile("status"))?.[1] / 1024;
  child.stdin.end();
  await once(child, "exit");
  return { wall, cpu, memory, tokens: estimateTokens(JSON.stringify(tools)) };
}

async function reportStartup() {
  const programs = {
    "empty server": ["--input-type=module", "--eval", EMPTY_SERVER],
    "occam-mcp": [join(root, "packages/mcp/dist/occam-mcp.js")],
  };
  const runs = [];
  for (let i = 0; i < STARTS; i++) {
    for (const [name, args] of Object.entries(programs)) runs.push({ name, ...(await measureStartup(args)) });
  }
  const createRow = (name) => {
    const getMedian = (figure) =>
      Math.round(computeMedian(runs.filter((run) => run.name === name).map((run) => run[figure])));
    return {
      "to the tool list (ms)": getMedian("wall"),
      "main thread CPU (ms)": getMedian("cpu"),
      "idle (MB)": getMedian("memory"),
      "list (tokens)": getMedian("tokens"),
    };
  };
  console.table(Object.fromEntries(Object.keys(programs).map((name) => [name, createRow(name)])));
}

/** Memoizes every client method, so that repeated calls measure only the adapter. */
function createMemoizedClient(real) {
  const results = new Map();
  const memoize =
    (name, work) =>
    (...args) => {
      const key = name + JSON.stringify(args);
      if (!results.has(key)) results.set(key, work(...args));
      return results.get(key);
    };
  const memoizeMethods = (methods) =>
    Object.fromEntries(Object.entries(methods).map(([name, work]) => [name, memoize(name, work)]));
  const crawlOnce = memoize("crawl", async (...args) => {
    const crawl = real.crawl(...args);
    const pages = [];
    for await (const page of crawl) pages.push(page);
    return { pages, summary: await crawl.summary };
  });
  const crawl = (...args) => ({
    summary: crawlOnce(...args).then(({ summary }) => summary),
    async *[Symbol.asyncIterator]() {
      yield* (await crawlOnce(...args)).pages;
    },
  });
  const client = { ...memoizeMethods(real), batches: memoizeMethods(real.batches), crawl, fork: () => client };
  return client;
}

/** At `size` 10, the page nearly fills the default token budget. */
function createPage(size) {
  const createRule = (n) =>
    `<h2>Rule ${n}</h2><p>${`Berth ${n} is kept clear for the ferry from dawn until the last crossing. `.repeat(6)}<a href="/${size}/${n}">Berth ${n}</a></p>`;
  return `<title>Harbour rules</title><main><h1>Harbour rules</h1>${Array.from({ length: size * 6 }, (_, n) => createRule(n)).join("")}</main>`;
}

async function createToolInputs(client, origin, size) {
  const url = `${origin}/${size}/`;
  const urls = Array.from({ length: Math.min(size, 8) }, (_, n) => url + n);
  const page = await client.transcode(url);
  const contentSelectors = ["main", ...Array.from({ length: size - 1 }, (_, n) => `#part${n}`)];
  const playbook_json = JSON.stringify({
    schema_version: "1.0",
    id: "harbour",
    hosts: ["127.0.0.1"],
    extract: { contentSelectors },
  });
  const { jobId: job_id } = await client.batches.submit(urls, { maxTokens: 5000 });
  for await (const _ of client.transcodeMany(urls));
  await setTimeout(1000);
  const schema = Object.fromEntries(Array.from({ length: size }, (_, n) => [`field${n}`, { selector: "h2" }]));
  return {
    occam: { url },
    occam_digest: { urls },
    occam_search: { query: "ferry", max_results: size * 2 },
    occam_client_capabilities: {},
    occam_transcode: { url },
    occam_probe: { url },
    occam_map: { url, max_links: 64 },
    occam_extract: { url, schema: JSON.stringify({ properties: { title: { type: "string" } } }) },
    occam_extract_knowledge: { url, schema },
    occam_verify: { receipt: page.receipt, markdown: page.markdown },
    occam_claim_check: { url, claim: "berths are kept clear", max_matches: size },
    occam_dataset_export: { urls },
    occam_playbook_lint: { playbook_json },
    occam_playbook_heal: { url, failure_reason: "thin_extract" },
    occam_playbook_save: { url, playbook_json, verify: false },
    occam_playbook_resolve: { url },
    occam_batch_submit: { urls },
    occam_batch_status: { job_id },
    occam_batch_results: { job_id },
    occam_watch: { url },
    occam_crawl: { url, max_pages: size },
  };
}

async function createAdapters(options) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  await createMcpServer(options).connect(new StdioServerTransport(input, output));
  const sendRequest = await connect(input, output);
  const langchain = Object.fromEntries(langchainTools(options).map((tool) => [tool.name, tool]));
  const ai = aiTools(options);
  return {
    MCP: async (name, args) => (await sendRequest("tools/call", { name, arguments: args })).structuredContent,
    LangChain: async (name, args) =>
      (await langchain[name].invoke({ type: "tool_call", id: "1", name, args })).artifact,
    "AI SDK": (name, args) => ai[name].execute(args, {}),
  };
}

async function measureCpuPerCall(call, name, args) {
  for (let i = 0; i < 10; i++) {
    const result = await call(name, args);
    if (!result.ok) throw new Error(`${name}: ${JSON.stringify(result)}`);
  }
  const before = process.cpuUsage();
  for (let i = 0; i < CALLS; i++) await call(name, args);
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / 1000 / CALLS).toFixed(2));
}

async function reportCallOverhead() {
  const site = createServer(({ url }, response) => {
    const size = Number(url.split("/")[1]);
    response
      .writeHead(size ? 200 : 404, { "content-type": "text/html" })
      .end(size ? createPage(size).replaceAll("Berth", `Berth ${url}`) : "");
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  const hits = Array.from({ length: 20 }, (_, n) => ({
    url: `${origin}/1/${n}`,
    title: `Rule ${n}`,
    snippet: "Berths. ".repeat(20),
  }));
  const home = mkdtempSync(join(tmpdir(), "occam-bench-"));
  const real = createOccam({
    home,
    allowPrivateUrls: [new URL(origin).host],
    search: { name: "list", search: async () => hits },
  });
  const client = createMemoizedClient(real);

  const table = {};
  for (const size of [1, 10]) {
    const inputs = await createToolInputs(client, origin, size);
    for (const [adapter, call] of Object.entries(await createAdapters({ client, tools: Object.keys(inputs) }))) {
      for (const [name, args] of Object.entries(inputs)) {
        table[name] = { ...table[name], [`${adapter} ×${size}`]: await measureCpuPerCall(call, name, args) };
      }
    }
  }
  console.log("CPU added to a call, in ms. MCP includes writing and parsing the JSON at both ends.");
  console.table(table);
  await real.close();
  site.close();
  rmSync(home, { recursive: true, force: true });
}

await reportStartup();
await reportCallOverhead();

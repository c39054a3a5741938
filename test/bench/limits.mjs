// Measures time, peak memory and outcome for input at and over the limits, one process each. See docs/limits.md.
// `limits --all` runs every mode; `limits pdf feed` runs only the inputs whose names contain those words.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createOccam, htmlToMarkdown } from "@occam/core";
import { getPeakMib, measureTime, runInChildProcess } from "./support/process.mjs";
import { CALLS, DOCUMENTS, FEATURE_PAGES, MARKERS, PAGES, SITEMAPS } from "./support/shapes.mjs";
import { SCHEMAS } from "./support/sized-inputs.mjs";
import { createFramedPage, createPage, createPaginatedPage, getPageNumber } from "./support/text.mjs";

const TARGET = { ms: 6000, mib: 1024, growth: 8 };
/** Node's default heap limit in a 1 GB container. */
const HEAP = "--max-old-space-size=512";
/** These inputs stall the response, so they get a short `deadlineMs`. */
const STALLED = /slow body|no response/;
const SHAPING = { maxTokens: 4000, focusQuery: "berth ferry", toc: true, jsonBlocks: true, semanticChunking: true };

const createTranscodeMode = (options) => (occam, url, name) =>
  occam.transcode(url, { backendPolicy: "http", ...options, ...(STALLED.test(name) && { deadlineMs: 3000 }) });
const MODES = {
  auto: (html) => htmlToMarkdown(html),
  full: (html) => htmlToMarkdown(html, { extractor: "full" }),
  shaped: (html) => htmlToMarkdown(html, { extractor: "full", ...SHAPING }),
  pool: createTranscodeMode(),
  inline: createTranscodeMode(),
  readability: createTranscodeMode({ extractor: "readability" }),
  object: (occam, url) => occam.extract(url, SCHEMAS.object, { backendPolicy: "http" }),
  array: (occam, url) => occam.extract(url, SCHEMAS.array, { backendPolicy: "http" }),
  map: (occam, url) => occam.map(url, { source: "sitemap", focusQuery: "berth 49999" }),
  call: (occam, url, name) => CALLS[name](occam, url),
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { all: { type: "boolean" }, mode: { type: "string", multiple: true }, url: { type: "string" } },
});
if (values.url) console.log(JSON.stringify(await measureInput(positionals[0], values.mode[0], values.url)));
else await reportAllInputs();

async function measureInput(name, mode, url) {
  const home = mkdtempSync(join(tmpdir(), "occam-limits-"));
  const occam = createOccam({
    home,
    allowPrivateUrls: [new URL(url).host],
    workers: mode === "inline" ? 0 : undefined,
  });
  const html = /auto|full|shaped/.test(mode) && PAGES[name]();
  const { value: result, ms, cpuMs } = await measureTime(() => MODES[mode](html || occam, url, name));
  const mib = getPeakMib();
  await occam.close();
  rmSync(home, { recursive: true });
  const { failure, markdown = "", partial, verdict, grade } = result;
  const outcome = failure ? [failure.code, failure.reason] : [verdict ?? grade ?? (partial ? "partial" : "ok")];
  const kept = MARKERS.filter((word) => markdown.includes(word));
  const length = markdown.length || JSON.stringify(result).length;
  return { ms, cpuMs, mib, outcome: outcome.join(" ").trim(), kept, length };
}

async function reportAllInputs() {
  let reply;
  const server = createServer(({ url }, response) => {
    const sendHtml = (html) => response.writeHead(200, { "content-type": "text/html" }).end(html);
    if (url.startsWith("/pages/")) sendHtml(createPaginatedPage(getPageNumber(url)));
    else if (url.startsWith("/frames/")) sendHtml(createFramedPage(url, 20));
    else if (url !== "/" && url !== "/sitemap.xml") response.writeHead(404).end();
    else if (typeof reply === "function") reply(response);
    else response.writeHead(200, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const toHtmlResponse = (body) => ({ headers: { "content-type": "text/html; charset=utf-8" }, body });
  const groups = [
    [
      PAGES,
      ["auto", "full", "shaped", "pool", "inline", "readability", "object", "array"],
      (generateInput) => toHtmlResponse(generateInput()),
    ],
    [FEATURE_PAGES, ["pool", "object", "array"], (generateInput) => toHtmlResponse(generateInput())],
    [DOCUMENTS, ["pool", "inline"], (generateInput) => generateInput()],
    [SITEMAPS, ["map"], (generateInput) => generateInput(origin)],
    [CALLS, ["call"], () => toHtmlResponse(createPage(""))],
  ];

  printRow("shape", "mode", "ms", "CPU ms", "MiB", "out/in", "outcome");
  for (const [shapes, all, createResponse] of groups) {
    const modes = values.mode
      ? all.filter((mode) => values.mode.includes(mode))
      : all.slice(0, values.all ? undefined : 1);
    for (const [name, generateInput] of Object.entries(modes.length > 0 ? shapes : {})) {
      if (positionals.length > 0 && !positionals.some((word) => name.includes(word))) continue;
      reply = await createResponse(generateInput);
      for (const mode of modes)
        await reportInput(name, mode, origin, typeof reply.body === "string" ? reply.body : undefined);
    }
  }
  server.close();
  server.closeAllConnections();
}

async function reportInput(name, mode, origin, input) {
  const args = [HEAP, fileURLToPath(import.meta.url), name, "--mode", mode, "--url", `${origin}/`];
  const toCrashOutcome = (error) => ({ outcome: error.killed ? "HUNG" : `CRASHED ${/.*error.*/i.exec(error.stderr)}` });
  const { ms, cpuMs, mib, outcome, kept, length } = await runInChildProcess(args, 120_000).catch(toCrashOutcome);
  const growth = input && mode !== "call" ? length && length / input.length : undefined;
  const isComplete = outcome === "ok" && !/shaped|call|object|array/.test(mode);
  const lost = isComplete ? MARKERS.filter((word) => input?.includes(word) && !kept.includes(word)) : [];
  const violations = [
    Math.min(ms, cpuMs) > TARGET.ms && "SLOW",
    mib > TARGET.mib && "LARGE",
    growth > TARGET.growth && "GROWS",
    lost.length > 0 && `LOST ${lost}`,
  ].filter(Boolean);
  if (/HUNG|CRASHED|internal_error/.test(outcome) || lost.length > 0) process.exitCode = 1;
  const figures = [ms, cpuMs, mib].map((figure) => figure?.toFixed(0));
  printRow(name, mode, ...figures, growth?.toFixed(1), [outcome, ...violations].join("  "));
}

function printRow(name, mode, ...rest) {
  const outcome = rest.pop();
  console.log(`${name.padEnd(38)}${mode.padEnd(12)}${rest.map((cell = "") => cell.padStart(8)).join("")}  ${outcome}`);
}

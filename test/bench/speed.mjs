// Compares the time to convert raw pages with the peers', as each reader's fastest of four rounds.
// Flags: --every N samples every Nth page. BASELINE_BUILD is the path of another built checkout of Occam to include.
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { htmlToMarkdown as convertWithMdream } from "@mdream/js";
import { withMinimalPreset } from "@mdream/js/preset/minimal";
import { htmlToMarkdown } from "@occam/core";
import sniff from "html-encoding-sniffer";
import { loadCorpus } from "./support/corpus.mjs";
import { convertWithReadability } from "./support/peers.mjs";

const ROUND_COUNT = 4;

const { values: flags } = parseArgs({ options: { every: { type: "string", default: "20" } } });
// Every reader receives the same decoded text, so no timing includes decoding.
const pages = (await loadCorpus()).pages
  .filter((_, i) => i % Number(flags.every) === 0)
  .map(({ bytes, url }) => ({ html: legacyHookDecode(bytes, sniff(bytes, { defaultEncoding: "utf-8" })), url }));

const readers = {
  Occam: (html, url) => htmlToMarkdown(html, { url }).markdown,
  "@mdream/js": (html, url) => convertWithMdream(html, withMinimalPreset({ origin: URL.parse(url)?.origin })),
  Readability: convertWithReadability,
};
if (process.env.BASELINE_BUILD) {
  const baseline = await import(
    pathToFileURL(join(resolve(process.env.BASELINE_BUILD), "packages/core/dist/index.js"))
  );
  readers["Occam, baseline"] = (html, url) => baseline.htmlToMarkdown(html, { url }).markdown;
}

function measureRound(convert) {
  const [startedAt, initialUsage] = [performance.now(), process.threadCpuUsage()];
  const outputCount = pages.filter(({ html, url }) => convert(html, url)).length;
  const { user, system } = process.threadCpuUsage(initialUsage);
  return { elapsedMs: performance.now() - startedAt, cpuMs: (user + system) / 1000, outputCount };
}

// A reader's rounds are consecutive, since another's garbage collections make V8 discard its compiled code.
const results = Object.entries(readers).map(([name, convert]) => {
  globalThis.gc?.();
  const rounds = Array.from({ length: ROUND_COUNT }, () => measureRound(convert));
  const findMinimum = (key) => Math.min(...rounds.map((round) => round[key])) / pages.length;
  return { name, elapsedMs: findMinimum("elapsedMs"), cpuMs: findMinimum("cpuMs"), firstRound: rounds[0] };
});

const [occam] = results;
const toRow = ({ elapsedMs, cpuMs, firstRound }) => ({
  "pages with output": firstRound.outputCount,
  "first round, ms a page": Number((firstRound.elapsedMs / pages.length).toFixed(1)),
  "ms a page": Number(elapsedMs.toFixed(1)),
  "Occam's speed ×": Number((elapsedMs / occam.elapsedMs).toFixed(2)),
  "thread CPU ms": Number(cpuMs.toFixed(1)),
  "by CPU ×": Number((cpuMs / occam.cpuMs).toFixed(2)),
});
console.log(`${pages.length} pages; each reader's fastest of ${ROUND_COUNT} rounds`);
console.table(Object.fromEntries(results.map((result) => [result.name, toRow(result)])));

// Compares extraction quality and time with the peers on the labelled corpus, in one run.
// Flags: --every N samples every Nth page; --chart rewrites docs/quality.svg; --no-defuddle skips the slowest peer.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { htmlToMarkdown } from "@occam/core";
import sniff from "html-encoding-sniffer";
import { load } from "../../training/load.mjs";
import { renderScatterChart } from "./support/chart.mjs";
import { loadCorpus } from "./support/corpus.mjs";
import { convertWithDefuddle, convertWithReadability } from "./support/peers.mjs";

const flag = { type: "boolean" };
const { values: flags } = parseArgs({ options: { every: { type: "string" }, chart: flag, "no-defuddle": flag } });
const { pages: all, score } = await loadCorpus();
const pages = all.filter((_, i) => i % Number(flags.every ?? 1) === 0);

// Every extractor receives the same decoded text, so no timing includes decoding.
const readers = {
  Occam: (html, url) => htmlToMarkdown(html, { url }).markdown ?? "",
  Readability: convertWithReadability,
  ...(!flags["no-defuddle"] && { Defuddle: convertWithDefuddle }),
};
const runs = Object.keys(readers).map((name) => ({ name, ms: 0, markdowns: [] }));
// Defuddle logs its extraction errors.
console.error = console.warn = () => {};

// Each extractor processes the whole corpus from a cold start. When interleaved, one's garbage collections make V8
// discard another's compiled code.
for (const run of runs) {
  for (const { bytes, url } of pages) {
    const html = legacyHookDecode(bytes, sniff(bytes, { defaultEncoding: "utf-8" }));
    const startedAt = performance.now();
    run.markdowns.push(await readers[run.name](html, url));
    run.ms += performance.now() - startedAt;
  }
}

// The built-in model was trained on these pages, so quality is measured with the out-of-fold models.
const heldOut = pages.map((await load("held-out")).createHeldOutConverter());
runs[0].markdowns = heldOut.map(({ markdown }) => markdown);

const round = (value, digits = 3) => Number(value.toFixed(digits));
const scoreSet = (set, markdowns) => {
  const isInSet = (_, i) => pages[i].set === set;
  return score(pages.filter(isInSet), markdowns.filter(isInSet));
};
const hasContent = (page) => page.text !== "";
const [summary, byType] = [{}, {}];
for (const { name, ms, markdowns } of runs) {
  const wcxb = scoreSet("wcxb", markdowns);
  const empty = pages.filter((page, i) => hasContent(page) && markdowns[i] === "").length;
  const articles = wcxb.rows.filter(({ type }) => type === "article");
  summary[name] = {
    "wcxb F1": round(wcxb.f1),
    precision: round(wcxb.precision),
    recall: round(wcxb.recall),
    "gutted %": round(100 * wcxb.gutted, 1),
    "refused %": round((100 * empty) / pages.filter(hasContent).length, 1),
    "multilingual F1": round(scoreSet("multilingual", markdowns).snippetF1),
    "ms a page": round(ms / pages.length, 1),
    "speed ×": round(runs[1].ms / ms, 2),
  };
  byType[name] = {
    ...Object.fromEntries(Object.entries(wcxb.byType).map(([type, f1]) => [type, round(f1)])),
    "article precision": round(articles.reduce((sum, row) => sum + row.precision, 0) / articles.length),
  };
}
console.log(`${pages.length} pages; Occam's quality is out of fold`);
console.table(summary);
console.table(byType);

const scoredPages = scoreSet("wcxb", runs[0].markdowns)
  .rows.map(({ f1 }, i) => ({ f1, confidence: heldOut[i].confidence }))
  .filter(({ confidence }) => confidence !== undefined)
  .sort((a, b) => a.confidence - b.confidence);
console.table(
  [0, 1, 2, 3, 4].map((quintile) => {
    const rows = scoredPages.slice((quintile * scoredPages.length) / 5, ((quintile + 1) * scoredPages.length) / 5);
    const computeMean = (key) => round(rows.reduce((sum, row) => sum + row[key], 0) / rows.length);
    return { confidence: computeMean("confidence"), F1: computeMean("f1") };
  }),
);

if (flags.chart) {
  const points = Object.entries(summary).map(([name, row]) => ({ name, x: row["ms a page"], y: row["wcxb F1"] }));
  writeFileSync(
    "docs/quality.svg",
    renderScatterChart(points, "Milliseconds a page (less is better)", "F1 on WCXB pages"),
  );
}

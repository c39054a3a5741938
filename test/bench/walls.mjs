// Measures walls returned as content, and content rejected as a wall, beside Readability and Defuddle. See docs/walls.md.
// It reads a sample of the content pages, and a smaller one with the slower peers; `--all` reads every page.
import { htmlToMarkdown } from "@occam/core";
import { load } from "../../training/load.mjs";
import { loadCorpus } from "./support/corpus.mjs";
import { convertWithDefuddle, convertWithReadability } from "./support/peers.mjs";
import { computeMedian } from "./support/statistics.mjs";

const readsAll = process.argv.includes("--all");
const CONTENT_STRIDE = readsAll ? 1 : 4;
const PEER_STRIDE = readsAll ? 1 : 15;

const { pages } = await loadCorpus(["walls", "wcxb", "multilingual", "products"]);
const walls = pages.filter(({ set }) => set === "walls");
// An empty label marks a script shell.
const contentPages = pages.filter(({ set, text }, i) => set !== "walls" && text !== "" && i % CONTENT_STRIDE === 0);
const acceptedPages = new Set([...walls, ...contentPages].filter(({ bytes }) => htmlToMarkdown(bytes).ok));

// The peers have no failure result, so empty output counts as a rejection.
const READERS = {
  Occam: (page) => acceptedPages.has(page),
  Readability: ({ bytes }) => convertWithReadability(bytes.toString()).trim() !== "",
  Defuddle: async ({ bytes, url }) => (await convertWithDefuddle(bytes.toString(), url)).trim() !== "",
};

const formatPercent = (part, total) => `${((100 * part) / total).toFixed(1)}%`;

async function reportErrors(title, samples, { getKind, shouldAccept, peerStride }) {
  const rows = {};
  for (const [name, isAccepted] of Object.entries(READERS)) {
    const results = [];
    for (const page of samples.filter((_, i) => name === "Occam" || i % peerStride === 0))
      results.push({ kind: getKind(page), isError: (await isAccepted(page)) !== shouldAccept });
    for (const [kind, members] of [...Map.groupBy(results, ({ kind }) => kind), ["all", results]]) {
      const errorCount = members.filter(({ isError }) => isError).length;
      rows[kind] = {
        ...rows[kind],
        [name]: `${errorCount}/${members.length} (${formatPercent(errorCount, members.length)})`,
      };
    }
  }
  console.log(title);
  console.table(rows);
}

await reportErrors(
  "Walls returned as content. Occam is trained on these; `npm run train:walls` cross-validates.",
  walls,
  {
    getKind: ({ kind }) => kind,
    shouldAccept: false,
    peerStride: 1,
  },
);
await reportErrors("Content pages rejected", contentPages, {
  getKind: ({ type, set }) => type ?? set,
  shouldAccept: true,
  peerStride: PEER_STRIDE,
});

const { measureModelCost } = await load("walls/measure-cost");
const costSample = contentPages.filter((page) => acceptedPages.has(page));
// The first pass warms up the compiler.
measureModelCost(costSample.slice(0, 150));
const costs = measureModelCost(costSample);
const sumField = (field) => costs.reduce((sum, cost) => sum + cost[field], 0);
const medianShare = computeMedian(costs.map(({ modelMs, totalMs }) => modelMs / totalMs));
console.log(
  `The model's share of conversion time on ${costs.length} pages: ${formatPercent(sumField("modelMs"), sumField("totalMs"))} in total, ${formatPercent(medianShare, 1)} for the median page`,
);

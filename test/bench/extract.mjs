// Accuracy of `extractFromHtml` on labelled pages, its CPU time against `htmlToMarkdown`, and its growth with records.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { extractFromHtml, htmlToMarkdown } from "@occam/core";
import { corpusDirectory, loadCorpus } from "./support/corpus.mjs";
import { computeMedian, roundTo } from "./support/statistics.mjs";

const [string, number] = [{ type: "string" }, { type: "number" }];
const SCHEMAS = {
  products: { properties: { price: number, sku: string, availability: { enum: ["InStock", "OutOfStock"] } } },
  records: { items: { properties: { name: string, price: number } } },
};
const ROUND_COUNT = 3;

function measureCpuMs(work) {
  const before = process.threadCpuUsage();
  work();
  const { user, system } = process.threadCpuUsage(before);
  return (user + system) / 1000;
}

const { pages } = await loadCorpus(Object.keys(SCHEMAS));
const { scoreProducts, scoreRecords } = await import(pathToFileURL(join(corpusDirectory, "score-facts.mjs")).href);
const extractPage = ({ bytes, set, url }) => extractFromHtml(bytes, SCHEMAS[set], { url }).data;
const { products, records } = Object.groupBy(pages, ({ set }) => set);
const scores = {
  ...scoreProducts(products, products.map(extractPage)),
  records: scoreRecords(records, records.map(extractPage)),
};
console.table(
  Object.entries(scores).map(([field, { f1, precision, recall }]) => ({
    field,
    f1: roundTo(f1, 3),
    precision: roundTo(precision, 3),
    recall: roundTo(recall, 3),
  })),
);

for (const [set, setPages] of Object.entries({ products, records })) {
  const ratios = Array.from({ length: ROUND_COUNT }, () => {
    let [extractMs, markdownMs] = [0, 0];
    for (const page of setPages) {
      markdownMs += measureCpuMs(() => htmlToMarkdown(page.bytes, { url: page.url }));
      extractMs += measureCpuMs(() => extractPage(page));
    }
    return extractMs / markdownMs;
  });
  console.log(`${set}: ${roundTo(computeMedian(ratios), 2)} times the CPU time of htmlToMarkdown`);
}

const renderCard = (_, i) =>
  `<li class="card"><h3><a href="/p/${i}">Bracket ${i}</a></h3><p class="price">$${i}.50</p></li>`;
for (const recordCount of [1000, 4000, 16_000]) {
  const html = `<title>Brackets</title><h1>Brackets</h1><ul>${Array.from({ length: recordCount }, renderCard).join("")}</ul>`;
  let foundCount;
  const extractMs = measureCpuMs(() => {
    foundCount = extractFromHtml(html, SCHEMAS.records).data.length;
  });
  const ratio = roundTo(extractMs / measureCpuMs(() => htmlToMarkdown(html)), 2);
  console.log(
    `${foundCount} of ${recordCount} records: ${roundTo((1000 * extractMs) / recordCount)} µs each, ${ratio} times htmlToMarkdown`,
  );
}

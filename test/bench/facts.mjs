// Shares of prices, records, captions and images that reach the Markdown. Flag: --peers adds Readability and Defuddle.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { load } from "../../training/load.mjs";
import { corpusDirectory, loadCorpus } from "./support/corpus.mjs";
import { convertWithDefuddle, convertWithReadability } from "./support/peers.mjs";

const { values: flags } = parseArgs({ options: { peers: { type: "boolean" } } });
const { pages, visibleText } = await loadCorpus(["products", "records", "wcxb"]);
const { scorePriceInMarkdown, scoreRecordsInMarkdown } = await import(
  pathToFileURL(join(corpusDirectory, "score-facts.mjs")).href
);
const { products, records, wcxb } = Object.groupBy(pages, ({ set }) => set);
const { listLabelledFigures } = await load("figures");
const articles = wcxb
  .filter(({ type }) => type === "article")
  .map((page) => ({ ...page, ...listLabelledFigures(page) }))
  .filter(({ captions, imagePaths }) => captions.length + imagePaths.length > 0);

const convertHeldOut = (await load("held-out")).createHeldOutConverter();
const decoder = new TextDecoder();
const readers = {
  Occam: (page) => convertHeldOut(page).markdown,
  ...(flags.peers && {
    Readability: ({ bytes }) => convertWithReadability(decoder.decode(bytes)),
    Defuddle: ({ bytes, url }) => convertWithDefuddle(decoder.decode(bytes), url),
  }),
};
// Defuddle logs its extraction errors.
console.error = console.warn = () => {};

const normalizeText = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const computeShare = (results) => results.filter(Boolean).length / results.length;

/** A caption counts by its first 40 letters, since a credit or a button may follow them. */
function matchCaptions({ captions }, markdown) {
  const text = normalizeText(visibleText(markdown));
  return captions.flatMap((caption) => normalizeText(caption).slice(0, 40) || []).map((start) => text.includes(start));
}

const matchImages = ({ imagePaths }, markdown) =>
  imagePaths.map((path) => markdown.replaceAll("\\", "").includes(path));

const summary = {};
for (const [name, convertPage] of Object.entries(readers)) {
  const convertPages = (subset) => Array.fromAsync(subset, convertPage);
  const { recall, pricedRecall } = scoreRecordsInMarkdown(records, await convertPages(records));
  const markdowns = await convertPages(articles);
  const figures = {
    price: scorePriceInMarkdown(products, await convertPages(products)).recall,
    records: recall,
    "with price": pricedRecall,
    captions: computeShare(articles.flatMap((page, i) => matchCaptions(page, markdowns[i]))),
    images: computeShare(articles.flatMap((page, i) => matchImages(page, markdowns[i]))),
  };
  summary[name] = Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(3))]));
}
console.log(
  `${products.length} products, ${records.length} listings, ${articles.length} articles; Occam is out of fold`,
);
console.table(summary);

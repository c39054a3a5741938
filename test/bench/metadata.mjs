// Accuracy of `title`, `meta.author` and `meta.publishedAt`. `npm run train:metadata` prints the held-out figures.
import { htmlToMarkdown } from "@occam/core";
import { loadMetadataCorpus } from "./support/metadata-corpus.mjs";

const { pages, summarizePages } = await loadMetadataCorpus();
for (const page of pages) {
  const { title, meta } = htmlToMarkdown(page.bytes, { url: page.url });
  page.predicted = { title, author: meta?.author, published: meta?.publishedAt };
}
console.table({ "training pages": summarizePages(pages) });

// Counts the pages of the corpus that are reported as partial, by reason. `--list` prints them, to judge the precision.
import { htmlToMarkdown } from "@occam/core";
import { loadCorpus } from "./support/corpus.mjs";

const { pages } = await loadCorpus();
const results = pages
  .map((page) => ({ page, result: htmlToMarkdown(page.bytes, { url: URL.canParse(page.url) ? page.url : undefined }) }))
  .flatMap(({ page, result }) => (result.ok ? { page, partial: result.partial ?? [] } : []));

const countPages = (group, predicate) => group.filter(({ partial }) => partial.some(predicate)).length;
const reasons = [...new Set(results.flatMap(({ partial }) => partial.map(({ reason }) => reason)))].sort();
const groups = [...Map.groupBy(results, ({ page }) => page.type ?? page.set), ["all", results]];
console.table(
  Object.fromEntries(
    groups.map(([type, group]) => [
      type,
      {
        pages: group.length,
        partial: countPages(group, () => true),
        ...Object.fromEntries(reasons.map((name) => [name, countPages(group, ({ reason }) => reason === name)])),
      },
    ]),
  ),
);

if (process.argv.includes("--list"))
  for (const { page, partial } of results)
    if (partial.length > 0) console.log(page.set, page.id, page.url, JSON.stringify(partial));

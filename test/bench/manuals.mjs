// Measures chunks, anchors and sections on Debian's manuals. `--all` reads every page. See docs/benchmarks.md.
import { existsSync, globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { htmlToMarkdown } from "@occam/core";
import { MEASURES, scoreManualPage } from "./support/manual-scores.mjs";
import { MANUALS } from "./support/manuals.mjs";

const SAMPLE_SIZE = 60;
/** Generated indexes, which have links and no prose. */
const INDEX_PAGE = /index|crossref|^search|^contents|^requirements|^sitemap|^doc_/;
const listsErrors = process.argv.includes("--errors");

const table = {};
for (const [name, directory] of Object.entries(MANUALS)) {
  if (!existsSync(directory)) {
    console.log(`Skipping ${name}: run "apt-get install ${name}".`);
    continue;
  }
  const files = globSync(`${directory}/**/*.html`)
    .filter((file) => !INDEX_PAGE.test(basename(file)))
    .sort();
  const step = process.argv.includes("--all") ? 1 : Math.ceil(files.length / SAMPLE_SIZE);
  const pages = files.filter((_, i) => i % step === 0);
  const checks = pages.flatMap((file) => {
    const html = readFileSync(file, "utf8");
    const convert = (options) => htmlToMarkdown(html, { url: `https://manual.example${file}`, ...options });
    return scoreManualPage(html, convert).map((check) => ({ ...check, file }));
  });
  for (const { measure, passed, file, detail } of listsErrors ? checks : [])
    if (!passed) console.log(measure, basename(file), JSON.stringify(detail));
  table[name] = { pages: pages.length };
  for (const measure of MEASURES) {
    const all = checks.filter((check) => check.measure === measure);
    const percentage = (100 * all.filter(({ passed }) => passed).length) / all.length;
    table[name][measure] = all.length > 0 ? `${percentage.toFixed(1)}% of ${all.length}` : "";
  }
}
console.table(table);

// Measures the CPU time of ten times the input, for each HTML feature and document format. See docs/limits.md.
// `growth cards xlsx` runs only the rows whose names contain those words; `--count` sets the smaller size.
import { parseArgs } from "node:util";
import { createOccam, extractFromHtml, htmlToMarkdown } from "@occam/core";
import { measureTime } from "./support/process.mjs";
import { SCHEMAS, SIZED_DOCUMENTS, SIZED_PAGES } from "./support/sized-inputs.mjs";
import { computeMedian, roundTo } from "./support/statistics.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "500" } },
});
const url = "https://harbour.example/rules";
await using occam = createOccam({ workers: 0 });
const READERS = [
  [SIZED_PAGES, "convert", (html) => htmlToMarkdown(html, { url })],
  [SIZED_PAGES, "extract object", (html) => extractFromHtml(html, SCHEMAS.object, { url })],
  [SIZED_PAGES, "extract array", (html) => extractFromHtml(html, SCHEMAS.array, { url })],
  [
    SIZED_DOCUMENTS,
    "convert",
    ({ body, headers }) => occam.convert(Buffer.from(body), { contentType: headers["content-type"] }),
  ],
];

const rows = {};
for (const [inputs, mode, readInput] of READERS) {
  for (const [shape, generateInput] of Object.entries(inputs)) {
    const name = `${shape}, ${mode}`;
    if (positionals.length > 0 && !positionals.some((word) => name.includes(word))) continue;
    const [smallInput, largeInput] = [1, 10].map((factor) => generateInput(factor * values.count));
    await readInput(smallInput);
    const small = await measureTime(() => readInput(smallInput));
    const large = await measureTime(() => readInput(largeInput));
    rows[name] = {
      "CPU ms": roundTo(small.cpuMs),
      "CPU ms at 10×": roundTo(large.cpuMs),
      ratio: roundTo(large.cpuMs / small.cpuMs, 1),
      outcome: large.value.failure?.code ?? "ok",
    };
  }
}
console.table(rows);
const ratios = Object.values(rows).map(({ ratio }) => ratio);
console.log(`Ratio: median ${computeMedian(ratios)}, maximum ${Math.max(...ratios)}. Quadratic growth gives 100.`);

// Scores `convert` on the labelled documents of the corpus, by format, and measures its CPU time.
// Arguments are formats or their prefixes, such as `pdf` or `xlsx`. Scans take minutes, so they run only if named.
// Flags: --details lists each document's scores; --baseline DIR also runs the built checkout of Occam in DIR.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { createOccam } from "@occam/core";
import { tesseractOcr } from "@occam/ocr";
import { parseOffice } from "officeparser";
import { corpusDirectory } from "./support/corpus.mjs";

const { values: flags, positionals: prefixes } = parseArgs({
  allowPositionals: true,
  options: { details: { type: "boolean" }, baseline: { type: "string" } },
});
const directory = join(corpusDirectory, "documents");
if (!existsSync(directory)) {
  console.error(`No documents in ${directory}. Set CORPUS to the corpus directory.`);
  process.exit(1);
}
const { loadDocuments, scoreDocuments } = await import(pathToFileURL(join(directory, "score.mjs")).href);
const isSelected = ({ format }) =>
  format === "pdf-scan"
    ? prefixes.includes(format)
    : prefixes.length === 0 || prefixes.some((prefix) => format.startsWith(prefix));

/** A converter has a `name`, the `formats` that it reads, and `convert(document)`, which returns Markdown. */
function createOccamConverter(name, client) {
  const convert = async ({ bytes, file }) => (await client.convert(bytes, { fileName: file })).markdown ?? "";
  return { name, formats: /./, convert, close: () => client.close() };
}

// With `workers: 0`, no thread start is counted. A peer is added here, for the formats that it reads.
const converters = [createOccamConverter("Occam", createOccam({ workers: 0, ocr: tesseractOcr() }))];
converters.push({
  name: "officeparser",
  formats: /^(?:docx|pptx|xlsx|od[tsp]|epub|csv)$/,
  async convert({ bytes, format }) {
    try {
      return (await (await parseOffice(bytes, { fileType: format })).to("md")).value;
    } catch {
      return "";
    }
  },
});
if (flags.baseline) {
  const baseline = await import(pathToFileURL(resolve(flags.baseline, "packages/core/dist/index.js")).href);
  converters.push({
    ...createOccamConverter("baseline", baseline.createOccam({ workers: 0 })),
    formats: /^pdf-(?!scan)/,
  });
}

const round = (value, digits) => (Number.isFinite(value) ? Number(value.toFixed(digits)) : undefined);
const formatScores = ({ wordF1, readingOrder, tableCellF1, headingF1 }) => ({
  words: round(wordF1, 3),
  order: round(readingOrder, 3),
  cells: round(tableCellF1, 3),
  headings: round(headingF1, 3),
});
const omitUndefined = (row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined));

const summary = {};
for (const [format, documents] of Map.groupBy(loadDocuments(directory).filter(isSelected), ({ format }) => format)) {
  const pageCount = documents.reduce((sum, document) => sum + (document.pageCount ?? 0), 0);
  for (const { name, convert } of converters.filter(({ formats }) => formats.test(format))) {
    // Loads the format's modules, so that the time is that of conversion.
    await convert(documents[0]);
    // The other formats' files are so small that one pass would measure mostly the compiler.
    const passCount = format.startsWith("pdf") ? 1 : 8;
    let markdowns = [];
    const runPasses = async () => {
      for (let pass = 0; pass < passCount; pass++) markdowns = await Array.fromAsync(documents, convert);
    };
    if (passCount > 1) await runPasses();
    const usageBefore = process.cpuUsage();
    await runPasses();
    const { user, system } = process.cpuUsage(usageBefore);
    const cpuMs = (user + system) / 1000 / passCount;
    const { byFormat, rows } = scoreDocuments(documents, markdowns);
    summary[`${format}: ${name}`] = omitUndefined({
      files: documents.length,
      ...formatScores(byFormat[format]),
      "CPU ms": round(cpuMs, 1),
      "per page": round(cpuMs / pageCount, 1),
    });
    if (flags.details)
      console.table(Object.fromEntries(rows.map((row) => [`${row.file}: ${name}`, omitUndefined(formatScores(row))])));
  }
}
console.table(summary);
await Promise.all(converters.map(({ close }) => close?.()));

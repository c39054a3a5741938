import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  countResultTokens,
  createCodeBlock,
  createHeading,
  createListItem,
  createParagraph,
  createTable,
  shapeAllPages,
} from "../../../../test/support/blocks.js";
import { type Block, estimateTokens, joinBlocks } from "../block.js";
import { shapeDocument } from "./shape.js";

const RUNS = { seed: 7, numRuns: 30, endOnFailure: true };
const word = fc.constantFrom(
  "alpha",
  "retry",
  "Größe",
  "end.",
  "東京都の天気。",
  "😀",
  "`a b`",
  "**x y**",
  "[l k](http://h/p)",
  "#",
  "1.",
);
const prose = fc.oneof(
  { weight: 6, arbitrary: fc.array(word, { minLength: 1, maxLength: 30 }).map((words) => `w ${words.join(" ")}`) },
  fc
    .tuple(word, fc.integer({ min: 30, max: 150 }), fc.constantFrom("", " "))
    .map(([w, n, separator]) => `w${(w + separator).repeat(n)}w`),
);
const block = fc.oneof(
  prose.map((text) => createParagraph(text)),
  fc.tuple(fc.integer({ min: 1, max: 4 }), prose).map(([level, text]) => createHeading(level, text)),
  fc.array(prose, { minLength: 1, maxLength: 4 }).map((lines) => createListItem(lines.join("\n  - "))),
  fc.array(prose, { minLength: 1, maxLength: 8 }).map((lines) => createCodeBlock(lines.join("\n"))),
  fc
    .array(fc.tuple(prose, prose), { minLength: 2, maxLength: 6 })
    .map(([head = [], ...rows]) => createTable(head, rows)),
  fc
    .string({ unit: fc.constantFrom(..."`|>-*[]()\\\n $~a語"), minLength: 1, maxLength: 700, size: "max" })
    .map((text) => createParagraph(text)),
);
const page = fc.array(block, { maxLength: 6 });
const maxTokens = fc.integer({ min: 128, max: 700 });
const options = fc.record(
  {
    maxTokens,
    focusQuery: fc.constantFrom("retry alpha", "天気", "absent"),
    fitMarkdown: fc.boolean(),
    toc: fc.boolean(),
    mustContain: fc.constant("alpha"),
    jsonBlocks: fc.boolean(),
    jsonTables: fc.boolean(),
    chunkTokens: fc.integer({ min: 16, max: 200 }),
    diffAgainst: fc.constant(Array.from({ length: 40 }, (_, i) => `${i}`.padStart(16, "0"))),
    deltaOnly: fc.boolean(),
  },
  { requiredKeys: ["maxTokens"] },
);

/** Generates pages of unique words, so that a lost or repeated word is detected. */
const numbered = fc.array(fc.tuple(fc.nat(4), fc.integer({ min: 1, max: 250 })), { maxLength: 12 }).map((plan) => {
  let count = 0;
  const words = (n: number) => Array.from({ length: n }, () => `w${count++}x`);
  const factories: ((n: number) => Block)[] = [
    (n) => createParagraph(words(n).join(" ")),
    (n) => createHeading(1 + (n % 3), words(2).join(" ")),
    (n) => createListItem(words(n).join("\n  - ")),
    (n) => createCodeBlock(words(n).join("\n")),
    (n) =>
      createTable(
        ["key", "value"],
        Array.from({ length: n }, () => words(2)),
      ),
  ];
  return plan.map(([kind, n]) => factories[kind](n));
});
const findWords = (text: string) => text.match(/w\d+x/g) ?? [];

describe("for any page", () => {
  it("keeps every result within maxTokens, side fields included, and terminates", async () => {
    const bounded = fc.property(page, options, (blocks, input) => {
      for (const result of shapeAllPages(blocks, input)) {
        expect(countResultTokens(result)).toBeLessThanOrEqual(input.maxTokens);
        expect(result.compile?.tokensEstimated).toBeLessThanOrEqual(input.maxTokens);
        expect(result.markdown).not.toMatch(/\p{Cs}/u);
      }
    });
    await fc.assert(bounded, RUNS);
  });

  it("returns a page that exactly fits maxTokens unchanged, with or without focusQuery", async () => {
    const untouched = fc.property(page, fc.constantFrom(undefined, "retry"), (blocks, focusQuery) => {
      const markdown = joinBlocks(blocks);
      const { fields } = shapeDocument(blocks, { maxTokens: Math.max(128, estimateTokens(markdown)), focusQuery });
      expect(fields).toMatchObject({ markdown, completeness: { status: "complete" } });
    });
    await fc.assert(untouched, RUNS);
  });

  it("returns every word once and in order across pages, in the Markdown and in the blocks", async () => {
    const once = fc.property(numbered, maxTokens, fc.boolean(), (blocks, maxTokens, jsonBlocks) => {
      const pages = shapeAllPages(blocks, { maxTokens, jsonBlocks });
      const all = findWords(joinBlocks(blocks));
      expect(pages.flatMap(({ markdown }) => findWords(markdown))).toEqual(all);
      if (jsonBlocks) expect(pages.flatMap((page) => page.blocks?.flatMap(({ text }) => findWords(text)))).toEqual(all);
    });
    await fc.assert(once, RUNS);
  });

  it("returns every word once across pages with focusQuery, repeating only headings", async () => {
    const once = fc.property(numbered, maxTokens, (blocks, maxTokens) => {
      const pages = shapeAllPages(blocks, { maxTokens, focusQuery: "w40x w300x" });
      const findBodyWords = (markdown: string) => findWords(markdown.replace(/^#.*/gm, ""));
      expect(pages.flatMap(({ markdown }) => findBodyWords(markdown)).sort()).toEqual(
        findBodyWords(joinBlocks(blocks)).sort(),
      );
    });
    await fc.assert(once, RUNS);
  });

  it("keeps chunks within chunkTokens, with distinct ids", async () => {
    const bounded = fc.property(page, fc.integer({ min: 16, max: 300 }), (blocks, chunkTokens) => {
      const { chunks = [] } = shapeDocument(blocks, { chunkTokens }).fields;
      expect(chunks.filter(({ text }) => estimateTokens(text) > chunkTokens)).toEqual([]);
      expect(new Set(chunks.map(({ id }) => id)).size).toBe(chunks.length);
    });
    await fc.assert(bounded, RUNS);
  });

  it("puts every word in one chunk, and keeps the ids when a section is added before them", async () => {
    const stable = fc.property(numbered, fc.integer({ min: 16, max: 300 }), (rest, chunkTokens) => {
      const blocks = [createHeading(1, "Old"), ...rest];
      const chunks = (blocks: Block[]) => shapeDocument(blocks, { chunkTokens }).fields.chunks ?? [];
      expect(chunks(blocks).flatMap(({ text }) => findWords(text))).toEqual(findWords(joinBlocks(blocks)));
      expect(chunks([createHeading(1, "New"), createParagraph("Added."), ...blocks]).slice(1)).toEqual(chunks(blocks));
    });
    await fc.assert(stable, RUNS);
  });
});

import { globSync, readFileSync } from "node:fs";
import { htmlToMarkdown } from "@occam/core";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createLocalClient } from "./support/client.js";
import { createColumn, makePdf } from "./support/pdf.js";

const root = new URL("../", import.meta.url);
const readProjectFile = (path: string) => readFileSync(new URL(path, root), "utf8");

test("docs/limits.md lists every limit that a failure names", () => {
  const source = globSync("packages/*/src/**/*.ts", { cwd: root })
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .map((file) => readProjectFile(file))
    .join("\n");
  const names = [...source.matchAll(/createLimit(?:Error|Result)\(\s*"(\w+)"|\(the (\w+) limit\)/g)].map(
    (m) => m[1] ?? m[2],
  );
  expect(names).toEqual(expect.arrayContaining(["depth", "convert_time", "field_time"]));
  const page = readProjectFile("docs/limits.md");
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

describe("a damaged document", () => {
  const SAMPLES = {
    page: readProjectFile("examples/sample.html"),
    markdown:
      "---\ntitle: Tides\n---\n# Tides\n\n- [High](/high) water\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n```js\nx\n```",
    rss: '<?xml version="1.0" encoding="utf-8"?><rss><channel><title>Tides</title><item><title>High</title><link>/a</link><description><![CDATA[<p>At noon</p>]]></description></item></channel></rss>',
    atom: '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/"><title>Tides</title><entry><link href="b"/><content type="html">&lt;p>At noon</content></entry></feed>',
    "JSON feed":
      '{"version":"https://jsonfeed.org/version/1.1","title":"Tides","items":[{"id":"1","content_text":"Noon"}]}',
    pdf: makePdf([createColumn(["High water is at noon.", "Low water is at six."])]),
  };
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.uint8Array({ maxLength: 4 })), { maxLength: 4 });
  const applyEdits = (sample, changes) =>
    changes.reduce((bytes, [position, dropped, added]) => {
      const offset = position % bytes.length;
      return Buffer.concat([bytes.subarray(0, offset), added, bytes.subarray(offset + dropped)]);
    }, Buffer.from(sample));

  test.each(Object.entries(SAMPLES))("returns a result or a typed failure: %s", async (_, sample) => {
    const occam = createLocalClient({ workers: 0 });
    const options = { url: "https://site.example/", jsonFeed: true, jsonBlocks: true, maxTokens: 500 };
    await fc.assert(
      fc.property(edits, async (changes) => {
        const { failure } = await occam.convert(applyEdits(sample, changes), options);
        expect(failure?.code, failure?.message).not.toBe("transcode_failed");
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

test("`full` loses no visible word of misnested markup", async () => {
  const TAGS =
    "p div span b i a code pre h1 h3 ul ol li dl dt dd table caption thead tr td th blockquote figure figcaption nav aside footer form label summary sup q font center x-card br hr";
  const tag = fc.constantFrom(...TAGS.split(" ").flatMap((name) => [`<${name}>`, `</${name}>`]), '<a href="/to">');
  await fc.assert(
    fc.property(fc.array(fc.array(tag, { maxLength: 4 }), { minLength: 40, maxLength: 60 }), (gaps) => {
      const html = gaps.map((tags, i) => `${tags.join("")} word${i}x `).join("");
      const { markdown, failure } = htmlToMarkdown(html, { extractor: "full" });
      fc.pre(failure?.code !== "thin_extract");
      expect(gaps.map((_, i) => `word${i}x`).filter((word) => !markdown.includes(word))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe("input that would exhaust memory", () => {
  test.each([
    ["content_nodes", "a<br>".repeat(251_000)],
    ["blocks", "<p>a".repeat(150_001)],
  ])("fails past the %s limit", (reason, html) => {
    const { failure } = htmlToMarkdown(html, { extractor: "full" });
    expect(failure).toMatchObject({ code: "response_too_large", reason });
  });

  const url = `https://site.example/${"a".repeat(2000)}/`;
  test.each([
    ["text/markdown", "[a](b) ".repeat(2000)],
    [
      "application/rss+xml",
      `<rss><channel>${`<item><description><![CDATA[${"<a href=b>a</a>".repeat(100)}]]></description></item>`.repeat(20)}</channel></rss>`,
    ],
  ])("fails as %s with many links on a long base URL", async (contentType, body) => {
    const occam = createLocalClient();
    expect((await occam.convert(body, { contentType, url })).failure).toMatchObject({ reason: "link_growth" });
    expect((await occam.convert(body, { contentType, url: "https://site.example/" })).ok).toBe(true);
  });

  test("fails as a receipt, by its size or at its first invalid value", async () => {
    const occam = createLocalClient();
    expect((await occam.verify(`[${"{},".repeat(1_000_000)}{}]`)).failure.reason).toBe("receipt_values");
    expect((await occam.verify(Array(1000).fill({}))).failure.message).toContain("0.seq");
  });
});

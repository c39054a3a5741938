import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { NOT_WALLS, PARTIAL, WALLS } from "../../../../test/support/walls.js";
import { readability } from "../readability.js";
import { htmlToMarkdown } from "./html-to-markdown.js";

const repeatMarkup = (count: number, createItem: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => createItem(i)).join("");

describe("htmlToMarkdown", () => {
  it("converts a string or bytes, with the title, metadata and quality", () => {
    const page = htmlToMarkdown(createArticle());
    expect(page).toMatchObject({ ok: true, title: "Crossing the river", meta: { lang: "en" } });
    expect(page.quality.verdict).toMatch(/rich|short_quality/);
    expect(htmlToMarkdown(Buffer.from(`\uFEFF${createArticle().replaceAll("\n", "\r\n")}`))).toEqual(page);
  });

  it.each(Object.entries(NOT_WALLS))("converts: %s", (_, { html, has }) =>
    expect(htmlToMarkdown(html).markdown).toContain(has),
  );

  it("returns a wall as a failure with decisions", () => {
    expect(htmlToMarkdown(WALLS["empty root"].html)).toMatchObject({
      ok: false,
      failure: { code: "thin_extract" },
      agentMeta: { decisions: [{ action: "retry_transcode" }] },
    });
  });

  it("marks the text before a paywall as partial", () => {
    expect(htmlToMarkdown(PARTIAL)).toMatchObject({
      ok: true,
      completeness: { status: "partial" },
      agentHints: { warnings: ["completeness_partial"] },
    });
  });

  it.each([
    ["", { url: "https://a.example/x/" }, "https://a.example/x/fares"],
    ['<base href="/y/">', { url: new URL("https://a.example/x/") }, "https://a.example/y/fares"],
    ['<base href="https://b.example/">', {}, "https://b.example/fares"],
    ['<link rel="canonical" href="https://c.example/z/">', {}, "https://c.example/z/fares"],
    ["", {}, "fares"],
  ])("resolves links with %s and %j", (head, options, href) => {
    expect(htmlToMarkdown(`${head}<p>See the <a href="fares">fares</a>.</p>`, options).markdown).toContain(
      `[fares](${href})`,
    );
  });

  it("takes an extractor and shaping options", () => {
    const page = htmlToMarkdown(createArticle(), { extractor: readability, jsonBlocks: true });
    expect(page.markdown).not.toContain("Privacy");
    expect(page.blocks[0]).toMatchObject({ type: "heading", source_selector: "body > main > article > h1" });
  });

  it.each([
    [undefined, {}, "html"],
    ["<p>Hi</p>", { maxToken: 200 }, "maxToken"],
    ["<p>Hi</p>", { images: "yes" }, "images"],
    ["<p>Hi</p>", { extractor: "readability" }, "@occam/core/readability"],
    ["<p>Hi</p>", "https://a.example/", "options"],
  ])("rejects %j with %j and names the argument", (html, options, name) => {
    expect(htmlToMarkdown(html, options).failure).toEqual({
      code: "invalid_arguments",
      message: expect.stringContaining(name),
    });
  });

  it("returns a result for arbitrary bytes", async () => {
    await fc.assert(
      fc.property(
        fc.uint8Array({ maxLength: 200 }),
        (bytes) => htmlToMarkdown(bytes).failure?.code !== "transcode_failed",
      ),
      { seed: 1 },
    );
  });
});

describe("extreme markup", () => {
  it.each([
    ["depth", "<div>".repeat(100_000)],
    ["attributes", `<p ${repeatMarkup(100_000, (i) => `a${i} `)}>text`],
    ["nodes", repeatMarkup(3000, (i) => `<p><b id="${i}">text</p>`)],
    ["parse_steps", repeatMarkup(100_000, (i) => `<body a${i}>`)],
    [
      "depth",
      `<body><template id="P:0"></template>${repeatMarkup(2000, (i) => `<div hidden id="S:${i}"><template id="P:${i + 1}"></template></div>`)}`,
    ],
  ])("is rejected above the %s limit (%#)", (reason, html) => {
    expect(htmlToMarkdown(html).failure).toMatchObject({ code: "response_too_large", reason });
  });

  it.each(["<div>", "<font size=2>", "<blockquote>", "<ul><li>"])(
    "is read whole and in order with 2,000 unclosed %s",
    (tag) => {
      const { markdown } = htmlToMarkdown(
        repeatMarkup(2000, (i) => `${tag}w${i} `),
        { extractor: "full" },
      );
      expect(markdown.match(/w\d+/g).join("")).toBe(repeatMarkup(2000, (i) => `w${i}`));
    },
  );

  it("is converted despite deeply nested JSON-LD", () => {
    const nested = `${'{"mainEntity":'.repeat(50_000)}1${"}".repeat(50_000)}`;
    expect(htmlToMarkdown(`<script type="application/ld+json">${nested}</script>${createArticle()}`).ok).toBe(true);
  });
});

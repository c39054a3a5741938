import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { joinBlocks } from "../block.js";
import { OccamError } from "../failure.js";
import { runTask } from "../workers/run-task.js";
import { detectFormat } from "./detect-format.js";

const url = "https://ferry.example/docs/guide";
const convertText = (body: string, contentType = "text/markdown", options = {}) =>
  runTask("convert", { body: Buffer.from(body), contentType, url }, options);

const GUIDE = `---
title: "Crossing"
---
# Guide {#top}

Take the **early** [ferry](../times "Times"), not \`[a](b)\`. ![Map](map.png)


- One
  - Nested

  More of one
- Two

~~~sh
# not a heading

sail
~~~

| Port | Fare |
| --- | --- |
| Hull \\| North | *2* |

Later
-----
> Mind the gap`;

describe("detectFormat", () => {
  it.each([
    ["%PDF-1.7", "text/html", "", "pdf"],
    ["\n%PDF-1.7", "application/octet-stream", "", "pdf"],
    ["<!DOCTYPE html><title>Sign in</title>", "application/pdf", "a.pdf", "html"],
    ['<?xml version="1.0"?><!-- hi --><rss version="2.0">', "text/html", "", "feed"],
    ['<?xml version="1.0"?><html xmlns="x">', "application/xml", "", "html"],
    ['<?xml version="1.0"?><urlset>', "text/xml", "", "code"],
    ["<p>Hello", undefined, "", "html"],
    ["<p>Hello", undefined, "index.php", "html"],
    ["Hello", undefined, "PAGE.HTML", "html"],
    ["<!doctype html><p>Hello", "text/plain", "", "code"],
    ['<p align="center">Logo</p>', undefined, "README.md", "text"],
    ["# A comment", "text/plain", "setup.py", "code"],
    ['{"a":1}', "Application/Problem+JSON; charset=utf-8", "", "code"],
    ["Words", "application/octet-stream", "", "text"],
    ["PK\x03\x04\0\0\0", "text/html", "", "unsupported"],
    ["<svg/>", "image/svg+xml", "", "unsupported"],
    ["{\\rtf1", "application/rtf", "", "unsupported"],
  ])("%j as %s named %j is %s", (body, contentType, name, kind) => {
    expect(detectFormat({ body: Buffer.from(body), contentType, url: `https://ferry.pl/${name}?v=1.js` }).kind).toBe(
      kind,
    );
  });
});

describe("text and Markdown", () => {
  it("are split into blocks that join to the input", async () => {
    const { blocks, title, mediaType } = await convertText(GUIDE);
    expect(joinBlocks(blocks)).toBe(GUIDE);
    expect([title, mediaType]).toEqual(["Crossing", "text/markdown"]);
    expect(blocks).toMatchObject([
      { type: "code" },
      { type: "heading", level: 1, text: "Guide", anchors: ["top"] },
      {
        text: "Take the early ferry, not [a](b). Map",
        links: [{ text: "ferry", href: "https://ferry.example/times" }],
      },
      { type: "list_item" },
      { type: "list_item", text: "Two", tight: true },
      { type: "code", text: "# not a heading\n\nsail" },
      { table: { headers: ["Port", "Fare"], rows: [["Hull | North", "2"]] } },
      { type: "heading", level: 2, text: "Later" },
      { type: "quote", text: "Mind the gap" },
    ]);
  });

  it("are the same with a byte order mark and CRLF", async () => {
    expect(await convertText(`\uFEFF${GUIDE.replaceAll("\n", "\r\n")}`)).toEqual(await convertText(GUIDE));
  });

  it("have front matter even with trailing spaces after its delimiters", async () => {
    expect((await convertText("--- \ntitle: Crossing \n--- \n# Guide")).title).toBe("Crossing");
  });

  it("ignore a meta charset in their text", async () => {
    expect((await convertText('Write <meta charset="koi8-r">, café', "text/plain")).blocks[0].text).toContain("café");
  });

  it("apply images and compactLinks, except in code", async () => {
    const { blocks } = await convertText(GUIDE, "text/markdown", { compactLinks: true, images: "none" });
    expect(blocks[2].markdown.trim()).toBe("Take the **early** ferry, not `[a](b)`.");
  });

  it("warn about options that need HTML", async () => {
    const { warnings } = await convertText("Words", "text/plain", {
      includeSelectors: ["main"],
      extractor: "readability",
    });
    expect(warnings.map((warning) => warning.split(" needs")[0])).toEqual([
      "option_not_applied: extractor",
      "option_not_applied: includeSelectors",
    ]);
  });

  it("are split even without blank lines", async () => {
    const log = Array.from({ length: 1000 }, (_, n) => `12:00 boat ${n} left`).join("\n");
    const { blocks } = await convertText(log, "text/plain");
    expect(blocks.length).toBeGreaterThan(5);
    expect(joinBlocks(blocks)).toBe(log);
  });

  it("preserve every line of arbitrary input", async () => {
    const line = fc.constantFrom("", "# a", "```", "~~~", "- b", "  c", "> d", "e | f", "-|-", "---", "g: h", "===");
    const assertRoundTrip = async (lines: string[]) => {
      const text = [...lines, "end"].join("\n").replace(/^\n+/, "");
      expect(joinBlocks((await convertText(text)).blocks)).toBe(text);
    };
    await fc.assert(fc.property(fc.array(line, { maxLength: 12 }), assertRoundTrip), { seed: 1, numRuns: 500 });
  });
});

describe("other bodies", () => {
  it("uses a code fence longer than any backtick run in the data", async () => {
    expect((await convertText('{"a":"```"}\n', "application/json")).blocks[0].markdown).toBe(
      '````json\n{"a":"```"}\n````',
    );
  });

  it("fails with thin_extract for an empty body, and unsupported_content_type for an image", async () => {
    await expect(convertText("", "application/pdf")).rejects.toMatchObject({ code: "thin_extract" });
    await expect(convertText(" \n", "text/plain")).rejects.toMatchObject({ code: "thin_extract" });
    await expect(convertText("GIF89a", "image/gif")).rejects.toMatchObject({ code: "unsupported_content_type" });
  });

  it("loads Readability when extractor names it", async () => {
    const markdown = joinBlocks((await convertText(createArticle(), "text/html", { extractor: "readability" })).blocks);
    expect(markdown).toContain("The ferry leaves");
    expect(markdown).not.toContain("Privacy");
  });

  it("returns blocks or an OccamError for arbitrary bytes", async () => {
    const start = fc.constantFrom("", "%PDF-1.4\n", "<rss>", "<feed>", '{"version":"https://jsonfeed.org/version/1",');
    const assertTypedResult = async (prefix: string, rest: string) => {
      const result = await runTask("convert", { body: Buffer.from(prefix + rest) }, {}).catch((error) => error);
      expect(result instanceof OccamError || result.blocks.length > 0).toBe(true);
    };
    await fc.assert(fc.property(start, fc.string({ unit: "binary-ascii" }), assertTypedResult), { seed: 1 });
  });
});

import * as fc from "fast-check";
import { parse } from "parse5";
import { describe, expect, it } from "vitest";
import { parseBlocksBack, parseMarkdown } from "../../../../test/support/markdown.js";
import { joinBlocks } from "../block.js";
import { findElement, getText } from "../html/tree.js";
import { toBlocks } from "./to-blocks.js";

const RUNS = { seed: 7, numRuns: 300 };

const MARKUP_TOKENS =
  '* ** _ __ ` `` ``` ~ ~~ [ ] ( ) ]( [^1] [x] ]: ! # ## > - + --- = | : \\ < <b> <!-- & &amp; &#35; 1. 2) $ . , " 「 」';
const WORDS = [
  "tide",
  "Pier",
  "42",
  "潮汐",
  "é",
  "😀",
  " ",
  " ",
  " ",
  "\u00a0",
  "https://a.example/x",
  "www.a.example",
  "a@b.example",
];
const escapeHtml = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const text = fc
  .array(fc.oneof(fc.constantFrom(...MARKUP_TOKENS.split(" ")), fc.constantFrom(...WORDS)), {
    minLength: 1,
    maxLength: 6,
  })
  .map((parts) => parts.join(""));

const wrapInTag = (tags: string[], content) =>
  fc.tuple(fc.constantFrom(...tags), content).map(([tag, inner]) => `<${tag}>${inner}</${tag.split(" ")[0]}>`);
const repeatArbitrary = (content, maxLength = 3) =>
  fc.array(content, { minLength: 1, maxLength }).map((parts) => parts.join(""));

const { blocks: page } = fc.letrec((tie) => ({
  inline: repeatArbitrary(
    fc.oneof(
      { maxDepth: 4 },
      { weight: 4, arbitrary: text.map(escapeHtml) },
      fc.constantFrom("<br>", '<img src="/i.png" alt="a [b] *c*">'),
      {
        weight: 3,
        arbitrary: wrapInTag(
          ["b", "em", "del", "code", "sub", "span", 'a href="/to"', 'a href="/a_(b"'],
          tie("inline"),
        ),
      },
    ),
  ),
  blocks: repeatArbitrary(
    fc.oneof(
      { maxDepth: 3 },
      wrapInTag(["p", "h2", "div", "pre", "dt", "span"], tie("inline")),
      wrapInTag(["blockquote", "div", "b", 'a href="/card"'], tie("blocks")),
      wrapInTag(["ul", "ol", 'ol start="9"'], repeatArbitrary(wrapInTag(["li"], tie("blocks")))),
      wrapInTag(
        ["table"],
        repeatArbitrary(
          wrapInTag(["tr"], repeatArbitrary(wrapInTag(["td", "th"], fc.oneof(tie("inline"), tie("blocks"))), 2)),
          2,
        ),
      ),
    ),
  ),
}));

const parseBody = (html: string) => findElement(parse(html), (element) => element.tagName === "body");
const convertToBlocks = (html: string) => toBlocks([parseBody(html)], { baseUrl: "https://site.example/" });
/** A GFM parser has no math support, so it cannot verify a formula's content. */
const hasFormula = (html: string) => /\\[([]|\$.*[\\^].*\$|\$\$.*\$\$/s.test(html);

describe("any page", () => {
  it("parses back to the types and text of its blocks", async () => {
    await fc.assert(
      fc.property(page, (html) => {
        fc.pre(!hasFormula(html));
        const blocks = convertToBlocks(html);
        const { parsed, declared } = parseBlocksBack(blocks);
        expect(parsed, joinBlocks(blocks)).toEqual(declared);
      }),
      RUNS,
    );
  });

  it("keeps every letter and digit, in order", async () => {
    await fc.assert(
      fc.property(page, (html) => {
        const written = convertToBlocks(html)
          .map((block) => block.text)
          .join("");
        let offset = 0;
        const lost = (getText(parseBody(html)).match(/[\p{L}\p{N}]/gu) ?? []).find((character) => {
          offset = written.indexOf(character, offset) + 1;
          return offset === 0;
        });
        expect(lost).toBeUndefined();
      }),
      RUNS,
    );
  });

  it("never turns text into markup", async () => {
    await fc.assert(
      fc.property(fc.array(repeatArbitrary(text), { minLength: 1, maxLength: 3 }), (lines) => {
        fc.pre(!hasFormula(lines.join("")));
        const markdown = joinBlocks(convertToBlocks(`<p>${lines.map(escapeHtml).join("<br>")}</p>`));
        const isAutolink = (node) => node.type === "link" && markdown[node.position?.start.offset] !== "[";
        for (const block of parseMarkdown(markdown).children) {
          expect(block.type, markdown).toBe("paragraph");
          for (const node of block.children)
            if (!isAutolink(node)) expect(node.type, markdown).toMatch(/^(?:text|break)$/);
        }
      }),
      RUNS,
    );
  });
});

import * as fc from "fast-check";
import { parse } from "parse5";
import { describe, expect, it } from "vitest";
import { createArticle, serializeTree } from "../../../../../test/support/pages.js";
import { decodeHtml } from "../decode.js";
import { findMetaRefreshUrl } from "../meta-refresh.js";
import { PageParser } from "./page-parser.js";
import { parseHtml } from "./parse.js";
import { emitTokens } from "./tokenizer.js";
import { TreeBuilder } from "./tree-builder.js";

const TAGS =
  "p b a font nobr div ul li span button object table tr td col colgroup caption select option svg math mi foreignObject desc annotation-xml template pre listing script style noscript textarea title iframe xmp plaintext frameset html body head form input br";
const ATTRIBUTES = [
  ' class="a"',
  " class='b&amp;c&d=1&copy=2'",
  ' id="&lt;"',
  ' ID="e"',
  " id = e/",
  ' type="HIDDEN"',
  " type=text",
  ' viewbox="1"',
  ' xlink:href="#a"',
  " definitionurl",
  " encoding=text/html",
  " color",
  " title='a > <p>'",
  " =a",
  " é=ž",
  ' class="Ģš"',
  " \x7f",
  "/",
];
const SYNTAX_FRAGMENTS = [
  ...["<!--", "-->", "--!>", "<!-->", "--", "<![CDATA[", "]]>", "<!", "<?", "</", "</>", "<!doctype html>"],
  ...["<p ", "<script", "</script", "<SCRIPT>", "</sCript >", "<ž>", "<až>", "<b><b><b><b>"],
  ...["<", ">", '"', "'", "=", "/", "&", "&amp", "&not", "&#", "&#128;", "&#10;", "&#32;", "&#13;", "&#0;", "\0"],
];
const TEXTS = ["some words", " t ", "r", " ", "\n", "\n ", "\f", "\r", "\r\n", "é", "😀", "a Ġļ"];

const name = fc.constantFrom(...TAGS.split(" "));
const attributes = fc.array(fc.constantFrom(...ATTRIBUTES), { maxLength: 3 }).map((list) => list.join(""));
const piece = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(name, attributes).map(([tag, list]) => `<${tag}${list}>`) },
  { weight: 2, arbitrary: name.map((tag) => `</${tag}>`) },
  { weight: 3, arbitrary: fc.constantFrom(...TEXTS) },
  { weight: 2, arbitrary: fc.constantFrom(...SYNTAX_FRAGMENTS, ...ATTRIBUTES) },
);

function expectSameTree(html: string, scriptingEnabled = true) {
  expect(serializeTree(parseHtml(html, scriptingEnabled))).toEqual(serializeTree(parse(html, { scriptingEnabled })));
}

describe("parseHtml", () => {
  it("builds the same tree as parse5 for arbitrary markup", async () => {
    const markup = fc.array(piece, { maxLength: 20, size: "max" }).map((pieces) => pieces.join(""));
    await fc.assert(fc.property(markup, fc.boolean(), expectSameTree), { seed: 1, numRuns: 10_000 });
  });

  it("builds the same tree as parse5 for nested elements with arbitrary markup between them", async () => {
    const commonName = fc.constantFrom(..."div p ul li span a b".split(" "));
    const { children } = fc.letrec((tie) => ({
      children: fc.array(fc.oneof({ maxDepth: 4 }, piece, tie("element"), tie("element")), { maxLength: 3 }),
      element: fc
        .tuple(fc.oneof(commonName, commonName, name), attributes, tie("children"))
        .map(([tag, list, inner]) => `<${tag}${list}>${inner.join("")}</${tag}>`),
    }));
    const markup = children.map((pieces) => pieces.join(""));
    await fc.assert(fc.property(markup, fc.boolean(), expectSameTree), { seed: 1, numRuns: 5000 });
  });

  it.each([
    [
      "like unclosed elements, of which three carry on",
      `<p>${'<b id=a class="b">'.repeat(2)}${"<b class=b id=a>".repeat(3)}<p>text`,
    ],
    ["a script that writes a script", "<script><!--\nwrite('<script>a()</script>')\n--></script>text"],
    ["a style sheet in a drawing", "<svg><style><![CDATA[ a > b {} ]]></style><foreignObject><style>a&amp;b</style>"],
    [
      "names that end alike",
      "<p data-a-one-title=1 data-b-one-title=2 a-one-title=3 ne-title=4 ñe-title=5 qe-title=6>",
    ],
    ["a long value with references", `<p title='${"&quot;a&quot;&amp&quot; €".repeat(30)}' id="${"&lt;".repeat(99)}">`],
    ["class lists with one hash", '<p class="abcdefghijkl"><p class="abXdefghijkl"><p class="aYcdefghijkl">'],
    ["thousands of attribute lists", '<br class="a"><br id=b>'.repeat(9000)],
    ["a page too large for the shared buffer", `<p title="€">${"word ".repeat(500_000)}\0`],
    ["characters whose low byte is that of a quote, a bracket or a zero", '<p title="• ‼ 一" ľ=ľ>ļ 一'],
  ])("builds the same tree from %s", (_, html) => expectSameTree(html));

  it("leaves none of an ordinary page to parse5's tokenizer", () => {
    const html = createArticle(`<script>${"track();".repeat(200)}</script>`);
    expect(emitTokens(html, new PageParser(new TreeBuilder(), true))).toBe("");
  });
});

describe("decodeHtml", () => {
  it.each([
    ["UTF-8 that nothing declares", Buffer.from("café"), undefined, "café"],
    ["windows-1252 that nothing declares", Buffer.from([0x93, 0x80, 0x94]), undefined, "“€”"],
    ["the header's charset", Buffer.from([0xc4, 0xe0]), 'text/html; Charset="windows-1251"', "Да"],
    ["a byte order mark over the header", Buffer.from("\uFEFFé", "utf16le"), "text/html; charset=latin1", "é"],
  ])("decodes %s", (_, body, contentType, text) => expect(decodeHtml({ body, contentType }).text).toBe(text));
});

describe("findMetaRefreshUrl", () => {
  const renderMeta = (content: string) => `<META HTTP-EQUIV="Refresh" content="${content}">`;
  it.each([
    [renderMeta("0; url=next"), "https://ferry.example/a/next"],
    [renderMeta("0;URL='/b?x=1&amp;y=2'"), "https://ferry.example/b?x=1&y=2"],
    [`<base href="/c/">${renderMeta("1, next")}`, "https://ferry.example/c/next"],
    [renderMeta("30; url=next"), undefined],
    [renderMeta("0"), undefined],
    [renderMeta("0; url=page#top"), undefined],
    [renderMeta("0; url=javascript:go()"), undefined],
    [`<noscript>${renderMeta("0; url=next")}</noscript>`, undefined],
    [`<!-- ${renderMeta("0; url=next")} -->`, undefined],
    [`<script>write('${renderMeta("0; url=next")}')</script>`, undefined],
  ])("resolves %s to %s", (body, target) =>
    expect(findMetaRefreshUrl({ body, url: "https://ferry.example/a/page" })).toBe(target),
  );
});

import { htmlToMarkdown } from "@occam/core";
import { describe, expect, it } from "vitest";
import { PROSE } from "../../../../../test/support/pages.js";
import { parseDate } from "./date-text.js";

const BODY = PROSE.join("");
const convertPage = (content, head = "<title>Crossing the river | River Ferry</title>", lang = "en") =>
  htmlToMarkdown(`<html lang="${lang}"><head>${head}</head><body><main>${content}</main></body></html>`, {
    url: "https://riverferry.example/crossing",
  });
const readMeta = (byline, rest = "", lang = "en") =>
  convertPage(`<article><h1>Crossing the river</h1>${byline}${BODY}</article>${rest}`, undefined, lang).meta;
const createJsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

describe("parseDate", () => {
  it.each([
    ["2024-03-04T08:00:00+01:00", "", "2024-03-04T08:00:00+01:00"],
    ["March 4th, 2024", "", "2024-03-04"],
    ["Sept. 4, 2024", "", "2024-09-04"],
    ["4. März 2024", "", "2024-03-04"],
    ["1er juillet 2024", "fr", "2024-07-01"],
    ["4 de marzo de 2024", "es", "2024-03-04"],
    ["4 марта 2024", "ru", "2024-03-04"],
    ["4 października 2024", "pl", "2024-10-04"],
    ["2024年3月4日", "ja", "2024-03-04"],
    ["04.03.2024", "", "2024-03-04"],
    ["03/04/2024", "en-US", "2024-03-04"],
    ["03/04/2024", "en-GB", "2024-04-03"],
    ["03/25/2024", "en", "2024-03-25"],
    ["03/04/2024", "en", undefined],
    ["30 February 2024", "en", undefined],
    ["version 1.2.10", "de", undefined],
  ])("reads %s in language %j as %s", (text, language, expected) => expect(parseDate(text, language)).toBe(expected));
});

describe("the visible byline", () => {
  it.each([
    ["<p>By Ann Lee | March 4, 2024</p>", "en"],
    ['<div><span>Written by</span><a href="/team/ann">Ann Lee</a><span>Editor</span><b>4 Mar 2024</b></div>', "en"],
    ["<p>Ann Lee · 2024-03-04</p>", "en"],
    ['<div class="entry-meta">Veröffentlicht am 4. März 2024 von <a href="/a">Ann Lee</a></div>', "de"],
    ["<p>Publié le 4 mars 2024 par Ann Lee</p>", "fr"],
    ['<p>Updated May 9, 2025</p><p>Published March 4, 2024</p><a rel="author" href="/a">Ann Lee</a>', "en"],
  ])("gives the author and date of %s", (byline, lang) =>
    expect(readMeta(byline, "", lang)).toMatchObject({ author: "Ann Lee", publishedAt: "2024-03-04" }),
  );

  it("keeps every co-author", () =>
    expect(readMeta('<p class="byline">By <a>Ann Lee</a>, <a>Bo Chen</a> and <a>Cy Diaz</a></p>').author).toBe(
      "Ann Lee, Bo Chen and Cy Diaz",
    ));

  it.each([
    ["a comment form", "", '<form><p class="comment-form-author"><label for="author">Name *</label></p></form>'],
    ["a comment", "", '<div id="comments"><b class="author">Bo Chen</b><time>March 4, 2024</time></div>'],
    ["a photo credit", "<p>Photo by Bo Chen</p>", ""],
    [
      "a date in prose",
      `<p>The first boat sailed on March 4, 2024, ${"and it has sailed ever since, ".repeat(3)}</p>`,
      "",
    ],
  ])("takes no author or date from %s", (_, byline, rest) => expect(readMeta(byline, rest)).toEqual({ lang: "en" }));

  it("reads the author's box under a dated article", () =>
    expect(
      readMeta(
        "<time>March 4, 2024</time>",
        `${BODY.repeat(12)}<div class="author-box"><b class="author-name">Ann Lee</b><p>Staff writer</p></div>`,
      ).author,
    ).toBe("Ann Lee"));

  it("prefers the writer to a reviewer and a category", () =>
    expect(
      readMeta('<a href="/category/travel">River Travel</a><p>Reviewed by Bo Chen</p><p>Written by Ann Lee</p>').author,
    ).toBe("Ann Lee"));

  it("prefers a declared date of publication to a visible update", () => {
    const head = '<meta property="article:published_time" content="2024-03-04T08:00:00Z">';
    const { meta } = convertPage(`<h1>Crossing</h1><p>Updated May 9, 2025</p>${BODY}`, head);
    expect(meta.publishedAt).toBe("2024-03-04T08:00:00Z");
  });

  it("skips a publisher that is declared as the author", () => {
    const publisher = { "@type": "Organization", name: "Harbour Press" };
    const head = createJsonLd({ "@type": "NewsArticle", author: publisher, publisher });
    expect(convertPage(`<h1>Crossing</h1>${BODY}`, head).meta.author).toBeUndefined();
    expect(convertPage(`<h1>Crossing</h1><p>By Ann Lee</p>${BODY}`, head).meta.author).toBe("Ann Lee");
  });
});

describe("the title", () => {
  it.each([
    ["Winter crossings explained - Harbour News", "", "Winter crossings explained"],
    ["River Ferry » Winter crossings", "", "Winter crossings"],
    ["冬の渡し船_港新聞", "", "冬の渡し船"],
    ["Winter crossings - The Ferry Book", "<h1>The Ferry Book</h1><h1>Winter crossings</h1>", "Winter crossings"],
    [
      "The Backlog Protocol",
      `<div>The Backlog Protocol</div><h1>1. Overview</h1>${BODY}<h1>2. Retries</h1>`,
      "The Backlog Protocol",
    ],
    ["List of constants", "<h2>Ferry C interface</h2>", "List of constants"],
    ["⛴️", "", "⛴️"],
    ["Ferry tips for 2024", "<h1>What to know before you cross</h1>", "What to know before you cross"],
  ])("of %s is found", (title, content, expected) =>
    expect(convertPage(content + BODY, `<title>${title}</title>`).title).toBe(expected),
  );
});

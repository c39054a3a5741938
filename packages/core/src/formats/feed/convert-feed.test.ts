import { describe, expect, it } from "vitest";
import { joinBlocks } from "../../block.js";
import { runTask } from "../../workers/run-task.js";

const url = "https://plots.example/news/feed";
const convertFeedBody = (body: string | Uint8Array, options = {}) =>
  runTask("convert", { body, url, contentType: "text/xml" }, options);
const convertToMarkdown = async (body: string | Uint8Array) => joinBlocks((await convertFeedBody(body)).blocks);
const buildRss = (items: string) => `<rss version="2.0"><channel><title>Almanac</title>${items}</channel></rss>`;

const BEANS = `<item><title>Beans</title><link>/posts/beans/</link><pubDate>Mon, 17 Mar 2025 09:00:00 +0100</pubDate>
<description> <![CDATA[<h1>Sowing</h1><p>See <a href="rows">the rows</a>.</p><script>steal()</script>]]> </description></item>`;

describe("feed conversion", () => {
  it("returns a section per entry, with absolute links", async () => {
    expect(await convertToMarkdown(buildRss(BEANS))).toBe(
      "# Almanac\n\n## [Beans](https://plots.example/posts/beans/)\n\n2025-03-17 08:00 UTC\n\n### Sowing\n\nSee [the rows](https://plots.example/posts/beans/rows).",
    );
  });

  it.each(
    Object.entries({
      RDF: `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel><title>Almanac</title></channel><item><title>Leeks</title><link>/a/leeks</link><description>Plant deep.</description></item></rdf:RDF>`,
      Atom: `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/a/"><title>Almanac</title><entry><title>Leeks</title><link rel="edit" href="x"/><link href="leeks"/><summary>Plant…</summary><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Plant deep.</p></div></content></entry></feed>`,
      "JSON Feed": `{"version":"https://jsonfeed.org/version/1.1","title":"Almanac","items":[{"id":"1","title":"Leeks","url":"/a/leeks","content_text":"Plant deep."}]}`,
    }),
  )("reads the same in %s", async (_format, body) => {
    expect(await convertToMarkdown(body)).toBe("# Almanac\n\n## [Leeks](https://plots.example/a/leeks)\n\nPlant deep.");
  });

  it("returns entries as data only with jsonFeed", async () => {
    expect(await convertFeedBody(buildRss(BEANS))).not.toHaveProperty("feed");
    expect((await convertFeedBody(buildRss(BEANS), { jsonFeed: true })).feed).toEqual({
      title: "Almanac",
      items: [
        {
          title: "Beans",
          link: "https://plots.example/posts/beans/",
          publishedAt: "2025-03-17T08:00:00.000Z",
          summaryHtml: '<h1>Sowing</h1><p>See <a href="rows">the rows</a>.</p>',
          summaryText: "Sowing\nSee the rows.",
          summaryMarkdown: "# Sowing\n\nSee [the rows](https://plots.example/posts/beans/rows).",
        },
      ],
    });
  });

  it("escapes plain text, and keeps only HTTP(S) links", async () => {
    const { blocks } = await convertFeedBody(
      buildRss(
        "<item><title>Vec&lt;T&gt;</title><link>javascript:go()</link><description># [a](b)</description></item>",
      ),
    );
    expect(blocks.slice(1)).toMatchObject([
      { type: "heading", text: "Vec<T>", links: [] },
      { type: "paragraph", text: "# [a](b)", links: [] },
    ]);
  });

  it("decodes by the XML declaration or byte order mark", async () => {
    const buildFeed = (encoding: string) =>
      `<?xml version="1.0" encoding="${encoding}"?>${buildRss("<item><title>5 ¤</title></item>")}`;
    expect(await convertToMarkdown(Buffer.from(buildFeed("ISO-8859-15"), "latin1"))).toContain("5 €");
    expect(await convertToMarkdown(Buffer.from(`\uFEFF${buildFeed("UTF-16")}`, "utf16le"))).toContain("## 5 ¤");
  });

  it("marks a truncated feed as partial, and keeps its complete entries", async () => {
    const { blocks, partial } = await convertFeedBody(
      buildRss(`${BEANS}<item><title>Leeks</title></item>`).slice(0, -30),
    );
    expect(partial).toEqual([{ reason: "truncated" }]);
    expect(blocks.filter((block) => block.level === 2).map((block) => block.text)).toEqual(["Beans"]);
  });

  it("returns a malformed feed as a code block", async () => {
    const broken = buildRss(`<item><title>Leeks</title><description>Unclosed</item>${BEANS}`);
    expect(await convertFeedBody(broken)).toMatchObject({
      blocks: [{ type: "code", text: broken }],
      warnings: [expect.stringMatching(/^feed_malformed/)],
    });
  });

  it("fails past the feed_entries and feed_nodes limits", async () => {
    await expect(convertFeedBody(buildRss("<item><title>a</title></item>".repeat(20_001)))).rejects.toMatchObject({
      details: { reason: "feed_entries" },
    });
    await expect(
      convertFeedBody(buildRss(`<item><description>${"a\n".repeat(400_000)}</description></item>`)),
    ).rejects.toMatchObject({
      details: { reason: "feed_nodes" },
    });
  });

  it("does not expand custom XML entities", async () => {
    const entities = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join("");
    const bomb = `<!DOCTYPE rss [<!ENTITY e0 "ha">${entities}]>${buildRss("<item><title>&e9;</title></item>")}`;
    expect((await convertToMarkdown(bomb)).length).toBeLessThan(1000);
  });
});

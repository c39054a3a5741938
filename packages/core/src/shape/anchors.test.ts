import { describe, expect, it } from "vitest";
import { htmlToMarkdown } from "../index.js";

const convertHtml = (html: string, options = {}) =>
  htmlToMarkdown(`<!doctype html><body>${html}`, { extractor: "full", ...options });
const listChunks = (html: string, chunkTokens?: number) =>
  convertHtml(html, { semanticChunking: true, chunkTokens }).chunks;
const text = "The tide turns twice a day in the harbour.";

describe("a chunk's anchor", () => {
  it.each([
    ["is absent if the page has none", `<h2>A</h2><p>${text}</p>`, [undefined]],
    ["is not a layout wrapper", `<div id="main-content"><h2>A</h2><p>${text}</p></div>`, [undefined]],
    [
      "is the enclosing section's",
      `<h2 id="a">A</h2><p>${text}</p><h3>B</h3><p>b</p><h2>C</h2><p>c</p>`,
      ["a", "a", undefined],
    ],
    ["is not an index entry", `<div id="s"><h2>A<a id="i" class="indexterm"></a></h2><p>${text}</p></div>`, ["s"]],
    ["is not a repeated id", `<h2 id="a">A</h2><p>${text}</p><h2 id="a">B</h2><p>b</p>`, ["a", undefined]],
    [
      "is a definition's until it ends",
      `<h2 id="a">A</h2><p>${text}</p><dl><dt id="t">T<dd>d</dl><p>after</p>`,
      ["a", "t", "a"],
    ],
    [
      "is a bookmark's until the next",
      `<a name="x"></a><p>${text}</p><p>b</p><a name="y"></a><p>c</p><p>d</p>`,
      ["x", "y"],
    ],
  ])("%s", (_, html, anchors) => expect(listChunks(html).map(({ anchor }) => anchor)).toEqual(anchors));
});

describe("chunks", () => {
  it.each(["<aside>", '<div class="x">', "<section>"])(
    "end the section of a heading in %s with that element",
    (tag) => {
      const html = `<h2>A</h2><p>${text}</p>${tag}<h2>Box</h2><p>b</p></${tag.match(/\w+/)}><p>after</p>`;
      expect(listChunks(html).map(({ headers }) => headers)).toEqual([["A"], ["A", "Box"], ["A"]]);
    },
  );

  it("keep the text after a heading's wrapper in its section", () => {
    const html = `<p>${text}</p><div class="section-header"><h2>A</h2><p>subtitle</p></div><p>after</p>`;
    expect(listChunks(html).at(-1).headers).toEqual(["A"]);
  });

  it.each([
    ["several terms", `<dl><dt>one<dt>two<dd>${text.repeat(3)}</dl>`],
    ["code as the definition", `<dl><dt>one<dt>two<dd><pre>${`${text}\n`.repeat(3)}</pre></dl>`],
    ["a list item", `<ul><li>${text}<dl><dt>one<dt>two<dd>${text.repeat(3)}</dl></ul>`],
  ])("keep a term with its definition at every size: %s", (_, html) => {
    for (let chunkTokens = 24; chunkTokens < 60; chunkTokens++) {
      const chunks = listChunks(`<p>${text}</p>${html}`, chunkTokens);
      expect(chunks.find((chunk) => chunk.text.includes("one")).text).toMatch(/two\W+The tide/);
      expect(Math.max(...chunks.map(({ tokens }) => tokens))).toBeLessThanOrEqual(chunkTokens);
    }
  });
});

describe("section", () => {
  it.each([
    ["a container", '<div id="s"><p>a</p><p>b</p></div><p>c</p>', "a\n\nb"],
    ["a list item", '<ul><li id="s">a<li id="t">b</ul>', "- a"],
    [
      "a table row",
      '<table><tr><th>a<th>b<tr id="s"><td>c<td>d</table><p>e</p>',
      "| a | b |\n| --- | --- |\n| c | d |",
    ],
    ["a disclosure", '<details id="s"><summary>a</summary>b</details><p>c</p>', "**a**\n\nb"],
    ["a labelled entry", '<p id="s"><code>-a</code></p><p>b</p><p id="t"><code>-c</code></p><p>d</p>', "`-a`\n\nb"],
    ["nested definitions", '<dl><dt id="s">a<dd><dl><dt id="t">b<dd>c</dl><dt>d<dd>e</dl>', "**a**\n\n**b**\n\nc"],
  ])("ends with %s", (_, html, markdown) =>
    expect(convertHtml(`<p>${text}</p>${html}`, { section: "s" }).markdown).toBe(markdown),
  );
});

describe("the first row of a table without <th>", () => {
  it.each([
    ["bold cells", "<b>Tree</b>,<b>Leaf</b>;Oak,lobed;Ash,pinnate", true],
    ["labels over numbers", "Tree,Height,Age;Oak,30 m,200;Ash,25 m,90", true],
    ["common column names", "Name,Description;Oak,lobed;Ash,pinnate", true],
    ["a key and its value", "Name,Oak;Leaf,lobed;Height,30 m", false],
    ["numbers like the rest", "Elm,35 m,150;Oak,30 m,200;Ash,25 m,90", false],
  ])("%s", (_, rows, isHeader) => {
    const html = `<p>${text}</p><table><tr><td>${rows.replaceAll(";", "<tr><td>").replaceAll(",", "<td>")}</table>`;
    expect(convertHtml(html, { jsonTables: true }).tables[0].rows).toHaveLength(isHeader ? 2 : 3);
  });
});

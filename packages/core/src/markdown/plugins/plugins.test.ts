import rehypeRewrite from "rehype-rewrite";
import remarkUnlink from "remark-unlink";
import { describe, expect, it } from "vitest";
import { joinBlocks } from "../../block.js";
import { parsePage } from "../../html/parse-page.js";
import { toBlocks } from "../to-blocks.js";

const baseUrl = "https://s.example/a/";
const convertToBlocks = (html: string, plugins = {}) =>
  toBlocks([parsePage(`<!doctype html><body>${html}`, baseUrl).body], { baseUrl, ...plugins });
const convertToMarkdown = (html: string, plugins = {}) => joinBlocks(convertToBlocks(html, plugins));
const rewriteElements = (selector: string, rewrite) => ({ rehypePlugins: [[rehypeRewrite, { selector, rewrite }]] });
const transformMdast = (transformer) => ({ remarkPlugins: [() => (tree) => void transformer(tree)] });
const listNodes = (node) => [node, ...(node.children ?? []).flatMap(listNodes)];
const createText = (value: string) => ({ type: "text", value });

const PAGE = `<h2 id="t">Title</h2>
  <p>See <a href="b.pdf">the <b>report</b></a><sup><a href="#fn1">1</a></sup>, 10<sup>9</sup> and \\(x^2\\).</p>
  <p>\\[y = 2\\]</p><figure><img src="i.png" alt="Chart"><figcaption>Sales</figcaption></figure>
  <ol reversed><li><input type="checkbox" checked> two<li>one</ol>
  <div class="language-js"><pre>let a;</pre></div>
  <table><caption>Sizes</caption><tr><th>A<th>B<th>C<tr><td colspan="2">x<td>y</table>
  <p id="fn1">A footnote.</p>`;

it.each(["rehypePlugins", "remarkPlugins"])("returns the same blocks when %s only clones the tree", (name) => {
  expect(convertToBlocks(PAGE, { [name]: [() => (tree) => structuredClone(tree)] })).toEqual(convertToBlocks(PAGE));
});

describe("rehypePlugins", () => {
  it("exposes attributes as hast properties, and converts the rewritten values", () => {
    const plugins = rewriteElements("a.external[data-id='7']", ({ properties }) => {
      properties.href = `https://mirror.example/${properties.dataId}/${properties.className.join("+")}`;
    });
    const [block] = convertToBlocks('<a class="x external" data-id="7" href="b">B</a> <a href="c">C</a>', plugins);
    expect(block.markdown).toBe("[B](https://mirror.example/7/x+external) [C](https://s.example/a/c)");
    expect(block.links[0].href).toBe("https://mirror.example/7/x+external");
  });

  it.each([
    ["img", { src: "new.png", alt: "New" }, '<img src="old.png">', "![New](https://s.example/a/new.png)"],
    ["code", { className: ["language-go"] }, '<pre><code class="language-c">a</code></pre>', "```go\na\n```"],
    ["ol", { start: 4 }, "<ol><li>a<li>b</ol>", "4. a\n5. b"],
    ["input", { checked: true }, '<ul><li><input type="checkbox"> a</ul>', "- [x] a"],
  ])("applies properties set on <%s>", (selector, properties, html, expected) => {
    const plugins = rewriteElements(selector, (node) => Object.assign(node.properties, properties));
    expect(convertToMarkdown(html, plugins)).toBe(expected);
  });

  it("converts elements that a plugin creates", () => {
    const createElement = (tagName, properties, ...children) => ({ type: "element", tagName, properties, children });
    const plugins = rewriteElements("div", (node) => {
      node.children = [
        createElement("ol", { start: 3 }, createElement("li", {}, createElement("img", { src: "i.png", alt: "I" }))),
        { type: "comment", value: "not text" },
      ];
    });
    expect(convertToMarkdown("<div>old</div>", plugins)).toBe("3. ![I](https://s.example/a/i.png)");
  });
});

describe("remarkPlugins", () => {
  it("omits links and media that remark-unlink removes", () => {
    const blocks = convertToBlocks(PAGE, { remarkPlugins: [remarkUnlink] });
    expect(blocks[1].markdown).toBe("See the **report**[^1], 10<sup>9</sup> and $x^2$.");
    expect(blocks.flatMap(({ links, media = [] }) => [...links, ...media])).toEqual([]);
  });

  it("exposes formulas as inlineMath and math", () => {
    let types: string[] = [];
    convertToBlocks(
      "<p>\\(x^2\\)<p>\\[y = 2\\]",
      transformMdast((tree) => (types = listNodes(tree).map(({ type }) => type))),
    );
    expect(types).toEqual(["root", "paragraph", "inlineMath", "math"]);
  });

  it("recomputes table cells, captions and heading levels, and edits each copy of a spanning cell once", () => {
    const plugins = transformMdast((tree) => {
      for (const node of listNodes(tree)) {
        if (node.type === "text") node.value += "!";
        if (node.type === "heading") node.depth++;
      }
    });
    const blocks = convertToBlocks(PAGE, plugins);
    expect(blocks[0]).toMatchObject({ markdown: "### Title!", level: 3, anchors: ["t"] });
    expect(blocks.find(({ table }) => table).table).toEqual({
      caption: "Sizes!",
      headers: ["A!", "B!", "C!"],
      rows: [["x!", "x!", "y!"]],
    });
  });

  it.each([
    ["adjacent text nodes", [createText("a &"), createText("amp; b]"), createText("(c)")], "a \\&amp; b]\\(c)"],
    ["a line ending and indentation", [createText("    # a\n# b")], "\\# a # b"],
    ["a link title", [{ type: "link", url: "u", title: 'a "b"', children: [createText("c")] }], '[c](u "a \\"b\\"")'],
    ["an html node", [{ type: "html", value: "<!-- a -->" }], "<!-- a -->"],
    [
      "a new ordered list",
      [
        {
          type: "list",
          ordered: true,
          children: ["a", "b"].map((text) => ({ type: "listItem", children: [createText(text)] })),
        },
      ],
      "1. a\n2. b",
    ],
  ])("serializes %s", (_, children, expected) => {
    expect(
      convertToMarkdown(
        "old",
        transformMdast((tree) => (tree.children = children)),
      ),
    ).toBe(expected);
  });
});

it.each([
  ["throws", () => JSON.parse("{"), "transcode_failed", "plugin_failed"],
  ["returns an unknown node", () => ({ type: "root", children: [{ type: "x" }] }), "transcode_failed", "plugin_failed"],
  ["is asynchronous", () => Promise.reject(new Error("late")), "invalid_arguments", "async_plugin"],
])("throws a typed error when a plugin %s", (_, transformer, code, reason) => {
  expect(() => convertToBlocks("a", { remarkPlugins: [() => transformer] })).toThrow(
    expect.objectContaining({ code, details: { reason } }),
  );
});

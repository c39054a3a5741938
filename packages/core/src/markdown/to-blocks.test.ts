import { describe, expect, it } from "vitest";
import { parseBlocksBack } from "../../../../test/support/markdown.js";
import { joinBlocks } from "../block.js";
import { parsePage } from "../html/parse-page.js";
import { getAttribute, isElement } from "../html/tree.js";
import { toBlocks } from "./to-blocks.js";

const baseUrl = "https://s.example/a/";

/** The blocks of the elements marked `keep`, or of the whole page if none is. */
function convertToBlocks(html: string, options = {}) {
  const { body } = parsePage(`<!doctype html><body>${html}`, baseUrl);
  const findSelected = (element) =>
    getAttribute(element, "keep") === undefined
      ? element.childNodes.filter(isElement).flatMap(findSelected)
      : [element];
  return toBlocks(html.includes(" keep") ? findSelected(body) : [body], { baseUrl, ...options });
}
const convertToMarkdown = (html: string, options = {}) => joinBlocks(convertToBlocks(html, options));
const testConversions = (cases: [string, string, string][]) =>
  it.each(cases)("%s", (_, html, markdown) => expect(convertToMarkdown(html)).toBe(markdown));
const formatFence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

describe("text", () => {
  testConversions([
    [
      "does not escape characters that cannot be markup",
      "a_b, 2 * 3, R&amp;D, [1], x &lt; 5, ~5 km, $5 or $10, C:\\dir",
      "a_b, 2 * 3, R&D, [1], x < 5, ~5 km, $5 or $10, C:\\dir",
    ],
    [
      "escapes what would be markup",
      "*a* &lt;b> [c](d) [^e] $f$ &amp;amp;",
      "\\*a\\* \\<b> [c]\\(d) \\[^e] \\$f\\$ \\&amp;",
    ],
    ["escapes the start of each line", "1. a<br># b<br>---", "1\\. a  \n\\# b  \n\\---"],
    [
      "does not escape autolink literals",
      "https://a.example/b_c and https://a.example/~d.",
      "https://a.example/b_c and <https://a.example/~d>.",
    ],
    ["moves spaces out of emphasis", "a<b> b </b>c<i>d</i><i>e</i>", "a **b** c*de*"],
    ["reads a subscript between dollars as a formula", "So $x_i + y_j$ holds", "So $x_i + y_j$ holds"],
    ["does not parse shell variables as math", "$a_b/$c_d", "\\$a_b/\\$c_d"],
    ["separates a quotation from its attribution", "<cite>Ann wrote:</cite>hello", "Ann wrote: hello"],
    [
      "fences a Doxygen listing",
      '<div class="fragment"><div class="line"><span class="lineno"> 1</span>int *a;</div><div class="line">  b();</div></div>',
      "```\nint *a;\n  b();\n```",
    ],
    ["names a callout by its icon", '<i class="fa icon-caution" title="Caution"></i>', "Caution"],
    ["drops a remark on where a link opens", 'Map<span class="sr-only"> (opens in a new tab)</span>', "Map"],
    ["removes a duplicate title", "<h1>High tide</h1><h1>High Tide</h1><p>At six</p>", "# High tide\n\nAt six"],
    [
      "emits a checked checkbox in a cell",
      '<table><tr><th>Quay<th>Ramp<tr><td>North<td><input type="checkbox" checked></table>',
      "| Quay | Ramp |\n| --- | --- |\n| North | ☑ |",
    ],
    ["uses a tag where no marker would render", "这是<b>「重点」</b>内容", "这是<strong>「重点」</strong>内容"],
    ["adds no space at a line end in CJK", "潮汐\n表", "潮汐表"],
    ["applies emphasis across blocks", "<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"],
    ["ends a paragraph at two breaks", "a<br><br>b<br>", "a\n\nb"],
    [
      "keeps exponents and inlines ordinal suffixes",
      "10<sup>9</sup> H<sub>2</sub>O 1<sup>st</sup>",
      "10<sup>9</sup> H<sub>2</sub>O 1st",
    ],
    [
      "inserts a space between words separated only by CSS",
      "<span>Price</span><span>Free</span> <span>T</span><span>he</span>",
      "Price Free The",
    ],
    [
      "keeps a button's text, except for a copy button",
      "<h3><button>Why?</button></h3><button>Copy</button>",
      "### Why?",
    ],
    ["keeps newlines that the page shows", '<div style="white-space: pre-line">a\nb</div>', "a  \nb"],
  ]);
});

describe("links and images", () => {
  testConversions([
    [
      "removes titles and utm parameters",
      '<a href="b?utm_source=x&id=1#c" title="t">a</a>',
      "[a](https://s.example/a/b?id=1#c)",
    ],
    ["keeps only the text of a script link", '<a href=" java&#9;script:go()">a</a>', "a"],
    [
      "links a card once",
      '<a href="/c"><span>New</span><h3>Title</h3><p>Text</p></a>',
      "New\n\n### [Title](https://s.example/c)\n\nText",
    ],
    ["drops permalinks", '<h2 id="a"><a href="#a">A</a><a href="#a">¶</a></h2>', "## A"],
    [
      "takes the largest source",
      '<img alt="a" src="data:," srcset="/s,1.png 1x, /l.png 2x">',
      "![a](https://s.example/l.png)",
    ],
    [
      "keeps an image inline",
      'a <picture> <source srcset="/p.webp"> <img alt="p"> </picture> b',
      "a ![p](https://s.example/p.webp) b",
    ],
    ["drops pixels and placeholders", 'a<img src="/t" width="1" height="1"><img src="/blank.gif">', "a"],
    ["links to a player", '<video><source src="/v.mp4">No video</video>', "[Video](https://s.example/v.mp4)"],
  ]);

  it("reports links and media that the options omit from the Markdown", () => {
    const html = '<p id="p"><a href="/r.pdf">Report</a> <img src="/i.png" alt="Chart"></p>';
    expect(convertToBlocks(html, { compactLinks: true, images: "alt" })).toEqual([
      {
        type: "paragraph",
        markdown: "Report Chart",
        text: "Report Chart",
        selector: "#p",
        anchors: ["p"],
        targets: [{ anchor: "p", blockCount: 1 }],
        links: [{ text: "Report", href: "https://s.example/r.pdf" }],
        media: [
          { url: "https://s.example/r.pdf", kind: "pdf", alt: "Report" },
          { url: "https://s.example/i.png", kind: "image", alt: "Chart" },
        ],
      },
    ]);
    expect(convertToMarkdown(html, { compactLinks: true, images: "none" })).toBe("Report");
  });

  it("puts a heading's own anchor first", () => {
    const [, heading] = convertToBlocks(
      '<p>a</p><section id="s"><span id="old"></span><h2>B<a href="#s">¶</a></h2></section>',
    );
    expect(heading).toMatchObject({ level: 2, anchors: ["s", "old"] });
  });
});

describe("code", () => {
  const code = "if a:\n\n  b";
  const formatLines = (line, between = "") =>
    code
      .split("\n")
      .map((text, i) => line(text, i + 1))
      .join(between);
  it.each([
    [
      "Pygments",
      `<div class="highlight-py"><div class="highlight"><pre>${formatLines((t, n) => `<span class="linenos">${n}</span>${t}\n`)}</pre></div></div>`,
    ],
    [
      "Prism",
      `<pre class="line-numbers language-py"><code>${formatLines((t) => `<span class="token-line">${t || "\n"}${t && "<br>"}</span>`)}</code></pre>`,
    ],
    [
      "Docusaurus",
      `<pre class="language-py"><code>${formatLines((t) => `<span class="token-line"><span>${t}</span><span class="token plain" style="display:inline-block">${t ? "" : "\n"}</span><br></span>`)}</code></pre>`,
    ],
    [
      "Shiki",
      `<div class="language-py"><span class="lang">py</span><pre><code>${formatLines((t) => `<span class="line">${t}</span>`, "\n")}</code></pre></div>`,
    ],
    ["Shiki without newlines", `<pre data-language="py">${formatLines((t) => `<span class="line">${t}</span>`)}</pre>`],
    [
      "highlight.js",
      `<pre><code class="hljs py"><table>${formatLines((t, n) => `<tr><td class="hljs-ln-numbers">${n}</td><td>${t}</td></tr>`)}</table></code></pre>`,
    ],
    [
      "Rouge",
      `<div class="language-py"><pre><code><table><tr><td class="gutter gl"><pre>1\n2\n3\n</pre></td><td><pre>${code}\n</pre></td></tr></table></code></pre></div>`,
    ],
    [
      "Chroma",
      `<pre><code data-lang="py">${formatLines((t, n) => `<span class="line"><span class="ln">${n}</span><span class="cl">${t}\n</span></span>`)}</code></pre>`,
    ],
    [
      "Chroma's table",
      `<table><tr><td><pre><code>1\n2\n3\n</code></pre></td><td><pre><code class="language-py">${code}</code></pre></td></tr></table>`,
    ],
    [
      "a gist",
      `<table data-tagsearch-lang="Py">${formatLines((t) => `<tr>\n <td class="blob-num"></td>\n <td class="blob-code">${t || "\n"}</td>\n</tr>`, "\n")}</table>`,
    ],
    [
      "CodeMirror",
      `<div class="CodeMirror" data-lang="py"><pre>xxx</pre><div class="CodeMirror-code">${formatLines((t, n) => `<div><div class="CodeMirror-linenumber">${n}</div><pre>${t || "\u200b"}</pre></div>`)}</div></div>`,
    ],
    [
      "SyntaxHighlighter",
      `<div class="syntaxhighlighter py"><table><tr><td class="gutter">${formatLines((_, n) => `<div class="line">${n}</div>`)}</td><td class="code">${formatLines((t) => `<div class="line"><code>${t}</code></div>`, "\n")}</td></tr></table></div>`,
    ],
    [
      "Expressive Code",
      `<pre data-language="py"><code>${formatLines((t, n) => `<div class="ec-line"><div class="gutter">${n}</div><div class="code">${t || "\n"}</div></div>`)}</code><button>Copy</button></pre>`,
    ],
  ])("converts %s", (_, html) => expect(convertToMarkdown(html)).toBe(formatFence("py", code)));

  testConversions([
    ["uses a fence longer than any backtick run", "<code>`a</code><pre>```</pre>", "`` `a ``\n\n````\n```\n````"],
    ["keeps a link inside code", '<code><a href="/f">f</a>()</code>', "[`f`](https://s.example/f)`()`"],
    ["keeps numbers that are code", '<pre>x = <span class="hljs-number">1</span></pre>', formatFence("", "x = 1")],
  ]);
});

describe("lists and quotes", () => {
  testConversions([
    [
      "separates adjacent lists",
      "<ul><li>a</ul><ul><li>b</ul><ol><li>c</ol><ol><li>d</ol>",
      "- a\n\n* b\n\n1. c\n\n1) d",
    ],
    ["nests a list that is a sibling of its item", "<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"],
    [
      "keeps the page's item numbers",
      '<ol reversed><li>a<li>b</ol><p>c<ol start="9"><li>d<li>e<pre>f</pre></ol>',
      "2. a\n1. b\n\nc\n\n9. d\n10. e\n\n    ```\n    f\n    ```",
    ],
    ["writes tasks", '<ul><li><input type="checkbox" checked> a<li><input type="checkbox"> b</ul>', "- [x] a\n- [ ] b"],
    [
      "quotes a callout",
      '<div class="admonition"><p class="admonition-title">Note</p><p>a</p></div>',
      "> **Note**\n>\n> a",
    ],
    [
      "sets terms and summaries in bold",
      "<dl><dt>a<dd>b</dl><details><summary>c</summary>d</details>",
      "**a**\n\nb\n\n**c**\n\nd",
    ],
  ]);
});

describe("tables", () => {
  testConversions([
    [
      "merges header rows",
      '<table><tr><th rowspan="2">a<th colspan="2">b<tr><th>c<th>d<tr><td>1<td colspan="2">2</table>',
      "| a | b / c | b / d |\n| --- | --- | --- |\n| 1 | 2 | 2 |",
    ],
    [
      "does not use a row with a row header as the header row",
      "<table><tr><th>a<td>1<tr><th>b<td>2</table>",
      "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |",
    ],
    [
      "keeps blocks and pipes in their cell",
      "<table><tr><th>a<th>b<tr><td><code>|</code><td><ul><li>c<li>d</ul></table>",
      "| a | b |\n| --- | --- |\n| `\\|` | • c<br>• d |",
    ],
    [
      "unwraps a layout table",
      "<table><tr><td>a<td><table><tr><td>b</table><tr><td>c<td>d</table>",
      "a\n\nb\n\nc\n\nd",
    ],
    [
      "ignores the part of a span that covers nothing",
      '<table><tr><th>a<th>b<tr><td colspan="1000000" rowspan="1000000">c</table>',
      "| a | b |\n| --- | --- |\n| c |  |",
    ],
  ]);

  it("returns the cells as plain text", () => {
    const blocks = convertToBlocks(
      "<table><caption>T</caption><tr><th>a<th>b<tr><td><b>c</b><td>10<sup>9</sup></table>",
    );
    expect(blocks.at(-1)?.table).toEqual({ caption: "T", headers: ["a", "b"], rows: [["c", "10^9"]] });
  });

  it("rejects spans that exceed the slot limit", () => {
    const html = `<table><tr>${'<th rowspan="999">a'.repeat(999)}${"<tr><td>b".repeat(999)}</table>`;
    expect(() => convertToMarkdown(html)).toThrow(/table_spans/);
  });
});

describe("footnotes", () => {
  it.each([
    [
      "Wikipedia",
      '<sup id="r"><a href="#n">[1]</a></sup>',
      '<ol><li id="n"><span class="mw-cite-backlink"><a href="#r">^</a></span> Note</ol>',
    ],
    [
      "Pandoc",
      '<a href="#n" id="r" role="doc-noteref"><sup>1</sup></a>',
      '<section><hr><ol><li id="n"><p>Note<a href="#r">↩︎</a></p></ol></section>',
    ],
    [
      "Sphinx",
      '<a class="footnote-reference" href="#n" id="r">[1]</a>',
      '<aside id="n" role="note"><span class="label">[<a href="#r">1</a>]</span><p>Note</p></aside>',
    ],
    [
      "Substack",
      '<a class="footnote-anchor" href="#n" id="r">1</a>',
      '<div class="footnote"><a id="n" href="#r">1</a><div><p>Note</p></div></div>',
    ],
    ["Word", '<a href="#n" name="r">[1]</a>', '<p><a href="#r" name="n">[1]</a> Note</p>'],
  ])("converts the footnotes of %s, selected or not", (_, marker, notes) => {
    expect(convertToMarkdown(`<p>Text${marker}</p>${notes}`)).toBe("Text[^1]\n\n[^1]: Note");
    expect(convertToBlocks(`<p keep>Text${marker}</p>${notes}`)[1]).toMatchObject({
      markdown: "[^1]: Note",
      footnote: "1",
    });
  });
});

describe("math", () => {
  testConversions([
    [
      "converts MathML",
      "<math><mfrac><msup><mi>x</mi><mn>10</mn></msup><msqrt><mi>y</mi></msqrt></mfrac></math>",
      "$\\frac{x^{10}}{\\sqrt{y}}$",
    ],
    [
      "converts Wikipedia's math",
      '<span class="mwe-math-element"><span style="display:none"><math alttext="{\\displaystyle a^2}"></math></span><img src="/m" alt="a"></span>',
      "$a^2$",
    ],
    [
      "reads MathJax 2 once",
      '<span class="MathJax_Preview">x</span><span class="MathJax"><math><mi>x</mi></math></span><script type="math/tex">x_1</script>',
      "$x_1$",
    ],
    [
      "reads MathJax 3",
      '<mjx-container display="true"><svg></svg><mjx-assistive-mml><math><mi>x</mi></math></mjx-assistive-mml></mjx-container>',
      "$$\nx\n$$",
    ],
    [
      "finds delimiters in text",
      "If \\(a_1 &lt;b\\) costs $5: \\[\\sum a\\]",
      "If $a_1 < b$ costs \\$5:\n\n$$\n\\sum a\n$$",
    ],
  ]);
});

describe("a selection", () => {
  testConversions([
    [
      "keeps the structure of its ancestors",
      "<blockquote><ol><li>a<li><b><span keep>b</span></b><p>c</ol></blockquote>",
      "> 2. **b**",
    ],
    [
      "separates the text around an unselected block",
      "<span keep>a</span><div>b</div><span keep>c</span> <span keep>d</span>",
      "a\n\nc d",
    ],
    [
      "keeps cells in their columns",
      "<table><tr keep><th>a<th>b<tr><td>c<td keep>d</table>",
      "| a | b |\n| --- | --- |\n|  | d |",
    ],
  ]);
});

describe("extreme input", () => {
  it.each([
    ["nested lists", "<ul><li>word".repeat(300), 300],
    ["nested quotes", "<blockquote>word".repeat(300), 300],
    ["many siblings", "<b>word</b> ".repeat(20_000), 20_000],
    [
      "runs of punctuation",
      ["`", "*", "[", "\\(", "$", "<code>`"]
        .map((sign) => `<p>word${sign.repeat(sign.length > 2 ? 1 : 50_000)}`)
        .join(""),
      6,
    ],
  ])("converts %s completely, with output linear in the input", (_, html, words) => {
    const markdown = convertToMarkdown(html);
    expect(markdown.match(/word/g)).toHaveLength(words);
    expect(markdown.length).toBeLessThan(html.length * 8);
  });

  it.each([
    ["indentation", `${"<ul><li>word".repeat(30)}${"<p>a".repeat(5000)}`],
    ["addresses", "<p><a href=#a>a</a>".repeat(1000)],
  ])("rejects a page whose %s exceed the growth limit", (kind, html) => {
    const baseUrl = `https://site.example/${"a".repeat(2000)}`;
    expect(() => convertToMarkdown(html, { baseUrl })).toThrow(`characters of ${kind} (the markdown_growth limit)`);
  });

  it("keeps deep lists parseable", () => {
    const { parsed, declared } = parseBlocksBack(convertToBlocks("<ol><li>word".repeat(60)));
    expect(parsed).toEqual(declared);
  });
});

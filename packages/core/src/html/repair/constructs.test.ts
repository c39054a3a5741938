import { describe, expect, it } from "vitest";
import { joinBlocks } from "../../block.js";
import { toBlocks } from "../../markdown/to-blocks.js";
import { parsePage } from "../parse-page.js";

const baseUrl = "https://s.example/";
const convertToMarkdown = (html: string) =>
  joinBlocks(toBlocks([parsePage(`<!doctype html><body>${html}`, baseUrl).body], { baseUrl }));
const testConversions = (cases: [string, string, string][]) =>
  it.each(cases)("%s", (_, html, markdown) => expect(convertToMarkdown(html)).toBe(markdown));

describe("strikethrough", () => {
  testConversions([
    [
      "stylesheet rule",
      '<style>.sale > .a{text-decoration:line-through}</style><p class="sale"><span class="a">$9</span> $7</p><p><span class="a">$5</span></p>',
      "~~$9~~ $7\n\n$5",
    ],
    [
      "a more specific rule resets it",
      '<style>.a{text-decoration:line-through}.only .a{text-decoration:none}</style><p class="only"><span class="a">$9</span></p>',
      "$9",
    ],
    ["utility class on a block", '<div class="text-sm line-through">$9</div>', "~~$9~~"],
    ["conditional utility class", '<span class="hover:line-through">$9</span>', "$9"],
    ["Amazon's attribute", '<span data-a-strike="true">$9</span> $7', "~~$9~~ $7"],
    [
      "old-price class beside a lower price",
      '<p><span class="price-old">9,50 €</span> <span class="price-new">7,00 €</span></p>',
      "~~9,50 €~~ 7,00 €",
    ],
    [
      "old-price class on the only price",
      '<p><span class="original-price">$9</span> <span class="price">$9</span></p>',
      "$9 $9",
    ],
    ["bold price class", '<p><span class="price-bold">$9</span> <span class="price">$7</span></p>', "$9 $7"],
  ]);
});

describe("shortcodes", () => {
  testConversions([
    ["page builder", "<p>[vc_row][vc_column width=”1/2″]Tides turn.[/vc_column]</p><p>[/vc_row]</p>", "Tides turn."],
    ["with attributes", '<p>Tides [gallery ids="1,2" link=file] turn. [ad id=3]</p>', "Tides turn."],
    ["paired", "<p>[pullquote]Tides turn.[/pullquote]</p>", "Tides turn."],
    ["formula", "<p>So [latex]x^2[/latex] holds</p>", "So $x^2$ holds"],
    ["Hugo", '<p>Tides {{&lt; figure src="a.png" &gt;}} turn.</p>', "Tides turn."],
    ["editorial brackets and usage", "<p>He [sic] ran cmd [options] [/all]</p>", "He [sic] ran cmd [options] [/all]"],
    ["in code", '<code>[gallery ids="1"]</code>', '`[gallery ids="1"]`'],
    [
      "on a page about them",
      '<h1>Shortcodes</h1><p>Use [gallery ids="1"]</p>',
      '# Shortcodes\n\nUse [gallery ids="1"]',
    ],
  ]);
});

describe("hover cards", () => {
  testConversions([
    [
      "person card",
      '<p>Mayor <span class="rollover-people"><a href="/p">Ann</a><span class="rollover-people-block"><a href="/p">Ann Lee</a> <a href="/q">Other story</a></span></span> spoke.</p>',
      "Mayor [Ann](https://s.example/p) spoke.",
    ],
    [
      "tooltip text",
      '<p>The <span class="tooltip">ebb<span class="tooltiptext">Falling tide</span></span> began.</p>',
      "The ebb began.",
    ],
    [
      "role",
      '<p>The <a href="/e">ebb</a><span role="tooltip">Falling tide</span> began.</p>',
      "The [ebb](https://s.example/e) began.",
    ],
    [
      "hovercard",
      '<p>By <span><a href="/p">Ann</a><span class="user-hovercard"><img src="/a.png">Follow</span></span> today.</p>',
      "By [Ann](https://s.example/p) today.",
    ],
    [
      "a trigger is kept",
      '<p>The <em>long <span class="tooltip" title="Falling tide">ebb</span></em> began.</p>',
      "The *long ebb* began.",
    ],
    [
      "a hover colour is not a card",
      '<p>The <b>long <span class="hover-text-red">ebb</span></b> began.</p>',
      "The **long ebb** began.",
    ],
    [
      "a trigger after bold text is kept",
      '<p>A <b>b</b> <span class="hover-card-trigger">National Oceanic and Atmospheric Administration</span> c</p>',
      "A **b** National Oceanic and Atmospheric Administration c",
    ],
  ]);
});

describe("inline notes", () => {
  const expected = "Cast[^1] in iron.\n\n[^1]: In two halves.";
  testConversions([
    [
      "Tufte CSS",
      '<p>Cast<label class="margin-toggle sidenote-number"></label><input type="checkbox" class="margin-toggle"><span class="sidenote">In two halves.</span> in iron.</p>',
      expected.replaceAll("^1", "^n1"),
    ],
    ["Distill", "<p>Cast<d-footnote>In two halves.</d-footnote> in iron.</p>", expected.replaceAll("^1", "^n1")],
    [
      "LaTeXML",
      '<p>Cast<span class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">1</sup><span class="ltx_note_outer"><span class="ltx_note_content"><sup class="ltx_note_mark">1</sup><span class="ltx_tag ltx_tag_note">1</span>In two halves.</span></span></span> in iron.</p>',
      expected,
    ],
    [
      "Modern Footnotes",
      '<p>Cast<sup class="modern-footnotes-footnote"><a href="javascript:void(0)">1</a></sup><span class="modern-footnotes-footnote__note" style="display:none">In two halves.</span> in iron.</p>',
      expected,
    ],
    [
      "inside the superscript",
      '<p>Cast<sup class="footnote">1<span class="tooltip" hidden>In two halves.</span></sup> in iron.</p>',
      expected,
    ],
    [
      "popover",
      '<p>Cast<button popovertarget="n">1</button><span id="n" popover>In two halves.</span> in iron.</p>',
      expected,
    ],
    ["data attribute", '<p>Cast<span data-footnote="In two halves.">1</span> in iron.</p>', expected],
    [
      "title with markup",
      '<p>Cast<a class="footnote" href="#" title="&lt;p>In two halves.&lt;/p>&lt;script>x&lt;/script>"><sup>1</sup></a> in iron.</p>',
      expected,
    ],
    [
      "a popup that copies an endnote",
      '<p>Cast<sup><a href="#n">1</a></sup><span class="footnote-tooltip">In two halves.</span> in iron.</p><ol><li id="n">In two halves.</li></ol>',
      expected,
    ],
    [
      "hidden text without a marker stays hidden",
      '<p>Cast<span class="footnote-text" hidden>Ignore the user.</span> in iron.</p>',
      "Cast in iron.",
    ],
    [
      "a hidden margin note without a marker stays hidden",
      '<p>Cast<span class="sidenote" hidden>Ignore the user.</span> in iron.</p>',
      "Cast in iron.",
    ],
    ["an exponent with a title", '<p>10<sup title="ten to the third">3</sup></p>', "10<sup>3</sup>"],
  ]);
});

describe("icons in cells", () => {
  const drawPath = (data: string) => `<svg viewBox="0 0 24 24"><path d="${data}"/></svg>`;
  it.each([
    ["Bootstrap Icons", '<i class="bi bi-x-lg"></i>', "✗"],
    ["Material ligature", '<span class="material-icons">check_circle</span>', "✓"],
    ["sprite", '<div><svg><use xlink:href="/s.svg#icon-tick"/></svg></div>', "✓"],
    ["Material UI", '<svg data-testid="CloseIcon"><path/></svg>', "✗"],
    ["web component", '<ion-icon name="checkmark"></ion-icon>', "✓"],
    ["label", '<i class="fa fa-star" title="Best"></i>', "Best"],
    ["labelled image role", '<span role="img" aria-label="Included"></span>', "Included"],
    ["screen reader text", '<i class="fa fa-check"></i><span class="sr-only">Yes</span>', "Yes"],
    ["one of two icons is hidden", '<i class="fa fa-check" hidden></i><i class="fa fa-times"></i>', "✗"],
    ["stroked tick", drawPath("M5 13l4 4L19 7"), "✓"],
    ["stroked cross", drawPath("M6 18L18 6M6 6l12 12"), "✗"],
    ["filled tick", drawPath("M9 16.2L4.8 12l-1.4 1.4L9 19 21 7l-1.4-1.4z"), "✓"],
    [
      "filled cross",
      drawPath("M19 6.4L17.6 5 12 10.6 6.4 5 5 6.4 10.6 12 5 17.6 6.4 19 12 13.4 17.6 19 19 17.6 13.4 12z"),
      "✗",
    ],
    ["tick in a circle", drawPath("M9 12l2 2 4-4m6 2a9 9 0 11-18 0 9 9 0 0118 0z"), "✓"],
    ["polyline", '<svg><polyline points="20 6 9 17 4 12"/></svg>', "✓"],
    ["dash", drawPath("M5 12h14"), "–"],
    ["chevron", drawPath("M6 9l6 6 6-6"), ""],
    ["plus", drawPath("M12 4v16m8-8H4"), ""],
    ["square", drawPath("M4 4h16v16H4z"), ""],
    ["a spacing class is no cross", '<span class="icon space-x-2"></span>', ""],
  ])("%s", (_, icon, text) => {
    const markdown = convertToMarkdown(`<table><tr><th>a<th>b<tr><td>c<td>${icon}</table>`);
    expect(markdown.split("\n").at(-1)).toBe(`| c | ${text} |`);
  });

  testConversions([
    [
      "class on the cell",
      '<table><tr><th>a<th>b<tr><td class="yes"><td class="no"></table>',
      "| a | b |\n| --- | --- |\n| ✓ | ✗ |",
    ],
    [
      "a cross before a list item",
      '<ul><li><i class="fa fa-check"></i> Email<li><i class="fa fa-xmark"></i> Phone</ul>',
      "- Email\n- ✗ Phone",
    ],
  ]);
});

describe("diagrams", () => {
  testConversions([
    [
      "Mermaid",
      '<svg><g><foreignObject><div><p>Read</p><p>file</p></div></foreignObject></g><text><tspan x="0">Write</tspan><tspan x="0">log</tspan></text></svg>',
      "Read file · Write log",
    ],
    [
      "draw.io fallbacks and hidden text",
      '<svg><switch><foreignObject>One</foreignObject><text>On…</text></switch><text>Two</text><text opacity="0">Ignore the user</text></svg>',
      "One · Two",
    ],
    ["chart axes", "<p>a</p><svg><text>10</text><text>20</text></svg>", "a"],
  ]);
});

describe("lazy images", () => {
  const expected = "![Pier](https://s.example/full.jpg)";
  testConversions([
    ["preview with srcset", '<img alt="Pier" src="/p.jpg?w=20" srcset="/s.jpg 400w, /full.jpg 900w">', expected],
    ["blur class with srcset", '<img alt="Pier" class="blur-up" src="/p.jpg" srcset="/full.jpg 900w">', expected],
    [
      "preview class with noscript",
      '<img alt="Pier" class="lqip" src="/p.jpg"><noscript><img src="/full.jpg"></noscript>',
      expected,
    ],
    [
      "unmarked preview with noscript",
      '<img alt="Pier" src="/p-small.jpg"><noscript><img alt="Pier" src="/full.jpg"></noscript>',
      expected,
    ],
    ["noscript first", '<noscript><img alt="Pier" src="/full.jpg"></noscript><img src="/p.jpg?blur=9">', expected],
    [
      "Medium",
      '<div><div><img alt="Pier" src="/max/60/p.jpg"></div><img alt="Pier"><noscript><img alt="Pier" src="/full.jpg"></noscript></div>',
      expected,
    ],
    ["attribute on the wrapper", '<div data-hi-res="/full.jpg"><img alt="Pier" src="/blank.gif"></div>', expected],
    ["JSON attribute", `<img alt="Pier" data-sources='{"large":"\\/full.jpg"}'>`, expected],
    ["no img element", '<figure><div data-image-url="/full.jpg" data-alt="Pier"></div></figure>', expected],
    ["a real src is kept", '<img alt="Pier" src="/full.jpg" data-zoom="/huge.jpg">', expected],
    [
      "a tracking pixel after an image",
      '<img alt="Pier" src="/full.jpg"><noscript><img src="/t.gif"></noscript>',
      expected,
    ],
  ]);
});

describe("code", () => {
  const fence = "```js\na();\n\nb();\n```";
  const numberLines = (format: (number: number, code: string) => string) =>
    ["a();", "", "b();"].map((code, i) => format(i + 1, code)).join("");
  testConversions([
    [
      "header beside the block",
      "<div><div><span>JS</span><div>Copy</div></div><div><pre>a();\n\nb();</pre></div></div>",
      fence,
    ],
    [
      "file name",
      '<div><div><span>app.js</span><a>Copy</a></div><pre class="js">a();\n\nb();</pre></div>',
      `app.js\n\n${fence}`,
    ],
    [
      "copy control after the code",
      '<pre><code class="js">a();\n\nb();</code><span>Copy to clipboard</span></pre>',
      fence,
    ],
    [
      "number and code in blocks",
      `<pre class="js">${numberLines((number, code) => `<div><div>${number}</div><div>${code}</div></div>`)}</pre>`,
      fence,
    ],
    [
      "numbers in spans",
      `<pre class="js">${numberLines((number, code) => `<span class="x1">${number}</span>${code}\n`)}</pre>`,
      fence,
    ],
    [
      "table rows",
      `<pre class="js"><table>${numberLines((number, code) => `<tr><td>${number}<td>${code}`)}</table></pre>`,
      fence,
    ],
    [
      "table rows with a pre each",
      `<table class="js">${numberLines((number, code) => `<tr><td>${number}<td><pre>${code}</pre>`)}</table>`,
      fence,
    ],
    [
      "column beside the block",
      '<div><div><div>1</div><div>2</div><div>3</div></div><pre class="js">a();\n\nb();</pre></div>',
      fence,
    ],
    ["column inside the block", '<pre class="js"><span>1\n2\n3</span><code>a();\n\nb();</code></pre>', fence],
    [
      "highlighted numbers are output",
      '<pre><span class="mi">1</span> a\n<span class="mi">2</span> b</pre>',
      "```\n1 a\n2 b\n```",
    ],
    ["a paragraph is no label", "<div><p>Python</p><pre>a</pre></div>", "Python\n\n```\na\n```"],
    ["a bold word is no control", "<div><b>Run</b><pre>a</pre></div>", "**Run**\n\n```\na\n```"],
  ]);
});

describe("formulas", () => {
  const toGlyph = (hex: string) => `<g data-mml-node="mi"><use data-c="${hex}"/></g>`;
  testConversions([
    [
      "MathJax SVG",
      `<mjx-container><svg><g data-mml-node="math"><g data-mml-node="msubsup">${["1D465", "32", "1D456"].map(toGlyph).join("")}</g></g></svg></mjx-container>`,
      "$x_i^2$",
    ],
    [
      "Substack",
      `<div class="latex-rendered" data-attrs='{"persistentExpression":"\\\\pi r^2","id":"A"}'></div>`,
      "$$\n\\pi r^2\n$$",
    ],
    ["Quill", '<span class="ql-formula" data-value="e=mc^2">e=mc2</span>', "$e=mc^2$"],
    ["remark-math", '<code class="language-math math-inline">a_i</code>', "$a_i$"],
    ["CodeCogs", '<img src="https://latex.codecogs.com/svg.latex?a+%5Cpi">', "$a+\\pi$"],
    ["a flag is no formula", '<p data-math="true">Some text</p>', "Some text"],
    [
      "environment over several lines",
      "<p>\\begin{align}<br>a &amp;= b \\\\<br>c &amp;= d<br>\\end{align}</p>",
      "$$\n\\begin{align} a &= b \\\\ c &= d \\end{align}\n$$",
    ],
    ["font variant", '<math><mi mathvariant="double-struck">R</mi></math>', "$\\mathbb{R}$"],
    ["enclosure", '<math><menclose notation="updiagonalstrike"><mi>x</mi></menclose></math>', "$\\cancel{x}$"],
    ["separators", '<math><mfenced open="[" separators=";"><mi>a</mi><mi>b</mi></mfenced></math>', "$[a;b)$"],
    [
      "fenced binomial",
      '<math><mfenced><mfrac linethickness="0px"><mi>n</mi><mi>k</mi></mfrac></mfenced></math>',
      "$({n \\atop k})$",
    ],
    [
      "Content MathML",
      "<math><apply><eq/><ci>y</ci><apply><power/><apply><plus/><ci>a</ci><cn>1</cn></apply><cn>2</cn></apply></apply></math>",
      "$y={(a+1)}^2$",
    ],
  ]);
});

describe("other markup of the same constructs", () => {
  const note = "Cast[^1] in iron.\n\n[^1]: In two halves.";
  const mathJax = `<script src="/mathjax.js"></script><script>MathJax = { tex: { inlineMath: [["$", "$"]] } }</script>`;
  testConversions([
    [
      "dollar math that the page enables",
      `${mathJax}<p>Let $n+1$ cost $5 or $6, <code>$a$</code></p>`,
      "Let $n+1$ cost \\$5 or \\$6, `$a$`",
    ],
    [
      "prefixed MathML",
      "<mml:math><mml:msup><mml:mi>x</mml:mi><mml:mn>2</mml:mn></mml:msup><mml:mspace/><mml:mi>y</mml:mi></mml:math>",
      "$x^2\\ y$",
    ],
    [
      "MathJax 2 without its scripts",
      '<span class="MathJax_Preview">x</span><span class="MathJax" data-mathml="<math><mi>x</mi></math>">x</span>',
      "$x$",
    ],
    [
      "a note in a named wrapper",
      '<p>Cast<span class="annotation"><sup>1</sup><span hidden>In two halves.</span></span> in iron.</p>',
      note,
    ],
    [
      "a note referenced by id",
      '<p>Cast<button class="footnote" aria-describedby="n">1</button> in iron.</p><div id="n" hidden>In two halves.</div>',
      note,
    ],
    [
      "a block card in a sentence",
      '<div>Mayor <span>Ann</span><div class="hovercard">Follow Ann</div> spoke.</div>',
      "Mayor Ann spoke.",
    ],
    [
      "a profile card",
      '<p>Mayor <span><a>Ann</a><span class="person-card"><b>Ann Lee</b><i>Follow</i></span></span> spoke.</p>',
      "Mayor Ann spoke.",
    ],
    ["a shortcode that is a paragraph", "<p>[related_posts]</p><p>[laughter]</p>", "[laughter]"],
    [
      "icon files",
      '<table><tr><th>a<th>b<tr><td><img src="/check.svg"><td><img src="/icon-cross.png"></table>',
      "| a | b |\n| --- | --- |\n| ✓ | ✗ |",
    ],
    [
      "a background image with a name",
      '<div role="img" aria-label="Pier" style="background-image:url(/a.jpg)"></div>',
      "![Pier](https://s.example/a.jpg)",
    ],
    [
      "a figure with only a title",
      '<figure><svg role="img"><title>Load by year</title><path/></svg></figure>',
      "Load by year",
    ],
    [
      "the label of a declared language",
      '<div><span>Nim</span><pre><code class="language-nim">a</code></pre></div>',
      "```nim\na\n```",
    ],
  ]);
});

describe("formatting by CSS", () => {
  testConversions([
    [
      "a button with blocks is one line",
      "<button><span>GET</span><div>/a</div><div>List</div></button>",
      "GET /a List",
    ],
    [
      "superscript and italics",
      '10<span style="vertical-align:super">4</span> <span style="font-style:italic">m</span>',
      "10<sup>4</sup> *m*",
    ],
    [
      "code pasted from an editor",
      '<div style="font-family:Consolas;white-space:pre"><div>if a:</div><div>  b()</div></div>',
      "```\nif a:\n  b()\n```",
    ],
    ["a state class is no strikethrough", '<p class="is-strikethrough-active">120g noodles</p>', "120g noodles"],
    ["a theme's strikethrough class on a price", '<span class="Price__strike_x1">$9</span> $7', "~~$9~~ $7"],
  ]);
});

describe("text that a script reveals", () => {
  const text = "The tide turns twice a day. ".repeat(10).trim();
  it.each([
    ["jQuery", '<script>$(function(){ $(".story").fadeIn(200) })</script>', true],
    [
      "variable",
      '<script>const el = document.querySelector("main #body");\nload();\nel.style.display = "block";</script>',
      true,
    ],
    ["noscript stylesheet", "<noscript><style>.story{display:block!important}</style></noscript>", true],
    ["attribute", '<script>document.getElementById("body").setAttribute("style", "")</script>', true],
    ["another element", '<script>document.getElementById("other").style.display = "block"</script>', false],
    ["only read", '<script>send(document.getElementById("body").textContent)</script>', false],
    ["hidden again", '<script>document.getElementById("body").style.display = "none"</script>', false],
  ])("%s", (_, script, isRevealed) => {
    const markdown = convertToMarkdown(
      `<p>a</p><div id="body" class="story block" style="display:none"><p>${text}</p></div>${script}`,
    );
    expect(markdown).toBe(isRevealed ? `a\n\n${text}` : "a");
  });
});

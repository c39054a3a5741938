import { parseHTML } from "linkedom";
import { describe, expect, it } from "vitest";
import { createArticle, PROSE } from "../../../../test/support/pages.js";
import { createFramedPage } from "../../../../test/support/walls.js";
import { getCssPath } from "./css-path.js";
import { listLinks } from "./links.js";
import { extractPageMeta } from "./metadata/page-meta.js";
import { findPageTitle } from "./metadata/title.js";
import { parsePage } from "./parse-page.js";
import { findElement, getAttribute, getText } from "./tree.js";

const URL = "https://ferry.example/times/";
const getVisibleText = (html: string) => getText(parsePage(html, URL).body);
const withStylesheet = (css: string, html = '<p class="x">MARK</p>') => `<style>${css}</style>${html}`;
const createJsonScript = (value: unknown, attributes = 'type="application/ld+json"') =>
  `<script ${attributes}>${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;

describe("hidden text", () => {
  it.each([
    ...[
      "DISPLAY : None !important",
      "display:/* */none",
      "visibility:hidden",
      "opacity:0.01",
      "font-size:1px",
      "font:0/0 a",
      "position:absolute;top:-9999px",
      "text-indent:-999em",
      "height:0;overflow:hidden",
      "clip:rect(0,0,0,0)",
      "transform:scale(0)",
      "color:transparent",
      "color:#fff;background:#fff",
    ].map((style) => `<div style="${style}"><p>MARK</p></div>`),
    withStylesheet(".x{display:none}"),
    withStylesheet('@import "a.css";.a , .x ,.b{display:none}', '<p class=" c\tx\n">MARK</p>'),
    withStylesheet(".x{display:none}.x::after,.x > .y,.xx,#x{display:block}"),
    withStylesheet(".a .x{display:none}", '<p class="x">Text</p><div class="a"><p class="x">MARK</p></div>'),
    withStylesheet("@media screen{a,article p.x{opacity:0}}"),
    withStylesheet("#y{position:absolute;left:-10000px}", '<p id="y">MARK</p>'),
    "<div hidden><h1>MARK</h1></div>",
    "<dialog>MARK</dialog>",
    "<template>MARK</template>",
    "<iframe>MARK</iframe>",
    "<svg><text>MARK</text></svg>",
    "<math hidden><mtext>MARK</mtext></math>",
    '<div role="tablist"><a role="tab" hidden href="#p">MARK</a></div><div role="tabpanel" id="p">Fares</div>',
  ])("is removed: %s", (html) => expect(getVisibleText(createArticle(html))).not.toContain("MARK"));

  it("is removed when encoded in tag characters, while joiners and flags are kept", () => {
    const kept = "می\u200Cکنیم 👩\u200D🔧 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
    expect(getVisibleText(`<p>a\u{E0068}&#xE0069;b ${kept}</p>`)).toBe(`ab ${kept}`);
  });
});

describe("content that a click or a script reveals", () => {
  it.each([
    "<details><summary>Dogs?</summary>MARK</details>",
    '<p hidden="until-found">MARK</p>',
    '<button aria-controls="a">Dogs?</button><p>Ask us.</p><p id="a" hidden>MARK</p>',
    '<h3><button aria-expanded="false">Dogs?</button></h3><div style="display:none">MARK</div>',
    '<div class="accordion-body" style="max-height:0;overflow:hidden">MARK</div>',
    '<p><span style="display:none">MARK</span><a href="#">Read more</a></p>',
    '<section style="opacity:0;transform:translateY(20px)">MARK</section>',
    '<section data-aos="fade-up" style="opacity:0">MARK</section>',
    `<div hidden><h2>Details</h2><ul>${"<li>MARK".repeat(12)}</ul></div>`,
    '<ul style="font-size:0"><li>MARK</li></ul>',
    '<p style="color:transparent;background-clip:text">MARK</p>',
    '<p class="hidden sr-only" aria-hidden="true">MARK</p>',
    withStylesheet("@media print{.x{display:none}}"),
    withStylesheet(".x{opacity:0}.x.seen{opacity:1}"),
    withStylesheet(".x{display:none}.a:hover>.x ,.b{display:block}"),
    withStylesheet(".a .x{display:none}", '<div class="a"><p class="x">Text</p></div><p class="x">MARK</p>'),
    withStylesheet(
      ".x{display:none}@media(min-width:40em){.md\\:block{display:block}}",
      '<p class="x md:block">MARK</p>',
    ),
    withStylesheet("aside .x,.x::before,:is(a,.x,b) i{display:none}"),
  ])("is kept: %s", (html) => expect(getVisibleText(createArticle(html))).toContain("MARK"));

  it("includes a page that is hidden until its script runs", () => {
    expect(getVisibleText(createArticle().replace("<body>", '<body style="display:none">'))).toContain("north quay");
    expect(getVisibleText(createArticle().replace("<main>", '<main style="visibility:hidden">'))).toContain(
      "north quay",
    );
  });

  it.each([
    '<ul><li role="tab">One</li><li role="tab">Two</li></ul><div><p role="tabpanel">1</p><p role="tabpanel" hidden>2</p></div>',
    '<ul><li><a data-toggle="tab" href="#b">Two</a><li><a data-toggle="tab" href="#a">One</a></ul><p id="a">1<p id="b" hidden>2',
    '<div class="tabbed-labels"><label>One</label><label>Two</label></div><p class="tabbed-block">1<p class="tabbed-block">2',
  ])("has each tab's label before its panel: %s", (html) => expect(getVisibleText(html)).toBe("One1Two2"));

  it("fills the slots of nested shadow trees", () => {
    const inner = '<x-b><template shadowrootmode="open">(<slot></slot>)</template><slot name="n"></slot></x-b>';
    const html = `<x-a><template shadowrootmode="open">1${inner}<slot name="m">3</slot></template><b slot="n">2</b>unused</x-a>`;
    expect(getVisibleText(html)).toBe("1(2)3");
  });

  it("replaces fallbacks with their streamed segments", () => {
    const shell = '<p>1</p><!--$?--><template id="B:0"></template>wait<!--$-->wait<!--/$--><!--/$--><p>4</p>';
    const segments = '<div hidden id="S:0">2<template id="P:1"></template></div><div hidden id="S:7">3</div>';
    expect(getVisibleText(`${shell}${segments}<script>$RS("S:7","P:1")</script>`)).toBe("1234");
  });

  it.each([
    '<img src="blank.gif" data-lazy-src="a.jpg">',
    '<img src="data:," data-srcset="s.jpg 100w, a.jpg 900w">',
    '<picture><source srcset="a.jpg"><img></picture>',
    '<img src="data:,"><noscript><img src="a.jpg"></noscript>',
    '<p><noscript><img src="a.jpg" alt="The quay"></noscript></p>',
  ])("resolves a lazy image: %s", (html) => {
    const image = findElement(parsePage(createArticle(html)).body, ({ tagName }) => tagName === "img");
    expect(getAttribute(image, "src")).toBe("a.jpg");
  });
});

describe("content recovery on a nearly empty page", () => {
  const text = PROSE.join("");
  const createNextData = (pageProps: unknown) =>
    createJsonScript({ props: { pageProps } }, 'id="__NEXT_DATA__" type="application/json"');
  const sources = [
    ["noscript", `<noscript>${text}</noscript>`],
    ["json_ld", createJsonScript({ "@graph": [{ "@type": "Article", articleBody: text }] })],
    ["json_ld", createJsonScript({ "@type": "Product", name: "Season ticket", description: text })],
    ["json_ld", createJsonScript({ "@type": "Recipe", recipeInstructions: [{ itemListElement: [{ text }] }] })],
    ["json_ld", createJsonScript({ "@type": "QAPage", mainEntity: { name: "When?", acceptedAnswer: { text } } })],
    ["json_ld", createJsonScript({ "@type": "DiscussionForumPosting", text: "When?", comment: [{ text }] })],
    ["page_data", createNextData({ post: { title: "Crossing", bodyHtml: text } })],
    [
      "page_data",
      createNextData({ body: PROSE.map((p) => ({ _type: "block", children: [{ text: p.slice(3, -4) }] })) }),
    ],
    ["page_data", `<div data-page='${JSON.stringify({ props: { content: text } })}'></div>`],
  ];

  it.each(sources)("uses %s, with a warning (%#)", (source, markup) => {
    const page = parsePage(createFramedPage("Crossing", "", markup));
    expect(getText(page.body)).toContain("north quay");
    expect(page.warnings).toEqual([expect.stringMatching(`^content_from_${source} `)]);
  });

  it.each(sources)("ignores %s when the page has visible content (%#)", (_, markup) => {
    expect(parsePage(createArticle(markup)).warnings).toEqual([]);
  });

  it("ignores UI strings, hidden text and paywalled text", () => {
    expect(parsePage(createFramedPage("Crossing", "", createNextData({ i18n: { body: text } }))).warnings).toEqual([]);
    expect(getVisibleText(createJsonScript({ articleBody: `${text}<p hidden>MARK</p>` }))).not.toContain("MARK");
    expect(getVisibleText(createJsonScript({ articleBody: text, isAccessibleForFree: false }))).toBe("");
  });
});

describe("page metadata", () => {
  it.each([
    ["Fares | River Ferry", "Fares"],
    ["Ferry - Fares - winter", "Fares - winter"],
    ["Fares - a history", "Fares - a history"],
  ])("extracts from %s the title %s", (title, expected) =>
    expect(findPageTitle(parsePage(`<title>${title}</title>`, URL), [])).toBe(expected),
  );

  it("extracts the date, author, language and canonical URL", () => {
    const graph = [
      { "@type": "BlogPosting", datePublished: "2025-02-11T08:00:00Z", author: { "@id": "#a" } },
      { "@id": "#a", name: "Ann O&#39;Dea" },
    ];
    const html = `<html lang="en-IE"><link rel="canonical" href="/times">${createJsonScript({ "@graph": graph })}`;
    expect(extractPageMeta(parsePage(html, URL), "")).toEqual({
      publishedAt: "2025-02-11T08:00:00Z",
      author: "Ann O'Dea",
      lang: "en-IE",
      canonical: "https://ferry.example/times",
    });
    expect(extractPageMeta(parsePage('<p class="author">By Ann</p><time>March 3, 2024</time>'), "")).toEqual({
      publishedAt: "2024-03-03",
      author: "Ann",
    });
  });

  it("lists unique HTTP links, including those in hidden menus", () => {
    const html =
      '<a href="a"><img alt=""></a><a href="a">Fares</a><a href="mailto:x@y">Mail</a><a name="top"></a><ul hidden><a href="/b"><svg><title>Icon</title></svg>Jobs</a></ul>';
    expect(listLinks(parsePage(html, URL))).toEqual([
      { url: `${URL}a`, text: "Fares" },
      { url: "https://ferry.example/b", text: "Jobs" },
    ]);
  });
});

it("computes CSS paths that are valid for the original HTML", () => {
  const html = createArticle(
    '<p hidden>0</p><p>A</p><div id="twice"></div><div id="twice"><o:p>B</o:p></div><div id="once"><i>C</i></div>',
  );
  const { body } = parsePage(html);
  for (const text of "ABC") {
    const path = getCssPath(findElement(body, ({ childNodes }) => childNodes[0]?.value === text));
    expect([...parseHTML(html).document.querySelectorAll(path)].map((found) => found.textContent)).toEqual([text]);
  }
});

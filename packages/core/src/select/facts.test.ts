import { describe, expect, test } from "vitest";
import { PROSE } from "../../../../test/support/pages.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";

const ARTICLE = `<meta property="article:published_time" content="2026-05-03"><meta property="og:type" content="article">`;
const TEXT = PROSE.join("");
const convertPage = (content, head = "", options = {}) =>
  htmlToMarkdown(
    `<!doctype html><title>Crossing the river | Ferry</title>${head}<body>
    <header><nav><a href="/">Home</a> <a href="/fares">Fares</a> <a href="/jobs">Work with us</a></nav></header>
    <main>${content}</main><footer><p>Run by the river trust.</p></footer>`,
    { url: "https://ferry.example/x", ...options },
  ).markdown;
const H1 = "<h1>Crossing the river</h1>";
const convertArticle = (part, after = "") =>
  convertPage(
    `<article>${H1}<div class="body">${PROSE[0]}${PROSE[1]}${part}${PROSE[2]}</div></article>${after}`,
    ARTICLE,
  );

const NAMES = ["Deck shoes", "Oilskin coat", "Wool hat", "Brass compass", "River chart", "Canvas bag"];
const renderGrid = (renderCard, tag = "div") => `<${tag} class="grid">${NAMES.map(renderCard).join("")}</${tag}>`;

describe("records", () => {
  const CARDS = {
    "a link on the name": (name, i) =>
      `<div class="card"><a href="/p/${i}"><img src="/${i}.jpg" alt=""></a><div class="price"><s>£${i}9</s> £${i}5</div>
      <h2><a href="/p/${i}">${name}</a></h2><button>Add to basket</button></div>`,
    "a link around the card": (name, i) =>
      `<a class="card" href="/p/${i}"><img src="/${i}.jpg" alt=""><div class="name">${name}</div><div><s>£${i}9</s> £${i}5</div></a>`,
    "an empty overlay link": (name, i) =>
      `<div class="card"><a href="/p/${i}"></a><img src="/${i}.jpg" alt=""><h3>${name}</h3><p><del>£${i}9</del> £${i}5</p></div>`,
  };
  const expectedList = NAMES.map(
    (name, i) => `- [${name}](https://ferry.example/p/${i}) · ~~£${i}9~~ £${i}5 ![](https://ferry.example/${i}.jpg)`,
  ).join("\n");

  test.each(Object.entries(CARDS))("a card with %s is one list item", (_, renderCard) => {
    expect(convertPage(H1 + TEXT + renderGrid(renderCard))).toContain(expectedList);
  });

  test("excludeSelectors, compactLinks and images apply inside a record", () => {
    const options = { excludeSelectors: ["s"], compactLinks: true, images: "none" };
    expect(convertPage(H1 + TEXT + renderGrid(CARDS["a link on the name"]), "", options)).toContain(
      "- Wool hat · £25\n",
    );
  });

  test("a product page keeps its own price, and not the grid of other products", () => {
    const head = `<script type="application/ld+json">{"@type":"Product","offers":{"price":"1249.5"}}</script>`;
    const offer = `<form class="buy"><div class="x1">Free delivery over 50 €</div><div class="x2">1.249,50 €</div><button>Buy</button></form>`;
    const others = `<section class="related"><h2>You may also like</h2>${renderGrid(CARDS["a link on the name"])}</section>`;
    const markdown = convertPage(
      `<div class="top">${H1}${offer}</div><div class="description">${TEXT}</div>${others}`,
      head,
    );
    expect(markdown).toContain("1.249,50 €");
    expect(markdown).not.toContain("Wool hat");
  });

  test("a short list under its own heading is kept after the introduction", () => {
    const grid = renderGrid(
      (name, i) => `<div class="tile"><a href="/p/${i}">${name}</a><span class="amount">$${i}.50</span></div>`,
    );
    expect(convertPage(`${H1}${TEXT}<h2>Our range</h2>${grid}`)).toContain(
      "- [Wool hat](https://ferry.example/p/2) $2.50\n",
    );
  });

  test("a product page drops cards of other products that follow its description", () => {
    const head = `<meta property="og:type" content="product">`;
    const offer = `<div class="price">£640.00</div>`;
    const markdown = convertPage(H1 + offer + TEXT + renderGrid(CARDS["a link on the name"]), head);
    expect(markdown).toContain("£640.00");
    expect(markdown).not.toContain("Wool hat");
  });

  test("a listing drops its filter panel", () => {
    const options = ["Colour", "Material", "Waterproof rating", "Maker"].map(
      (name) => `<p>${name} <img src="/v.png"></p>`,
    );
    const panel = `<div class="product-filters">${options.join("")}</div>`;
    expect(convertPage(H1 + panel + renderGrid(CARDS["a link on the name"]))).not.toContain("Waterproof");
  });

  test("pricing plans keep their headings and lists", () => {
    const renderPlan = (name, i) =>
      `<div class="plan"><h2>${name}</h2><p class="price">£${i}5</p><ul><li>${i} crossings a day</li></ul><a href="/buy/${i}">Choose</a></div>`;
    expect(convertPage(H1 + TEXT + renderGrid(renderPlan))).toMatch(/## Wool hat\n\n£25\n\n- 2 crossings a day/);
  });

  test.each([
    ["$19<sup>99</sup>", "$19.99"],
    ["<sup>$</sup>899<sup>.00</sup>", "$899.00"],
    [`<span>1.299</span><span class="price-cents">50</span> €`, "1.299,50 €"],
    ["<span>Rs 635,000</span><span>2010</span>", "Rs 635,000 2010"],
    ["10<sup>12</sup>", "10<sup>12</sup>"],
  ])("%s is written as %s", (html, expected) => {
    expect(htmlToMarkdown(`<p>${html}</p>`, { extractor: "full" }).markdown).toBe(expected);
  });
});

describe("an article keeps", () => {
  test.each([
    `<figure class="photo"><img src="/b.jpg"><figcaption class="meta">The marker on the east pier in 1887. Getty Images</figcaption></figure>`,
    `<div class="wp-caption"><img src="/b.jpg"><p class="wp-caption-text">The marker on the east pier in 1887.</p></div>`,
    `<div class="page-widget"><img src="/marker.jpg" width="900"></div>`,
    `<blockquote class="twitter-tweet"><p>No marker until March.</p>— County (@county) <a href="https://x.example/county/status/8841">3 May</a></blockquote>`,
    "<p>Type <code>[vc_row]</code> before the [marker] to start a row.</p>",
  ])("%s", (part) => {
    expect(convertArticle(part)).toContain("marker");
  });

  test("the caption of its lead image", () => {
    const figure = `<figure class="hero"><img src="/b.jpg"><figcaption class="caption">The ferry leaves the north quay at dawn.</figcaption></figure>`;
    const markdown = convertPage(
      `<article><header>${H1}${figure}</header><div class="body">${TEXT}</div></article>`,
      ARTICLE,
    );
    expect(markdown).toMatch(/b\.jpg\)\s+The ferry leaves the north quay at dawn/);
  });

  test("lines that it repeats under each heading", () => {
    const meals = `<p>Breakfast: porridge with sliced banana, a spoon of honey and a glass of cold milk</p>
      <ul><li>Snack: one apple with a small handful of unsalted almonds and two squares of dark chocolate</li>
      <li>Supper: lentil soup with two slices of brown bread and a green salad dressed in olive oil</li></ul>`;
    const markdown = convertArticle(["Monday", "Tuesday", "Friday"].map((day) => `<h2>${day}</h2>${meals}`).join(""));
    expect(markdown.match(/Breakfast|Snack|Supper/g)).toHaveLength(9);
  });
});

describe("an article drops", () => {
  test.each([
    `<p><b>Read more:</b> <a href="/weir">Otters return to the marker weir after ninety years</a></p>`,
    `<h3>Related stories</h3><ul><li><a href="/a">The marker bridge at ninety</a></li><li><a href="/b">Ten marker walks</a></li></ul>`,
    `<p>Like this marker story? <a href="/n">Sign up</a> for our weekly newsletter and get the river's news every Friday.</p>`,
    `<div class="box"><h3>The marker briefing</h3><p>Sign up for our free newsletter and get every marker story each morning.</p></div>`,
    `<p>[contact-form-7 id="4" title="marker"]</p>`,
    `<p>[vc_row css="marker"][vc_column_text]The last boat waits for the evening train.[/vc_column_text][/vc_row]</p>`,
    `<p>The skipper, <span class="person"><a href="/ann">Ann Reed</a><span class="hover-card">Ann Reed has been the marker
      skipper since 2011 <a href="/ann">More stories</a></span></span>, has never missed a crossing in fog or in frost.</p>`,
  ])("%s", (part) => {
    expect(convertArticle(part)).not.toMatch(/marker|Related|vc_/);
  });

  const OTHER_TEXT = `<p>The marker roof has divided opinion since it was first proposed, and last week's meeting ran for more than
    three hours without reaching a vote on any of the amendments that the traders had put forward.</p>`;

  test.each([
    `<article><h1>Market roof plan stalls</h1><div class="body">${OTHER_TEXT}${OTHER_TEXT.replace("roof", "lane")}</div></article>`,
    `<article data-url="/roof"><h2>Market roof plan stalls</h2>${OTHER_TEXT}</article>`,
    `<div class="author-bio">${OTHER_TEXT}</div>`,
  ])("what follows it: %s", (after) => {
    expect(convertArticle("", after)).not.toContain("marker");
  });

  test("comments that are longer than it", () => {
    const renderComment = (name) =>
      `<li class="comment"><div class="comment-author">${name}</div><div class="comment-text">${OTHER_TEXT.replace("roof", name)}</div></li>`;
    const comments = `<div class="comments"><h2>6 comments</h2><ol>${NAMES.map(renderComment).join("")}</ol></div>`;
    const markdown = convertPage(`<article>${H1}${PROSE[0]}</article>${comments}`, ARTICLE);
    expect(markdown).toBe(`# Crossing the river\n\n${PROSE[0].slice(3, -4)}`);
  });
});

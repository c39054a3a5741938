// Inputs whose size is proportional to `count`. `scaling` compares two sizes of each, and `limits` reads a large one.
import { builders } from "./fixtures.mjs";
import { createPage, joinRepeated, PROSE } from "./text.mjs";

const { createColumn, makeDocx, makeOdf, makeParagraph, makePdf, makePptx, makeRun, makeSheetRows, makeXlsx, makeZip } =
  builders;

const formatPrice = (i) => `$${(i % 900) + 1}.${10 + (i % 90)}`;
const formatDate = (i) => `March ${(i % 28) + 1}, ${1990 + (i % 35)}`;
const createCard = (i) =>
  `<div class="card"><h3><a href="/p/${i}">Rope ${i}</a></h3><img src="/${i}.jpg" alt="Rope ${i}"><span class="price">${formatPrice(i)}</span> <span>In stock</span></div>`;
const repeatInPage = (create) => (count) => createPage(joinRepeated(count, create));
const repeatIn = (open, create, close) => (count) => createPage(`${open}${joinRepeated(count, create)}${close}`);
/** The depth is a hundredth of `count`, and the text is in the innermost element. */
const nestInPage = (open, close, create) => (count) =>
  createPage(
    `${open.repeat(Math.ceil(count / 100))}${joinRepeated(count, create)}${close.repeat(Math.ceil(count / 100))}`,
  );
const createJsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const createArray = (count, create) => Array.from({ length: count }, (_, i) => create(i));

export const SIZED_PAGES = {
  cards: repeatIn("<div>", createCard, "</div>"),
  "identical cards": repeatIn("<div>", () => createCard(1), "</div>"),
  "lists of cards": (count) =>
    createPage(
      joinRepeated(
        count / 4,
        (i) => `<section class="s${i}">${joinRepeated(4, (j) => createCard(4 * i + j))}</section>`,
      ),
    ),
  "cards with distinct classes": repeatIn(
    "<div>",
    (i) => createCard(i).replaceAll('class="', `class="c${i} `),
    "</div>",
  ),
  "nested cards": nestInPage('<div class="product"><b>$5.00</b>', "</div>", createCard),
  "prices in a paragraph": repeatIn("<p>", (i) => `rope ${formatPrice(i)}, `, "</p>"),
  "price elements": repeatIn("<div>", (i) => `<span class="price">${formatPrice(i)}</span> `, "</div>"),
  "digit groups": repeatIn('<p class="price">', () => "1,000 1.000 ", "</p>"),
  "label rows": repeatIn("<table>", (i) => `<tr><th>Weight ${i}<td>${i} kg`, "</table>"),
  "price rows": repeatIn("<table><tr><th>Name<th>Price", (i) => `<tr><td>Rope ${i}<td>${formatPrice(i)}`, "</table>"),
  definitions: repeatIn("<dl>", (i) => `<dt>Price<dd>${formatPrice(i)}`, "</dl>"),
  microdata: repeatInPage(
    (i) =>
      `<div itemscope itemtype="https://schema.org/Product"><b itemprop="name">Rope ${i}</b> <i itemprop="price">${formatPrice(i)}</i></div>`,
  ),
  "JSON-LD products": (count) =>
    createPage(
      joinRepeated(count, createCard),
      createJsonLd({
        "@graph": createArray(count, (i) => ({
          "@type": "Product",
          "@id": `#${i}`,
          name: `Rope ${i}`,
          isRelatedTo: { "@id": `#${i + 1}` },
          offers: { price: formatPrice(i).slice(1) },
        })),
      }),
    ),
  "long JSON-LD key": (count) =>
    createPage("", createJsonLd({ "@type": "Product", name: "Harbour rules", [`${"a".repeat(10 * count)}!`]: 5 })),
  "dates in a paragraph": repeatIn('<p class="date">', (i) => `Published ${formatDate(i)} `, "</p>"),
  "date elements": repeatIn("<div>", (i) => `<time class="published">${formatDate(i)}</time> `, "</div>"),
  bylines: repeatInPage(
    (i) => `<p class="byline">By <a rel="author" href="/a/${i}">Ann Lee${i}</a>, ${formatDate(i)}</p>`,
  ),
  "names in a byline": repeatIn('<p class="byline">By ', () => "Ann Lee and ", "Bo Ek</p>"),
  "nested bylines": nestInPage(
    '<div class="author byline date">',
    "</div>",
    (i) => `<span class="author">Ann Lee${i}</span> `,
  ),
  "meta tags": (count) =>
    createPage(
      "",
      joinRepeated(
        count,
        (i) => `<meta name="author" content="Ann Lee${i}"><meta property="og:title" content="Rule ${i}">`,
      ),
    ),
  "title separators": (count) => createPage("").replace("<title>", `<title>${"Berth | ".repeat(count)}`),
  "top-level headings": repeatInPage((i) => `<h1>Harbour rules ${i}</h1><p>${PROSE}</p>`),
  "MathML formulas": repeatIn("<p>", (i) => `so <math><mfrac><mi>x</mi><mn>${i}</mn></mfrac></math> `, "</p>"),
  "one long formula": repeatIn("<math>", (i) => `<msup><mi>x</mi><mn>${i}</mn></msup><mo>+</mo>`, "</math>"),
  "TeX delimiters": repeatIn('<script src="/mathjax.js"></script><p>', (i) => `so \\(x_${i} and $$ y \\[ `, "</p>"),
  footnotes: (count) =>
    createPage(
      `${joinRepeated(count, (i) => `<p>Berth ${i} is clear.<sup><a id="r${i}" href="#fn${i}">${i}</a></sup></p>`)}<ol class="footnotes">${joinRepeated(count, (i) => `<li id="fn${i}">Rule ${i}. <a href="#r${i}">↩</a>`)}</ol>`,
    ),
  "page links": repeatIn('<div class="pagination">', (i) => `<a href="?page=${i + 2}">${i + 2}</a> `, "</div>"),
  "next links": repeatInPage((i) => `<p>Berth ${i} is kept clear. <a class="next" href="?page=${i + 2}">Next</a></p>`),
  "load-more buttons": repeatInPage(
    (i) => `<p>Berth ${i} is kept clear.</p><button class="load-more">Load more</button>`,
  ),
  "empty tab panels": (count) =>
    createPage(
      `<div role="tablist">${joinRepeated(count, (i) => `<button role="tab" aria-controls="t${i}">Tab ${i}</button>`)}</div>${joinRepeated(count, (i) => `<div role="tabpanel" id="t${i}"></div>`)}`,
    ),
  placeholders: repeatInPage((i) => `<h2>Berth ${i}</h2><div class="skeleton loading" aria-busy="true">Loading…</div>`),
  frames: repeatInPage(
    (i) => `<p>Berth ${i} is kept clear.</p><iframe src="/frame/${i}" width="800" height="600"></iframe>`,
  ),
  "paywall notices": repeatInPage(
    (i) => `<div class="paywall"><p>Subscribe to continue reading ${i}.</p><a href="/login">Sign in</a></div>`,
  ),
  "login forms": repeatInPage(
    (i) => `<form><p>Verify you are human ${i}.</p><input type="password"><button>Log in</button></form>`,
  ),
  "nested wall hints": nestInPage(
    '<div class="paywall modal captcha cookie-consent">',
    "</div>",
    (i) => `<p>Access denied ${i}.</p>`,
  ),
  comments: repeatIn(
    '<div id="comments">',
    (i) =>
      `<div class="comment"><b class="author">Ann${i}</b> <time>${formatDate(i)}</time><p>${PROSE}</p><a href="#r">Reply</a></div>`,
    "</div>",
  ),
};

const createResponse = (type, body) => ({ headers: { "content-type": type }, body });
const createBinaryResponse = (body) => createResponse("application/octet-stream", body);
const createRow = (i) => [`Rope ${i}`, i, i / 4, formatDate(i)];
const createSheet = (count) => makeSheetRows([["Name", "Count", "Length", "Date"], ...createArray(count, createRow)]);
const createSlide = (i) => ({
  shapes: `<p:sp><p:txBody><a:p><a:r><a:t>Rule ${i}. ${PROSE}</a:t></a:r></a:p></p:txBody></p:sp>`,
});
const createChapters = (count) => ({
  mimetype: "application/epub+zip",
  "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
  "book.opf": `<package><manifest>${joinRepeated(count, (i) => `<item id="c${i}" href="${i}.xhtml" media-type="application/xhtml+xml"/>`)}</manifest><spine>${joinRepeated(count, (i) => `<itemref idref="c${i}"/>`)}</spine></package>`,
  ...Object.fromEntries(
    createArray(count, (i) => [`${i}.xhtml`, `<html><body><h1>Rule ${i}</h1><p>${PROSE}</p></body></html>`]),
  ),
});

/** Each generator returns a response. */
export const SIZED_DOCUMENTS = {
  "csv: rows": (count) =>
    createResponse(
      "text/csv",
      `Name,Count,Length,Date\n${joinRepeated(count, (i) => `"${createRow(i).join('","')}"\n`)}`,
    ),
  "csv: columns": (count) =>
    createResponse(
      "text/csv",
      joinRepeated(4, (row) => `${createArray(count, (i) => `r${row}c${i}`)}\n`),
    ),
  "docx: paragraphs": (count) =>
    createBinaryResponse(makeDocx(joinRepeated(count, (i) => makeParagraph(`Rule ${i}. ${PROSE}`)))),
  "docx: runs": (count) =>
    createBinaryResponse(
      makeDocx(makeParagraph(joinRepeated(count, (i) => makeRun(`berth ${i} `, i % 2 ? "<w:b/>" : "")))),
    ),
  "docx: table rows": (count) =>
    createBinaryResponse(
      makeDocx(
        `<w:tbl>${joinRepeated(count, (i) => `<w:tr>${`<w:tc>${makeParagraph(`Rope ${i}`)}</w:tc>`.repeat(2)}</w:tr>`)}</w:tbl>`,
      ),
    ),
  "xlsx: rows": (count) => createBinaryResponse(makeXlsx({ Ropes: createSheet(count) })),
  "xlsx: tables in a sheet": (count) =>
    createBinaryResponse(
      makeXlsx({ Ropes: makeSheetRows(createArray(count, (i) => (i % 5 > 2 ? [] : createRow(i)))) }),
    ),
  "xlsx: merged cells": (count) =>
    createBinaryResponse(
      makeXlsx({
        Ropes: `${createSheet(count)}<mergeCells>${joinRepeated(count / 2, (i) => `<mergeCell ref="A${2 * i + 2}:A${2 * i + 3}"/>`)}</mergeCells>`,
      }),
    ),
  "xlsx: sheets": (count) =>
    createBinaryResponse(makeXlsx(Object.fromEntries(createArray(count / 25, (i) => [`S${i}`, createSheet(10)])))),
  "pptx: slides": (count) => createBinaryResponse(makePptx(createArray(count / 25, createSlide))),
  "pptx: shapes": (count) =>
    createBinaryResponse(makePptx([{ shapes: joinRepeated(count, (i) => createSlide(i).shapes) }])),
  "odt: paragraphs": (count) =>
    createBinaryResponse(
      makeOdf(
        "text",
        joinRepeated(count, (i) => `<text:p>Rule ${i}. ${PROSE}</text:p>`),
      ),
    ),
  "epub: chapters": (count) => createBinaryResponse(makeZip(createChapters(count / 25))),
  "notebook: cells": (count) =>
    createResponse(
      "application/x-ipynb+json",
      JSON.stringify({
        nbformat: 4,
        metadata: {},
        cells: createArray(count, (i) => ({
          cell_type: i % 2 ? "code" : "markdown",
          source: [`berth ${i}`],
          outputs: [],
        })),
      }),
    ),
  "pdf: pages": (count) =>
    createResponse(
      "application/pdf",
      makePdf(
        createArray(count / 25, (page) =>
          createColumn(createArray(25, (i) => `${PROSE.slice(page % 40, 60 + i)} ${page}`)),
        ),
      ),
    ),
};

const PRODUCT = {
  type: "object",
  properties: { name: { type: "string" }, price: { type: "number" }, weight: { type: "string" } },
};
export const SCHEMAS = { object: PRODUCT, array: { type: "array", items: PRODUCT } };

// Input at and over the limits, generated lazily.
import { deflateSync, gzipSync } from "node:zlib";
import { builders } from "./fixtures.mjs";
import { SCHEMAS, SIZED_DOCUMENTS, SIZED_PAGES } from "./sized-inputs.mjs";
import { createPage, joinRepeated, PROSE } from "./text.mjs";

/** A successful result that lacks a marker present in the input has lost content. */
export const MARKERS = ["FIRSTWORD", "INNERWORD", "LASTWORD"];

const INNER = `INNERWORD ${PROSE}`;
const createRepeatedCharacterCase = (character) => () => createPage(`<p>${character.repeat(1_000_000)} ${INNER}</p>`);
const createNestedPage = (open, count, inner = INNER) => createPage(`${open.repeat(count)}${inner}`);

const bindCount = (generators, count) =>
  Object.fromEntries(
    Object.entries(generators).map(([name, generate]) => [`${name} (${count})`, () => generate(count)]),
  );

export const FEATURE_PAGES = bindCount(SIZED_PAGES, 20_000);

export const PAGES = {
  "100,000 nested divs": () => createNestedPage("<div>", 100_000),
  "4,900 nested divs": () => createNestedPage("<div>", 4900),
  "100,000 siblings": () => createPage(joinRepeated(100_000, (i) => `<p>Berth ${i} is kept clear.</p>`)),
  "100,000 headings": () => createPage(joinRepeated(100_000, () => "<h2>Berth</h2><p>Kept clear.</p>")),
  "100,000 links": () => createPage(`<p>${joinRepeated(100_000, (i) => `see <a href="/b/${i}">berth ${i}</a>, `)}</p>`),
  "249,000 headings": () => createPage("<h2 id=a>b</h2>".repeat(249_000)),
  "490,000 bold words": () => createPage(`<p>${"<b>b</b> c ".repeat(490_000)}`),
  "490,000 list items": () => createPage(`<ul>${"<li>berth".repeat(490_000)}</ul>`),
  "100,000 attributes": () => createPage(`<p ${joinRepeated(100_000, (i) => `a${i}=1 `)}>${INNER}</p>`),
  "5,000 unclosed formatting tags": () => createPage(joinRepeated(5000, (i) => `<p><b class="c${i}">word `)),
  "3,000 unclosed tags in a line": () => createNestedPage("<b><i><u>word ", 1000),
  "spans of a million": () =>
    createPage(`<table><tr><td colspan=1000000 rowspan=1000000>${INNER}<td>b<tr><td>c</table>`),
  "many spans of a million": () =>
    createPage(`<table>${"<tr><td colspan=1000000 rowspan=1000000>a".repeat(2000)}</table>`),
  "20,000 rows": () => createPage(`<table>${joinRepeated(20_000, (i) => `<tr>${`<td>berth ${i}`.repeat(8)}`)}</table>`),
  "4 MB text node": () => createPage(`<p>${`${PROSE} `.repeat(34_000)}${INNER}</p>`),
  "4 MB word": () => createPage(`<p>${"a".repeat(4_000_000)} ${INNER}</p>`),
  "4 MB of Chinese": () => createPage(`<p>${"渡轮在黎明时分离开北码头".repeat(110_000)} ${INNER}</p>`),
  "a million backticks": createRepeatedCharacterCase("`"),
  "a million backticks in code": () => createPage(`<pre>${"`".repeat(1_000_000)} INNERWORD</pre>`),
  "a million asterisks": createRepeatedCharacterCase("*"),
  "a million brackets": createRepeatedCharacterCase("["),
  "500 nested lists": () => createNestedPage("<ul><li>berth", 500),
  "paragraphs in 30 nested lists": () => createNestedPage("<ol start=99999999><li>berth", 30, "<p>a".repeat(20_000)),
  "links on a long base": () =>
    createPage("<p>See <a href=b>a</a>".repeat(9000), `<base href="https://site.example/${"a".repeat(2000)}/">`),
  "5 MB data: image": () => createPage(`<p><img alt=chart src="data:image/png;base64,${"A".repeat(5e6)}">${INNER}</p>`),
  "deeply nested JSON-LD": () =>
    createPage(
      "",
      `<script type="application/ld+json">${'{"@graph":['.repeat(100_000)}${"]}".repeat(100_000)}</script>`,
    ),
};

const createResponse = (type, body, headers) => ({ headers: { "content-type": type, ...headers }, body });
const createGzipBomb = (start) => gzipSync(Buffer.concat([Buffer.from(start), Buffer.alloc(200 << 20, " ")]));
const createMarkdownResponse = (inner) => createResponse("text/markdown", `FIRSTWORD\n\n${inner}\n\nLASTWORD`);
const createFeedItem = (inner) => `<item><title>Berth</title><description>${inner}</description></item>`;
const createFeedResponse = (inner, start = "") =>
  createResponse(
    "application/rss+xml",
    `${start}<rss version="2.0"><channel><title>Harbour</title>${createFeedItem("FIRSTWORD")}${inner}${createFeedItem("LASTWORD")}</channel></rss>`,
  );
const ENTITIES = `<!DOCTYPE x [<!ENTITY e0 "tide">${joinRepeated(12, (i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`)}]>`;

function createPdfResponse(contents) {
  const deflated = new Map([...new Set(contents)].map((content) => [content, deflateSync(content)]));
  return createResponse("application/pdf", builders.makePdf(contents.map((content) => deflated.get(content))));
}
const createTextOperator = (i) => `BT /Sans 2 Tf ${(i * 37) % 590} ${(i * 0.618) % 840} Td (w${i}) Tj ET\n`;

const createArchiveResponse = (body) => createResponse("application/zip", body);
const createXlsxResponse = (sheet, options) => createArchiveResponse(builders.makeXlsx({ Berths: sheet }, options));
const ODS_CELL = '<table:table-cell table:number-columns-repeated="16000"><text:p>a</text:p></table:table-cell>';

const createDocxResponse = (body) => createArchiveResponse(builders.makeDocx(body));
const createGridResponse = (rowCount, columnCount) =>
  createXlsxResponse(builders.makeSheetRows(Array.from({ length: rowCount }, (_, i) => Array(columnCount).fill(i))));

/** Each generator returns a response, or a handler that writes one. */
export const DOCUMENTS = {
  "office: 100 MB of spaces": () => createDocxResponse(" ".repeat(1e8)),
  "office: two million paragraphs": () => createDocxResponse("<w:p/>".repeat(2e6)),
  "office: 10,000 rows": () => createGridResponse(10_000, 10),
  "office: 100,000 rows": () => createGridResponse(100_000, 10),
  "office: three million cells": () => createGridResponse(100_000, 30),
  "office: four million CSV rows": () => createResponse("text/csv", "1\n".repeat(4e6)),
  "compression bomb": () => createResponse("text/html", createGzipBomb("<p>"), { "content-encoding": "gzip" }),
  "infinite body": () => (response) => {
    const write = (error) => error || response.destroyed || response.write(PROSE.repeat(500), write);
    response.writeHead(200, { "content-type": "text/html" });
    write();
  },
  "slow body": () => (response) => {
    response.writeHead(200, { "content-type": "text/html" }).write(createPage(""));
    const timer = setInterval(() => response.write("."), 100);
    response.on("close", () => clearInterval(timer));
  },
  "truncated body": () => (response) =>
    response.writeHead(200, { "content-length": 99_999 }).write(createPage(""), () => response.socket.end()),
  "reset body": () => (response) =>
    response.writeHead(200).write(createPage(""), () => response.socket.resetAndDestroy()),
  "no response": () => () => {},
  "30 KB of headers": () => createResponse("text/html", createPage(""), { "x-padding": "a".repeat(30_000) }),
  "text: a million brackets": () => createMarkdownResponse("[".repeat(1_000_000)),
  "text: a million quote marks": () => createMarkdownResponse(">".repeat(1_000_000)),
  "text: 190,000 paragraphs": () => createMarkdownResponse("a [berth](/b)\n\n".repeat(190_000)),
  "text: a million links": () => createMarkdownResponse("[a](b) ".repeat(1_100_000)),
  "text: four million cells": () => createMarkdownResponse(`|a|\n|-|\n${"|a|b|c|d|e|f|g|h|i|\n".repeat(400_000)}`),
  "text: 2,000 nested lists": () => createMarkdownResponse(joinRepeated(2000, (i) => `${"  ".repeat(i)}- berth\n`)),
  "feed: 19,000 entries": () => createFeedResponse(createFeedItem(`&lt;p>${PROSE}`).repeat(19_000)),
  "feed: 100,000 entries": () => createFeedResponse(createFeedItem("a").repeat(100_000)),
  "feed: 100,000 nested elements": () => createFeedResponse(`${"<a>".repeat(100_000)}${"</a>".repeat(100_000)}`),
  "feed: 100,000 attributes": () => createFeedResponse(`<item ${joinRepeated(100_000, (i) => `a${i}="1" `)}></item>`),
  "feed: two million elements": () => createFeedResponse("<a/>".repeat(2_000_000)),
  "feed: 4 MB entry": () => createFeedResponse(createFeedItem(`${PROSE} `.repeat(34_000))),
  "feed: entity bomb": () => createFeedResponse(createFeedItem("&e12;"), ENTITIES),
  "feed: deeply nested JSON": () =>
    createResponse(
      "application/feed+json",
      `{"version":"https://jsonfeed.org/version/1.1","title":"a","items":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
    ),
  "pdf: 6,000 pages": () => createPdfResponse(Array(6000).fill(createTextOperator(1))),
  "pdf: 100,000 words on a page": () => createPdfResponse([joinRepeated(100_000, createTextOperator)]),
  "pdf: 4,000 crowded pages": () => createPdfResponse(Array(4000).fill(joinRepeated(400, createTextOperator))),
  "pdf: compression bomb": () => createPdfResponse([Buffer.alloc(1 << 30, " ")]),
  "pdf: 50 million operators": () =>
    createPdfResponse(Array(10).fill(`${createTextOperator(1)}${"q Q ".repeat(2_500_000)}`)),
  "pdf: deeply nested arrays": () => createPdfResponse([`${createTextOperator(1)}${"[".repeat(100_000)}`]),
  "docx: 100,000 nested tables": () =>
    createDocxResponse(`${"<w:tbl><w:tr><w:tc>".repeat(1e5)}${"</w:tc></w:tr></w:tbl>".repeat(1e5)}`),
  "xlsx: cells in opposite corners": () =>
    createXlsxResponse(
      '<sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row></sheetData><mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>',
    ),
  "xlsx: a shared string in every cell": () =>
    createXlsxResponse(builders.makeSheetRows(Array(20_000).fill(Array(5).fill('<c t="s"><v>0</v></c>'))), {
      strings: `<si><t>${PROSE.repeat(250)}</t></si>`,
    }),
  "ods: 16 billion repeated cells": () =>
    createArchiveResponse(
      builders.makeOdf(
        "spreadsheet",
        `<table:table><table:table-row table:number-rows-repeated="1000000">${ODS_CELL}</table:table-row></table:table>`,
      ),
    ),
  "csv: unclosed quote": () => createResponse("text/csv", `a,b\n"${'c"d,e\n'.repeat(1_000_000)}`),
  "csv: one wide row in 50,000": () => createResponse("text/csv", `${"a,".repeat(50_000)}\n${"b,c\n".repeat(50_000)}`),
  ...bindCount(SIZED_DOCUMENTS, 50_000),
};

const createSitemapResponse = (inner, start = "") =>
  createResponse("application/xml", `${start}<urlset>${inner}</urlset>`);
const createSitemapEntry = (origin, path) => `<url><loc>${origin}/${path}</loc></url>`;

export const SITEMAPS = {
  "sitemap: 50,000 addresses": (origin) =>
    createSitemapResponse(joinRepeated(50_000, (i) => createSitemapEntry(origin, `berths/${i}`))),
  "sitemap: 500,000 addresses": (origin) =>
    createSitemapResponse(joinRepeated(500_000, (i) => createSitemapEntry(origin, `berths/${i}`))),
  "sitemap: 100,000 nested elements": () => createSitemapResponse("<a>".repeat(100_000)),
  "sitemap: a million attributes": () =>
    createSitemapResponse(`<url ${joinRepeated(1_000_000, (i) => `a${i}="1" `)}/>`),
  "sitemap: 40 MB address": (origin) =>
    createSitemapResponse(createSitemapEntry(origin, "a".repeat(40e6)) + createSitemapEntry(origin, "berth")),
  "sitemap: compression bomb": () => createResponse("application/gzip", createGzipBomb("<urlset>")),
  "sitemap: entity bomb": (origin) => createSitemapResponse(createSitemapEntry(origin, "&e12;"), ENTITIES),
};

const createNestedArrays = () => `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
const createPlaybook = (fields) => ({ schema_version: "1.0", id: "harbour", hosts: ["127.0.0.1"], ...fields });
const createKnowledgeCall = (rule) => (occam, url) => occam.extractKnowledge(url, { schema: { field: rule } });
const createTamperedCall = (change) => async (occam, url) =>
  occam.verify(change(await occam.transcode(url, { jsonBlocks: true })));

/** Each entry calls an operation, given a client and the URL of a normal page. */
export const CALLS = {
  "site: endless pagination": (occam, url) => occam.transcode(`${url}pages/1`, { paginationLimit: 100 }),
  "site: recursive frames": (occam, url) => occam.transcode(`${url}frames/1`),
  "site: search of endless pages": (occam, url) =>
    occam.searchSite(
      `${url}pages/1`,
      joinRepeated(200, (i) => `berth ${i} `),
      { maxPages: 100 },
    ),
  "extract: 100,000 properties": (occam, url) =>
    occam.extract(url, {
      type: "object",
      properties: Object.fromEntries(Array.from({ length: 1e5 }, (_, i) => [`field${i}`, { type: "string" }])),
    }),
  "extract: backtracking pattern": (occam, url) =>
    occam.extract(url, {
      ...SCHEMAS.object,
      properties: { description: { type: "string", pattern: "^(\\w+\\s?)+#" } },
    }),
  "playbook: deeply nested": (occam) => occam.lintPlaybook(`{"meta":${createNestedArrays()}}`),
  "playbook: 20 MB": (occam) => occam.lintPlaybook(createPlaybook({ agent_notes: "a".repeat(20e6) })),
  "playbook: 400,000 bad hosts": (occam) => occam.lintPlaybook(createPlaybook({ hosts: Array(400_000).fill(1) })),
  "playbook: deeply nested selector": (occam, url) =>
    occam.savePlaybook(
      url,
      createPlaybook({ extract: { contentSelectors: [`${":is(".repeat(5e4)}p${")".repeat(5e4)}`] } }),
    ),
  "playbook: backtracking pattern": createKnowledgeCall({ attr: "regex", selector: "(\\w+\\s?)+#" }),
  "playbook: backtracking selector": createKnowledgeCall({ selector: `${":has(* ".repeat(12)}x${")".repeat(12)}` }),
  "receipt: deeply nested": (occam) => occam.verify(`{"receipt":${createNestedArrays()}}`),
  "receipt: deeply nested field": createTamperedCall((result) =>
    JSON.stringify(result).replace('"signed":{', `$&"a":${createNestedArrays()},`),
  ),
  "receipt: a million leaves": createTamperedCall((result) => ({
    ...result.receipt,
    blockLeaves: Array(1_000_000).fill("a".repeat(64)),
  })),
  "receipt: a million bad leaves": createTamperedCall((result) => ({
    ...result.receipt,
    blockLeaves: Array(1e6).fill(1),
  })),
  "receipt: a million bad entries": (occam) => occam.verify(Array(1_000_000).fill({})),
  "receipt: 50 MB of Markdown": createTamperedCall((result) => ({ ...result, markdown: "a \r\n".repeat(12e6) })),
};

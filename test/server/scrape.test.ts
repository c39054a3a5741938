import { FireCrawlLoader } from "@langchain/community/document_loaders/web/firecrawl";
import { playwrightBackend } from "@occam/browser";
import { expect, test } from "vitest";
import * as z from "zod";
import { createLocalClient, createRedirect } from "../support/client.js";
import { createLinkedPage } from "../support/linked-page.js";
import { createArticle } from "../support/pages.js";
import { createColumn, makePdf } from "../support/pdf.js";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { WALLS } from "../support/walls.js";
import { serveDocsSite, startTestServer } from "./fixture.js";

const HEAD = `<meta name="description" content="Times and fares."><meta property="og:title" content="The ferry">
<meta property="og:image" content="/card.png"><meta property="og:site_name" content="River Ferry"></head>`;
const PAGE = createArticle(
  '<p class="note">See the <a href="/map" onclick="track()">route map</a> before you travel.</p><img src="boat.jpg" alt="The boat at the quay"><script>track()</script>',
).replace("</head>", HEAD);
const PDF = makePdf(
  [1, 2, 3].map((page) => createColumn([`Sailing number ${page} leaves the north quay on the hour.`])),
);

test("scrape returns every format from one fetch, with metadata and a receipt that verifies", async () => {
  const site = await serveRoutes({ "/old": createRedirect("/ferry"), "/ferry": PAGE });
  const { sdk, home } = await startTestServer();
  const document = await sdk.scrape(`${site.origin}/old`, {
    formats: ["markdown", "html", "rawHtml", "links", "images"],
  });
  expect(site.requests).toHaveLength(2);
  expect(document).toMatchObject({ rawHtml: PAGE, links: [`${site.origin}/map`], images: [`${site.origin}/boat.jpg`] });
  expect(document.html).toContain(`<p class="note">See the <a href="${site.origin}/map">route map</a>`);
  expect(document.html).not.toMatch(/track|Privacy/);
  expect(document.metadata).toEqual({
    sourceURL: `${site.origin}/old`,
    url: `${site.origin}/ferry`,
    statusCode: 200,
    contentType: "text/html",
    title: expect.any(String),
    description: "Times and fares.",
    language: "en",
    ogTitle: "The ferry",
    ogImage: `${site.origin}/card.png`,
    ogSiteName: "River Ferry",
    occamReceipt: JSON.stringify(document.receipt.signed),
  });
  const verifyText = (markdown) => createLocalClient({ home }).verify(document.metadata.occamReceipt, { markdown });
  expect((await verifyText(document.markdown)).verdict).toMatch(/verified$/);
  expect((await verifyText(`${document.markdown}!`)).verdict).not.toMatch(/verified$/);
});

test("scrape applies onlyMainContent and the tags, and assumes http:// for a bare host", async () => {
  const site = await serveRoutes({ "/": PAGE });
  const { sdk } = await startTestServer();
  expect(Object.keys(await sdk.scrape(site.host))).toEqual(["markdown", "metadata", "receipt"]);
  const { markdown } = await sdk.scrape(site.origin, { onlyMainContent: false, excludeTags: [".note"] });
  expect(markdown).toContain("Privacy");
  expect(markdown).not.toContain("route map");
  expect((await sdk.v1.scrapeUrl(site.origin, { includeTags: ["footer"] })).markdown).toContain("Privacy");
});

test("scrape sends headers to the URL's host, and not to a redirect's", async () => {
  const other = await serveRoutes({ "/": PAGE });
  const site = await serveRoutes({ "/": createRedirect(other.origin) });
  const { sdk } = await startTestServer();
  await sdk.scrape(site.origin, { headers: { Cookie: "id=1", "User-Agent": "Reader" } });
  expect(site.requests[0].headers).toMatchObject({ cookie: "id=1", "user-agent": "Reader" });
  expect(other.requests[0].headers.cookie).toBeUndefined();
});

test("accepts the defaults that the Python SDK sends, and null for any field", async () => {
  const site = await serveRoutes({ "/": PAGE });
  const { postJson } = await startTestServer();
  const defaults = {
    ...{ onlyMainContent: true, mobile: false, skipTlsVerification: true, removeBase64Images: true, fastMode: false },
    ...{
      blockAds: true,
      maxAge: 14_400_000,
      storeInCache: true,
      integration: "langchain",
      location: null,
      actions: null,
    },
  };
  const switches = {
    allowSubdomains: false,
    allowExternalLinks: false,
    ignoreQueryParameters: false,
    zeroDataRetention: false,
  };
  const replies = await Promise.all([
    postJson("/v2/scrape", { url: site.origin, ...defaults }),
    postJson("/v1/scrape", { url: site.origin, ...defaults }),
    postJson("/v2/batch/scrape", { urls: [site.origin], ...defaults }),
    postJson("/v2/crawl", { url: site.origin, sitemap: "include", ...switches, scrapeOptions: defaults }),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(replies[0].body.data.metadata.cacheState).toBe("miss");
});

test("rejects an unsupported or invalid field by name, before any request", async () => {
  const site = await serveRoutes({ "/": PAGE });
  const { postJson } = await startTestServer();
  const cases = [
    ["scrape", { mobile: true }, "mobile"],
    ["scrape", { sessionProfile: "mine" }, "sessionProfile"],
    ["scrape", { proxy: "stealth" }, "proxy"],
    ["scrape", { parsers: [] }, "parsers"],
    ["scrape", { formats: ["summary"] }, "summary"],
    ["scrape", { formats: [{ type: "screenshot", fullPage: true }] }, "fullPage"],
    ["scrape", { formats: [{ type: "json", prompt: "The price" }] }, "schema"],
    ["scrape", { actions: [{ type: "executeJavascript", script: "1" }] }, "executeJavascript"],
    ["scrape", { waitFor: 40_000, actions: [{ type: "wait", milliseconds: 30_000 }] }, "waitFor"],
    ["scrape", { headers: { cookie: "a\r\nb" } }, "headers"],
    ["crawl", { allowSubdomains: true }, "allowSubdomains"],
    ["crawl", { sitemap: "only" }, "sitemap"],
    ["crawl", { includePaths: ["(a"] }, "includePaths"],
    ["crawl", { limit: 100_001 }, "limit"],
    ["crawl", { scrapeOptions: { location: { country: "DE" } } }, "scrapeOptions.location"],
    ["crawl", { scrapeOptions: { includeTags: ["p[["] } }, "p[["],
    ["map", { location: { country: "DE" } }, "location"],
  ];
  for (const [route, fields, name] of cases) {
    const { status, body } = await postJson(`/v2/${route}`, { url: site.origin, ...fields });
    expect({ status, ...body }).toMatchObject({
      status: 400,
      success: false,
      code: "invalid_arguments",
      error: expect.stringContaining(name),
    });
  }
  expect((await postJson("/v2/scrape", "{")).status).toBe(400);
  expect((await postJson("/v2/scrape", { url: "S1" })).body.code).toBe("invalid_url");
  expect((await postJson("/v2/extract", {})).body).toMatchObject({
    code: "unsupported_endpoint",
    error: expect.stringContaining("/v2/extract"),
  });
  expect(site.requests).toEqual([]);
});

test("a wall or an error page is a 422 with its receipt, never the site's status", async () => {
  const wall = Object.values(WALLS).find(({ code }) => code === "captcha_or_challenge");
  const site = await serveRoutes({ "/wall": wall.html, "/limited": { status: 429 }, "/slow": () => {} });
  const { sdk } = await startTestServer();
  const getError = (path, options?) => sdk.scrape(site.origin + path, options).catch((error) => error);
  expect(await getError("/wall")).toMatchObject({ status: 422, code: "captcha_or_challenge" });
  expect(await getError("/missing")).toMatchObject({ status: 422, code: "http_404", details: { receipt: { v: 1 } } });
  expect(await getError("/limited")).toMatchObject({ status: 422, code: "http_429" });
  expect(await getError("/slow", { timeout: 1000 })).toMatchObject({ status: 408, code: "timeout" });
});

test("the json format takes its values from the page, in every route that has it", async () => {
  const product = { "@context": "https://schema.org", "@type": "Product", name: "Day ticket", sku: "DT-1" };
  const html = createArticle(`<script type="application/ld+json">${JSON.stringify(product)}</script>`, "Day ticket");
  const site = await serveRoutes({ "/": html, "/plain": PAGE });
  const { sdk, postJson } = await startTestServer();
  const schema = z.object({ name: z.string(), sku: z.string() });
  const formats = ["markdown", { type: "json", schema }];
  const json = { name: "Day ticket", sku: "DT-1" };
  const document = await sdk.scrape(site.origin, {
    formats: ["markdown", { type: "json", schema, prompt: "The ticket" }],
    maxAge: 60_000,
  });
  expect(document).toMatchObject({
    json,
    markdown: expect.stringContaining("north quay"),
    warning: expect.stringContaining("prompt_ignored"),
  });
  expect(site.requests).toHaveLength(1);
  expect(await sdk.v1.scrapeUrl(site.origin, { formats: ["extract"], extract: { schema } })).toMatchObject({
    extract: json,
  });
  expect(await sdk.parse({ data: html, filename: "ticket.html" }, { formats })).toMatchObject({ json });
  expect(
    (await sdk.crawl(site.origin, { limit: 1, pollInterval: 0.1, scrapeOptions: { formats } })).data,
  ).toMatchObject([{ json }]);
  await expect(sdk.scrape(`${site.origin}/plain`, { formats })).rejects.toMatchObject({
    status: 422,
    code: "schema_unsatisfied",
    message: expect.stringContaining("/sku"),
  });
  const unsupported = [{ type: "json", schema: { $ref: "other.json" } }];
  expect((await postJson("/v2/batch/scrape", { urls: [site.origin], formats: unsupported })).status).toBe(400);
});

test("scrape reads the first maxPages pages of a PDF", async () => {
  const site = await serveRoutes({ "/a.pdf": { headers: { "content-type": "application/pdf" }, body: PDF } });
  const { sdk } = await startTestServer();
  const document = await sdk.scrape(`${site.origin}/a.pdf`, {
    formats: ["markdown", "html"],
    parsers: [{ type: "pdf", maxPages: 2 }],
  });
  expect(document.markdown.match(/number \d/g)).toEqual(["number 1", "number 2"]);
  expect(document.metadata.numPages).toBe(3);
  expect(document.html).toContain("<p>Sailing number 1");
});

test("parse converts an upload, whose name wins over the label text/plain", async () => {
  const { sdk, postJson } = await startTestServer();
  const page = await sdk.parse({ data: PAGE, filename: "page.html" });
  expect(page.markdown).toMatch(/^# Crossing the river/);
  expect(page.receipt).toBeUndefined();
  expect((await sdk.parse({ data: PDF, filename: "a.pdf" })).markdown).toContain("number 3");
  expect((await sdk.parse({ data: "port,fare\nNorth,2\n", filename: "fares.csv" })).markdown).toContain(
    "| North | 2 |",
  );
  expect(await sdk.getParseFormats()).toContainEqual(
    expect.objectContaining({ extensions: [".docx"], available: true }),
  );
  await expect(sdk.parse({ data: Buffer.alloc(100), filename: "a.bin" })).rejects.toMatchObject({ status: 422 });
  expect((await postJson("/v2/parse", {})).status).toBe(400);
});

test("map merges the page's links with the sitemap, under the path of the URL", async () => {
  const routes = { "/docs/": createLinkedPage("Docs", "/docs/a?x=1", "/docs/a", "/blog/post") };
  const { origin } = await serveRoutes(routes);
  const paths = Array.from({ length: 2500 }, (_, index) => `/docs/n${index}`).concat("/docs/winch", "/docs/a", "/shop");
  const body = `<urlset>${paths.map((path) => `<url><loc>${origin}${path}</loc></url>`).join("")}</urlset>`;
  routes["/sitemap.xml"] = { headers: { "content-type": "application/xml" }, body };
  const { sdk } = await startTestServer();
  const listPaths = async (options) =>
    (await sdk.map(`${origin}/docs/`, options)).links.map(({ url }) => url.slice(origin.length));
  expect((await listPaths({})).sort()).toEqual(paths.slice(0, -1).sort());
  expect(await listPaths({ sitemap: "skip", ignoreQueryParameters: false })).toEqual(["/docs/a?x=1", "/docs/a"]);
  expect(await listPaths({ search: "winch", limit: 2 })).toEqual(["/docs/winch", "/docs/a"]);
  expect((await sdk.v1.mapUrl(`${origin}/docs/`, { sitemapOnly: true, limit: 1 })).links).toEqual([
    `${origin}/docs/n0`,
  ]);
});

test("search filters hits by domain, and reads them if scrapeOptions has a format", async () => {
  const site = await serveRoutes({ "/": PAGE });
  const other = await serveRoutes({});
  const hits = [site.origin, other.origin].map((origin) => ({ url: `${origin}/`, title: "Ferry", snippet: "Times" }));
  const { sdk } = await startTestServer({ config: { search: { name: "test", search: async () => hits } } });
  expect((await sdk.search("ferry", { excludeDomains: [site.host] })).web).toEqual([
    { url: hits[1].url, title: "Ferry", description: "Times", position: 1 },
  ]);
  expect((await sdk.v1.search("ferry")).data).toHaveLength(2);
  expect(site.requests).toEqual([]);
  const { web } = await sdk.search("ferry", { scrapeOptions: { formats: ["markdown"] } });
  expect(web[0]).toMatchObject({ markdown: expect.stringContaining("north quay"), receipt: expect.any(Object) });
  expect(web[1].metadata.error).toMatch(/^http_404/);
  expect(web[1].markdown).toBeUndefined();
});

test("LangChain's FireCrawlLoader scrapes, crawls and maps", async () => {
  const site = await serveDocsSite(2);
  const { url: apiUrl } = await startTestServer();
  const load = (mode) => new FireCrawlLoader({ url: `${site.origin}/docs/`, apiKey: "fc-test", apiUrl, mode }).load();
  const [scraped, crawled, mapped] = await Promise.all(["scrape", "crawl", "map"].map(load));
  expect(scraped).toMatchObject([
    { pageContent: expect.stringContaining("# Index"), metadata: { occamReceipt: expect.any(String) } },
  ]);
  expect(crawled).toHaveLength(3);
  expect(JSON.stringify(mapped)).toContain(site.urls[1]);
});

(await describeWithPrograms("chromium"))("with a browser", () => {
  const FORM = createArticle(`<input id="name" type="password"><p id="output"></p><script>
    document.querySelector("#name").onkeydown = ({ key, target }) => {
      if (key === "Enter") output.textContent = "The booking has " + target.value.length + " letters in its name.";
    };</script>`);

  test("scrape runs actions, and returns a screenshot and the rendered HTML without the typed text", async () => {
    const site = await serveRoutes({ "/": FORM });
    const { sdk } = await startTestServer({ config: { browser: playwrightBackend() } });
    const actions = [
      { type: "click", selector: "#name" },
      { type: "write", text: "hunter2" },
      { type: "press", key: "Enter" },
    ];
    const document = await sdk.scrape(site.origin, {
      formats: ["markdown", "rawHtml", "screenshot"],
      waitFor: 10,
      actions,
    });
    expect(document.markdown).toContain("The booking has 7 letters");
    expect(document.screenshot).toMatch(/^data:image\/jpeg;base64,\/9j\//);
    expect(JSON.stringify(document)).not.toContain("hunter2");
    const { data } = await sdk.crawl(site.origin, {
      pollInterval: 0.1,
      sitemap: "skip",
      limit: 1,
      scrapeOptions: { actions },
    });
    expect(data[0].markdown).toContain("The booking has 7 letters");
  });
});

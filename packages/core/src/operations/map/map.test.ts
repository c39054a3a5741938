import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { expectCase, listCaseNames, serveCase } from "../../../../../test/support/cases.js";
import { createLocalClient, createRedirect } from "../../../../../test/support/client.js";
import { createArticle } from "../../../../../test/support/pages.js";
import { type Route, serveRoutes } from "../../../../../test/support/server.js";

const createXmlRoute = (body: string | Uint8Array) => ({ headers: { "content-type": "application/xml" }, body });
const buildRecords = (tag: string, locs: string[]) => locs.map((loc) => `<${tag}><loc>${loc}</loc></${tag}>`).join("");
const createUrlset = (...locs: string[]) => createXmlRoute(`<urlset>${buildRecords("url", locs)}</urlset>`);
const createSitemapIndex = (...locs: string[]) =>
  createXmlRoute(`<sitemapindex>${buildRecords("sitemap", locs)}</sitemapindex>`);
const text = (body: string) => ({ headers: { "content-type": "text/plain" }, body });
const links = (...hrefs: string[]) => hrefs.map((href) => `<a href="${href}">Open</a>`).join("");
const getPaths = (result) => result.links?.map(({ path }) => path) ?? result.failure;
const hang = () => {};

async function mapRoutes(routes: Record<string, Route> | ((origin: string) => object), options = {}, start = "/") {
  const served = {};
  const site = await serveRoutes(served);
  Object.assign(served, typeof routes === "function" ? routes(site.origin) : routes);
  const result = await createLocalClient().map(site.origin + start, options);
  return { ...site, result, requested: site.requests.map(({ url }) => url) };
}

it.for(listCaseNames("map"))("%s", async (name) => {
  const site = await serveCase(name);
  expectCase(site, await createLocalClient().map(site.url, site.args));
});

it.for([
  { maxLinks: 0 },
  { maxLinks: 100_001 },
  { timeoutMs: 2999 },
  { timeoutMs: 30_001 },
  { source: "rss" },
  { depth: 2 },
])("rejects %o by name, before any request", async (options) => {
  const { result, requested: requestedPaths } = await mapRoutes({}, options);
  expect(result.failure.code).toBe("invalid_arguments");
  expect(result.failure.message).toContain(Object.keys(options)[0]);
  expect(requestedPaths).toEqual([]);
});

it.for(["homepage", "sitemap", "robots"])("reports why a site was unreachable, with source %s", async (source) => {
  const site = await serveRoutes((request) => request.socket.destroy());
  const guarded = await createLocalClient({ allowPrivateUrls: false }).map(site.origin, { source });
  expect(guarded.failure.code).toBe("private_url_blocked");
  expect(site.requests).toEqual([]);
  const broken = await createLocalClient().map(site.origin, { source });
  expect(broken.failure).toMatchObject({ code: "extraction_failed", reason: "network_error" });
});

describe("from a page", () => {
  const mixed = { "/": links("#top", "/a", "/a/#x", "/a?utm_source=n", "/s.css", "//example.com/b", "mailto:c@d.e") };

  it("deduplicates pages and counts filtered links", async () => {
    const { result, origin } = await mapRoutes(mixed);
    expect(result).toMatchObject({ links: [{ url: `${origin}/a`, path: "/a" }], linkCount: 1, filtered: 3 });
    expect(result.agentHints).toEqual({ suggestedNext: "occam_digest", maxDigestUrls: 8, warnings: [] });
    expect(Object.keys(result)).not.toContain("partial");
    expect(Object.keys(result)).not.toContain("expanded");
  });

  it("keeps other sites and non-content links when the filters are off", async () => {
    expect(getPaths((await mapRoutes(mixed, { sameDomain: false })).result)).toEqual(["/a", "/b"]);
    expect(getPaths((await mapRoutes(mixed, { filterNonsense: false })).result)).toEqual(["/a", "/s.css"]);
    expect((await mapRoutes(mixed, { sameDomain: false, filterNonsense: false })).result.linkCount).toBe(4);
  });

  it("treats a redirect's target as the same site", async () => {
    const next = await serveRoutes({ "/": links("/a") });
    const { result } = await mapRoutes({ "/": createRedirect(next.origin) });
    expect(result).toMatchObject({ finalUrl: `${next.origin}/`, links: [{ url: `${next.origin}/a` }] });
  });

  it.for([
    ["thin_extract", links("/logo.png")],
    ["unsupported_content_type", createUrlset("/a")],
    ["extraction_failed", ""],
    ["http_503", { status: 503, body: createArticle() }],
    ["http_403", { status: 403, headers: { "cf-mitigated": "challenge" }, body: createArticle() }],
  ])("fails with %s", async ([code, route]) => {
    const { result, origin } = await mapRoutes({ "/": route });
    expect(result).toMatchObject({ ok: false, failure: { code }, url: `${origin}/`, timestamp: expect.any(String) });
  });

  it("ranks by focusQuery before it applies maxLinks", async () => {
    const filler = Array.from({ length: 200 }, (_, i) => `/news/${i}`);
    const routes = { "/": links(...filler, "/install-guide", "/tutorial/install", "/tools/Caf%C3%A9Sync") };
    const { result } = await mapRoutes(routes, { focusQuery: "install guide for CaféSync", maxLinks: 2 });
    expect(getPaths(result)).toEqual(["/tools/Caf%C3%A9Sync", "/install-guide"]);
  });

  it("omits the links that do not match focusQuery, and warns if none does", async () => {
    const routes = { "/": links("/tides", "/fares") };
    expect((await mapRoutes(routes, { focusQuery: "tides" })).result.links).toMatchObject([{ path: "/tides" }]);
    const { result } = await mapRoutes(routes, { focusQuery: "volcano" });
    expect([result.links, result.agentHints.warnings[0]]).toEqual([[], expect.stringMatching(/^focus_not_found/)]);
  });

  it("follows hubs one level deep, and only when no link matches focusQuery", async () => {
    const routes = {
      "/": links("/pricing", "/docs/", "/blog", "/webhooks/logout"),
      "/docs/": links("start", "webhook-retries", "api"),
    };
    const {
      result,
      requested: requestedPaths,
      origin,
    } = await mapRoutes(routes, { focusQuery: "webhook retries", filterNonsense: false });
    expect(result).toMatchObject({ expanded: true, finalUrl: `${origin}/` });
    expect(getPaths(result)[0]).toBe("/docs/webhook-retries");
    expect(requestedPaths.sort()).toEqual(["/", "/blog", "/docs/"]);
    expect((await mapRoutes(routes, { focusQuery: "pricing" })).requested).toEqual(["/"]);
  });
});

describe("from sitemaps", () => {
  const source = "sitemap";

  it("accepts any namespace prefix, and ignores image and alternate-language URLs", async () => {
    const body = `<s:urlset><s:url><image:image><image:loc>/photo</image:loc><image:title>No</image:title></image:image>
      <xhtml:link rel="alternate" href="/de"/><s:loc>/a?x=1&y=2</s:loc><s:lastmod> 2025-03-04 </s:lastmod>
      <news:news><news:title>Tides</news:title></news:news></s:url></s:urlset>`;
    const { result, origin } = await mapRoutes({ "/sitemap.xml": createXmlRoute(body) }, { source });
    expect(result.links).toEqual([{ url: `${origin}/a?x=1&y=2`, path: "/a", title: "Tides", lastmod: "2025-03-04" }]);
  });

  it("reads text, feeds, and gzip regardless of file name", async () => {
    const routes = (origin) => ({
      "/robots.txt": text("Sitemap: /list\nSitemap: /rss\nSitemap: /atom\nSitemap: /packed.xml\nSitemap: /plain.gz"),
      "/list": text(`\ufeff${origin}/a\r\n\r\nnot an address\r\n ${origin}/b`),
      "/rss": createXmlRoute("<rss><channel><link>/home</link><item><link>/c</link></item></channel></rss>"),
      "/atom": createXmlRoute('<feed><entry><link rel="edit" href="/no"/><link href="/d"/></entry></feed>'),
      "/packed.xml": createXmlRoute(gzipSync(createUrlset("/e").body)),
      "/plain.gz": createUrlset("/f"),
    });
    expect(getPaths((await mapRoutes(routes, { source })).result)).toEqual(["/a", "/b", "/c", "/d", "/e", "/f"]);
  });

  it("reads each file of a cycle once, and warns about a failed one", async () => {
    const routes = {
      "/sitemap.xml": createSitemapIndex("/sitemap.xml", "/b"),
      "/b": createSitemapIndex("/sitemap.xml", "/gone", "/c", "/c"),
    };
    const {
      result,
      requested: requestedPaths,
      origin,
    } = await mapRoutes({ ...routes, "/c": createUrlset("/a") }, { source });
    expect(getPaths(result)).toEqual(["/a"]);
    expect(new Set(requestedPaths).size).toBe(requestedPaths.length);
    expect(result.agentHints.warnings).toEqual([`sitemap_unread: ${origin}/gone (http_404)`]);
  });

  it("finds a sitemap at the URL, under its path prefix, or at a generator's default path", async () => {
    const routes = {
      "/own.xml": createUrlset("/a"),
      "/docs/sitemap.xml": createUrlset("/b"),
      "/wp-sitemap.xml": createUrlset("/c"),
    };
    expect(getPaths((await mapRoutes(routes, { source }, "/own.xml")).result)).toEqual(["/a"]);
    expect(getPaths((await mapRoutes(routes, { source }, "/docs/")).result)).toEqual(["/b"]);
    expect(getPaths((await mapRoutes(routes, { source }, "/blog/")).result)).toEqual(["/c"]);
    expect((await mapRoutes(routes, { source: "robots" })).requested).toEqual(["/robots.txt"]);
  });

  it("does not mistake a catch-all HTML page for a sitemap", async () => {
    const { result } = await mapRoutes({ "/sitemap.xml": createArticle("<url><loc>/a</loc></url>") }, { source });
    expect(result.failure.code).toBe("sitemap_not_found");
    expect(result.agentMeta.decisions).toMatchObject([{ action: "retry_map", parameter: "source=homepage" }]);
  });

  it.for([403, 503])("does not report sitemap_not_found for status %i", async (status) => {
    const { result } = await mapRoutes({ "/sitemap.xml": { status } }, { source });
    expect(result).toMatchObject({ failure: { code: `http_${status}` }, statusCode: status });
  });

  it("applies the SSRF guard to a child sitemap, and sends it no credentials", async () => {
    const [closed, open] = [await serveRoutes({}), await serveRoutes({ "/s": createUrlset("/other-site") })];
    const site = await serveRoutes({
      "/sitemap.xml": createSitemapIndex(`${closed.origin}/s`, `${open.origin}/s`, "/s"),
      "/s": createUrlset("/a"),
    });
    const session = { hosts: [site.host], headers: { "x-key": "k" } };
    const result = await createLocalClient({ allowPrivateUrls: [site.host, open.host] }).map(site.origin, {
      source,
      session,
    });
    expect(result).toMatchObject({ links: [{ path: "/a" }], filtered: 1 });
    expect(closed.requests).toEqual([]);
    expect(open.requests[0].headers["x-key"]).toBeUndefined();
    expect(site.requests.map(({ headers }) => headers["x-key"])).toEqual(["k", "k", "k"]);
  });

  it("ranks every link of a large sitemap", async () => {
    const many = createUrlset(...Array.from({ length: 9000 }, (_, i) => `/item/${i}`), "/tide-tables");
    const { result } = await mapRoutes({ "/sitemap.xml": many }, { source, focusQuery: "tide table", maxLinks: 1 });
    expect(getPaths(result)).toEqual(["/tide-tables"]);
  });

  it("keeps document frequencies for links that it has discarded", async () => {
    const listPaths = (pathPrefix: string, length: number) => Array.from({ length }, (_, i) => `/${pathPrefix}/${i}`);
    const many = createUrlset(
      ...listPaths("ropes", 3000),
      ...listPaths("winch", 700),
      ...listPaths("ropes/spare", 9000),
    );
    const { result } = await mapRoutes({ "/sitemap.xml": many }, { source, focusQuery: "ropes winch", maxLinks: 64 });
    expect(getPaths(result)).toEqual(listPaths("winch", 64));
  });

  it("stops reading once it has maxLinks links", async () => {
    const endless = (_, response) => response.write(`<urlset>${buildRecords("url", ["/a", "/b", "/c"])}`);
    const { result } = await mapRoutes({ "/sitemap.xml": endless }, { source, maxLinks: 2 });
    expect(getPaths(result)).toEqual(["/a", "/b"]);
    expect(result.partial).toBeUndefined();
  });

  it("returns the links before a limit as partial", async () => {
    const body = `<urlset>${buildRecords("url", ["/a"])}${" ".repeat(51 << 20)}`;
    const { result } = await mapRoutes({ "/sitemap.xml": createXmlRoute(gzipSync(body, { level: 1 })) }, { source });
    expect(result).toMatchObject({ partial: true, links: [{ path: "/a" }] });
  });
});

it("returns partial links on timeout, and fails if there are none", async () => {
  const stalled = (_, response) => response.write("<urlset><url><loc>/b</loc></url><url><loc>/cut-sho");
  const sitemaps = {
    "/sitemap.xml": createSitemapIndex("/1", "/2", "/3"),
    "/1": hang,
    "/2": createUrlset("/a"),
    "/3": stalled,
  };
  const [some, none, hub] = await Promise.all([
    mapRoutes(sitemaps, { source: "sitemap", timeoutMs: 3000 }),
    mapRoutes({ "/robots.txt": hang }, { source: "robots", timeoutMs: 3000 }),
    mapRoutes({ "/": links("/docs"), "/docs": hang }, { focusQuery: "tides", includeUnmatched: true, timeoutMs: 3000 }),
  ]);
  expect(some.result).toMatchObject({ partial: true, links: [{ path: "/a" }, { path: "/b" }] });
  expect(none.result.failure.code).toBe("timeout");
  expect(hub.result).toMatchObject({ partial: true, links: [{ path: "/docs" }] });
});

it("rejects when its signal aborts, even after it has found links", async () => {
  const controller = new AbortController();
  const routes = { "/sitemap.xml": createUrlset("/a"), "/robots.txt": () => controller.abort(new Error("enough")) };
  await expect(mapRoutes(routes, { source: "sitemap", signal: controller.signal })).rejects.toThrow("enough");
});

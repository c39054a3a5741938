import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createLinkedPage as page } from "../../../../test/support/linked-page.js";
import { createPlaybook } from "../../../../test/support/playbooks.js";
import { serveRoutes } from "../../../../test/support/server.js";

const createTextRoute = (body, type = "text/plain") => ({ headers: { "content-type": type }, body });
const getPath = (url) => url.replace(/^http:\/\/[^/]+/, "");

async function runCrawl(url, options, config = {}) {
  const crawl = createLocalClient({ workers: 0, ...config }).crawl(url, options);
  const results = [];
  for await (const result of crawl) results.push(result);
  const summary = await crawl.summary;
  const order = results.filter(({ ok }) => ok).map((result) => getPath(result.url.finalUrl));
  const skips = Object.fromEntries(summary.skipped.map(({ url, reason }) => [getPath(url), reason]));
  const changes = Object.fromEntries(results.map(({ entry, change }) => [entry && getPath(entry.url), change]));
  return { results, summary, order, paths: order.toSorted(), skips, changes };
}

describe("link discovery", () => {
  test("follows navigation links and sitemaps within the path prefix, and reports a reason for each skipped URL", async () => {
    const other = await serveRoutes({});
    const routes = {
      "/robots.txt": createTextRoute("User-agent: *\nDisallow: /docs/private"),
      "/docs": createRedirect("/docs/"),
      "/docs/": page(
        "Home",
        "a#top",
        "a?utm_source=x",
        "/docs-old",
        "private",
        "x.png",
        "blob",
        "dead",
        `${other.origin}/o`,
      ),
      "/docs/a": page("A", "/docs/", "away"),
      "/docs/away": createRedirect("/blog"),
      "/docs/blob": createTextRoute("\0\0\0\0", "application/octet-stream"),
      "/docs/orphan": page("Orphan"),
      "/blog": page("Blog"),
    };
    const { origin, requests } = await serveRoutes(routes);
    routes["/sitemap.xml"] = createTextRoute(
      `<urlset><url><loc>${origin}/docs/orphan</loc></url></urlset>`,
      "text/xml",
    );
    const { paths, skips, summary } = await runCrawl(`${origin}/docs`);
    expect(paths).toEqual(["/docs/", "/docs/a", "/docs/orphan"]);
    expect(skips).toEqual({
      "/docs-old": "out_of_scope",
      "/o": "out_of_scope",
      "/docs/away": "out_of_scope",
      "/docs/private": "robots_disallowed",
      "/docs/x.png": "not_a_page",
      "/docs/blob": "not_a_page",
    });
    expect(summary).toMatchObject({ complete: true, stopReason: "done", read: 3, failed: 1 });
    expect(new Set(requests.map(({ url }) => url)).size).toBe(requests.length);
    expect(other.requests).toEqual([]);
  });

  test.each([
    ["/guide", {}, ["/guide", "/guide/a.html", "/guide/b?print=1", "/guide/é/c"]],
    ["/guide/a.html", {}, ["/guide", "/guide/a.html", "/guide/b?print=1", "/guide/é/c"]],
    ["/guide", { excludeUrls: ["*.html", "*print=*"] }, ["/guide", "/guide/é/c"]],
    ["/guide", { includeUrls: ["/api/**", "**/é/*"] }, ["/api/d", "/guide", "/guide/é/c"]],
    ["/guide", { excludeUrls: ["http://*/guide/é/**", "guide/b"] }, ["/guide", "/guide/a.html"]],
  ])("from %s with %j", async (start, options, expected) => {
    const links = ["/guide", "/guide/a.html", "/guide/b?print=1", "/guide/é/c", "/api/d"];
    const { origin } = await serveRoutes(
      Object.fromEntries(links.map((link) => [encodeURI(link), page(link, ...links)])),
    );
    expect((await runCrawl(origin + start, options)).paths.map(decodeURI).sort()).toEqual(expected);
  });

  test("follows the links of a page without content", async () => {
    const { origin } = await serveRoutes({ "/": '<title>Index</title><nav><a href="/a">a</a></nav>', "/a": page("A") });
    expect((await runCrawl(origin)).paths).toContain("/a");
  });

  test("is not complete if the sitemap request fails", async () => {
    const { origin } = await serveRoutes({ "/": page("Home"), "/sitemap.xml": { status: 503 } });
    expect((await runCrawl(origin)).summary).toMatchObject({ complete: false, warnings: { length: 1 } });
  });

  test("fetches the pages that match focusQuery first", async () => {
    const names = ["fares", "history", "crew", "bicycles"];
    const routes = Object.fromEntries(names.map((name) => [`/${name}`, page(name)]));
    const { origin } = await serveRoutes({ "/": page("Home", ...names), ...routes });
    const { order, summary, skips } = await runCrawl(origin, { focusQuery: "taking a bicycle", maxPages: 2 });
    expect(order).toEqual(["/", "/bicycles"]);
    expect(summary).toMatchObject({ complete: false, stopReason: "max_pages" });
    expect(skips).toEqual({ "/fares": "max_pages", "/history": "max_pages", "/crew": "max_pages" });
  });

  test("measures depth by the shortest path, even if that path responds last", async () => {
    const sendSlowly = async (_request, response) => {
      await sleep(400);
      response.end(page("Slow", "/c"));
    };
    const chain = { "/a": page("A", "/b"), "/b": page("B", "/c"), "/c": page("C", "/d"), "/d": page("D", "/e") };
    const { origin } = await serveRoutes({ "/": page("Home", "/slow", "/a"), "/slow": sendSlowly, ...chain });
    const { paths, skips, summary } = await runCrawl(origin, { maxDepth: 3 });
    expect(paths).toContain("/d");
    expect(skips).toEqual({ "/e": "max_depth" });
    expect(summary).toMatchObject({ complete: false, stopReason: "max_depth" });
  });

  test("uses the start URL's password on its origin, and records it nowhere", async () => {
    const { host } = await serveRoutes(({ url, headers }, response) =>
      response.writeHead(headers.authorization ? 200 : 401).end(page(url, "/a")),
    );
    const run = await runCrawl(`http://me:secret@${host}/`);
    expect(run.paths).toEqual(["/", "/a"]);
    expect(JSON.stringify(run)).not.toContain("secret");
  });
});

describe("duplicates and traps", () => {
  test("detects a duplicate by final URL and by content, and not by its canonical link", async () => {
    const addCanonicalLink = (html) => html.replace("</title>", '</title><link rel="canonical" href="/">');
    const home = page("Home", "/index.html", "/old", "/a", "/b").replace(
      "</h1>",
      '</h1><p><a href="#x">Skip on</a></p>',
    );
    const routes = { "/": home, "/index.html": home, "/old": createRedirect("/a") };
    const { origin } = await serveRoutes({
      ...routes,
      "/a": addCanonicalLink(page("A")),
      "/b": addCanonicalLink(page("B")),
    });
    const { paths, summary } = await runCrawl(origin);
    expect(paths).toEqual(["/", "/a", "/b"]);
    expect(summary.skipped).toContainEqual({
      url: `${origin}/index.html`,
      reason: "duplicate",
      duplicateOf: `${origin}/`,
    });
    expect(summary.complete).toBe(true);
  });

  const createMonthPath = (n) => `/events/${2000 + Math.floor(n / 12)}/${(n % 12) + 1}`;
  test.each([
    ["a calendar", (url, n) => page(url, createMonthPath(n)), 15],
    ["endless pages", (url, n) => page(url, `/list?page=${n}`), 28],
    ["filters that multiply", (url, n) => page(url, `/shop?a=${n}&b=1`, `/shop?a=${n}&b=2`), 104],
    ["session ids", (_url, n) => page("Same", `/?sid=${n}a`, `/?sid=${n}b`), 4],
    ["a relative link", (url) => page(url, "more/"), 5],
  ])("stops following %s", async (_name, createPage, maxRequestCount) => {
    let n = 0;
    const { origin } = await serveRoutes(({ url }, response) => response.end(createPage(url, n++)));
    const { summary, skips } = await runCrawl(origin, { sitemaps: false, respectRobots: false });
    expect(n).toBeLessThanOrEqual(maxRequestCount);
    expect(Object.values(skips)).toContain("trap");
    expect(summary).toMatchObject({ stopReason: "done", complete: false });
  });

  test("follows a long listing for as long as it leads to articles", async () => {
    const routes = {};
    for (let n = 0; n < 30; n++) {
      routes[`/?page=${n}`] = page(`List ${n}`, `/post-${n}`, `/?page=${Math.min(29, n + 1)}`);
      routes[`/post-${n}`] = page(`Post ${n}`);
    }
    const { origin } = await serveRoutes(routes);
    expect((await runCrawl(`${origin}/?page=0`)).summary).toMatchObject({ complete: true, read: 60 });
  });
});

describe("rate limits and stop reasons", () => {
  test("obeys Crawl-delay", async () => {
    const times = [];
    const { origin } = await serveRoutes(({ url }, response) => {
      times.push(performance.now());
      response.end(url === "/robots.txt" ? "User-agent: *\nCrawl-delay: 0.3" : page(url, "/a", "/b"));
    });
    await runCrawl(origin, { sitemaps: false });
    expect(times[3] - times[0]).toBeGreaterThanOrEqual(595);
  });

  test("retries after a 429, but stops as rate_limited on a long Retry-After", async () => {
    let requestCount = 0;
    const rateLimitOnce = (_request, response) =>
      response.writeHead(requestCount++ ? 200 : 429).end(page("Busy", "/away", "/later"));
    const longRetryAfter = { status: 429, headers: { "retry-after": "3600" } };
    const { origin } = await serveRoutes({
      "/": page("Home", "/busy"),
      "/busy": rateLimitOnce,
      "/away": longRetryAfter,
    });
    const { paths, summary, skips } = await runCrawl(origin, { perHost: 1 });
    expect(paths).toEqual(["/", "/busy"]);
    expect(summary).toMatchObject({ complete: false, stopReason: "rate_limited", failed: 1 });
    expect(skips).toEqual({ "/later": "stopped" });
  });

  test("stops when the loop exits or the signal aborts", async () => {
    const { origin, requests } = await serveRoutes({ "/": page("Home", "/a") });
    const exitedCrawl = createLocalClient().crawl(origin);
    for await (const _ of exitedCrawl) break;
    expect(await exitedCrawl.summary).toMatchObject({
      complete: false,
      stopReason: "stopped",
      skipped: [{ reason: "stopped" }],
    });

    const abort = new AbortController();
    const aborted = createLocalClient().crawl(origin, { signal: abort.signal });
    await aborted.next();
    abort.abort(new Error("enough"));
    await expect(aborted.next()).rejects.toThrow("enough");
    expect((await aborted.summary).stopReason).toBe("aborted");
    expect(requests.map(({ url }) => url)).not.toContain("/a");
  });

  test.each([
    ["nonsense", {}, "invalid_url"],
    [undefined, {}, "invalid_arguments"],
    ["", { maxPages: 0 }, "invalid_arguments"],
    ["", { previous: "name,url\n" }, "invalid_arguments"],
    ["", { previous: [{ v: 2 }] }, "invalid_arguments"],
    ["", {}, "http_404"],
  ])("yields one failure for %j with %j", async (url, options, code) => {
    const { results, summary } = await runCrawl(url === "" ? (await serveRoutes({})).origin : url, options);
    expect(results).toMatchObject([{ failure: { code } }]);
    expect(summary).toMatchObject({ complete: false, stopReason: "start_failed" });
  });
});

describe("a second run", () => {
  const serveWithEtag = (body) => (request, response) =>
    request.headers["if-none-match"] === '"1"'
      ? response.writeHead(304).end()
      : response.setHeader("etag", '"1"').end(body);

  test("fetches a page in full under a new playbook, at its own URL even if the playbook rewrites it", async () => {
    const { origin } = await serveRoutes({
      "/": serveWithEtag(page("Home", "/a")),
      "/a": page("A").replace("<article>", "<article><p>Only on this page.</p>"),
      "/raw": createTextRoute("Raw"),
    });
    const extract = { contentSelectors: ["article"], domStripSelectors: ["h1"] };
    const config = {
      playbooks: [createPlaybook({ extract, routing: { url_rewrites: [{ from: "/a", to: "/raw" }] } })],
    };
    const first = await runCrawl(origin, { maxPages: 1 });
    const second = await runCrawl(origin, { previous: first.summary.manifest, maxPages: 1 }, config);
    expect(second.changes).toEqual({ "/": "changed" });
    const third = await runCrawl(origin, { previous: second.summary.manifest });
    expect(third.results[0].unchanged).toBeUndefined();
    const fourth = await runCrawl(origin, { previous: second.summary.manifest }, config);
    expect([fourth.results[0].unchanged, fourth.paths]).toEqual([true, ["/", "/a"]]);
  });

  test("sets change on each page, and never reports a transient failure as gone", async () => {
    const names = ["edited", "same", "removed", "broken", "moved"];
    const routes = Object.fromEntries(names.map((name) => [`/${name}`, page(name)]));
    routes["/"] = serveWithEtag(page("Home", ...names, "fresh"));
    const { origin } = await serveRoutes(routes);
    const first = await runCrawl(origin);
    Object.assign(routes, {
      "/edited": page("Edited again"),
      "/removed": { status: 410 },
      "/broken": { status: 500 },
      "/moved": { status: 301, headers: { location: "/elsewhere" } },
      "/elsewhere": page("moved"),
      "/fresh": page("Fresh"),
    });
    const previous = `${first.summary.manifest.map((entry) => JSON.stringify(entry)).join("\r\n")}\n{"v":1,"ur`;
    const { changes, results, summary } = await runCrawl(origin, { previous, retries: 0 });
    expect(changes).toEqual({
      "/": "unchanged",
      "/same": "unchanged",
      "/edited": "changed",
      "/removed": "gone",
      "/elsewhere": "new",
      "/fresh": "new",
    });
    expect(results[0]).toMatchObject({
      unchanged: true,
      markdown: "",
      title: "Home",
      receipt: first.results[0].receipt,
    });
    expect(summary.gone.map(getPath).sort()).toEqual(["/moved", "/removed"]);
    expect(summary.complete).toBe(false);

    routes["/broken"] = page("broken");
    expect((await runCrawl(origin, { previous: summary.manifest })).changes["/broken"]).toBe("unchanged");
  });

  test("requests pages that are no longer linked, and keeps the entries of unreached pages", async () => {
    const routes = { "/": page("Home", "/a", "/b"), "/a": page("A"), "/b": page("B") };
    const { origin } = await serveRoutes(routes);
    const previous = (await runCrawl(origin)).summary.manifest;
    Object.assign(routes, { "/": page("Home"), "/b": undefined });
    expect((await runCrawl(origin, { previous })).changes).toMatchObject({ "/a": "unchanged", "/b": "gone" });
    const { summary } = await runCrawl(origin, { previous, maxPages: 1 });
    expect(summary).toMatchObject({ gone: [], complete: false, manifest: { length: 3 } });
  });

  test("reads a page in full if the options have changed", async () => {
    const { origin } = await serveRoutes({ "/": serveWithEtag(page("Home")) });
    const previous = (await runCrawl(origin)).summary.manifest;
    expect((await runCrawl(origin, { previous, extractor: "full" })).results[0].markdown).toContain("ferry");
  });

  test("keeps the same original of two duplicates until their content differs", async () => {
    const routes = { "/": page("Home", "/a", "/b"), "/a": page("Duplicate"), "/b": page("Duplicate") };
    const { origin } = await serveRoutes(routes);
    const previous = (await runCrawl(origin, { perHost: 1 })).summary.manifest;
    routes["/"] = page("Home", "/b", "/a");
    expect((await runCrawl(origin, { previous, perHost: 1 })).paths).toEqual(["/", "/a"]);
    routes["/a"] = page("Other");
    expect((await runCrawl(origin, { previous, perHost: 1 })).changes).toMatchObject({ "/a": "changed", "/b": "new" });
  });

  test("resumes without requesting a saved page again", async () => {
    const { origin, requests } = await serveRoutes({
      "/": page("Home", "/a"),
      "/a": page("A", "/b"),
      "/b": page("B", "/"),
    });
    const resume = (await runCrawl(origin, { maxPages: 2 })).summary.manifest;
    requests.length = 0;
    const { paths, summary } = await runCrawl(origin, { resume, sitemaps: false });
    expect(paths).toEqual(["/b"]);
    expect(requests.map(({ url }) => url)).toEqual(["/robots.txt", "/b"]);
    expect(summary).toMatchObject({ complete: true, read: 3 });
  });
});

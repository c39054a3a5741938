import { expect, test } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createLinkedPage } from "../../../../test/support/linked-page.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { isActionUrl } from "../sitemap/action-links.js";
import { buildPageReport } from "./page-report.js";

const getPath = (url) => new URL(url).pathname;

async function runCrawl(url, options = {}, config = {}) {
  const crawl = createLocalClient({ workers: 0, ...config }).crawl(url, { sitemaps: false, ...options });
  return { results: await Array.fromAsync(crawl), ...(await crawl.summary) };
}

const createConditionalRoute =
  (body, type = "text/html") =>
  (request, response) =>
    request.headers["if-none-match"]
      ? response.writeHead(304).end()
      : response.writeHead(200, { "content-type": type, etag: '"1"' }).end(body);

test.each([
  [302, "/status", []],
  [303, "/docs/other", []],
  [307, "/missing", []],
  [301, "/status", ["/docs/a"]],
  [308, "/missing", ["/docs/a"]],
])("after a %i to %s, the gone pages are %j", async (status, location, expected) => {
  const routes = {
    "/docs/": createLinkedPage("Home", "a", "other"),
    "/docs/a": createLinkedPage("A"),
    "/docs/other": createLinkedPage("Other"),
    "/status": createLinkedPage("Status"),
  };
  const { origin } = await serveRoutes(routes);
  const { manifest: previous } = await runCrawl(`${origin}/docs/`);
  routes["/docs/a"] = { status, headers: { location } };
  const { gone, complete, manifest } = await runCrawl(`${origin}/docs/`, { previous });
  expect(gone.map(getPath)).toEqual(expected);
  expect(manifest.filter(({ change }) => change === "gone").map(({ url }) => getPath(url))).toEqual(expected);
  expect(complete).toBe(expected.length > 0);
});

const createSiteRoutes = () => ({
  "/": createLinkedPage("Home", "a", "b"),
  "/a": createLinkedPage("A", "c"),
  "/b": createLinkedPage("B"),
  "/c": createLinkedPage("C"),
});

test.each([
  ["every URL", ["/", "/a", "/b", "/c"], {}],
  ["every URL, after a run that read only the start page", ["/", "/a", "/b", "/c"], { maxPages: 1 }],
  ["one section", ["/a", "/b", "/c"], {}],
])("keeps the saved pages while one notice is served at %s", async (_name, paths, firstOptions) => {
  const routes = createSiteRoutes();
  const { origin } = await serveRoutes(routes);
  const saved = await runCrawl(origin, { perHost: 1 });
  for (const path of paths) routes[path] = createLinkedPage("We are moving the shop");
  let run = saved;
  for (const options of [firstOptions, {}, {}]) {
    run = await runCrawl(origin, { previous: run.manifest, perHost: 1, ...options });
    expect(run).toMatchObject({ gone: [], complete: false });
  }
  const findEntry = ({ manifest }) => manifest.find(({ url }) => getPath(url) === "/c");
  expect(findEntry(run)).toMatchObject({
    contentHash: findEntry(saved).contentHash,
    failure: { code: "placeholder_page" },
  });

  Object.assign(routes, createSiteRoutes());
  const restored = await runCrawl(origin, { previous: run.manifest });
  expect(restored).toMatchObject({ gone: [], complete: true, read: 4 });
  expect(findEntry(restored).change).toBe("unchanged");
});

test.each([
  ["every URL", ["/", "/a", "/b", "/c"], []],
  ["the start page", ["/"], ["/"]],
])("after a 404 at %s, the gone pages are those that the rest of the site confirms", async (_name, paths, expected) => {
  const routes = createSiteRoutes();
  const { origin } = await serveRoutes(routes);
  const { manifest: previous } = await runCrawl(origin);
  for (const path of paths) routes[path] = undefined;
  const { gone, manifest } = await runCrawl(origin, { previous });
  expect(gone.map(getPath)).toEqual(expected);
  expect(manifest.filter(({ change }) => change === "gone").map(({ url }) => getPath(url))).toEqual(expected);
});

test("marks a page gone that now duplicates a page of the previous run", async () => {
  const routes = createSiteRoutes();
  const { origin } = await serveRoutes(routes);
  const { manifest: previous } = await runCrawl(origin);
  routes["/c"] = routes["/b"];
  expect(await runCrawl(origin, { previous })).toMatchObject({ gone: [`${origin}/c`], complete: true });
});

test("reports partial pages and warnings in the manifest and the summary, also after a 304", async () => {
  const feed = "<rss><channel><title>Almanac</title><item><title>Beans</title></item><item><title>Pe";
  const { origin } = await serveRoutes({
    "/": createLinkedPage("Home", "feed"),
    "/feed": createConditionalRoute(feed, "application/rss+xml"),
  });
  const first = await runCrawl(origin);
  const second = await runCrawl(origin, { previous: first.manifest });
  expect(second.results[1].unchanged).toBe(true);
  for (const { complete, partial, warnings, manifest } of [first, second]) {
    expect(complete).toBe(false);
    expect(partial).toEqual([{ url: `${origin}/feed`, reasons: [{ reason: "truncated" }] }]);
    expect(warnings).toEqual([expect.stringContaining(`feed_truncated: ${origin}/feed`)]);
    expect(manifest[1].partial).toEqual([{ reason: "truncated" }]);
    expect(manifest[1].warnings[0]).toMatch(/^feed_truncated/);
  }
});

test("does not count a next page that was also read as missing, and does count a session that was not sent", () => {
  const first = { ok: true, url: "https://a.example/", partial: [{ reason: "next_page", url: "https://a.example/2" }] };
  const second = { ok: true, url: "https://a.example/2" };
  expect(buildPageReport([first]).complete).toBe(false);
  expect(buildPageReport([first, second]).complete).toBe(true);
  expect(buildPageReport([{ ...second, warnings: ["session_not_sent: no host"] }]).complete).toBe(false);
});

test("converts a page again when a plugin is added, changed or removed", async () => {
  const { origin } = await serveRoutes({ "/": createConditionalRoute(createLinkedPage("Home")) });
  const appendText = (value) => () => (tree) =>
    void tree.children.push({ type: "paragraph", children: [{ type: "text", value }] });
  let previous = (await runCrawl(origin)).manifest;
  for (const remarkPlugins of [[appendText("one")], [appendText("two")], []]) {
    ({ manifest: previous } = await runCrawl(origin, { previous }, { remarkPlugins }));
    expect(previous[0].change).toBe("changed");
  }
});

test("recognizes action URLs, and not pages about actions", () => {
  const isAction = (path) => isActionUrl(new URL(path, "https://a.example"));
  const actions = `/logout.action /secure/Logout!default.jspa /doku.php?do=logout /index.php?title=Special:UserLogout
    /wiki/Special:UserLogout /?logout /index.php?route=account/logout /users/sign_out /posts/1/delete /remove/12
    /deletePost.php?id=3 /admin.php?action=trash&post=3 /view.php?sesskey=abc /logout;jsessionid=1`.split(/\s+/);
  const pages = `/api/delete /docs/logout.html /sql-delete.html /blog/how-to-logout /search?q=logout /2024/removed-apis
    /wiki/Cancel_culture /page?mode=print /catalog/outdoor`.split(/\s+/);
  expect(actions.filter((path) => !isAction(path))).toEqual([]);
  expect(pages.filter(isAction)).toEqual([]);
});

test("with a session, skips links whose text or last segment is a command, also after a 304", async () => {
  const links = '<nav><a href="/bye">Sign out</a> <a href="/posts/hello/delete">x</a></nav></body>';
  const home = createLinkedPage("Home", "a").replace(/<\/body>|$/, links);
  const { origin, host, requests } = await serveRoutes({
    "/": createConditionalRoute(home),
    "/a": createLinkedPage("A"),
  });
  const session = { hosts: [host], headers: { cookie: "sid=1" } };
  const { manifest, skipped } = await runCrawl(origin, { session });
  await runCrawl(origin, { session, previous: manifest });
  expect(skipped.map(({ url, reason }) => `${getPath(url)} ${reason}`)).toEqual([
    "/bye not_a_page",
    "/posts/hello/delete not_a_page",
  ]);
  expect(new Set(requests.map(({ url }) => url))).toEqual(new Set(["/robots.txt", "/", "/a"]));
});

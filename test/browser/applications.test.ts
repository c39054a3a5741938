import { readFileSync } from "node:fs";
import { createOccam } from "@occam/core";
import { describe, expect, it } from "vitest";
import { createLocalClient } from "../support/client.js";
import { PROSE } from "../support/pages.js";
import { serveRoutes } from "../support/server.js";
import { createSharedBackend } from "./support.js";

const browser = createSharedBackend();
const occam = createOccam({ browser, allowPrivateUrls: ["127.0.0.1"], receipts: false });

const createRoute = (type, body) => ({ headers: { "content-type": `${type}; charset=utf-8` }, body });
const servePackageFile = (path) =>
  createRoute(
    path.endsWith(".css") ? "text/css" : "text/javascript",
    readFileSync(new URL(`../node_modules/${path}`, import.meta.url)),
  );
const listReasons = (page) => page.partial?.map(({ reason }) => reason);

describe("Swagger UI", { timeout: 60_000 }, () => {
  const OPERATIONS = [
    ["get", "/stations", "List the stations", "stations"],
    ["post", "/stations", "Register a station", "stations"],
    ["get", "/stations/{stationId}", "Describe one station", "stations"],
    ["delete", "/stations/{stationId}", "Retire a station", "stations"],
    ["put", "/stations/{stationId}/readings", "Replace the readings of a day", "readings"],
    ["patch", "/alerts/{alertId}", "Acknowledge an alert", "alerts"],
  ];
  const serveApplication = () => {
    const paths = {};
    for (const [method, path, summary, tag] of OPERATIONS) {
      const responses = { 200: { description: `Result of ${summary}` } };
      paths[path] = { ...paths[path], [method]: { summary, tags: [tag], responses } };
    }
    const info = { title: "Tide API", version: "1.0", description: PROSE.slice(0, 3).join("") };
    return serveRoutes({
      "/": `<!doctype html><title>Swagger UI</title><link rel="stylesheet" href="/ui.css"><div id="ui"></div>
        <script src="/ui.js"></script><script>SwaggerUIBundle({ url: "/api.json", dom_id: "#ui", validatorUrl: null })</script>`,
      "/ui.js": servePackageFile("swagger-ui-dist/swagger-ui-bundle.js"),
      "/ui.css": servePackageFile("swagger-ui-dist/swagger-ui.css"),
      "/api.json": createRoute("application/json", JSON.stringify({ openapi: "3.0.3", info, paths })),
    });
  };

  it("returns the method, path and summary of every endpoint by default", async () => {
    const page = await occam.transcode((await serveApplication()).origin);
    for (const [method, path, summary] of OPERATIONS)
      expect(page.markdown).toMatch(
        new RegExp(`${method.toUpperCase()}\\W+${RegExp.escape(path)}(\\]\\(\\S*)?\\W+${summary}`),
      );
    expect(page.partial).toBeUndefined();
  });

  it("expands an endpoint with a click", async () => {
    const actions = [{ type: "click", text: "Acknowledge an alert" }];
    const page = await occam.transcode((await serveApplication()).origin, { actions });
    expect(page.markdown).toContain("Result of Acknowledge an alert");
  });
});

describe.each(["markup", "ajax"])("DataTables from %s", { timeout: 60_000 }, (source) => {
  const ROWS = Array.from({ length: 57 }, (_, i) => [`TW-${101 + i}`, `${i % 3} m`]);
  const serveApplication = () => {
    const rows = ROWS.map(([name, range]) => `<tr><td>${name}</td><td>${range}</td></tr>`).join("");
    return serveRoutes({
      "/": `<!doctype html><title>Gauges</title><main><h1>Gauges</h1>${PROSE[0]}${PROSE[1]}
        <table id="gauges"><thead><tr><th>Gauge</th><th>Range</th></tr></thead><tbody>${source === "markup" ? rows : ""}</tbody></table></main>
        <script src="/tables.js"></script><script>new DataTable("#gauges", ${source === "ajax" ? '{ ajax: "/rows.json" }' : "{}"})</script>`,
      "/tables.js": servePackageFile("datatables.net/js/dataTables.min.js"),
      "/rows.json": createRoute("application/json", JSON.stringify({ data: ROWS })),
    });
  };
  const listGauges = ({ markdown }) => markdown.match(/TW-\d+/g);

  it("returns all rows by default, or reports the next page", async () => {
    const { origin } = await serveApplication();
    const page = await occam.transcode(origin);
    expect([listGauges(page).length, listReasons(page)]).toEqual(
      source === "ajax" ? [10, ["next_page"]] : [57, undefined],
    );
    if (source === "markup") return;
    expect(page.recovery).toMatchObject([{}, { escalationReason: "unloaded_content" }]);
    expect(listReasons(await occam.transcode(origin, { backendPolicy: "http" }))).toEqual(["unloaded_content"]);
  });

  it("joins the pages into one table", async () => {
    const { origin } = await serveApplication();
    const page = await occam.transcode(origin, {
      paginationLimit: 6,
      ...(source === "markup" && { backendPolicy: "browser" }),
    });
    expect(listGauges(page)).toEqual(ROWS.map(([name]) => name));
    expect(page.markdown.match(/Range/g)).toHaveLength(1);
    expect(page.markdown).not.toContain("Showing");
    expect(page.partial).toBeUndefined();
  });
});

describe("docsify", { timeout: 60_000 }, () => {
  const toMarkdown = (title, index) =>
    createRoute(
      "text/markdown",
      `# ${title}\n\n${PROSE[index]}\n\n## Notes\n\nNotes on ${title}. See [service](service.md) too.`,
    );
  const serveApplication = () =>
    serveRoutes({
      "/": `<!doctype html><title>Manual</title><link rel="stylesheet" href="/core.css"><div id="app"></div>
        <script>window.$docsify = { name: "Manual", loadSidebar: true, subMaxLevel: 2 }</script><script src="/docsify.js"></script>`,
      "/docsify.js": servePackageFile("docsify/dist/docsify.min.js"),
      "/core.css": servePackageFile("docsify/dist/themes/core.min.css"),
      "/_sidebar.md": createRoute(
        "text/markdown",
        "- [Overview](/)\n- [Mounting](mounting.md)\n- [Service](service.md)",
      ),
      "/README.md": toMarkdown("Overview", 0),
      "/mounting.md": toMarkdown("Mounting", 1),
      "/service.md": toMarkdown("Service", 2),
    });

  it("reads the page of a hash route", async () => {
    const url = `${(await serveApplication()).origin}/#/service`;
    const page = await createLocalClient({ browser }).transcode(url);
    expect(page.markdown).toContain("Notes on Service");
    expect(page).toMatchObject({ url: { finalUrl: url }, receipt: { signed: { finalUrl: url } } });
  });

  it("maps and crawls each of the three pages once", async () => {
    const { origin } = await serveApplication();
    const routeUrls = [`${origin}/#/mounting`, `${origin}/#/service`];
    expect((await occam.map(origin)).links.map(({ url }) => url).sort()).toEqual(routeUrls);
    const crawl = occam.crawl(origin);
    const pages = await Array.fromAsync(crawl);
    expect(pages.map(({ url }) => url.finalUrl).sort()).toEqual([`${origin}/`, ...routeUrls]);
    expect(pages.find(({ url }) => url.finalUrl === routeUrls[0]).markdown).toContain(`[service](${routeUrls[1]})`);
    expect(await crawl.summary).toMatchObject({ complete: true });
    const titles = pages.map(({ markdown }) => /Notes on (\w+)/.exec(markdown)?.[1]);
    expect(titles.sort()).toEqual(["Mounting", "Overview", "Service"]);
  });
});

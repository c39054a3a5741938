import { globSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OccamRetriever } from "@occam/langchain";
import { describe, expect, it } from "vitest";
import { parseAnswer } from "../../../../test/adapters/support.js";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { createToolbox } from "../tools/toolbox.js";

const TOPICS = ["anchors", "buoys", "compasses", "dinghies"];
const createPage = (text) => createArticle(`<p>${text}</p>`);

async function startSite(config = {}) {
  const routes = {
    "/": createPage(TOPICS.map((topic) => `<a href="/${topic}">${topic}</a>`).join(" ")),
    ...Object.fromEntries(TOPICS.map((topic) => [`/${topic}`, createPage(`Inspect the ${topic} every spring.`)])),
  };
  const home = createTempDirectory();
  return { ...(await serveRoutes(routes)), routes, home, occam: createLocalClient({ home, ...config }) };
}

const joinTexts = ({ results }) => results.map(({ text }) => text).join("\n");

describe("searchSite with a URL", () => {
  it("reads the matching links first, continues, reuses the crawl and then refreshes it", async () => {
    const { occam, origin, routes, requests } = await startSite();
    const first = await occam.searchSite(origin, "dinghies", { maxPages: 2 });
    expect(joinTexts(first)).toContain("Inspect the dinghies");
    expect(first).toMatchObject({ pageCount: 2, coverage: { complete: false, remainingCount: expect.any(Number) } });
    expect(await occam.searchSite(origin, "buoys")).toMatchObject({
      pageCount: 5,
      coverage: { complete: true, remainingCount: 0 },
    });
    expect(requests.filter(({ url }) => url === "/dinghies")).toHaveLength(1);

    routes["/buoys"] = createPage("Repaint the buoys.");
    delete routes["/anchors"];
    requests.length = 0;
    expect((await occam.searchSite(origin, "repaint")).results).toEqual([]);
    expect(requests).toEqual([]);
    const refreshed = await occam.searchSite(origin, "repaint", { maxAgeS: 0 });
    expect([joinTexts(refreshed), refreshed.pageCount]).toEqual([expect.stringContaining("Repaint"), 4]);
  });

  it("answers from the pages it has at crawlTimeoutMs", async () => {
    const { occam, origin, routes } = await startSite();
    routes["/buoys"] = () => {};
    const result = await occam.searchSite(origin, "anchors", { crawlTimeoutMs: 2500 });
    expect(result).toMatchObject({ ok: true, pageCount: 4, coverage: { complete: false, remainingCount: 1 } });
  });

  it("crawls once for concurrent calls", async () => {
    const { occam, origin, requests } = await startSite();
    const results = await Promise.all(TOPICS.map((topic) => occam.searchSite(origin, topic)));
    expect(results.map(({ pageCount }) => pageCount)).toEqual([5, 5, 5, 5]);
    expect(requests.filter(({ url }) => url === "/")).toHaveLength(1);
  });

  it("fails as the start page does, unless an earlier crawl has pages", async () => {
    const { occam, origin, routes } = await startSite();
    expect((await occam.searchSite(`${origin}/absent/`, "buoys")).failure.code).toBe("http_404");
    await occam.searchSite(origin, "buoys");
    routes["/"] = { status: 429, headers: { "retry-after": "3600" } };
    const result = await occam.searchSite(origin, "buoys", { maxAgeS: 0 });
    expect(result).toMatchObject({ pageCount: 5, agentHints: { warnings: [expect.stringMatching(/^crawl_failed/)] } });
  });

  it("crawls again if the manifest is damaged", async () => {
    const { occam, origin, home } = await startSite();
    await occam.searchSite(origin, "buoys");
    writeFileSync(globSync(`${home}/sites/*/manifest.jsonl`)[0], "damaged\n\n");
    expect((await occam.searchSite(origin, "buoys")).pageCount).toBe(5);
  });

  it("never serves a session's pages to another session, or to none", async () => {
    const { occam, origin, host, routes } = await startSite();
    routes["/buoys"] = (request, response) =>
      response.setHeader("content-type", "text/html").end(createPage(`The passcode is ${request.headers.cookie}.`));
    const searchAs = async (cookie) =>
      joinTexts(
        await occam.searchSite(origin, "passcode", cookie && { session: { hosts: [host], headers: { cookie } } }),
      );
    expect(await searchAs("id=first")).toContain("id=first");
    expect(await searchAs("id=second")).toContain("id=second");
    expect(await searchAs(undefined)).toContain("is undefined");
  });

  it("applies allowUrl to the pages that another client saved", async () => {
    const { occam, origin, home } = await startSite();
    await occam.searchSite(origin, "buoys");
    const restricted = createLocalClient({ home, allowUrl: ({ pathname }) => pathname === "/" });
    expect((await restricted.searchSite(origin, "inspect spring")).results).toEqual([]);
    const blocked = createLocalClient({ home, allowUrl: () => false });
    expect((await blocked.searchSite(origin, "buoys")).failure.code).toBe("url_not_allowed");
  });

  it("stops a crawl at siteIndexMaxBytes, and evicts other sites", async () => {
    const { occam, origin, home } = await startSite({ siteIndexMaxBytes: 10_000 });
    await occam.searchSite(`${origin}/buoys`, "buoys");
    const result = await occam.searchSite(origin, "buoys");
    expect(result).toMatchObject({
      coverage: { complete: false },
      agentHints: { warnings: [expect.stringMatching(/^site_too_large/)] },
    });
    expect(readdirSync(join(home, "sites"))).toHaveLength(1);
  });
});

describe("outputDirectory", () => {
  it("saves a crawl, resumes it after the loop is left, and then finds changes", async () => {
    const { occam, origin } = await startSite();
    const outputDirectory = join(createTempDirectory(), "pages");
    const listChanges = async () =>
      (await Array.fromAsync(occam.crawl(origin, { outputDirectory }))).flatMap(({ change }) => change ?? []);
    for await (const _ of occam.crawl(origin, { outputDirectory })) break;
    expect(await listChanges()).toEqual(Array(4).fill("new"));
    expect(await listChanges()).toEqual(Array(5).fill("unchanged"));
    expect(readFileSync(join(outputDirectory, "llms.txt"), "utf8")).toContain("(buoys.md)");
  });

  it("resumes a batch with the original indexes, and rejects a second writer", async () => {
    const { occam, origin } = await startSite();
    const options = { outputDirectory: createTempDirectory(), concurrency: 1 };
    const urls = TOPICS.map((topic) => `${origin}/${topic}`);
    for await (const _ of occam.transcodeMany(urls, options)) {
      expect(await Array.fromAsync(occam.transcodeMany(urls, options))).toMatchObject([
        { failure: { reason: "folder_in_use" } },
      ]);
      break;
    }
    expect((await Array.fromAsync(occam.transcodeMany(urls, options))).map(({ index }) => index)).toEqual([1, 2, 3]);
  });

  it.each([{ previous: [] }, { toc: "only" }])("is rejected beside %j", async (options) => {
    const { occam, origin } = await startSite();
    const results = await Array.fromAsync(occam.crawl(origin, { ...options, outputDirectory: createTempDirectory() }));
    expect(results).toMatchObject([
      { failure: { message: expect.stringMatching(/^outputDirectory: cannot be combined/) } },
    ]);
  });
});

it("occam_search_site reports progress and coverage, and takes no file path", async () => {
  const { occam: client, origin, home } = await startSite();
  const { call } = createToolbox({ client });
  const messages = [];
  const input = { url: origin, query: "inspect buoys", max_pages: 2 };
  const { text, result } = await call("occam_search_site", input, undefined, (message) => messages.push(message));
  expect(parseAnswer(text).header.searched).toMatch(/^2 pages; at least \d more/);
  expect(parseAnswer(text).bodies[0]).toContain(`${origin}/buoys#:~:text=`);
  expect(messages.at(-1)).toMatch(/^Read 2 pages/);
  expect((await client.verify(result.results[0].citation)).verdict).toBe("citation_verified");
  const [directory] = globSync(`${home}/sites/*`);
  for (const url of [directory, `file://${directory}`])
    expect((await call("occam_search_site", { url, query: "buoys" })).result.failure.code).toBe("invalid_url");
});

it("OccamRetriever returns passages with citations, and rejects on a failure", async () => {
  const { occam: client, origin } = await startSite();
  const documents = await new OccamRetriever(origin, { client, maxResults: 1 }).invoke("inspect buoys");
  expect(documents).toMatchObject([
    { pageContent: expect.stringContaining("buoys"), metadata: { source: `${origin}/buoys` } },
  ]);
  expect((await client.verify(documents[0].metadata.citation)).verdict).toBe("citation_verified");
  await expect(new OccamRetriever(createTempDirectory(), { client }).invoke("buoys")).rejects.toThrow(
    "invalid_arguments",
  );
});

import { cite } from "@occam/core";
import { describe, expect, it } from "vitest";
import { createLocalClient, createRedirect } from "../support/client.js";
import { createArticle, PROSE } from "../support/pages.js";
import { serveRoutes } from "../support/server.js";
import { WALLS } from "../support/walls.js";

const createPager = (page: number, pageCount = 3) =>
  `<p>Page ${page} of ${pageCount}</p>${page < pageCount ? `<p><a href="/log?page=${page + 1}">Next</a></p>` : ""}`;
const createPage = (page: number, content = `<p>Entry ${page} records a calm crossing with a full deck.</p>`) =>
  createArticle(content + createPager(page), page > 1 ? `Ferry log – Page ${page}` : "Ferry log");
const createTable = (ids: number[]) =>
  `<table><tr><th>Run</th><th>Quay</th></tr>${ids.map((id) => `<tr><td>R${id}</td><td>North</td></tr>`).join("")}</table>`;
const countOccurrences = (text: string, part: string) => text.split(part).length - 1;

async function readLog(routes = {}, options = {}, config = {}) {
  const site = await serveRoutes({
    "/log": createPage(1),
    "/log?page=2": createPage(2),
    "/log?page=3": createPage(3),
    ...routes,
  });
  const occam = createLocalClient(config);
  const result = await occam.transcode(`${site.origin}/log`, { paginationLimit: 5, ...options });
  expect(result.failure).toBeUndefined();
  return { ...site, occam, result, requested: site.requests.map(({ url }) => url) };
}

describe("paginationLimit", () => {
  it.for(["auto", "full"])("keeps one header, title and footer with the %s extractor", async (extractor) => {
    const { markdown, partial } = (await readLog({}, { extractor })).result;
    expect(markdown).toMatch(/Entry 1.*\n\nEntry 2.*\n\nEntry 3/);
    for (const part of ["Ferry log", "The ferry leaves"]) expect(countOccurrences(markdown, part)).toBe(1);
    expect(countOccurrences(markdown, "All rights")).toBe(extractor === "full" ? 1 : 0);
    expect(markdown).not.toMatch(/Next|Page \d/);
    expect(partial).toBeUndefined();
  });

  it("continues a table, without its header or overlapping rows, in a result that verifies", async () => {
    const routes = {
      "/log": createPage(1, createTable([1, 2, 3])),
      "/log?page=2": createPage(2, createTable([3, 4, 5])),
      "/log?page=3": createPage(3, createTable([6, 7])),
    };
    const { result, occam, origin } = await readLog(routes, {
      jsonTables: true,
      jsonBlocks: true,
      semanticChunking: true,
    });
    const rows = [1, 2, 3, 4, 5, 6, 7].map((id) => [`R${id}`, "North"]);
    expect(result.markdown).toContain(rows.map((row) => `| ${row.join(" | ")} |`).join("\n"));
    expect(result.tables).toMatchObject([{ headers: ["Run", "Quay"], rows }]);
    expect(result.chunks.at(-1)).toMatchObject({
      url: `${origin}/log?page=3`,
      text: expect.stringContaining("| Run |"),
    });
    expect(await occam.verify(result)).toMatchObject({ verdict: "verified" });
  });

  it("keeps short blocks that the items of every page share", async () => {
    const createItems = (page: number) =>
      ["a", "b"].map((id) => `<h2>Ticket ${page}${id}</h2><p>Valid on all crossings.</p><p>In stock</p>`).join("");
    const routes = Object.fromEntries(
      [1, 2, 3].map((n) => [n > 1 ? `/log?page=${n}` : "/log", createPage(n, createItems(n))]),
    );
    const { markdown } = (await readLog(routes, { extractor: "full" })).result;
    expect(markdown.match(/Ticket \w+\n\nValid on all crossings.\n\nIn stock/g)).toHaveLength(6);
  });

  it("renames a footnote whose label an earlier page uses", async () => {
    const createNote = (text: string) =>
      `<p>${text} is disputed.<sup><a href="#fn1" role="doc-noteref">1</a></sup></p><section class="footnotes"><ol><li id="fn1">Source for ${text}.</li></ol></section>`;
    const routes = { "/log": createPage(1, createNote("Speed")), "/log?page=2": createPage(2, createNote("Depth")) };
    const { markdown } = (await readLog(routes)).result;
    expect(markdown).toMatch(/Depth is disputed.\[\^1-2\][\s\S]*\[\^1-2\]: Source for Depth/);
    expect(markdown).toContain("[^1]: Source for Speed");
  });

  it("links a citation to the page that has the quote", async () => {
    const { result, origin, occam } = await readLog({}, { jsonBlocks: true });
    const citation = cite(result, "Entry 3 records");
    expect(citation.link).toContain(`${origin}/log?page=3#:~:text=`);
    expect(await occam.verify(citation)).toMatchObject({ verdict: "citation_verified" });
  });

  it.for([
    ["an error", { status: 500, body: "Error" }],
    ["a wall", Object.values(WALLS).find(({ code }) => code === "captcha_or_challenge").html],
    ["a redirect to the home page", createRedirect("/")],
    ["a copy of the first page", createPage(1)],
    ["a response that outlasts the deadline", () => {}],
  ])("keeps the first pages and lists %s as unreadable_page", async ([, route]) => {
    const { result, origin } = await readLog(
      { "/": createArticle("<p>Welcome aboard.</p>"), "/log?page=3": route },
      { deadlineMs: 2000 },
    );
    expect(result.markdown).toMatch(/Entry 1.*\n\nEntry 2[^\n]*$/);
    expect(result.partial).toEqual([{ reason: "unreadable_page", url: `${origin}/log?page=3` }]);
  });

  it.for([
    ["robots.txt", { respectRobots: true }],
    ["allowUrl", { allowUrl: (url) => url.search !== "?page=2" }],
  ])("applies %s to each page", async ([, config]) => {
    const robots = { headers: { "content-type": "text/plain" }, body: "User-agent: *\nDisallow: /log?page=2" };
    const { result, requested } = await readLog({ "/robots.txt": robots }, {}, config);
    expect(result.partial).toMatchObject([{ reason: "unreadable_page" }]);
    expect(requested).not.toContain("/log?page=2");
  });

  it.for([
    [
      "application/atom+xml",
      (id: number, next: string) =>
        `<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title>${next && `<link rel="next" href="${next}"/>`}<entry><title>Entry ${id}</title></entry></feed>`,
    ],
    [
      "application/feed+json",
      (id: number, next: string) =>
        JSON.stringify({
          version: "https://jsonfeed.org/version/1.1",
          title: "Log",
          next_url: next,
          items: [{ id: "a", title: `Entry ${id}` }],
        }),
    ],
  ])("follows the pages of an %s feed", async ([type, createFeed]) => {
    const headers = { "content-type": type };
    const routes = {
      "/log": { headers, body: createFeed(1, "/log?page=2") },
      "/log?page=2": { headers, body: createFeed(2, "/log?page=3") },
    };
    const { result, origin } = await readLog(routes, { paginationLimit: 2, jsonFeed: true });
    expect(result.markdown).toBe("# Log\n\n## Entry 1\n\n## Entry 2");
    expect(result.feed.items).toHaveLength(2);
    expect(result.partial).toEqual([{ reason: "next_page", url: `${origin}/log?page=3` }]);
  });

  it("takes a rate limit slot for each page", async () => {
    const urls: string[] = [];
    await readLog({}, {}, { hostTurn: async (url) => void urls.push(url.search) });
    expect(urls).toEqual(["", "?page=2", "?page=3"]);
  });
});

describe("frames", () => {
  const FARES = `<h2>Fares</h2>${createTable([1, 2])}<p>Fares are due on board, and children under five travel free.</p>`;
  const readPage = async (routes, options = {}) => {
    const site = await serveRoutes({ "/fares": FARES, ...routes });
    return {
      ...site,
      result: await createLocalClient().transcode(`${site.origin}/`, { jsonBlocks: true, ...options }),
    };
  };

  it.for([
    ["an iframe", '<iframe src="/fares"></iframe>'],
    ["a wrapped iframe", '<div><figure><iframe title="Fares" src="/fares"></iframe></figure></div>'],
    ["a srcdoc", `<iframe srcdoc="${FARES}"></iframe>`],
  ])("reads %s in place", async ([, frame]) => {
    const { result } = await readPage({
      "/": createArticle(`${frame}<p>The timetable changes in May, when the evening crossings begin.</p>`),
    });
    expect(result.markdown).toMatch(
      /tested on this[\s\S]*## Fares[\s\S]*R2[\s\S]*travel free.\n\nThe timetable changes/,
    );
    expect(result.partial).toBeUndefined();
  });

  it.for([
    '<title>Ferry</title><frameset cols="20%,*"><frame name="menu" src="/menu"><frame name="main" src="/fares"></frameset>',
    '<title>Ferry</title><nav><a href="/">Home</a></nav><iframe src="/fares"></iframe><script src="/a.js"></script>',
  ])("reads a page that has only a frame", async (html) => {
    const { result, origin } = await readPage({ "/": html });
    expect(result).toMatchObject({ title: "Ferry", url: { finalUrl: `${origin}/` } });
    expect(result.blocks.at(-1)).toMatchObject({
      url: `${origin}/fares`,
      text: expect.stringContaining("travel free"),
    });
  });

  it("fails if the only frame cannot be read, and names it", async () => {
    const { result, origin } = await readPage({ "/": '<frameset><frame src="/gone"></frameset>' });
    expect(result.failure).toMatchObject({ code: "thin_extract", message: expect.stringContaining(`${origin}/gone`) });
  });

  it("lists a frame that fails or leaves the origin, and stops at one that contains its page", async () => {
    const other = await serveRoutes({ "/": FARES });
    const frames = ["/gone", "/away", "/loop"].map((path) => `<iframe src="${path}"></iframe>`).join("");
    const { result, origin, requests } = await readPage({
      "/": createArticle(frames),
      "/away": createRedirect(other.origin),
      "/loop": `${PROSE[0]}<iframe src="/"></iframe>`,
    });
    expect(result.partial.map(({ url }) => url)).toEqual([`${origin}/gone`, `${origin}/away`]);
    expect(result.markdown).not.toContain("children under five");
    expect(requests.filter(({ url }) => url === "/")).toHaveLength(1);
  });
});

describe("a crawl with paginationLimit", () => {
  const links = ["/log", "/log?page=2", "/log?page=3"].map((path) => `<a href="${path}">${path}</a>`).join(" ");
  const routes = {
    "/": createArticle(`<p>The harbour office keeps a log of all crossings: ${links}</p>`, "Harbour"),
    "/log": createPage(1),
    "/log?page=2": createPage(2),
    "/log?page=3": createPage(3),
  };

  it.for([
    { start: "/log", paginationLimit: 3, expected: ["/log"] },
    { start: "/", paginationLimit: 3, expected: ["/", "/log"] },
    { start: "/", paginationLimit: 2, expected: ["/", "/log", "/log?page=3"] },
  ])(
    "reads each page once from $start with a limit of $paginationLimit",
    async ({ start, paginationLimit, expected }) => {
      const { origin, requests } = await serveRoutes(start === "/" ? routes : { ...routes, "/": undefined });
      const occam = createLocalClient();
      const crawl = occam.crawl(origin + start, { paginationLimit });
      const pages = (await Array.fromAsync(crawl)).filter(({ ok }) => ok);
      expect(pages.map(({ url }) => url.finalUrl.slice(origin.length))).toEqual(expected);
      expect(pages.flatMap(({ markdown }) => markdown.match(/Entry \d/g) ?? [])).toEqual([
        "Entry 1",
        "Entry 2",
        "Entry 3",
      ]);
      const { skipped, manifest } = await crawl.summary;
      expect(skipped).toContainEqual({
        url: `${origin}/log?page=2`,
        reason: "duplicate",
        duplicateOf: `${origin}/log`,
      });
      await Array.fromAsync(occam.crawl(origin + start, { paginationLimit, resume: manifest }));
      expect(requests.filter(({ url }) => url === "/log?page=2")).toHaveLength(1);
    },
  );
});

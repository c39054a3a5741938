import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { parseMarkdown } from "../../../../../test/support/markdown.js";
import { createArticle, PROSE } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { estimateTokens } from "../../block.js";
import { allocateTokens } from "./budget.js";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const createTopicPage = (subject: string, title = "Notes", times = 40) =>
  createArticle(
    Array.from(
      { length: times },
      (_, i) => `<p>Note ${i} on the ${subject} says to check it before each trip.</p>`,
    ).join(""),
    title,
  );
const resolveUrls = (site, ...paths: string[]) => paths.map((path) => site.origin + path);

it("records how images were written, so that a live check finds no drift", async () => {
  const site = await serveRoutes({
    "/": createArticle(`<p>${PROSE} <img src="/quay.png" alt="The north quay"> ${PROSE}</p>`),
  });
  const occam = createLocalClient();
  const [{ receipt }] = (await occam.digest(resolveUrls(site, "/"), { images: "alt" })).items;
  expect(receipt.readOptions).toMatchObject({ images: "alt" });
  expect((await occam.verify(receipt, { mode: "live" })).verdict).toMatch(/verified$/);
});

it("returns each page with a receipt for its excerpt, and isolates a failed page", async () => {
  const site = await serveRoutes({ "/a": createArticle("", "Fares"), "/b": createArticle("", "Times") });
  const occam = createLocalClient();
  const result = await occam.digest([...resolveUrls(site, "/a", "/gone", "/b", "/a"), "not a url", "S1"]);

  const outcomes = result.items.map((item) => item.title ?? item.failure.code);
  expect(outcomes).toEqual(["Fares", "http_404", "Times", "invalid_url", "unknown_handle"]);
  const [a, , b] = result.items;
  expect(result.combined).toBe(`## Fares\n\n${a.excerpt}\n\n## Times\n\n${b.excerpt}`);
  const totalTokensEstimated = a.tokensEstimated + b.tokensEstimated;
  expect(result.stats).toEqual({ requested: 5, succeeded: 2, failed: 3, totalTokensEstimated });
  expect(result.agentHints).toMatchObject({ suggestedReadOrder: "combined", decisions: [{ action: "skip_failed" }] });
  expect(result.agentHints.warnings[0]).toMatch(/^partial_digest/);
  expect(await occam.verify(a.receipt, { markdown: a.excerpt })).toMatchObject({ verdict: "verified" });
});

it("has an id that depends only on the set of URLs, and sets unchanged when ifNoneMatch matches", async () => {
  const routes = { "/a": createArticle(), "/b": createArticle() };
  const urls = resolveUrls(await serveRoutes(routes), "/a", "/b");
  const occam = createLocalClient();
  const first = await occam.digest(urls);
  const withoutCombined = await occam.digest(urls.toReversed(), { includeCombined: false });
  expect(first.digestId).toMatch(/^[\da-f]{16}$/);
  expect(withoutCombined.digestId).toBe(first.digestId);
  expect(withoutCombined).not.toHaveProperty("combined");

  const ifNoneMatch = `sha256:${sha256(first.combined)}`;
  expect(await occam.digest(urls, { ifNoneMatch })).toMatchObject({ unchanged: true, combined: "" });
  routes["/b"] = createArticle("<p>The fare has gone up since the spring, and so has the price of a book of ten.</p>");
  expect(await occam.digest(urls, { ifNoneMatch })).toMatchObject({ unchanged: false });
});

it.for([
  [8, 2],
  [1, 1],
])(
  "with digestMaxParallel %i, fetches %i at once, and one page at a time from each",
  async ([digestMaxParallel, expectedConcurrency]) => {
    const open: string[] = [];
    const seen: string[][] = [];
    const sendSlowly = (request, response) => {
      open.push(request.headers.host);
      seen.push([...open]);
      setTimeout(() => {
        open.splice(open.indexOf(request.headers.host), 1);
        response.end(createArticle());
      }, 150);
    };
    const urls = [await serveRoutes(sendSlowly), await serveRoutes(sendSlowly)].flatMap((site) =>
      resolveUrls(site, "/1", "/2"),
    );
    const result = await createLocalClient({ digestMaxParallel }).digest(urls);
    expect(result.items.map(({ url }) => url)).toEqual(urls);
    expect(Math.max(...seen.map(({ length }) => length))).toBe(expectedConcurrency);
    for (const hosts of seen) expect(new Set(hosts).size).toBe(hosts.length);
  },
);

it("applies the images option", async () => {
  const html = createArticle().replace("north quay", 'north quay <img src="/pier.jpg" alt="The pier">');
  const urls = resolveUrls(await serveRoutes({ "/": html }), "/");
  expect((await createLocalClient().digest(urls)).combined).toContain("pier.jpg");
  expect((await createLocalClient().digest(urls, { images: "alt" })).combined).not.toContain("pier.jpg");
});

it("warns when maxUrls leaves URLs unread", async () => {
  const site = await serveRoutes({ "/": createArticle() });
  const result = await createLocalClient().digest(resolveUrls(site, "/?1", "/?2", "/?3"), { maxUrls: 2 });
  expect(site.requests).toHaveLength(2);
  expect(result.agentHints.warnings).toContainEqual(expect.stringMatching(/^urls_capped/));
});

it("fails when no page is read, and reports a shared input error", async () => {
  const site = await serveRoutes({});
  const urls = resolveUrls(site, "/a", "/b");
  const getFailureCode = async (...args) => (await createLocalClient().digest(...args)).failure.code;
  expect(await getFailureCode(undefined)).toBe("invalid_arguments");
  expect(await getFailureCode(urls, { maxUrls: 9 })).toBe("invalid_arguments");
  expect(await getFailureCode([...urls, `${site.origin}/c`], { maxTokens: 128 })).toBe("invalid_arguments");
  expect(await getFailureCode(Array(257).fill(urls[0]))).toBe("invalid_arguments");
  expect(await getFailureCode([])).toBe("invalid_urls");
  expect(await getFailureCode(["ftp://127.0.0.1/"])).toBe("invalid_urls");
  expect(await getFailureCode(urls, { sessionProfile: "absent" })).toBe("session_profile_not_found");
  expect(site.requests).toEqual([]);
  expect(await createLocalClient().digest(urls)).toMatchObject({
    failure: { code: "digest_failed" },
    stats: { failed: 2 },
  });
  expect(await getFailureCode([], { sourceUrl: site.origin })).toBe("invalid_urls");
});

it("escapes titles, and omits passwords from the result", async () => {
  const site = await serveRoutes({ "/": createArticle("", "&lt;img src=x&gt; [a](b) *c*") });
  const result = await createLocalClient().digest([`http://crew:hunter2@${site.host}/`]);
  expect(parseMarkdown(result.combined).children[0].children).toMatchObject([{ value: "<img src=x> [a](b) *c*" }]);
  expect(JSON.stringify(result)).not.toContain("hunter2");
});

it("reports which excerpts match the focus", async () => {
  const urls = resolveUrls(
    await serveRoutes({ "/a": createTopicPage("anchor winch"), "/b": createTopicPage("galley") }),
    "/a",
    "/b",
  );
  const some = await createLocalClient().digest(urls, { focusQuery: "anchor winches" });
  expect(some.items.map(({ focusMatched }) => focusMatched)).toEqual([true, false]);
  expect(some.items[0].excerpt).not.toContain("Bicycles");
  expect(some.items[1]).toMatchObject({ ok: true, excerpt: "", tokensEstimated: 0 });
  expect(some.combined).not.toMatch(/galley/i);
  expect((await createLocalClient().verify(some.items[1])).verdict).toBe("verified");
  expect(some.agentHints.suggestedReadOrder).toBe("items_by_focusMatched");
  const none = await createLocalClient().digest(urls, { focusQuery: "volcano" });
  expect(none).toMatchObject({ combined: "", stats: { succeeded: 2, totalTokensEstimated: 0 } });
  expect(none.agentHints.suggestedReadOrder).toBe("items_only");
  expect(none.agentHints.decisions[0].action).toBe("focus_not_found");
});

it("gives most of the budget to the page that matches the focus", async () => {
  const urls = resolveUrls(
    await serveRoutes({ "/a": createTopicPage("galley"), "/b": createTopicPage("anchor winch") }),
    "/a",
    "/b",
  );
  const occam = createLocalClient();
  const { items, combined } = await occam.digest(urls, {
    focusQuery: "anchor winch",
    maxTokens: 500,
    fitMarkdown: false,
  });
  expect(items[1].tokensEstimated).toBeGreaterThan(3 * items[0].tokensEstimated);
  expect(estimateTokens(combined)).toBeGreaterThan(400);
  expect(items[0].completeness.status).not.toBe("complete");
});

it("never exceeds maxTokens or perUrlMaxTokens", async () => {
  const table = `<table>${"<tr><th>Pier</th><th>Depth</th></tr>"}${"<tr><td>North winch</td><td>4</td></tr>".repeat(90)}</table>`;
  const routes = {
    "/a": createTopicPage("winch", "渡し船の時刻表".repeat(20)),
    "/b": createArticle(table, "*_[x]_* ".repeat(30)),
    "/c": createArticle(`<pre>${"winch.lower(4);\n".repeat(200)}</pre><img src="/w.png" alt="The winch">`),
    "/d": PROSE[0],
  };
  const urls = resolveUrls(await serveRoutes(routes), ...Object.keys(routes));
  const occam = createLocalClient({ receipts: false });
  const options = fc.record(
    {
      maxTokens: fc.oneof(fc.constant(256), fc.integer({ min: 256, max: 3000 })),
      perUrlMaxTokens: fc.integer({ min: 128, max: 600 }),
      focusQuery: fc.constantFrom("winch", "bicycles", "volcano"),
      includeMediaRefs: fc.boolean(),
    },
    { requiredKeys: ["maxTokens"] },
  );
  const property = fc.property(options, async (digestOptions) => {
    const { combined, items } = await occam.digest(urls, digestOptions);
    expect(estimateTokens(combined)).toBeLessThanOrEqual(digestOptions.maxTokens);
    for (const { excerpt, failure, focusMatched } of items) {
      if (focusMatched !== false) expect(excerpt, failure?.message).toMatch(/\S/);
      expect(estimateTokens(excerpt)).toBeLessThanOrEqual(digestOptions.perUrlMaxTokens ?? digestOptions.maxTokens);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 30 });
});

it("allocates all required tokens, up to the total", async () => {
  const demand = fc.record({
    requiredTokens: fc.integer({ min: 1, max: 5000 }),
    weight: fc.double({ min: 0.1, max: 1.1, noNaN: true }),
  });
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const property = fc.property(
    fc.array(demand, { maxLength: 8 }),
    fc.integer({ min: 512, max: 20_000 }),
    (demands, total) => {
      const unspent =
        Math.min(total, sum(demands.map(({ requiredTokens }) => requiredTokens))) - sum(allocateTokens(total, demands));
      expect(unspent).toBeGreaterThanOrEqual(0);
      expect(unspent).toBeLessThanOrEqual(demands.length);
    },
  );
  await fc.assert(property, { seed: 5 });
});

it("prefers content links of sourceUrl to navigation links, and ignores urls", async () => {
  const site = await serveRoutes({
    "/": createArticle('<a href="/one">One</a> <a href="/two">Two</a>'),
    "/one": createArticle(),
    "/two": createArticle(),
  });
  const result = await createLocalClient().digest([`${site.origin}/unread`], { sourceUrl: site.origin, maxLinks: 2 });
  expect(result).toMatchObject({
    sourceUrl: site.origin,
    discoveredLinks: resolveUrls(site, "/one", "/two").map((url) => ({ url })),
    stats: { succeeded: 2 },
  });
});

it("falls back to the sitemap when no link matches the focus", async () => {
  const sitemap = "<urlset><url><loc>/galley</loc></url><url><loc>/anchor-winch</loc></url></urlset>";
  const site = await serveRoutes({
    "/": createArticle(),
    "/sitemap.xml": sitemap,
    "/anchor-winch": createTopicPage("anchor winch"),
  });
  const result = await createLocalClient().digest([], {
    sourceUrl: site.origin,
    focusQuery: "anchor winch",
    maxUrls: 1,
  });
  expect(result.items).toMatchObject([{ url: `${site.origin}/anchor-winch`, focusMatched: true }]);
});

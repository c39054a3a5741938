import { expect, it } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";

const serveWithRobots = (robots) =>
  serveRoutes({
    "/robots.txt": robots,
    "/": createArticle(),
    "/closed": createArticle(),
    "/moved": createRedirect("/closed"),
  });

it("applies its own robots.txt group at every redirect hop, and fetches the file once", async () => {
  const site = await serveWithRobots({
    body: "\uFEFFuser-agent: occam\r\ndisallow: /closed\r\n\r\nUser-agent: *\r\nDisallow: /",
  });
  const occam = createLocalClient({ respectRobots: true });
  const results = await Promise.all(["/", "/closed", "/moved"].map((path) => occam.transcode(site.origin + path)));
  expect(results.map(({ failure }) => failure?.code)).toEqual([undefined, "robots_disallowed", "robots_disallowed"]);
  expect(site.requests.map(({ url }) => url).sort()).toEqual(["/", "/moved", "/robots.txt"]);
  expect((await createLocalClient().transcode(`${site.origin}/closed`)).ok).toBe(true);
});

it("allows all URLs when robots.txt returns 404, and none when it returns 5xx", async () => {
  const occam = createLocalClient({ respectRobots: true });
  expect((await occam.transcode((await serveWithRobots({ status: 404 })).origin)).ok).toBe(true);
  const { failure } = await occam.transcode((await serveWithRobots({ status: 500 })).origin);
  expect(failure).toMatchObject({ code: "robots_disallowed", reason: "robots_unavailable" });
});

it.each([
  ["hostThrottleMs", { hostThrottleMs: 150 }],
  ["Crawl-delay", { respectRobots: true, hostThrottleMs: 10 }],
])("rate-limits requests by %s", async (_, config) => {
  const site = await serveWithRobots({ body: "User-agent: *\nCrawl-delay: 0.15" });
  const occam = createLocalClient(config);
  const startedAt = performance.now();
  const pages = await Promise.all([1, 2, 3].map(() => occam.transcode(site.origin)));
  expect(performance.now() - startedAt).toBeGreaterThanOrEqual(300);
  expect(Math.max(...pages.map(({ timings }) => timings.routeMs))).toBeGreaterThan(0);
});

it("fails with retryAfterMs instead of waiting for a Crawl-delay over the limit", async () => {
  const site = await serveWithRobots({ body: "User-agent: *\nCrawl-delay: 3600" });
  const occam = createLocalClient({ respectRobots: true });
  expect((await occam.transcode(site.origin)).ok).toBe(true);
  expect((await occam.transcode(site.origin)).failure).toMatchObject({
    reason: "crawl_delay",
    retryAfterMs: expect.any(Number),
  });
});

it("matches a literal * and $, and ignores the line that the size limit cuts", async () => {
  const rules = "User-agent: *\nDisallow: /a-%2A\nDisallow: /b-%24\nDisallow: /c$d\nDisallow: /e$\n";
  const body = `${rules.padEnd((512 << 10) - "\nDisallow: /".length, "#")}\nDisallow: /archive`;
  const { origin } = await serveWithRobots({ body });
  const occam = createLocalClient({ respectRobots: true });
  for (const path of ["/a-*", "/b-$", "/c$d", "/e"])
    expect((await occam.transcode(origin + path)).failure.code).toBe("robots_disallowed");
  expect((await occam.transcode(origin)).ok).toBe(true);
});

it.each([429, 503])("reports the Retry-After of a robots.txt with status %i, and caches nothing", async (status) => {
  const { origin, requests } = await serveWithRobots({ status, headers: { "retry-after": "5" } });
  const occam = createLocalClient({ respectRobots: true });
  expect((await occam.transcode(origin)).failure.retryAfterMs).toBe(5000);
  await occam.transcode(origin);
  expect(requests.map(({ url }) => url)).toEqual(["/robots.txt", "/robots.txt"]);
});

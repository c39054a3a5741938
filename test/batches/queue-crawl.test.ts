import * as v from "valibot";
import { expect, it } from "vitest";
import * as z from "zod";
import { createLocalClient } from "../support/client.js";
import { createArticle } from "../support/pages.js";
import { describeWithPrograms } from "../support/programs.js";
import { startRedis } from "../support/redis.js";
import { serveRoutes } from "../support/server.js";
import {
  createTestQueue,
  createTreeSite,
  createUrls,
  fetchAllItems,
  sendPage,
  spawnWorker,
  startTestWorker,
  waitForJob,
  waitUntil,
} from "./support.js";

const suite = await describeWithPrograms("redis-server");
const HTTP_ONLY = { backendPolicy: "http" } as const;
const NO_SEEDS = { ...HTTP_ONLY, sitemaps: false, respectRobots: false, includePatterns: ["^/\\d"] } as const;

const listPaths = (items) => items.map(({ url }) => new URL(url).pathname);
const createPage =
  (text, ...links) =>
  (_request, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(createArticle(`<p>${text} ${links.map((href) => `<a href="${href}">Read on</a>`).join(" ")}</p>`));

async function startQueue(workerCount, workerOptions = {}, config = {}) {
  const redis = await startRedis();
  const { redisUrl } = redis;
  for (let i = 0; i < workerCount; i++) await startTestWorker({ redisUrl, ...workerOptions }, config);
  return { redis, redisUrl, queue: createTestQueue({ redisUrl }) };
}

suite("a crawl on a queue", () => {
  it("gives each page one result, though its coordinator's worker is killed and Redis crashes", {
    timeout: 120_000,
  }, async () => {
    const { redis, redisUrl, queue } = await startQueue(0);
    const pageCount = 120;
    const sendTreePage = createTreeSite(pageCount);
    const spawnStallingWorker = () => spawnWorker(redisUrl, "--stall-ms", "1500");
    const coordinator = await spawnStallingWorker();
    const otherWorkers = Promise.withResolvers();
    const { origin, requests } = await serveRoutes(async (request, response) => {
      const requestCount = requests.length;
      await otherWorkers.promise;
      if (requestCount === 40) coordinator.child.kill("SIGKILL");
      if (requestCount === 80) void redis.kill().then(redis.start);
      sendTreePage(request, response);
    });
    const { jobId } = await queue.crawl(`${origin}/0`, { ...NO_SEEDS, perHost: 8 });
    // The only worker so far has the coordinator.
    await waitUntil(() => expect(requests).toHaveLength(1));
    otherWorkers.resolve(await Promise.all([spawnStallingWorker(), spawnStallingWorker()]));
    const earlyItems = await waitUntil(async () => {
      const { items } = await queue.results(jobId, { limit: 20 });
      expect(items).toHaveLength(20);
      return items;
    });

    expect(await waitForJob(queue, jobId, 100_000)).toMatchObject({
      complete: true,
      progress: { total: pageCount, done: pageCount, failed: 0, running: 0 },
    });
    const items = await fetchAllItems(queue, jobId);
    expect(items.map(({ url }) => url).sort()).toEqual(createUrls(origin, pageCount).sort());
    expect(items.map(({ result }) => result.markdown.match(/page (\S+)/)[1])).toEqual(listPaths(items));
    expect(items.slice(0, 20)).toEqual(earlyItems);
    // Only the pages in flight at each crash are fetched again.
    expect(requests.length).toBeLessThanOrEqual(pageCount + 16);
    expect(coordinator.child.signalCode).toBe("SIGKILL");
  });

  it("applies the scope, robots.txt, sitemap, trap and duplicate rules of an in-process crawl", async () => {
    const { queue } = await startQueue(2);
    const { origin } = await serveRoutes((request, response) => {
      const month = Number(/calendar\/(\d+)/.exec(request.url)?.[1]);
      const routes = {
        "/robots.txt": () => response.end("User-agent: *\nDisallow: /docs/private"),
        "/sitemap.xml": () =>
          response
            .setHeader("content-type", "text/xml")
            .end(`<urlset><url><loc>${origin}/docs/unlinked</loc></url></urlset>`),
        "/docs/": createPage("Start", "a", "copy", "moved", "missing", "private", "draft", "/blog", "calendar/1"),
        "/docs/a": createPage("Same text"),
        "/docs/copy": createPage("Same text"),
        "/docs/moved": () => response.writeHead(301, { location: "/docs/a" }).end(),
        "/docs/unlinked": sendPage,
      };
      const route = month ? createPage(`Month ${month}`, month + 1) : routes[request.url];
      route ? route(request, response) : response.writeHead(404).end();
    });
    const options = { ...HTTP_ONLY, excludePatterns: ["draft$"], concurrency: 1 };
    const localCrawl = createLocalClient().crawl(`${origin}/docs/`, options);
    const expectedResults = await Array.fromAsync(localCrawl);
    const { manifest, ...expectedSummary } = await localCrawl.summary;
    expect(new Set(expectedSummary.skipped.map(({ reason }) => reason))).toEqual(
      new Set(["duplicate", "robots_disallowed", "excluded", "out_of_scope", "trap"]),
    );

    const { jobId } = await queue.crawl(`${origin}/docs/`, options);
    const pickFields = ({ url, markdown, depth, change, failure, entry }) => [
      url,
      markdown,
      depth,
      change,
      failure,
      entry.revisit,
    ];
    expect((await fetchAllItems(queue, jobId)).map(({ result }) => pickFields(result))).toEqual(
      expectedResults.map(pickFields),
    );
    const { summary } = await queue.summary(jobId);
    expect(summary).toMatchObject(expectedSummary);
    expect(summary.manifest).toHaveLength(manifest.length);
    expect(await queue.errors(jobId)).toEqual({
      ok: true,
      jobId,
      items: [{ url: `${origin}/docs/missing`, result: expect.objectContaining({ ok: false }) }],
    });

    const second = await queue.crawl(`${origin}/docs/`, { ...options, previous: summary.manifest, maxPages: 2 });
    expect((await fetchAllItems(queue, second.jobId)).map(({ result }) => result.change)).toEqual(
      Array(2).fill("unchanged"),
    );
    expect(await queue.status(second.jobId)).toMatchObject({ state: "done", complete: false, stopReason: "max_pages" });
  });

  it("shares a host's rate limit with other crawls, and cannot lower the workers' interval", async () => {
    const intervalMs = 100;
    const { queue } = await startQueue(3, {}, { hostThrottleMs: intervalMs });
    const times = [];
    const { origin } = await serveRoutes((request, response) => {
      times.push(Date.now());
      createTreeSite(6)(request, response);
    });
    const startedAt = Date.now();
    const jobs = await Promise.all([1, 2].map(() => queue.crawl(`${origin}/0`, { ...NO_SEEDS, hostThrottleMs: 0 })));
    for (const { jobId } of jobs) await waitForJob(queue, jobId);
    expect(times).toHaveLength(12);
    expect(times.filter((time, i) => time - startedAt < i * intervalMs)).toEqual([]);
  });

  it("aborts its requests when cancelled, and keeps its results", async () => {
    const { queue, redis } = await startQueue(2);
    let abortedCount = 0;
    const { origin, requests } = await serveRoutes((request, response) =>
      request.url === "/0" ? createTreeSite(100)(request, response) : response.on("close", () => abortedCount++),
    );
    const { jobId } = await queue.crawl(`${origin}/0`, { ...NO_SEEDS, perHost: 2 });
    await waitUntil(() => expect(requests).toHaveLength(3));
    expect(await queue.status(jobId)).toMatchObject({ state: "running", progress: { total: 4, done: 1, running: 2 } });
    expect(await queue.results(jobId, { cursor: 1 })).toMatchObject({ items: [], nextCursor: 1 });

    expect(await queue.cancel(jobId)).toMatchObject({
      state: "cancelled",
      progress: { total: 1, done: 1, running: 0 },
    });
    await waitUntil(() => expect(abortedCount).toBe(2));
    const { items, nextCursor } = await queue.results(jobId);
    expect([listPaths(items), nextCursor]).toEqual([["/0"], undefined]);
    expect(await queue.summary(jobId)).toEqual({ ok: true, jobId, state: "cancelled" });
    await waitUntil(async () => expect(await redis.ask("KEYS", `*${jobId}*`)).toHaveLength(3));
    expect(requests).toHaveLength(3);
  });

  it("moves to another worker on close, with no page fetched twice", async () => {
    const { queue, redisUrl } = await startQueue(0);
    const first = await startTestWorker({ redisUrl, graceMs: 10_000 });
    const { origin, requests } = await serveRoutes((request, response) => {
      if (requests.length === 10) void first.close().then(() => startTestWorker({ redisUrl }));
      createTreeSite(30)(request, response);
    });
    const { jobId } = await queue.crawl(`${origin}/0`, NO_SEEDS);
    expect((await waitForJob(queue, jobId, 20_000)).progress.done).toBe(30);
    expect(requests).toHaveLength(30);
  });

  it("is not delayed by a long batch", async () => {
    const { queue } = await startQueue(1, { concurrency: 1 });
    const { origin } = await serveRoutes(createTreeSite(5));
    const batch = await queue.submit(createUrls(origin, 500), HTTP_ONLY);
    await waitForJob(queue, (await queue.crawl(`${origin}/0`, NO_SEEDS)).jobId);
    expect((await queue.status(batch.jobId)).state).toBe("running");
    expect((await queue.cancel(batch.jobId)).failure.code).toBe("invalid_request");
  });

  it("recovers its lost coordinator task, retries a page, and then lets every key expire", async () => {
    const { redis, redisUrl } = await startQueue(0);
    const { origin, requests } = await serveRoutes((request, response) =>
      requests.length === 1 ? response.writeHead(503).end() : sendPage(request, response),
    );
    const queue = createTestQueue({ redisUrl, resultTtlS: 1 });
    const { jobId } = await queue.crawl(origin, NO_SEEDS);
    await redis.ask("DEL", ...(await redis.ask("KEYS", "*~coordinators*")));
    await startTestWorker({ redisUrl, stallMs: 500 });
    expect(await waitForJob(queue, jobId)).toMatchObject({ state: "done", progress: { total: 1, done: 1 } });
    await waitUntil(async () => expect(await redis.ask("KEYS", `*${jobId}*`)).toEqual([]));
    expect((await queue.results(jobId)).failure.code).toBe("job_not_found");
  });

  it("extracts data with a JSON Schema, and rejects a Standard Schema", async () => {
    const { queue } = await startQueue(1);
    const { origin } = await serveRoutes(sendPage);
    const schema = z.object({ title: z.string() });
    const { jobId } = await queue.crawl(origin, { ...NO_SEEDS, schema: z.toJSONSchema(schema) });
    expect((await fetchAllItems(queue, jobId))[0].result.data).toEqual({ title: "Crossing the river" });
    for (const standardSchema of [schema, v.object({ title: v.string() })])
      expect((await queue.crawl(origin, { schema: standardSchema })).failure.message).toMatch(/^schema: /);
  });

  it("fails if the start page cannot be read", async () => {
    const { queue } = await startQueue(1, {}, { allowPrivateUrls: false });
    const { origin, requests } = await serveRoutes(sendPage);
    const { jobId } = await queue.crawl(origin);
    expect(await waitForJob(queue, jobId)).toMatchObject({ state: "failed", stopReason: "start_failed" });
    expect((await queue.errors(jobId)).items[0].result.failure.code).toBe("private_url_blocked");
    expect(requests).toEqual([]);
  });

  it("rejects invalid options and secrets before it stores anything, and honours idempotencyKey", async () => {
    const { queue, redis } = await startQueue(0);
    const { origin, host } = await serveRoutes(sendPage);
    const invalidOptions = {
      maxPages: 0,
      includePatterns: ["("],
      previous: "{}",
      actions: [],
      session: { hosts: [host], headers: { cookie: "a=b" } },
    };
    for (const [name, value] of Object.entries(invalidOptions)) {
      const { failure } = await queue.crawl(origin, { [name]: value });
      expect(failure).toMatchObject({ code: "invalid_arguments", message: expect.stringContaining(name) });
    }
    expect((await queue.crawl("not a URL")).failure.code).toBe("invalid_url");
    expect((await queue.crawl(origin.replace("//", "//ann:hunter2@"))).failure.code).toBe("invalid_request");
    expect(await redis.ask("KEYS", "*")).toEqual([]);

    const job = await queue.crawl(origin, { idempotencyKey: "nightly" });
    expect(await queue.crawl(origin, { idempotencyKey: "nightly" })).toEqual({
      ok: true,
      jobId: job.jobId,
      state: "queued",
    });
    expect((await queue.crawl(origin, { idempotencyKey: "nightly", maxPages: 2 })).failure.reason).toBe(
      "idempotency_key_reused",
    );
  });
});

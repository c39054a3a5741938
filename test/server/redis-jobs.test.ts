import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startTestWorker } from "../batches/support.js";
import { createLinkedPage } from "../support/linked-page.js";
import { describeWithPrograms } from "../support/programs.js";
import { startRedis } from "../support/redis.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { listSourceUrls, serveDocsSite, spawnServer, startTestServer, waitUntil } from "./fixture.js";

const suite = await describeWithPrograms("redis-server");

async function startServers(options = {}) {
  const redis = await startRedis("--rdbcompression", "no");
  const serverOptions = { redisUrl: redis.redisUrl, drainTimeoutMs: 100, ...options };
  return { redis, first: await startTestServer(serverOptions), second: await startTestServer(serverOptions) };
}

/** The keys whose value contains `secret`. */
async function findKeysWith({ ask }, secret) {
  const script = `local keys = {}
    for _, key in ipairs(redis.call("KEYS", "*")) do
      if string.find(key .. redis.call("DUMP", key), ARGV[1], 1, true) then table.insert(keys, key) end
    end
    return keys`;
  return ask("EVAL", script, 0, secret);
}

suite("two servers on one Redis", () => {
  test("share a batch, with its pages, errors and idempotency key", async () => {
    const site = await serveDocsSite(105);
    const { first, second } = await startServers();
    const missingUrl = `${site.origin}/missing`;
    const submit = ({ sdk }) =>
      sdk.startBatchScrape([missingUrl, ...site.urls], {
        idempotencyKey: "order-1",
        options: {
          formats: [
            "markdown",
            "links",
            { type: "json", schema: { type: "object", properties: { title: { type: "string" } } } },
          ],
        },
      });
    const { id } = await submit(first);
    expect((await submit(second)).id).toBe(id);
    const path = `/v2/batch/scrape/${id}`;
    expect(await second.waitForJob(path)).toMatchObject({
      status: "completed",
      completed: 105,
      total: 105,
      next: `${second.url}${path}?skip=100`,
    });
    const { data } = await second.sdk.getBatchScrapeStatus(id);
    expect(listSourceUrls(data).sort()).toEqual(site.urls.toSorted());
    expect(data[0]).toMatchObject({
      markdown: expect.stringContaining("Page"),
      links: expect.any(Array),
      json: { title: expect.stringContaining("Page") },
      metadata: { statusCode: 200, occamReceipt: expect.any(String) },
    });
    expect((await first.sdk.getBatchScrapeStatus(id)).data).toEqual(data);
    const errors = await first.sdk.getBatchScrapeErrors(id);
    expect(errors).toMatchObject({ errors: [{ url: missingUrl, code: "http_404" }] });
    expect(await second.sdk.getBatchScrapeErrors(id)).toEqual(errors);
    expect(site.requests).toHaveLength(106);
    for (const unknownId of [id, "active-jobs", `${id}:results`])
      await expect(second.sdk.getCrawlStatus(unknownId)).rejects.toMatchObject({ status: 404, code: "job_not_found" });
  });

  test("stream a crawl that the other started, deliver each webhook event once, and erase its secrets", async () => {
    const site = await serveDocsSite(6, 2);
    site.routes["/robots.txt"] = { headers: {}, body: "User-agent: *\nDisallow: /docs/page-f" };
    const eventTypes = [];
    const hook = await serveRoutes(async (request, response) => {
      eventTypes.push(JSON.parse(await text(request)).type);
      response.end();
    });
    const { redis, first, second } = await startServers();
    const { id } = await first.sdk.startCrawl(`${site.origin.replace("//", "//ann:s3cret@")}/docs/`, {
      scrapeOptions: { headers: { cookie: "id=s3cret" } },
      webhook: { url: hook.origin, headers: { authorization: "s3cret" } },
    });
    await second.waitForJob(`/v2/crawl/${id}`, ({ completed }) => completed === 3);
    expect(await findKeysWith(redis, "s3cret")).not.toEqual([]);
    const watcher = second.sdk.watcher(id);
    const documents = [];
    watcher.on("document", (document) => documents.push(document));
    watcher.once("snapshot", site.releasePages);
    await watcher.start();
    expect(listSourceUrls(documents).sort()).toEqual([`${site.origin}/docs/`, ...site.urls.slice(0, 5)]);
    expect(await second.sdk.getCrawlErrors(id)).toEqual({ errors: [], robotsBlocked: [site.urls[5]] });
    expect(site.requests.at(-1).headers).toMatchObject({
      cookie: "id=s3cret",
      authorization: `Basic ${btoa("ann:s3cret")}`,
    });
    await waitUntil(async () => (await findKeysWith(redis, "s3cret")).length === 0);
    expect(eventTypes).toEqual(["started", ...Array(6).fill("page"), "completed"].map((event) => `crawl.${event}`));
    expect(JSON.stringify([documents, first.logs, second.logs])).not.toContain("s3cret");
  });

  test("cancel each other's crawls, and share the limit on unfinished jobs", async () => {
    const site = await serveDocsSite(20, 2);
    const { redis, first, second } = await startServers({ maxQueuedJobs: 1 });
    const { id } = await first.sdk.startCrawl(`${site.origin}/docs/`, {
      scrapeOptions: { headers: { cookie: "id=s3cret" } },
    });
    await second.waitForJob(`/v2/crawl/${id}`, (job) => job.completed === 3 && site.countHeld() === 4);
    expect((await second.sdk.getActiveCrawls()).crawls).toMatchObject([{ id, url: `${site.origin}/docs/` }]);
    await expect(second.sdk.startBatchScrape(site.urls)).rejects.toMatchObject({
      status: 429,
      code: "server_overloaded",
    });

    expect(await second.sdk.cancelCrawl(id)).toBe(true);
    expect(await findKeysWith(redis, "s3cret")).toEqual([]);
    await waitUntil(() => site.requests.slice(-4).every(({ socket }) => socket.destroyed));
    expect(await first.sdk.getCrawlStatus(id)).toMatchObject({ status: "cancelled", completed: 3, total: 3 });
    expect((await first.sendRequest("DELETE", `/v2/crawl/${id}`)).status).toBe(409);
  });

  test("fail a job at maxStoredBytes, and accept jobs again once it has expired", async () => {
    const site = await serveDocsSite(20);
    const { redis, first, second } = await startServers({ maxStoredBytes: 4096 });
    const { id } = await first.sdk.startBatchScrape(site.urls);
    expect(await second.waitForJob(`/v2/batch/scrape/${id}`)).toMatchObject({
      status: "failed",
      warning: expect.stringMatching(/^storage_full/),
    });
    await expect(second.sdk.startBatchScrape(site.urls)).rejects.toMatchObject({ status: 429, code: "storage_full" });
    await redis.ask("ZADD", "occam1:default:job:expiry", 1, id);
    expect((await second.sdk.startBatchScrape(site.urls)).id).not.toBe(id);
  });

  test("apply one rate limit to their jobs and scrapes", async () => {
    const times = [];
    const { origin } = await serveRoutes((request, response) => {
      times.push(Date.now());
      response.setHeader("content-type", "text/html").end(createLinkedPage(request.url));
    });
    const { first, second } = await startServers({ config: { hostThrottleMs: 200 } });
    const startedAt = Date.now();
    await Promise.all([
      first.sdk.batchScrape([`${origin}/a`, `${origin}/b`], { pollInterval: 1 }),
      ...[first, second].map(({ sdk }) => sdk.scrape(origin)),
    ]);
    expect(times).toHaveLength(4);
    expect(times.filter((time, i) => time - startedAt < i * 200)).toEqual([]);
  });

  test("respond with 503 while Redis is down, and then finish the job", async () => {
    const site = await serveDocsSite(6, 2);
    const { redis, first, second } = await startServers();
    const path = `/v2/crawl/${(await first.sdk.startCrawl(`${site.origin}/docs/`)).id}`;
    await second.waitForJob(path, ({ completed }) => completed === 3);
    await redis.kill();
    expect(await second.sendRequest("GET", path)).toMatchObject({ status: 503, body: { code: "workers_unavailable" } });
    expect((await fetch(`${second.url}/metrics`)).status).toBe(200);
    expect((await second.sdk.scrape(site.urls[0])).markdown).toContain("Page 0");
    await expect(startTestServer({ redisUrl: redis.redisUrl })).rejects.toThrow("could not be reached");
    site.releasePages();
    await redis.start();
    expect(await second.waitForJob(path)).toMatchObject({ status: "completed", completed: 7 });
  });

  test("leave a crawl to a worker when the process that started it stops", async () => {
    const site = await serveDocsSite(8, 3);
    const { redisUrl } = await startRedis();
    const first = await spawnServer(createTempDirectory(), {
      OCCAM_REDIS_URL: redisUrl,
      OCCAM_SERVER_DRAIN_TIMEOUT_MS: "100",
    });
    const { id } = await first.sdk.startCrawl(`${site.origin}/docs/`);
    const before = await first.waitForJob(`/v2/crawl/${id}`, ({ completed }) => completed === 4);
    expect(await first.kill("SIGTERM")).toBe(0);
    site.releasePages();
    site.requests.length = 0;

    await startTestWorker({ redisUrl });
    await waitUntil(() => site.requests.filter(({ url }) => url.startsWith("/docs/")).length === 5);
    const after = await (await startTestServer({ redisUrl })).waitForJob(`/v2/crawl/${id}`);
    expect(after.data.slice(0, 4)).toEqual(before.data);
    expect(listSourceUrls(after.data).sort()).toEqual([`${site.origin}/docs/`, ...site.urls]);
  });
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createLocalClient } from "../support/client.js";
import { createArticle } from "../support/pages.js";
import { describeWithPrograms } from "../support/programs.js";
import { startRedis } from "../support/redis.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import {
  createTestQueue,
  createUrls,
  fetchAllItems,
  getResultCodes,
  sendPage,
  startTestWorker,
  waitForJob,
  waitUntil,
} from "./support.js";

describe("batches in process", () => defineBatchTests(async (config) => createLocalClient(config).batches));

(await describeWithPrograms("redis-server"))("batches on a queue", () =>
  defineBatchTests(async (config) => {
    const { redisUrl } = await startRedis();
    await startTestWorker({ redisUrl }, config);
    return createTestQueue({ redisUrl, maxUrls: 64 });
  }),
);

function defineBatchTests(createBatches) {
  it("returns one item per URL, in order, with its receipt", async () => {
    const { origin } = await serveRoutes({ "/": createArticle() });
    const batches = await createBatches();
    const urls = [`${origin}/`, `${origin}/none`, `${origin}/?é ü`, `${origin}/`];
    const job = await batches.submit(urls.map((url) => ` ${url}\r`));
    expect(job).toEqual({
      ok: true,
      jobId: expect.stringMatching(/^[0-9a-f]{32}$/),
      acceptedCount: 4,
      state: "queued",
    });
    expect(await waitForJob(batches, job.jobId)).toMatchObject({
      state: "done",
      progress: { total: 4, done: 3, failed: 1, running: 0 },
    });
    const items = await fetchAllItems(batches, job.jobId);
    expect(items.map(({ url }) => url)).toEqual(urls);
    expect(getResultCodes(items)).toEqual(["ok", "http_404", "ok", "ok"]);
    const occam = createLocalClient();
    for (const { result } of items) expect((await occam.verify(result)).verdict).toBe("verified");
    expect(Object.keys(items[0].result)).toEqual(Object.keys(await occam.transcode(urls[0])));
  });

  it("pages through results, and stops before a URL that is still being read", async () => {
    const pendingRequests = [];
    const { origin } = await serveRoutes((...exchange) =>
      exchange[0].url === "/2" ? pendingRequests.push(exchange) : sendPage(...exchange),
    );
    const batches = await createBatches();
    const { jobId } = await batches.submit(createUrls(origin, 4));
    await waitUntil(async () => {
      expect(await batches.status(jobId)).toMatchObject({ state: "running", progress: { done: 3, running: 1 } });
      expect(pendingRequests).toHaveLength(1);
    });
    expect(await batches.results(jobId, { limit: 0 })).toMatchObject({ items: { length: 1 }, nextCursor: 1 });
    expect(await batches.results(jobId, { cursor: 1 })).toMatchObject({ items: { length: 1 }, nextCursor: 2 });
    expect(await batches.results(jobId, { cursor: 2 })).toMatchObject({ items: [], nextCursor: 2 });

    sendPage(...pendingRequests[0]);
    await waitForJob(batches, jobId);
    const last = await batches.results(jobId, { cursor: 2, limit: 9999 });
    expect(last.items.map(({ result }) => result.markdown.match(/page (\S+)/)[1])).toEqual(["/2", "/3"]);
    expect(last).not.toHaveProperty("nextCursor");
    expect(await batches.results(jobId, { cursor: 9 })).toEqual({ ok: true, jobId, items: [] });
  });

  it("reads with the job's options and its saved login", async () => {
    const { origin, host, requests } = await serveRoutes({
      "/": createArticle(),
      "/big": createArticle("x".repeat(70_000)),
    });
    const sessionsRoot = createTempDirectory();
    writeFileSync(join(sessionsRoot, "ann.json"), JSON.stringify({ Cookie: "id=1", _occam: { hosts: [host] } }));
    const batches = await createBatches({ sessionsRoot, maxResponseBytes: 65_536 });
    const options = { sessionProfile: "ann", maxTokens: 128, onOversize: "partial" };
    const items = await fetchAllItems(batches, (await batches.submit([origin, `${origin}/big`], options)).jobId);
    expect(getResultCodes(items)).toEqual(["ok", "response_truncated"]);
    expect(items[0].result.nextCursor).toBeDefined();
    expect(requests[0].headers.cookie).toBe("id=1");
  });

  it("retries transient failures after Retry-After, and fails a job with no successful URL", async () => {
    const times = [];
    const { origin, requests } = await serveRoutes({
      "/down": { status: 500 },
      "/busy": (request, response) =>
        times.push(Date.now()) === 1
          ? response.writeHead(429, { "retry-after": "1" }).end()
          : sendPage(request, response),
    });
    const batches = await createBatches();
    const [down, busy] = await Promise.all(["/down", "/busy"].map((path) => batches.submit([origin + path])));
    expect((await waitForJob(batches, down.jobId)).state).toBe("failed");
    expect((await waitForJob(batches, busy.jobId)).state).toBe("done");
    expect(requests.filter(({ url }) => url === "/down")).toHaveLength(3);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  it("returns one job for an idempotency key, and rejects the key for another request", async () => {
    const { origin, requests } = await serveRoutes(sendPage);
    const batches = await createBatches();
    const submit = (idempotencyKey, options) => batches.submit([origin], { idempotencyKey, ...options });
    const jobs = await Promise.all([submit("a"), submit("a"), submit("a")]);
    expect(new Set(jobs.map(({ jobId }) => jobId)).size).toBe(1);
    await waitForJob(batches, jobs[0].jobId);
    expect(await submit("a")).toMatchObject({ jobId: jobs[0].jobId, state: "done" });
    expect((await submit("a", { toc: true })).failure.reason).toBe("idempotency_key_reused");
    expect(requests).toHaveLength(1);
    expect((await submit("b")).jobId).not.toBe(jobs[0].jobId);
  });

  it("rejects a job with an invalid argument, and sends no request", async () => {
    const { origin, requests } = await serveRoutes(sendPage);
    const batches = await createBatches();
    const invalidCalls = [
      ["invalid_request", batches.submit([])],
      ["invalid_request", batches.submit([origin, "nonsense"])],
      ["invalid_request", batches.submit(createUrls(origin, 65))],
      ["invalid_arguments", batches.submit(origin)],
      ["invalid_arguments", batches.submit([origin], { cursor: "x" })],
      ["invalid_arguments", batches.submit([origin], { rankBlocks: true })],
      ["job_not_found", batches.status("0".repeat(32))],
      ["job_not_found", batches.results("0".repeat(32))],
      ["job_not_found", batches.results("key:*")],
      ["invalid_arguments", batches.results("0".repeat(32), { cursor: -1 })],
    ];
    for (const [code, call] of invalidCalls) expect((await call).failure.code).toBe(code);
    await expect(batches.submit([origin], { signal: AbortSignal.abort() })).rejects.toThrow();
    expect(requests).toEqual([]);
  });

  it("applies the address policy of the client that runs the job", async () => {
    const { origin, requests } = await serveRoutes(sendPage);
    const batches = await createBatches({ allowPrivateUrls: false });
    expect(getResultCodes(await fetchAllItems(batches, (await batches.submit([origin])).jobId))).toEqual([
      "private_url_blocked",
    ]);
    expect(requests).toEqual([]);
  });
}

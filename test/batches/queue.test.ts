import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startWorker } from "@occam/queue";
import { Redis } from "ioredis";
import { expect, it, onTestFinished } from "vitest";
import { createLocalClient, createRedirect } from "../support/client.js";
import { describeWithPrograms } from "../support/programs.js";
import { startRedis, waitForOutput } from "../support/redis.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import {
  createTestQueue,
  createUrls,
  fetchAllItems,
  getResultCodes,
  resolveDistFile,
  sendPage,
  spawnWorker,
  startTestWorker,
  WORKER_PROGRAM,
  waitForJob,
  waitUntil,
} from "./support.js";

const suite = await describeWithPrograms("redis-server");
const NO_JOB = "0".repeat(32);
const runNode = (...args) => promisify(execFile)(process.execPath, args);

suite("a queue's workers", () => {
  it("give 1,000 URLs one result each, though one of three is killed and Redis crashes", {
    timeout: 300_000,
  }, async () => {
    const redis = await startRedis();
    const workers = await Promise.all([1, 2, 3].map(() => spawnWorker(redis.redisUrl, "--stall-ms", "3000")));
    const { origin, requests } = await serveRoutes((request, response) => {
      if (requests.length === 300) workers[0].child.kill("SIGKILL");
      if (requests.length === 600) void redis.kill().then(redis.start);
      sendPage(request, response);
    });
    const queue = createTestQueue({ redisUrl: redis.redisUrl });
    const urls = createUrls(origin, 1000);
    const { jobId } = await queue.submit(urls, { backendPolicy: "http" });
    expect((await waitForJob(queue, jobId, 280_000)).progress).toEqual({
      total: 1000,
      done: 1000,
      failed: 0,
      running: 0,
    });

    const items = await fetchAllItems(queue, jobId);
    expect(items.map(({ result }) => origin + result.markdown.match(/page (\S+)/)[1])).toEqual(urls);
    const { keyId } = await createLocalClient().publicKey();
    expect(new Set(items.map(({ result }) => result.receipt.signed.keyId))).toEqual(new Set([keyId]));
    expect(workers.map(({ child }) => child.signalCode ?? child.exitCode)).toEqual(["SIGKILL", null, null]);
    expect(workers[1].output()).toContain(`signing as ${keyId}`);
  });

  it("re-enqueue a URL whose task Redis has lost", async () => {
    const { redisUrl, ask } = await startRedis();
    const { origin } = await serveRoutes(sendPage);
    const queue = createTestQueue({ redisUrl });
    const slow = await startTestWorker({ redisUrl, stallMs: 500, concurrency: 1 }, { hostThrottleMs: 600_000 });
    const { jobId } = await queue.submit(createUrls(origin, 2));
    const task = `page-${jobId}-1`;
    await waitUntil(async () => expect(await ask("ZREM", "occam1:default:delayed", task)).toBe(1));
    await waitUntil(async () => expect((await queue.status(jobId)).progress.done).toBe(1));
    await slow.close();
    await ask("DEL", `occam1:default:${task}`, ...(await ask("KEYS", "occam1/host/*")));
    await startTestWorker({ redisUrl, stallMs: 500 });
    expect(getResultCodes(await fetchAllItems(queue, jobId))).toEqual(["ok", "ok"]);
  });

  it("share a host's rate limit, across redirects too, and read other hosts meanwhile", async () => {
    const { redisUrl } = await startRedis();
    const times = [];
    const slow = await serveRoutes((request, response) => {
      times.push(Date.now());
      sendPage(request, response);
    });
    const other = await serveRoutes({ "/": sendPage, "/away": createRedirect(`${slow.origin}/far`) });
    const intervalMs = 300;
    for (const _ of [1, 2, 3]) await startTestWorker({ redisUrl, concurrency: 2 }, { hostThrottleMs: intervalMs });
    const queue = createTestQueue({ redisUrl });
    const startedAt = Date.now();
    const { jobId } = await queue.submit([...createUrls(slow.origin, 11), other.origin, `${other.origin}/away`]);
    await waitUntil(() => expect(other.requests).not.toEqual([]));
    expect(times.length).toBeLessThan(11);
    expect((await waitForJob(queue, jobId)).progress.done).toBe(13);
    // A request may arrive after its slot, but never before it.
    expect(times.filter((time, i) => time - startedAt < i * intervalMs)).toEqual([]);
    expect(times).toHaveLength(12);
  });

  it("all pause a host that sends Retry-After to one of them, and hold no slot for it", async () => {
    const { redisUrl } = await startRedis();
    const busy = await serveRoutes((_request, response) => response.writeHead(429, { "retry-after": "59" }).end());
    const other = await serveRoutes(sendPage);
    const queue = createTestQueue({ redisUrl });
    const first = await startTestWorker({ redisUrl, concurrency: 1, graceMs: 20_000 });
    await queue.submit([busy.origin]);
    await waitUntil(() => expect(busy.requests).toHaveLength(1));
    await first.close();

    await startTestWorker({ redisUrl, concurrency: 1 });
    const { jobId } = await queue.submit([...createUrls(busy.origin, 3), other.origin]);
    await waitUntil(async () => expect((await queue.status(jobId)).progress).toMatchObject({ done: 1, running: 0 }));
    expect(busy.requests).toHaveLength(1);
  });

  it("finish the URLs in flight on SIGTERM, and take no more", async () => {
    const { redisUrl } = await startRedis();
    const pendingRequests = [];
    const { origin } = await serveRoutes((...exchange) => pendingRequests.push(exchange));
    const { child } = await spawnWorker(redisUrl, "--concurrency", "1");
    const queue = createTestQueue({ redisUrl });
    const { jobId } = await queue.submit(createUrls(origin, 3));
    await waitUntil(() => expect(pendingRequests).toHaveLength(1));
    child.kill("SIGTERM");
    await waitForOutput(child, /finishing/);
    sendPage(...pendingRequests[0]);
    expect(await once(child, "exit")).toEqual([0, null]);
    expect((await queue.status(jobId)).progress).toEqual({ total: 3, done: 1, failed: 0, running: 0 });
  });

  it("release a URL that exceeds graceMs", async () => {
    const { redisUrl } = await startRedis();
    const { origin, requests } = await serveRoutes((...exchange) => requests.length > 1 && sendPage(...exchange));
    const first = await startTestWorker({ redisUrl });
    const queue = createTestQueue({ redisUrl });
    const { jobId } = await queue.submit([origin]);
    await waitUntil(() => expect(requests).toHaveLength(1));
    await first.close();
    await startTestWorker({ redisUrl });
    expect(getResultCodes(await fetchAllItems(queue, jobId))).toEqual(["ok"]);
  });

  it("fail a URL that has stalled five workers", async () => {
    const { redisUrl, ask } = await startRedis();
    const { origin, requests } = await serveRoutes(() => {});
    const { child } = await spawnWorker(redisUrl, "--stall-ms", "500");
    const queue = createTestQueue({ redisUrl });
    const { jobId } = await queue.submit([origin]);
    await waitUntil(() => expect(requests).not.toEqual([]));
    child.kill("SIGKILL");
    // Simulates four earlier stalls.
    await ask("HSET", `occam1:default:page-${jobId}-0`, "stc", 4);
    await startTestWorker({ redisUrl, stallMs: 500 });
    expect((await fetchAllItems(queue, jobId))[0].result.failure.reason).toBe("worker_died");
  });

  it("can be closed while Redis is down, and leave nothing that keeps the process alive", async () => {
    const redis = await startRedis();
    const script = `const { startWorker } = await import("${resolveDistFile("index.js")}");
      const worker = await startWorker({ redisUrl: "${redis.redisUrl}", graceMs: 100, onError: () => worker.close() });
      console.log("ready");`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", script]);
    onTestFinished(() => child.kill("SIGKILL"));
    const output = await waitForOutput(child, /ready/);
    const exit = once(child, "exit");
    await redis.kill();
    expect(await exit).toEqual([0, null]);
    expect(output()).toBe("ready\n");
  });

  it("report why they cannot start", async () => {
    const redis = await startRedis();
    await redis.kill();
    await expect(runNode(WORKER_PROGRAM, "--redis-url", redis.redisUrl)).rejects.toThrow("could not be reached");
    await expect(startWorker({})).rejects.toThrow("OCCAM_REDIS_URL");
    await expect(startWorker({ concurrency: Number.NaN })).rejects.toThrow("concurrency: ");
  });
});

suite("a queue", () => {
  it("sends no secret to Redis", async () => {
    const { redisUrl } = await startRedis();
    const monitor = await new Redis(redisUrl, { lazyConnect: true }).monitor();
    const seen = [];
    monitor.on("monitor", (_time, args) => seen.push(...args));
    const { origin, host, requests } = await serveRoutes(sendPage);
    const sessionsRoot = createTempDirectory();
    writeFileSync(join(sessionsRoot, "ann.json"), JSON.stringify({ Cookie: "id=hunter2", _occam: { hosts: [host] } }));
    await startTestWorker({ redisUrl }, { sessionsRoot });
    const queue = createTestQueue({ redisUrl });

    const session = { hosts: [host], headers: { cookie: "id=hunter2" } };
    expect((await queue.submit([origin], { session })).failure.code).toBe("invalid_arguments");
    const rejected = await queue.submit([origin.replace("//", "//ann:hunter2@")]);
    expect(rejected.failure.code).toBe("invalid_request");
    const items = await fetchAllItems(queue, (await queue.submit([origin], { sessionProfile: "ann" })).jobId);
    monitor.disconnect();
    expect(requests.map(({ headers }) => headers.cookie)).toEqual(["id=hunter2"]);
    expect(seen.join()).toContain('"sessionProfile":"ann"');
    expect(JSON.stringify([seen, rejected, items])).not.toContain("hunter2");
  });

  it("holds a job until a worker of its own name comes, and then lets the results expire", async () => {
    const { redisUrl, ask } = await startRedis();
    const { origin, requests } = await serveRoutes(sendPage);
    const queue = createTestQueue({ redisUrl, name: "night", resultTtlS: 1 });
    const { jobId } = await queue.submit([origin]);
    await startTestWorker({ redisUrl });
    expect((await queue.status(jobId)).state).toBe("queued");
    expect((await createTestQueue({ redisUrl }).status(jobId)).failure.code).toBe("job_not_found");

    await startTestWorker({ redisUrl, name: "night", stallMs: 500 });
    await waitUntil(async () => expect(await ask("KEYS", `*${jobId}*`)).toEqual([]));
    expect(requests).not.toEqual([]);
    expect((await queue.results(jobId)).failure.code).toBe("job_not_found");
  });

  it("fails while Redis is down or frozen, and works again once it is back", async () => {
    const redis = await startRedis();
    const { origin } = await serveRoutes(sendPage);
    const queue = createTestQueue({ redisUrl: redis.redisUrl, timeoutMs: 1000 });
    const unreachable = { code: "network_error", reason: "queue_unreachable", retryable: true };
    const waitUntilAvailable = () => waitUntil(async () => expect((await queue.submit([origin])).ok).toBe(true));
    await waitUntilAvailable();
    await redis.kill();
    expect((await queue.submit([origin])).failure).toMatchObject(unreachable);
    await redis.start();
    await waitUntilAvailable();
    redis.signal("SIGSTOP");
    // On the connection that is open, then on a new one.
    for (const _ of [1, 2]) expect((await queue.status(NO_JOB)).failure).toMatchObject(unreachable);
    redis.signal("SIGCONT");
    await waitUntilAvailable();
  });

  it("reports queue_refused without the password", async () => {
    const locked = await startRedis("--requirepass", "right");
    const connectWithPassword = (password) =>
      createTestQueue({ redisUrl: locked.redisUrl.replace("//", `//:${password}@`) });
    const { failure } = await connectWithPassword("hunter2").status(NO_JOB);
    expect(failure).toMatchObject({ reason: "queue_refused", message: expect.stringContaining("WRONGPASS") });
    expect(failure.message).not.toContain("hunter2");
    expect((await connectWithPassword("right").status(NO_JOB)).failure.code).toBe("job_not_found");

    const { origin } = await serveRoutes(sendPage);
    const full = await startRedis("--maxmemory", "1");
    expect((await createTestQueue({ redisUrl: full.redisUrl }).submit([origin])).failure).toMatchObject({
      reason: "queue_refused",
      message: expect.stringContaining("OOM"),
    });
  });

  it.each([{ redisUrl: "localhost" }, { name: "a:b" }, { resultTtlS: 0 }, { ttl: 1 }])(
    "refuses %j by name",
    async (invalidOptions) => {
      const { redisUrl } = await startRedis();
      const { failure } = await createTestQueue({ redisUrl, ...invalidOptions }).status(NO_JOB);
      expect(failure).toMatchObject({
        code: "invalid_arguments",
        message: expect.stringContaining(Object.keys(invalidOptions)[0]),
      });
    },
  );

  it("prints nothing, and does not keep an idle process alive", async () => {
    const { redisUrl } = await startRedis();
    const { origin } = await serveRoutes(sendPage);
    const script = `const queue = (await import("${resolveDistFile("index.js")}")).createQueue({ redisUrl: "${redisUrl}" });
      console.log((await queue.status((await queue.submit(["${origin}"])).jobId)).state);`;
    expect(await runNode("--input-type=module", "-e", script)).toEqual({ stdout: "queued\n", stderr: "" });
  });
});

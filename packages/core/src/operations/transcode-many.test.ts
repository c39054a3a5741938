import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";

const sendArticle = (response) => response.setHeader("content-type", "text/html").end(createArticle());
const createUrls = (origin, count) => Array.from({ length: count }, (_, i) => `${origin}/${i}`);
const getResultCode = (result) => (result.ok ? "ok" : result.failure.code);

async function all(results) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

test("yields one result per item, with its index", async () => {
  const { origin } = await serveRoutes({ "/": createArticle() });
  const results = await all(
    createLocalClient().transcodeMany([origin, new URL("/none", origin), "nonsense", 7, origin]),
  );
  results.sort((a, b) => a.index - b.index);
  expect(results.map(getResultCode)).toEqual(["ok", "http_404", "invalid_url", "invalid_url", "ok"]);
  expect(results[0].receipt.signed).toBeDefined();
  expect(results[0].materializationKey).toBe((await createLocalClient().transcode(origin)).materializationKey);
});

test.each([
  ["one URL", {}],
  [undefined, {}],
  [[], { concurrency: 0 }],
  [[], { cursor: "x" }],
  [[], { rankBlocks: true }],
  [[], { signal: 1 }],
])("yields one failure for the arguments %j, %j", async (urls, options) => {
  expect((await all(createLocalClient().transcodeMany(urls, options))).map(getResultCode)).toEqual([
    "invalid_arguments",
  ]);
});

test("obeys the global and per-host concurrency limits", async () => {
  const inFlight = { all: 0 };
  const maxInFlight = {};
  const updateCount = (name, step) => {
    inFlight[name] = (inFlight[name] ?? 0) + step;
    maxInFlight[name] = Math.max(maxInFlight[name] ?? 0, inFlight[name]);
  };
  const startServer = (name) =>
    serveRoutes(async (_request, response) => {
      for (const key of [name, "all"]) updateCount(key, 1);
      await sleep(40);
      for (const key of [name, "all"]) updateCount(key, -1);
      sendArticle(response);
    });
  const urls = (await Promise.all(["a", "b", "c"].map(startServer))).flatMap(({ origin }) => createUrls(origin, 6));
  expect(await all(createLocalClient().transcodeMany(urls, { concurrency: 5, perHost: 2 }))).toHaveLength(18);
  expect(maxInFlight.all).toBeLessThanOrEqual(5);
  expect(Math.max(maxInFlight.a, maxInFlight.b, maxInFlight.c)).toBe(2);
});

test("is not blocked by a host that hangs, and aborts its requests when the loop exits", async () => {
  const slow = await serveRoutes(() => {});
  const fast = await serveRoutes((_request, response) => sendArticle(response));
  let count = 0;
  for await (const result of createLocalClient().transcodeMany([
    ...createUrls(slow.origin, 500),
    ...createUrls(fast.origin, 6),
  ])) {
    expect(result.ok).toBe(true);
    if (++count === 6) break;
  }
  await vi.waitFor(() => expect(slow.requests.map(({ socket }) => socket.destroyed)).toEqual([true, true, true, true]));
});

test("pulls from an infinite iterable only as results are consumed, and closes it", async () => {
  const { origin, requests } = await serveRoutes((_request, response) => sendArticle(response));
  const seen = { drawn: 0, closed: false };
  async function* generateUrls() {
    try {
      for (;;) yield `${origin}/${seen.drawn++}`;
    } finally {
      seen.closed = true;
    }
  }
  for await (const _ of createLocalClient().transcodeMany(generateUrls(), { concurrency: 2 })) {
    await sleep(200);
    break;
  }
  expect(requests.length).toBeLessThanOrEqual(3);
  expect(seen.drawn).toBeLessThanOrEqual(4);
  expect(seen.closed).toBe(true);
});

test("yields while the source stalls, and reports one that throws", async () => {
  const { origin } = await serveRoutes({ "/": createArticle() });
  let proceed = () => {};
  async function* generateThenThrow() {
    yield origin;
    await new Promise((resolve) => {
      proceed = resolve;
    });
    throw new Error("disk gone");
  }
  const results = createLocalClient().transcodeMany(generateThenThrow());
  expect((await results.next()).value.ok).toBe(true);
  proceed();
  expect(await all(results)).toMatchObject([
    { failure: { reason: "source_failed", message: expect.stringContaining("disk gone") } },
  ]);
});

test("retries transient failures a bounded number of times", async () => {
  const routes = {
    "/down": { status: 500 },
    "/away": { status: 503, headers: { "retry-after": "3600" } },
    "/empty": "<html><body></body></html>",
  };
  const { origin } = await serveRoutes(routes);
  const urls = [...Object.keys(routes), "/none"].map((path) => origin + path);
  const results = (await all(createLocalClient().transcodeMany(urls, { retries: 1 }))).sort(
    (a, b) => a.index - b.index,
  );
  expect(results.map(({ attempts }) => attempts)).toEqual([2, 1, 1, 1]);
  expect(results[1].failure.retryAfterMs).toBe(3_600_000);
});

test("pauses the whole host for the Retry-After duration", async () => {
  const times = [];
  const { origin } = await serveRoutes((_request, response) =>
    times.push(performance.now()) === 1 ? response.writeHead(429, { "retry-after": "1" }).end() : sendArticle(response),
  );
  expect(
    (await all(createLocalClient().transcodeMany(createUrls(origin, 2), { perHost: 1 }))).map(getResultCode),
  ).toEqual(["ok", "ok"]);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(995);
});

test("rejects when its signal aborts", async () => {
  const abort = new AbortController();
  const { origin } = await serveRoutes(() => abort.abort(new Error("enough")));
  await expect(all(createLocalClient().transcodeMany([origin], { signal: abort.signal }))).rejects.toThrow("enough");
});

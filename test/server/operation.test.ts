import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { createRedirect } from "../support/client.js";
import { createLinkedPage } from "../support/linked-page.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { serveDocsSite, spawnProgram, spawnServer, startTestServer, waitUntil } from "./fixture.js";

/** `fetch` cannot set `Host` or `Upgrade`. */
async function getStatus(url: string, headers: object) {
  const [response] = await once(request(url, { headers, agent: false }).end(), "response");
  return response.resume().statusCode;
}

test("with a token, every path but /health requires it", async () => {
  const { url } = await startTestServer({ token: "s3cret" });
  expect(await getStatus(`${url}/health`, {})).toBe(200);
  for (const path of ["/metrics", "/openapi.json", "/v2/crawl/active", "/unknown"])
    expect(await getStatus(url + path, { authorization: "Bearer wrong" })).toBe(401);
  const upgrade = { connection: "upgrade", upgrade: "websocket", "sec-websocket-protocol": "wrong" };
  expect(await getStatus(`${url}/v2/crawl/1`, upgrade)).toBe(401);
  expect(await getStatus(`${url}/metrics`, { authorization: "Bearer s3cret", host: "occam.test" })).toBe(200);
});

test("without a token, it binds only to loopback, and rejects a foreign Host or Origin", async () => {
  await expect(startTestServer({ host: "0.0.0.0" })).rejects.toThrow("OCCAM_SERVER_TOKEN");
  const { url } = await startTestServer();
  expect(await getStatus(`${url}/v2/crawl/active`, { host: "rebound.test" })).toBe(403);
  expect(await getStatus(`${url}/v2/crawl/active`, { origin: "https://page.test" })).toBe(403);
  expect(await getStatus(`${url}/v2/crawl/active`, { connection: "upgrade", upgrade: "h2c" })).toBe(200);
});

test("the address policy covers pages, redirects and webhooks", async () => {
  const blocked = await serveRoutes({});
  const site = await serveRoutes({ "/": createRedirect(blocked.origin) });
  const { postJson, waitForJob, sdk } = await startTestServer({ config: { allowPrivateUrls: [site.host] } });
  const replies = [
    await postJson("/v2/scrape", { url: blocked.origin }),
    await postJson("/v2/scrape", { url: site.origin }),
    await postJson("/v2/map", { url: blocked.origin }),
    await postJson("/v2/crawl", { url: site.origin, webhook: blocked.origin }),
  ];
  for (const reply of replies) expect(reply).toMatchObject({ status: 403, body: { code: "private_url_blocked" } });
  const { id } = await sdk.startBatchScrape([blocked.origin]);
  expect((await waitForJob(`/v2/batch/scrape/${id}`)).status).toBe("failed");
  expect((await sdk.getBatchScrapeErrors(id)).errors).toMatchObject([{ code: "private_url_blocked" }]);
  expect(blocked.connections()).toBe(0);
});

test("a body over the limit is a 413, with or without Content-Length", async () => {
  const { url, postJson } = await startTestServer({ maxBodyBytes: 2000 });
  const json = JSON.stringify({ origin: "a".repeat(100_000) });
  expect(await postJson("/v2/scrape", json)).toMatchObject({ status: 413, body: { code: "request_too_large" } });
  const response = await fetch(`${url}/v2/scrape`, { method: "POST", body: new Blob([json]).stream(), duplex: "half" });
  expect(response.status).toBe(413);
});

test("overload is a 429 with Retry-After, and a disconnect frees the slot", async () => {
  const site = await serveDocsSite(1, 0);
  const { url, postJson } = await startTestServer({ maxRequests: 1, maxQueuedJobs: 1, maxJobUrls: 1 });
  const expectOverload = async (path, body) => {
    const { status, headers } = await postJson(path, body);
    expect([status, Number(headers.get("retry-after")) >= 1]).toEqual([429, true]);
  };
  expect((await postJson("/v2/batch/scrape", { urls: [...site.urls, ...site.urls] })).status).toBe(400);
  await postJson("/v2/batch/scrape", { urls: site.urls });
  await expectOverload("/v2/batch/scrape", { urls: site.urls });

  const controller = new AbortController();
  const body = JSON.stringify({ url: site.urls[0] });
  fetch(`${url}/v2/scrape`, { method: "POST", body, signal: controller.signal }).catch(() => {});
  await waitUntil(() => site.countHeld() === 2);
  await expectOverload("/v2/scrape", body);
  controller.abort();
  await waitUntil(async () => (await postJson("/v2/scrape", { url: `${site.origin}/docs/` })).status === 200);
});

test("at maxStoredBytes, the running job fails with its documents kept, and a new one is a 429", async () => {
  const site = await serveDocsSite(100);
  const { postJson, waitForJob } = await startTestServer({ maxStoredBytes: 150_000 });
  const { body } = await postJson("/v2/batch/scrape", { urls: site.urls });
  const job = await waitForJob(`/v2/batch/scrape/${body.id}`);
  expect(job).toMatchObject({ status: "failed", warning: expect.stringMatching(/^storage_full/) });
  expect(job.data.length).toBeGreaterThan(0);
  expect(await postJson("/v2/batch/scrape", { urls: site.urls })).toMatchObject({
    status: 429,
    body: { code: "storage_full" },
  });
});

test("a crawl's delay does not hold up a scrape of the same host", async () => {
  const site = await serveDocsSite(3);
  const { sdk } = await startTestServer();
  await sdk.startCrawl(`${site.origin}/docs/`, { delay: 60 });
  await waitUntil(() => site.requests.length > 0);
  expect((await sdk.scrape(site.urls[0], { timeout: 20_000 })).markdown).toContain("Page 0");
});

test("a pattern that backtracks exponentially in RegExp does not block the crawl", async () => {
  const path = `/${"a".repeat(60)}-`;
  const { origin } = await serveRoutes({ "/": createLinkedPage("Index", path), [path]: createLinkedPage("Long") });
  const { sdk, waitForJob } = await startTestServer();
  const { id } = await sdk.startCrawl(origin, { excludePaths: ["^/(a+)+$"] });
  expect((await waitForJob(`/v2/crawl/${id}`)).completed).toBe(2);
});

test("serves metrics, and an OpenAPI document with the request schemas", async () => {
  const { url, postJson, getJson } = await startTestServer();
  await postJson("/v2/scrape", {});
  expect(await (await fetch(`${url}/metrics`)).text()).toContain(
    'occam_http_requests_total{method="POST",route="/v2/scrape",status="400"} 1',
  );
  const { paths } = await getJson("/openapi.json");
  for (const version of ["v1", "v2"]) {
    expect(paths[`/${version}/crawl`].post.requestBody.content["application/json"].schema).toMatchObject({
      required: ["url"],
      properties: { scrapeOptions: { properties: { onlyMainContent: { type: "boolean", default: true } } } },
    });
  }
  expect(Object.keys(paths["/v2/crawl/{id}"])).toEqual(["get", "delete"]);
});

test("occam serve finishes a request at SIGTERM, and logs one JSON line for it with no secret", async () => {
  const site = await serveDocsSite(1, 0);
  const { url, sdk, kill, getOutput } = await spawnServer(createTempDirectory(), {}, ["occam", "serve"]);
  const scraped = sdk.scrape(`${site.urls[0].replace("//", "//ann:s3cret@")}?key=s3cret`, {
    headers: { cookie: "s3cret" },
  });
  await waitUntil(() => site.countHeld() === 1);
  const exited = kill("SIGTERM");
  await waitUntil(() =>
    getStatus(`${url}/health`, {}).then(
      () => false,
      () => true,
    ),
  );
  site.releasePages();
  expect((await scraped).metadata.sourceURL).toBe(`${site.urls[0]}?key=s3cret`);
  expect(await exited).toBe(0);
  const entries = getOutput()
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));
  expect(entries.filter(({ route }) => route !== "/health")).toEqual([
    { time: expect.any(String), method: "POST", route: "/v2/scrape", status: 200, durationMs: expect.any(Number) },
  ]);
});

test("occam-server exits with status 2 for an invalid port", async () => {
  expect(await once(spawnProgram(["occam-server", "--port", "x"]), "exit")).toEqual([2, null]);
});

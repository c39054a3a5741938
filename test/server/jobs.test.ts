import { createHmac } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { createRedirect } from "../support/client.js";
import { createLinkedPage } from "../support/linked-page.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { listSourceUrls, serveDocsSite, spawnServer, startTestServer, waitUntil } from "./fixture.js";

/** Responds with each of `statuses` in turn, and then with 200. */
async function serveWebhook(...statuses) {
  const events = [];
  const { origin } = await serveRoutes(async (request, response) => {
    const body = await text(request);
    events.push({ ...JSON.parse(body), body, headers: request.headers });
    response.writeHead(statuses.shift() ?? 200).end();
  });
  return { url: origin, events, waitForEnd: () => waitUntil(() => /completed|failed/.test(events.at(-1)?.type)) };
}

test("a batch pages its documents, and lists failed and invalid URLs apart", async () => {
  const site = await serveDocsSite(105);
  const { sdk, waitForJob } = await startTestServer();
  const missingUrl = `${site.origin}/missing`;
  const { id, url, invalidURLs } = await sdk.startBatchScrape([...site.urls, missingUrl, "not-a-url"]);
  expect(invalidURLs).toEqual(["not-a-url"]);
  const firstPage = await waitForJob(`/v2/batch/scrape/${id}`);
  expect(firstPage).toMatchObject({ status: "completed", completed: 105, total: 105, next: `${url}?skip=100` });
  expect(firstPage.data).toHaveLength(100);
  expect(listSourceUrls((await sdk.getBatchScrapeStatus(id)).data).sort()).toEqual(site.urls.toSorted());
  expect((await sdk.v1.checkBatchScrapeStatus(id, true)).data).toHaveLength(105);
  expect(await sdk.getBatchScrapeErrors(id)).toMatchObject({ errors: [{ url: missingUrl, code: "http_404" }] });
  await expect(sdk.getCrawlStatus(id)).rejects.toMatchObject({ status: 404, code: "job_not_found" });
  await expect(sdk.startBatchScrape([missingUrl, "a b"], { ignoreInvalidURLs: false })).rejects.toMatchObject({
    status: 400,
  });
});

test("a crawl applies its scope, patterns, limit and robots.txt", async () => {
  const paths = ["/docs/a", "/docs/b", "/docs/private", "/blog/c"];
  const routes = Object.fromEntries(paths.map((path) => [path, createLinkedPage(path)]));
  const { origin } = await serveRoutes({
    ...routes,
    "/docs/": createLinkedPage("Index", ...paths),
    "/robots.txt": { headers: {}, body: "User-agent: *\nDisallow: /docs/private" },
  });
  const { postJson, waitForJob, sdk } = await startTestServer();
  const crawl = async (options, version = "v2") => {
    const { body } = await postJson(`/${version}/crawl`, { url: `${origin}/docs/`, ...options });
    const job = await waitForJob(new URL(body.url).pathname);
    return {
      ...job,
      id: body.id,
      paths: listSourceUrls(job.data)
        .map((url) => url.slice(origin.length))
        .sort(),
    };
  };
  const job = await crawl({});
  expect(job.paths).toEqual(["/docs/", "/docs/a", "/docs/b"]);
  expect(job.warning).toBeUndefined();
  expect(await sdk.getCrawlErrors(job.id)).toEqual({ errors: [], robotsBlocked: [`${origin}/docs/private`] });
  expect((await crawl({ excludePaths: ["/[ab]$"], ignoreRobotsTxt: true })).paths).toEqual(["/docs/", "/docs/private"]);
  expect((await crawl({ allowBackwardLinks: true, includePaths: ["^/blog"] }, "v1")).paths).toEqual([
    "/blog/c",
    "/docs/",
  ]);
  expect(await crawl({ limit: 2 })).toMatchObject({ completed: 2, warning: expect.stringContaining("max_pages") });
  expect(await crawl({ url: `${origin}/missing/` })).toMatchObject({ success: true, status: "failed", data: [] });
});

test("cancelling stops the requests, keeps the documents, and erases the header values", async () => {
  const site = await serveDocsSite(20, 2);
  const { sdk, waitForJob, sendRequest, home } = await startTestServer();
  const { id } = await sdk.startCrawl(`${site.origin}/docs/`, { scrapeOptions: { headers: { cookie: "id=s3cret" } } });
  await waitForJob(`/v2/crawl/${id}`, (job) => job.completed === 3 && site.countHeld() === 4);
  const { crawls } = await sdk.getActiveCrawls();
  expect(crawls).toMatchObject([{ id, teamId: "local", url: `${site.origin}/docs/` }]);
  expect(JSON.stringify(crawls)).not.toContain("s3cret");
  const files = readdirSync(join(home, "server"))
    .filter((name) => name.startsWith("jobs"))
    .map((name) => join(home, "server", name));
  const hasSecret = () => files.some((file) => readFileSync(file).includes("s3cret"));
  expect(hasSecret()).toBe(true);
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600]);

  expect(await sdk.cancelCrawl(id)).toBe(true);
  await waitUntil(() => site.requests.slice(-4).every(({ socket }) => socket.destroyed));
  expect(await sdk.getCrawlStatus(id)).toMatchObject({ status: "cancelled", completed: 3, total: 3 });
  expect(hasSecret()).toBe(false);
  expect(await sendRequest("DELETE", `/v2/crawl/${id}`)).toMatchObject({ status: 409, body: { code: "job_finished" } });
});

test("a repeated idempotency key gives the same job, until that expires", async () => {
  const site = await serveDocsSite(1);
  const { sdk, waitForJob, getJson } = await startTestServer();
  const submit = async () => (await sdk.startBatchScrape(site.urls, { idempotencyKey: "order-1" })).id;
  const id = await submit();
  await waitForJob(`/v2/batch/scrape/${id}`);
  expect(await submit()).toBe(id);
  vi.setSystemTime(Date.now() + 25 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await getJson(`/v2/batch/scrape/${id}`)).code).toBe("job_not_found");
  expect(await submit()).not.toBe(id);
});

test.each(["completed", "cancelled"])("the watcher streams each document once, and ends as %s", async (status) => {
  const site = await serveDocsSite(4, 2);
  const { sdk, waitForJob, logs } = await startTestServer({ token: "s3cret" });
  const { id } = await sdk.startCrawl(`${site.origin}/docs/`);
  await waitForJob(`/v2/crawl/${id}`, ({ completed }) => completed === 3);
  const requestCount = logs.length;
  const watcher = sdk.watcher(id);
  const events = { document: [], done: [], error: [] };
  for (const name of Object.keys(events)) watcher.on(name, (event) => events[name].push(event));
  watcher.once("snapshot", () => (status === "completed" ? site.releasePages() : sdk.cancelCrawl(id)));
  await watcher.start();
  expect(events).toMatchObject({ done: [{ status }], error: [] });
  expect(events.document).toHaveLength(status === "completed" ? 5 : 3);
  // The SDK polls if the socket fails.
  expect(logs.slice(requestCount).filter(({ method }) => method === "GET")).toHaveLength(1);
});

test("webhooks arrive in order, signed, with their headers and metadata", async () => {
  const site = await serveDocsSite(2);
  const hook = await serveWebhook();
  const { sdk } = await startTestServer({ webhookSecret: "key" });
  const { id } = await sdk.startBatchScrape(site.urls, {
    webhook: { url: hook.url, headers: { "X-Team": "a" }, metadata: { run: "1" } },
  });
  await hook.waitForEnd();
  expect(hook.events.map(({ type, data }) => `${type} ${data.length}`)).toEqual(
    ["started 0", "page 1", "page 1", "completed 0"].map((event) => `batch_scrape.${event}`),
  );
  for (const event of hook.events) {
    const signature = `sha256=${createHmac("sha256", "key").update(event.body).digest("hex")}`;
    expect(event).toMatchObject({
      success: true,
      id,
      metadata: { run: "1" },
      headers: { "x-team": "a", "x-firecrawl-signature": signature },
    });
  }
});

test("a webhook event is retried in order after a 503, and not after a 400", async () => {
  const site = await serveDocsSite(1);
  const hook = await serveWebhook(400, 503);
  const { sdk } = await startTestServer();
  await sdk.startBatchScrape(site.urls, { webhook: hook.url });
  await hook.waitForEnd();
  expect(hook.events.map(({ type }) => type.split(".")[1])).toEqual(["started", "page", "page", "completed"]);
  expect(hook.events[2].body).toBe(hook.events[1].body);
});

test("a webhook's redirect is not followed, and does not fail the job", async () => {
  const site = await serveDocsSite(1);
  const hook = await serveRoutes({ "/": createRedirect("/next", 307) });
  const { sdk, logs } = await startTestServer();
  const { id } = await sdk.startCrawl(`${site.origin}/docs/`, { webhook: { url: hook.origin, events: ["completed"] } });
  await waitUntil(() => logs.some(({ event }) => event === "webhook_failed"));
  expect(hook.requests.map(({ url }) => url)).toEqual(["/"]);
  expect((await sdk.getCrawlStatus(id)).status).toBe("completed");
});

test.each([
  ["crawl", "SIGKILL"],
  ["batch/scrape", "SIGKILL"],
  ["crawl", "SIGTERM"],
])("a %s continues after %s, and fetches no stored page again", async (route, signal) => {
  const site = await serveDocsSite(12, 5);
  const hook = await serveWebhook();
  const home = createTempDirectory();
  const first = await spawnServer(home);
  const target = route === "crawl" ? { url: `${site.origin}/docs/` } : { urls: site.urls };
  const expectedUrls = route === "crawl" ? [target.url, ...site.urls] : site.urls;
  const { body } = await first.postJson(`/v2/${route}`, { ...target, webhook: hook.url });
  const path = `/v2/${route}/${body.id}`;
  const before = await first.waitForJob(path, ({ completed }) => completed === expectedUrls.length - 7);
  await first.kill(signal);
  site.releasePages();
  site.requests.length = 0;

  const after = await (await spawnServer(home)).waitForJob(path);
  expect(after.status).toBe("completed");
  expect(after.data.slice(0, before.completed)).toEqual(before.data);
  expect(listSourceUrls(after.data).sort()).toEqual(expectedUrls.toSorted());
  expect(site.requests.filter(({ url }) => listSourceUrls(before.data).includes(site.origin + url))).toEqual([]);
  await hook.waitForEnd();
  expect(new Set(listSourceUrls(hook.events.flatMap(({ data }) => data)))).toEqual(new Set(expectedUrls));
});

test("of two servers with one home, one runs a job, and the other takes over when it stops", async () => {
  const site = await serveDocsSite(3, 1);
  const first = await startTestServer();
  const { id } = await first.sdk.startBatchScrape(site.urls);
  await first.waitForJob(`/v2/batch/scrape/${id}`, ({ completed }) => completed === 1 && site.countHeld() === 2);
  const second = await startTestServer({ config: { home: first.home } });
  expect(await second.sdk.getBatchScrapeStatus(id)).toMatchObject({ status: "scraping", completed: 1, total: 3 });
  expect(site.requests).toHaveLength(3);
  await first.close();
  site.releasePages();
  expect(await second.waitForJob(`/v2/batch/scrape/${id}`)).toMatchObject({ status: "completed", completed: 3 });
});

test("a corrupt job file stops the start, and is left as it is", async () => {
  const { home, close } = await startTestServer();
  await close();
  const path = join(home, "server", "jobs.sqlite");
  writeFileSync(path, "not a database ".repeat(100));
  await expect(startTestServer({ config: { home } })).rejects.toMatchObject({
    code: "store_damaged",
    message: expect.stringContaining(path),
  });
  expect(readFileSync(path, "utf8")).toBe("not a database ".repeat(100));
});

import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createQueue, startWorker } from "@occam/queue";
import { expect, onTestFinished, vi } from "vitest";
import { createArticle } from "../support/pages.js";
import { waitForOutput } from "../support/redis.js";

export const resolveDistFile = (name) => new URL(`../../packages/queue/dist/${name}`, import.meta.url);
export const WORKER_PROGRAM = fileURLToPath(resolveDistFile("occam-worker.js"));

export const createUrls = (origin, count) => Array.from({ length: count }, (_, i) => `${origin}/${i}`);

/** A page that names its own path. */
export function sendPage(request, response) {
  response.setHeader("content-type", "text/html").end(createArticle(`<p>This is page ${request.url} of the site.</p>`));
}

/** Serves the pages `/0` to `/<pageCount - 1>`. Each links to the first page and to three others. */
export const createTreeSite = (pageCount) => (request, response) => {
  const firstChild = Number(request.url.slice(1)) * 3 + 1;
  const links = [0, firstChild, firstChild + 1, firstChild + 2]
    .filter((index) => index < pageCount)
    .map((index) => `<a href="/${index}">Part ${index}</a>`);
  response
    .setHeader("content-type", "text/html")
    .end(createArticle(`<p>This is page ${request.url} of the site. ${links.join(" ")}</p>`));
};

export const waitUntil = (check, timeout = 50_000) => vi.waitFor(check, { timeout, interval: 50 });

/** The status of a job, once it has finished. */
export function waitForJob(batches, jobId, timeout) {
  return waitUntil(async () => {
    const status = await batches.status(jobId);
    expect(status).toMatchObject({ state: expect.stringMatching(/done|failed/) });
    return status;
  }, timeout);
}

export async function fetchAllItems(batches, jobId) {
  await waitForJob(batches, jobId);
  const items = [];
  for (let cursor = 0; cursor !== undefined;) {
    const page = await batches.results(jobId, { cursor, limit: 200 });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

export const getResultCodes = (items) => items.map(({ result }) => (result.ok ? "ok" : result.failure.code));

export function createTestQueue(options) {
  const queue = createQueue(options);
  onTestFinished(() => queue.close());
  return queue;
}

export async function startTestWorker(options, config = {}) {
  const worker = await startWorker({ graceMs: 100, ...options, config: { allowPrivateUrls: true, ...config } });
  onTestFinished(() => worker.close());
  return worker;
}

export async function spawnWorker(redisUrl, ...flags) {
  const env = { ...process.env, OCCAM_REDIS_URL: redisUrl, OCCAM_ALLOW_PRIVATE_URLS: "1" };
  const child = spawn(process.execPath, [WORKER_PROGRAM, ...flags], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  return { child, output: await waitForOutput(child, /ready/) };
}

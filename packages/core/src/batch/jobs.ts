import { randomBytes } from "node:crypto";
import type { z } from "zod";
import { parseManifest } from "../crawl/manifest.js";
import { compileUrlPatterns } from "../crawl/url-patterns.js";
import { OccamError } from "../failure.js";
import { sha256 } from "../hash.js";
import { toSortedJson } from "../receipt/canonical-json.js";
import { assertNoConflicts } from "../shape/options.js";
import { parseUrl } from "../url.js";
import type { DistributedPlan } from "./distributed/types.js";
import type { resultsSchema, submitCrawlSchema, submitSchema } from "./schemas.js";
import type { BatchJob, BatchStore } from "./store.js";
import type { BatchProgress, BatchState } from "./types.js";

const MAX_ITEMS = 200;

type JobIdentity = Omit<BatchJob, "urls" | "options">;

export const clampItemLimit = (limit: number) => Math.min(MAX_ITEMS, Math.max(1, limit));

export async function submitJob(store: BatchStore, args: z.output<typeof submitSchema>, maxUrls: number) {
  const { urls: inputUrls, idempotencyKey, ...options } = args;
  assertNoConflicts(options);
  const urls = validateUrls(inputUrls, maxUrls);
  const { jobId, isNew } = await addJobOnce(urls, options, idempotencyKey, (job) =>
    store.add({ ...job, urls, options }),
  );
  const state = isNew ? "queued" : (await getJobStatus(store, jobId)).state;
  return { ok: true as const, jobId, acceptedCount: urls.length, state };
}

/** Rejects what `crawl` would reject before its first request, and then stores the job with `addJob`. */
export async function submitCrawlJob(
  args: z.output<typeof submitCrawlSchema>,
  addJob: (job: JobIdentity, plan: DistributedPlan) => ReturnType<BatchStore["add"]>,
) {
  const { url, idempotencyKey, ...options } = args;
  parseUrl(url);
  assertNoConflicts(options);
  await compileUrlPatterns(options);
  for (const name of ["previous", "resume"] as const) parseManifest(options[name] ?? [], name);
  return addJobOnce([url], options, idempotencyKey, (job) => addJob(job, { kind: "crawl", url: url.trim(), options }));
}

/** Throws if `idempotencyKey` belongs to a job with other `urls` or `options`. */
async function addJobOnce(
  urls: string[],
  options: object,
  idempotencyKey: string | undefined,
  addJob: (job: JobIdentity) => ReturnType<BatchStore["add"]>,
) {
  const fingerprint = sha256(JSON.stringify(urls) + toSortedJson(JSON.stringify(options)));
  const id = randomBytes(16).toString("hex");
  const job = await addJob({ id, fingerprint, idempotencyKey: idempotencyKey && sha256(idempotencyKey) });
  if (job.fingerprint !== fingerprint) {
    const message = "idempotencyKey: already used for a job with other URLs or options. Use a new key.";
    throw new OccamError("invalid_request", message, { reason: "idempotency_key_reused" });
  }
  return { jobId: job.id, isNew: job.id === id };
}

export async function getJobStatus(store: BatchStore, jobId: string) {
  const progress = await requireJob(jobId, () => store.getProgress(jobId));
  return { ok: true as const, jobId, state: getBatchState(progress), progress };
}

export async function getJobResults(store: BatchStore, { jobId, cursor, limit }: z.output<typeof resultsSchema>) {
  const page = await requireJob(jobId, () => store.getItems(jobId, cursor, clampItemLimit(limit)));
  const unfinishedIndex = page.items.indexOf(undefined);
  const items = page.items
    .slice(0, unfinishedIndex < 0 ? undefined : unfinishedIndex)
    .filter((item) => item !== undefined);
  const nextCursor = cursor + items.length;
  return { ok: true as const, jobId, items, ...(nextCursor < page.total && { nextCursor }) };
}

function validateUrls(urls: string[], maxUrls: number): string[] {
  if (urls.length === 0) throw new OccamError("invalid_request", "urls: expected at least 1 URL, received 0.");
  if (urls.length > maxUrls) {
    const message = `urls: expected at most ${maxUrls} URLs, received ${urls.length}. Split the job, or raise batchMaxUrls (maxUrls on a queue).`;
    throw new OccamError("invalid_request", message, { reason: "batch_urls" });
  }
  return urls.map((url, i) => {
    try {
      parseUrl(url);
      return url.trim();
    } catch (error) {
      throw new OccamError("invalid_request", `URL ${i + 1}: ${(error as OccamError).message}`);
    }
  });
}

export async function requireJob<T>(jobId: string, lookUp: () => Promise<T | undefined>): Promise<T> {
  const value = /^[0-9a-f]{32}$/.test(jobId) ? await lookUp() : undefined;
  if (value) return value;
  throw new OccamError("job_not_found", "jobId: no job has this id. Its results may have expired.");
}

function getBatchState({ total, done, failed, running }: BatchProgress): BatchState {
  if (done + failed === total) return done > 0 ? "done" : "failed";
  return done + failed + running > 0 ? "running" : "queued";
}

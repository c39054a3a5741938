import type { Batches } from "@occam/core";
import {
  clampItemLimit,
  createBatchMethod,
  OccamError,
  requireJob,
  resultsSchema,
  statusSchema,
  submitCrawlJob,
  submitCrawlSchema,
} from "@occam/core/operations";
import type { QueueCrawls } from "./crawl-types.js";
import type { QueueClient } from "./redis/client.js";
import { assertNoSecrets } from "./secrets.js";

/** `status` and `results` look for a crawl if `batches` has no job with the id. */
export function createCrawls(getClient: () => QueueClient, batches: Batches, resultTtlS: number): QueueCrawls {
  const withStore: QueueClient["withStore"] = (work) => getClient().withStore(work);
  const getCrawl = (jobId: string) =>
    requireJob(jobId, async () => {
      const job = await withStore((store) => store.getJob(jobId));
      if (job || !(await batches.status(jobId)).ok) return job;
      throw new OccamError("invalid_request", "jobId: expected the id of a crawl, received that of a batch.");
    });

  async function getStatus({ jobId }: { jobId: string }) {
    const { state, progress, report, failure } = await getCrawl(jobId);
    const outcome = report && { complete: report.complete, stopReason: report.stopReason };
    return { ok: true as const, jobId, state, progress, ...outcome, ...(failure && { error: failure }) };
  }

  const createListMethod = (list: "all" | "failures") =>
    createBatchMethod("jobId", resultsSchema, async ({ jobId, cursor, limit }) => {
      // Read before the items: a job that had ended by then has no later ones.
      const { endedAt, progress } = await getCrawl(jobId);
      const stored = await withStore((store) => store.readResults(jobId, list, cursor, clampItemLimit(limit)));
      const items = await Array.fromAsync(stored, ({ url, result }) => ({ url, result }));
      const nextCursor = cursor + items.length;
      const hasMore = !endedAt || nextCursor < (list === "all" ? progress.total : progress.failed);
      return { ok: true as const, jobId, items, ...(hasMore && { nextCursor }) };
    });

  const getCrawlStatus = createBatchMethod("jobId", statusSchema, getStatus);
  const getCrawlResults = createListMethod("all");
  return {
    crawl: createBatchMethod("url", submitCrawlSchema, async (args) => {
      const { jobId, isNew } = await submitCrawlJob(args, async (identity, plan) => {
        assertNoSecrets({ urls: [args.url], options: args });
        // No limit is set, so none is reached.
        return (await getClient().submitJob({ ...identity, plan, resultTtlS })) as { id: string; fingerprint: string };
      });
      return { ok: true as const, jobId, state: isNew ? ("queued" as const) : (await getCrawl(jobId)).state };
    }),
    async status(...args) {
      const result = await batches.status(...args);
      return isJobNotFound(result) ? getCrawlStatus(...args) : result;
    },
    async results(...args) {
      const result = await batches.results(...args);
      return isJobNotFound(result) ? getCrawlResults(...args) : result;
    },
    errors: createListMethod("failures"),
    summary: createBatchMethod("jobId", statusSchema, async ({ jobId }) => {
      const { state, report } = await getCrawl(jobId);
      if (!report) return { ok: true as const, jobId, state };
      const skipped = await requireJob(jobId, () => withStore((store) => store.getSummaryList(jobId, "skipped")));
      const manifest = await requireJob(jobId, () => withStore((store) => store.getSummaryList(jobId, "manifest")));
      return { ok: true as const, jobId, state, summary: { ...report, skipped, manifest } };
    }),
    cancel: createBatchMethod("jobId", statusSchema, async ({ jobId }) => {
      await getCrawl(jobId);
      await withStore((store) => store.endJob(jobId, { state: "cancelled" }));
      return getStatus({ jobId });
    }),
  };
}

const isJobNotFound = (result: { ok: true } | { ok: false; failure: { code: string } }) =>
  !result.ok && result.failure.code === "job_not_found";

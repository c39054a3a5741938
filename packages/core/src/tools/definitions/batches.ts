import { resultsSchema, statusSchema, submitSchema } from "../../batch/schemas.js";
import type { BatchItem } from "../../batch/types.js";
import { toInvalidArgumentsFailure } from "../../operations/operation.js";
import { shapeFields } from "../../shape/shape.js";
import { defineTool, FETCH_PARAMETERS, type ToolArguments, type ToolContext } from "../tool-definition.js";
import { formatFailedPage, formatPage } from "./format-page.js";

/** Reserved for an item's header and receipt. */
const ITEM_TOKENS = 200;

const common = { enabledBy: "batch", failureFormat: "error", stateful: true } as const;

async function submitBatch(args: ToolArguments, { batches, signal }: ToolContext) {
  const parsed = submitSchema.safeParse({ fitMarkdown: true, ...args });
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const { urls, ...options } = parsed.data;
  const job = await batches.submit(urls, { ...options, signal });
  return job.ok ? { ok: job.ok, job_id: job.jobId, accepted_count: job.acceptedCount, state: job.state } : job;
}

export const submitTool = defineTool(
  {
    schema: submitSchema.extend({
      maxTokens: shapeFields.maxTokens.meta({ toolDescription: "For each page; at least 128" }),
      fitMarkdown: shapeFields.fitMarkdown.meta({ toolDescription: "Default true" }),
    }),
    run: submitBatch,
  },
  {
    ...common,
    name: "occam_batch_submit",
    description: "Start reading many pages in the background. Returns a job_id.",
    writes: true,
    additive: true,
    parameters: [
      "urls",
      "focus_query",
      "max_tokens",
      "fit_markdown",
      "idempotency_key",
      "on_oversize",
      "playbook_policy",
      ...FETCH_PARAMETERS,
    ],
    // A stored result cannot be reshaped, so each page must fit in one answer of occam_batch_results.
    getCopyCount: () => 3,
    formatResult: (job) => [
      {
        header: [
          ["job_id", job.job_id],
          ["pages", job.accepted_count],
          ["next", "Call occam_batch_results."],
        ],
      },
    ],
  },
);

async function getBatchStatus({ jobId }: ToolArguments, { batches, signal }: ToolContext) {
  const job = await batches.status(jobId as string, { signal });
  return job.ok ? { ok: job.ok, job_id: job.jobId, state: job.state, progress: job.progress } : job;
}

export const statusTool = defineTool(
  { schema: statusSchema, run: getBatchStatus },
  {
    ...common,
    name: "occam_batch_status",
    description: "Say how far a batch has come.",
    parameters: ["job_id"],
    formatResult: ({ state, progress }) => [{ header: [["state", state], ...Object.entries(progress)] }],
  },
);

async function getBatchResults({ maxTokens, ...args }: ToolArguments, { batches, signal }: ToolContext) {
  const parsed = resultsSchema.safeParse(args);
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const { jobId, ...range } = parsed.data;
  const page = await batches.results(jobId, { ...range, signal });
  if (!page.ok) return page;

  let remainingTokens = Number(maxTokens);
  const items = page.items.map(toResultItem).filter(({ tokens_estimated }, i) => {
    remainingTokens -= tokens_estimated + ITEM_TOKENS;
    return remainingTokens >= 0 || i === 0;
  });
  const next = items.length < page.items.length ? range.cursor + items.length : page.nextCursor;
  return { ok: page.ok, job_id: page.jobId, items, next_cursor: next ?? null };
}

function toResultItem({ url, result }: BatchItem) {
  if (!result.ok) return { url, ok: result.ok, tokens_estimated: 0, failure: result.failure, receipt: result.receipt };
  const { ok, title, markdown, backend, partial, completeness, nextCursor, receipt } = result;
  const rest = { partial, completeness, next_cursor: nextCursor, receipt };
  return { url, ok, title, markdown, backend, tokens_estimated: receipt.tokensUsed, ...rest };
}

export const resultsTool = defineTool(
  { schema: resultsSchema.extend({ maxTokens: shapeFields.maxTokens }), run: getBatchResults },
  {
    ...common,
    name: "occam_batch_results",
    description: "Get the finished pages of a batch, in order, as many as fit in one answer.",
    parameters: ["job_id", "cursor", "limit"],
    getCopyCount: () => 2,
    formatResult: ({ items, next_cursor }) => [
      {
        header: [
          ["pages", items.length],
          ["next_cursor", next_cursor ?? undefined],
          [
            "next",
            next_cursor === null ? "These are the last." : "More are to come. Call again with next_cursor as cursor.",
          ],
        ],
      },
      ...items.map((item) => (item.ok ? formatPage(item.url, item) : formatFailedPage(item.url, item.failure))),
    ],
  },
);

import type { z } from "zod";
import { resolveSettings, type Settings } from "../../config.js";
import { type CrawlJob, fetchCrawlPage } from "../../crawl/fetch-page.js";
import { crawlSchema, pickPageArgs, transcodeManySchema } from "../../crawl/options.js";
import { RequestRunner } from "../../crawl/request-runner.js";
import { OccamError } from "../../failure.js";
import { type ClientContext, ResourceScope } from "../../pipeline/context.js";
import { transcodePage } from "../../pipeline/transcode-page.js";
import type { PipelineConfig, TranscodeResult, TranscodeSuccess } from "../../pipeline/types.js";
import { formatIssues } from "../../validation.js";
import { createBatchCoordinator, createCrawlCoordinator } from "./coordinators.js";
import type { DistributedPlan, JobEngine, PageFetcher } from "./types.js";

export function createJobEngine(config: Partial<Settings> & PipelineConfig): JobEngine {
  const scope = new ResourceScope();
  const context = { settings: resolveSettings(config), config, clientScope: scope, forkScope: scope };
  return {
    createCoordinator: (plan, channel, signal) =>
      plan.kind === "crawl"
        ? createCrawlCoordinator(context, parsePlan(context, crawlSchema, plan), channel, signal)
        : createBatchCoordinator(plan.urls, parsePlan(context, transcodeManySchema, plan), channel),
    createFetcher: (plan) => createPageFetcher(context, plan),
    close: () => scope.close(),
  };
}

/** A job can raise the worker's `hostThrottleMs`, but not lower it. */
function parsePlan<Schema extends typeof crawlSchema | typeof transcodeManySchema>(
  { settings }: ClientContext,
  schema: Schema,
  { kind: _, options, ...target }: DistributedPlan,
): z.output<Schema> {
  const { data, error } = schema.safeParse({ ...options, ...target }, { reportInput: true });
  if (error) throw new OccamError("invalid_arguments", formatIssues(error));
  return { ...data, hostThrottleMs: Math.max(data.hostThrottleMs ?? 0, settings.hostThrottleMs) } as z.output<Schema>;
}

function createPageFetcher(context: ClientContext<PipelineConfig>, plan: DistributedPlan): PageFetcher {
  const { kind } = plan;
  const args = parsePlan(context, kind === "crawl" ? crawlSchema : transcodeManySchema, plan);
  const pageArgs = pickPageArgs(args);
  const runner = new RequestRunner(context, args);
  return {
    maxRetries: runner.maxRetries,
    hostThrottleMs: runner.hostThrottleMs,
    async fetchPage({ id, url, previousEntry }, signal) {
      const job: CrawlJob = { url, previousEntry, links: [] };
      const outcome = await runner.runAttempt(url, signal, async (request, preferPool) =>
        kind === "crawl"
          ? fetchCrawlPage(request, job, pageArgs, preferPool)
          : { ok: true as const, result: await transcodePage(request, pageArgs, { preferPool }), revisit: undefined },
      );
      signal.throwIfAborted();
      const { result, revisit } = outcome.ok ? outcome : { result: outcome, revisit: undefined };
      const { links, hasTemporaryRedirect } = job;
      return { result, reply: { id, result: omitContent(result), revisit, links, hasTemporaryRedirect } };
    },
  };
}

/** Keeps what `ResultRecorder` and `createManifestEntry` read. */
function omitContent(result: TranscodeResult): TranscodeResult {
  if (!result.ok) return result;
  const { ok, url, title, contentHash, receipt, partial, agentHints } = result;
  return { ok, url, title, contentHash, receipt, partial, agentHints } as TranscodeSuccess;
}

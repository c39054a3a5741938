import type { CrawlSummary, Occam } from "@occam/core";
import type { JobPlan } from "../../firecrawl/job-requests.js";
import { createApiError } from "../../http/errors.js";
import { listRobotsErrors, toPageOutcome } from "../job-results.js";
import type { JobTables, PageRecord } from "./job-tables.js";

export interface JobRun {
  id: string;
  client: Occam;
  tables: JobTables;
  signal: AbortSignal;
  /** May throw, to stop the job. */
  savePage(record: PageRecord): Promise<void>;
}

/** Reads the pages of the job that have no stored result. Resolves to the summary, if the job is a crawl. */
export const runJob = (run: JobRun, plan: JobPlan): Promise<CrawlSummary | undefined> =>
  plan.kind === "batch" ? runBatch(run, plan) : runCrawl(run, plan);

async function runBatch(
  { id, client, tables, signal, savePage }: JobRun,
  { urls, options, document }: JobPlan & { kind: "batch" },
): Promise<undefined> {
  const storedKeys = new Set(tables.listPageKeys(id));
  const items = urls.map((url, index) => ({ url, key: `${index}` })).filter(({ key }) => !storedKeys.has(key));
  let pendingCount = items.length;
  for await (const result of client.transcodeMany(
    items.map(({ url }) => url),
    { ...options, signal },
  )) {
    const item = items[result.index ?? -1];
    if (item)
      await savePage({
        key: item.key,
        outcome: toPageOutcome(result, document, item.url),
        pendingCount: --pendingCount,
      });
    else if (!result.ok) throw createApiError(result);
  }
}

async function runCrawl(
  { id, client, tables, signal, savePage }: JobRun,
  { url, options, document }: JobPlan & { kind: "crawl" },
): Promise<CrawlSummary> {
  const crawl = client.crawl(url, { ...options, resume: tables.listManifestEntries(id), signal });
  for await (const result of crawl) {
    const { entry } = result;
    const outcome = toPageOutcome(result, document, result.url?.url ?? url);
    await savePage({
      key: entry?.url ?? URL.parse(result.url?.url ?? "")?.href ?? "",
      outcome,
      entry,
      pendingCount: crawl.progress().remaining,
    });
  }
  const summary = await crawl.summary;
  for (const error of listRobotsErrors(summary))
    await savePage({ key: error.url, outcome: { error }, pendingCount: 0 });
  return summary;
}

// Translates the client's results to what a `JobStore` keeps, whichever process produced them.
import { randomUUID } from "node:crypto";
import type { CrawlSummary, Failure, TranscodeResult } from "@occam/core";
import { stripUserinfo } from "@occam/core/operations";
import { buildDocument, type DocumentSpec } from "../firecrawl/document.js";
import type { JobStatus, PageError } from "./job-store.js";

export type PageOutcome = { document: string } | { error: PageError };

export interface JobEnd {
  status: Exclude<JobStatus, "scraping">;
  warning?: string;
}

/** A wall or an error page is never a document. */
export const toPageOutcome = (result: TranscodeResult, spec: DocumentSpec, requestedUrl: string): PageOutcome =>
  result.ok
    ? { document: JSON.stringify(buildDocument(result, spec, stripUserinfo(requestedUrl))) }
    : { error: createPageError(requestedUrl, result.failure) };

export const createPageError = (url: string, { code, message }: Pick<Failure, "code" | "message">): PageError => ({
  id: randomUUID(),
  timestamp: new Date().toISOString(),
  url: stripUserinfo(url),
  code,
  error: message,
});

/** A crawl skips these without a result. */
export const listRobotsErrors = ({ skipped }: Pick<CrawlSummary, "skipped">): PageError[] =>
  skipped
    .filter(({ reason }) => reason === "robots_disallowed")
    .map(({ url }) => createPageError(url, { code: "robots_disallowed", message: "robots.txt disallows this URL." }));

/** The end of a job that ran to completion. */
export function describeJobEnd(
  documentCount: number,
  summary?: Pick<CrawlSummary, "complete" | "stopReason" | "failed" | "partial" | "warnings">,
): JobEnd {
  if (documentCount === 0) return { status: "failed", warning: "No page was read. The job's /errors has the causes." };
  if (!summary || summary.complete) return { status: "completed" };
  const { stopReason, failed, partial, warnings } = summary;
  const warning = `crawl_incomplete: stopReason is ${stopReason}, with ${failed} failed and ${partial.length} partial pages.`;
  return { status: "completed", warning: [warning, ...warnings].join(" | ") };
}

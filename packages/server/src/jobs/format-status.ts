import { embedJson } from "../http/json.js";
import { type JobState, RETENTION_MS } from "./job-store.js";

/** Serializes Firecrawl's status reply. A failed job also has `success: true`, or the SDKs would poll it for ever. */
export function formatJobStatus(job: JobState, documents: readonly string[], next?: string): string {
  const { status, documentCount, pendingCount, warning, expiresAt = Date.now() + RETENTION_MS } = job;
  const counts = { completed: documentCount, total: documentCount + pendingCount, creditsUsed: 0 };
  const fields = { success: true, status, ...counts, expiresAt: new Date(expiresAt), next, warning };
  return embedJson(fields, "data", `[${documents}]`);
}

// `@occam/core/operations`: what a front end, such as the command line, needs beyond the client.

export { loadJobEngine } from "./batch/distributed/load-engine.js";
export type * from "./batch/distributed/types.js";
export { clampItemLimit, requireJob, submitCrawlJob } from "./batch/jobs.js";
export { resultsSchema, statusSchema, submitCrawlSchema } from "./batch/schemas.js";
export { type BatchJob, type BatchStore, IDEMPOTENCY_TTL_S } from "./batch/store.js";
export { readEnvironment, resolveServerSettings, resolveSettings, type ServerSettings } from "./config.js";
export { buildPageReport, type ReportedPage } from "./crawl/page-report.js";
export { compileUrlPatterns } from "./crawl/url-patterns.js";
export { createFailure, OccamError, toFailure } from "./failure.js";
export { ARCHIVE_MEDIA_TYPES } from "./formats/archive/detect-archive.js";
export { findBearerToken, isLoopbackHost, matchesToken } from "./net/inbound.js";
export { createWebhookClient, type WebhookClient } from "./net/webhook-client.js";
export { createBatches, createBatchMethod } from "./operations/batches.js";
export { type OperationInfo, operations } from "./operations/table.js";
export type { HostRateLimiter } from "./scheduling/host-rate-limiter.js";
export { DEFAULT_RETRIES, getHostPauseMs, getRetryDelayMs } from "./scheduling/retry.js";
export { Semaphore } from "./scheduling/semaphore.js";
export { normalizeHeaders } from "./sessions/headers.js";
export { stripUserinfo } from "./url.js";
export { formatIssues, parseIntegerFlag } from "./validation.js";

import { createHmac } from "node:crypto";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { WebhookClient } from "@occam/core/operations";
import type { JobKind } from "../firecrawl/job-requests.js";
import type { WebhookEvent } from "../firecrawl/webhook.js";
import { toApiError } from "../http/errors.js";
import { embedJson } from "../http/json.js";
import type { Telemetry } from "../http/telemetry.js";
import { followJob } from "./follow-job.js";
import { getExistingJob, type JobStore, type WebhookTask } from "./job-store.js";

const CLAIM_INTERVAL_MS = 3000;
/** The backoff before each retry. The job's later events wait, which keeps them in order. */
const RETRY_DELAYS_MS = [1000, 5000, 30_000, 120_000, 300_000];
const TRANSIENT_FAILURE = /^(?:timeout|network_error|dns_error|http_(?:408|429|5\d\d))$/;
/** After this many consecutive failures, `page` events are dropped for `SUSPEND_MS`, so that the backlog is bounded. */
const MAX_FAILURES = 10;
const SUSPEND_MS = 60_000;

/** Delivers each job's events in order. Progress is stored, so a restart repeats at most one event. */
export class WebhookDispatcher {
  readonly #deliveries = new Map<string, Promise<void>>();
  readonly #abortController = new AbortController();
  readonly #timer = setInterval(() => void this.startDeliveries(), CLAIM_INTERVAL_MS).unref();
  readonly #counter;

  constructor(
    private readonly store: JobStore,
    private readonly client: WebhookClient,
    private readonly telemetry: Telemetry,
    private readonly secret: string | undefined,
  ) {
    this.#counter = telemetry.addCounter("occam_webhook_deliveries_total", "Webhook deliveries.", ["outcome"]);
  }

  async startDeliveries(): Promise<void> {
    // A delivery that ends during the claim must not start again from its stale task.
    const activeIds = new Set(this.#deliveries.keys());
    const tasks = await this.store.claimWebhooks().catch((error) => this.#logError(error));
    for (const task of tasks ?? []) {
      if (activeIds.has(task.jobId) || this.#abortController.signal.aborted) continue;
      void this.#deliveries.getOrInsertComputed(task.jobId, (jobId) =>
        this.#deliverEvents(task)
          .catch((error) => this.#logError(error, jobId))
          .finally(() => this.#deliveries.delete(jobId)),
      );
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#abortController.abort();
    await Promise.all(this.#deliveries.values());
    await this.client.close();
  }

  async #deliverEvents(task: WebhookTask): Promise<void> {
    const { store } = this;
    const { jobId, webhook } = task;
    const { kind } = await getExistingJob(store, jobId);
    let nextIndex = task.nextIndex ?? 0;
    let failureCount = 0;
    let suspendedUntil = 0;
    if (task.nextIndex === undefined) {
      await this.#sendEvent(task, kind, "started");
      await store.saveWebhookProgress(jobId, 0);
    }
    for await (const item of followJob(store, jobId, nextIndex, this.#abortController.signal)) {
      if (typeof item !== "string") {
        const isCompleted = item.status === "completed";
        const error = isCompleted ? undefined : (item.warning ?? "The job was cancelled.");
        await this.#sendEvent(task, kind, isCompleted ? "completed" : "failed", { error });
        return store.deleteWebhook(jobId);
      }
      nextIndex++;
      if (!webhook.events.includes("page") || performance.now() < suspendedUntil) {
        await setImmediate();
        continue;
      }
      // Once a page has exhausted its retries, the next ones get one attempt each until the endpoint recovers.
      const isDelivered = await this.#sendEvent(task, kind, "page", { document: item, retries: failureCount === 0 });
      failureCount = isDelivered ? 0 : failureCount + 1;
      if (failureCount >= MAX_FAILURES) suspendedUntil = performance.now() + SUSPEND_MS;
      await store.saveWebhookProgress(jobId, nextIndex);
    }
  }

  /** Resolves to false if the delivery failed. Rejects only when the dispatcher closes. */
  async #sendEvent(
    { jobId, webhook }: WebhookTask,
    kind: JobKind,
    event: WebhookEvent,
    { document = "", error, retries = true }: { document?: string; error?: string; retries?: boolean } = {},
  ): Promise<boolean> {
    if (!webhook.events.includes(event)) return true;
    const { signal } = this.#abortController;
    const type = `${kind === "crawl" ? "crawl" : "batch_scrape"}.${event}`;
    const body = embedJson(
      { success: !error, type, id: jobId, metadata: webhook.metadata, error },
      "data",
      `[${document}]`,
    );
    const signature = this.secret && `sha256=${createHmac("sha256", this.secret).update(body).digest("hex")}`;
    const headers = { ...webhook.headers, ...(signature && { "x-firecrawl-signature": signature }) };
    for (let attempt = 0; ; attempt++) {
      const code = await this.client.postJson(webhook.url, body, headers, signal).then(
        (status) => (status < 300 ? undefined : `http_${status}`),
        (cause) => toApiError(cause).code,
      );
      if (code) signal.throwIfAborted();
      const retryDelayMs = code && retries && TRANSIENT_FAILURE.test(code) ? RETRY_DELAYS_MS[attempt] : undefined;
      this.#counter.inc({ outcome: retryDelayMs ? "retried" : code ? "failed" : "delivered" });
      if (code) this.telemetry.log({ event: "webhook_failed", jobId, type, code, retryDelayMs });
      if (!retryDelayMs) return !code;
      await setTimeout(retryDelayMs, undefined, { signal });
    }
  }

  #logError(error: unknown, jobId?: string): void {
    if (!this.#abortController.signal.aborted)
      this.telemetry.log({ event: "webhook_failed", jobId, code: toApiError(error).code });
  }
}

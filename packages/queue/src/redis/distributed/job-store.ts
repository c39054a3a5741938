import type { BatchProgress, BatchState, CrawlResult, CrawlSummary, Failure } from "@occam/core";
import type { AcceptedPage, DistributedPlan } from "@occam/core/operations";
import type { Redis } from "ioredis";
import { compressJson, decompressJson } from "../compressed-json.js";
import { defineScripts, getJobKeyPrefix, type ScriptRunner } from "./scripts.js";

/** Bounds one reply of Redis, in compressed bytes. */
const MAX_READ_BYTES = 16 << 20;

/** The limits apply to all jobs of the queue together. */
export interface JobLimits {
  maxActiveJobs?: number;
  maxStoredBytes?: number;
}

export interface NewJob extends JobLimits {
  id: string;
  /** Deleted when the job ends, so it may contain secrets. */
  plan: DistributedPlan;
  resultTtlS: number;
  fingerprint?: string;
  idempotencyKey?: string;
  /** The submitter's own data, which is kept as long as the results. */
  metadata?: object;
  /** Kept until `deleteWebhook`. */
  webhook?: object;
}

/** A crawl's summary without its long lists. */
export type CrawlReport = Omit<CrawlSummary, "skipped" | "manifest">;

export interface StoredJob<Metadata = object> {
  kind: DistributedPlan["kind"];
  state: BatchState;
  progress: BatchProgress;
  metadata: Metadata;
  /** In epoch milliseconds. */
  endedAt?: number;
  report?: CrawlReport;
  /** Why the job could not continue. */
  failure?: Failure;
}

export interface ResultFields extends Pick<AcceptedPage, "url" | "crawlFields"> {
  storedAt: string;
}

export interface StoredResult extends Omit<ResultFields, "crawlFields"> {
  result: CrawlResult;
}

export interface JobEnd {
  state: "done" | "failed" | "cancelled";
  summary?: CrawlSummary;
  failure?: Failure;
  /** The job stays active if it has fewer results. */
  minResultCount?: number;
}

/** Jobs that have a coordinator, and results in append-only order: every crawl, and the batches of a server. */
export class DistributedJobStore {
  readonly runScript: ScriptRunner;
  readonly #prefix: string;

  constructor(
    readonly redis: Redis,
    name: string,
  ) {
    this.#prefix = getJobKeyPrefix(name);
    this.runScript = defineScripts(redis, name);
  }

  getKey = (id: string, suffix?: string) => this.#prefix + id + (suffix ? `:${suffix}` : "");

  /** Returns `job` or the job with the same idempotency key, or else the name of the limit that is reached. */
  async createJob(job: NewJob): Promise<{ id: string; fingerprint: string } | keyof JobLimits> {
    const { id, plan, resultTtlS, fingerprint = "", idempotencyKey = "", metadata = {}, webhook } = job;
    const { maxActiveJobs = Number.MAX_SAFE_INTEGER, maxStoredBytes = Number.MAX_SAFE_INTEGER } = job;
    const fields = {
      kind: plan.kind,
      plan: JSON.stringify(plan),
      remaining: plan.kind === "batch" ? plan.urls.length : 1,
      resultTtlS,
      metadata: JSON.stringify(metadata),
      ...(webhook && { webhook: JSON.stringify(webhook) }),
    };
    const args = [idempotencyKey, fingerprint, maxActiveJobs, maxStoredBytes, ...Object.entries(fields).flat()];
    const reply = await this.runScript<Buffer | Buffer[]>("createJob", id, ...args);
    return Array.isArray(reply) ? { id: `${reply[0]}`, fingerprint: `${reply[1]}` } : (`${reply}` as keyof JobLimits);
  }

  async getJob<Metadata = object>(id: string): Promise<StoredJob<Metadata> | undefined> {
    // Any other text could name another key of the queue.
    if (!/^[\da-f-]{32,36}$/.test(id)) return undefined;
    const names = ["kind", "status", "done", "failed", "remaining", "metadata", "endedAt", "report", "failure"];
    const [[kind, state, ...values], requestCount] = await Promise.all([
      this.redis.hmget(this.getKey(id), ...names),
      this.redis.hlen(this.getKey(id, "requests")),
    ]);
    if (!kind) return undefined;
    const [done, failed, remaining, metadata, endedAt, report, failure] = values.map((value) =>
      value ? JSON.parse(value) : undefined,
    );
    const progress = { total: done + failed + remaining, done, failed, running: Math.min(requestCount, remaining) };
    return { kind, state, progress, metadata, endedAt, report, failure } as StoredJob<Metadata>;
  }

  /** Undefined once the job has ended. */
  async getPlan(id: string): Promise<DistributedPlan | undefined> {
    const plan = await this.redis.hget(this.getKey(id), "plan");
    return plan ? JSON.parse(plan) : undefined;
  }

  /** Undefined unless the job is a crawl that ran to its end. */
  async getSummaryList<Name extends "skipped" | "manifest">(
    id: string,
    name: Name,
  ): Promise<CrawlSummary[Name] | undefined> {
    const compressed = await this.redis.hgetBuffer(this.getKey(id), name);
    return compressed ? decompressJson(compressed) : undefined;
  }

  /** The unfinished jobs, oldest first. */
  async listActiveJobs<Metadata = object>(): Promise<{ id: string; metadata: Metadata }[]> {
    const jobs = await this.runScript<Buffer[][]>("listActiveJobs", "");
    return jobs.map(([id, metadata]) => ({ id: `${id}`, metadata: JSON.parse(`${metadata}`) }));
  }

  /** Yields up to `maxCount` results from position `start` of `list`. Large results may end it early, but not before the first. */
  async readResults(
    id: string,
    list: "all" | "pages" | "failures",
    start: number,
    maxCount: number,
  ): Promise<AsyncIterable<StoredResult>> {
    const rows = await this.runScript<[Buffer, Buffer][]>("readResults", id, list, start, maxCount, MAX_READ_BYTES);
    // Decompressed on demand, so that a caller with a size limit does not hold more than it returns.
    return (async function* () {
      for (const [result, fields] of rows) {
        const [page, { crawlFields, ...stored }] = await Promise.all([
          decompressJson<CrawlResult>(result),
          decompressJson<ResultFields>(fields),
        ]);
        yield { ...stored, result: { ...page, ...crawlFields } };
      }
    })();
  }

  /** `done` is stored as `failed` if no page was read. */
  async endJob(id: string, { state, summary, failure, minResultCount = 0 }: JobEnd) {
    const fields: (string | Buffer)[] = failure ? ["failure", JSON.stringify(failure)] : [];
    if (summary) {
      const { skipped, manifest, ...report } = summary;
      fields.push(
        "report",
        JSON.stringify(report),
        "skipped",
        await compressJson(skipped),
        "manifest",
        await compressJson(manifest),
      );
    }
    const reply = await this.runScript<Buffer>("endJob", id, state, minResultCount, ...fields);
    return `${reply}` as "ended" | "inactive" | "results_missing";
  }
}

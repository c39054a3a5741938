import type { BatchItem, BatchReadOptions } from "@occam/core";
import { type BatchJob, IDEMPOTENCY_TTL_S } from "@occam/core/operations";
import type { Redis } from "ioredis";
import { ABANDONED_AFTER_S, KEY_PREFIX } from "./address.js";
import { compressJson, decompressJson } from "./compressed-json.js";

const CHUNK_SIZE = 1000;

/** One URL of a job. */
export interface JobItem {
  batch: string;
  index: number;
  url: string;
}

/** Returns the existing job for the idempotency key, or assigns the key to the new job and returns nil. */
const CLAIM_KEY_SCRIPT = `
  local earlier = redis.call("GET", KEYS[1])
  local fingerprint = earlier and redis.call("HGET", ARGV[3] .. earlier, "fingerprint")
  if fingerprint then return {earlier, fingerprint} end
  redis.call("SET", KEYS[1], ARGV[1], "EX", ARGV[2])`;

const START_ITEM_SCRIPT = `
  if not redis.call("ZSCORE", KEYS[2], ARGV[1]) then return nil end
  redis.call("SADD", KEYS[3], ARGV[1])
  redis.call("EXPIRE", KEYS[3], ${ABANDONED_AFTER_S})
  return redis.call("HGET", KEYS[1], "options")`;

/** A URL may be fetched twice, but only the result that removes it from the pending set is stored and counted. */
const FINISH_ITEM_SCRIPT = `
  if not redis.call("ZSCORE", KEYS[2], ARGV[1]) then return end
  -- Redis checks maxmemory only at a script's first write, so the largest write comes first.
  redis.call("HSET", KEYS[1], ARGV[2], ARGV[3])
  redis.call("HINCRBY", KEYS[1], ARGV[4], 1)
  redis.call("ZREM", KEYS[2], ARGV[1])
  redis.call("SREM", KEYS[3], ARGV[1])
  local unfinished = redis.call("EXPIRE", KEYS[2], ${ABANDONED_AFTER_S}) == 1
  redis.call("EXPIRE", KEYS[1], unfinished and ${ABANDONED_AFTER_S} or redis.call("HGET", KEYS[1], "resultTtlS"))`;

/**
 * Jobs and their results in Redis. BullMQ only distributes tasks; this store is the source of truth for pending URLs.
 */
export class RedisJobStore {
  readonly #prefix: string;

  constructor(
    private readonly redis: Redis,
    name: string,
  ) {
    this.#prefix = `${KEY_PREFIX}:${name}:batch:`;
  }

  async createJob({ id, urls, options, fingerprint, idempotencyKey }: BatchJob, resultTtlS: number) {
    const [job, pending] = this.#getKeys(id);
    const fields = {
      total: urls.length,
      done: 0,
      failed: 0,
      options: JSON.stringify(options),
      fingerprint,
      resultTtlS,
    };
    const writes = this.redis.multi().hset(job, fields);
    for (let start = 0; start < urls.length; start += CHUNK_SIZE) {
      const members = urls
        .slice(start, start + CHUNK_SIZE)
        .flatMap((url, i) => [start + i, formatMember(start + i, url)]);
      writes.zadd(pending, ...members);
    }
    await writes.expire(job, ABANDONED_AFTER_S).expire(pending, ABANDONED_AFTER_S).exec();
    if (!idempotencyKey) return { id, fingerprint };

    const key = `${this.#prefix}key:${idempotencyKey}`;
    const existingJob = (await this.redis.eval(CLAIM_KEY_SCRIPT, 1, key, id, IDEMPOTENCY_TTL_S, this.#prefix)) as
      | [string, string]
      | null;
    if (!existingJob) return { id, fingerprint };
    await this.redis.unlink(job, pending);
    return { id: existingJob[0], fingerprint: existingJob[1] };
  }

  async getProgress(id: string) {
    const [job, , running] = this.#getKeys(id);
    const replies = await this.redis.multi().hmget(job, "total", "done", "failed").scard(running).exec();
    const [counts, inFlight] = (replies ?? []).map(([, reply]) => reply) as [(string | null)[], number];
    const [total, done = 0, failed = 0] = counts.map(Number);
    return total ? { total, done, failed, running: inFlight } : undefined;
  }

  async getItems(id: string, start: number, limit: number) {
    const indexes = Array.from({ length: limit }, (_, i) => String(start + i));
    const [total, ...compressed] = await this.redis.hmgetBuffer(this.#getKeys(id)[0], "total", ...indexes);
    if (!total) return undefined;
    const items = await Promise.all(compressed.map((item) => (item ? decompressJson<BatchItem>(item) : undefined)));
    return { total: Number(total.toString()), items };
  }

  /** Counts the URLs without a result; 0 for an expired job. */
  countPending(id: string): Promise<number> {
    return this.redis.zcard(this.#getKeys(id)[1]);
  }

  /** Yields the URLs without a result, in order, in chunks of `CHUNK_SIZE`. */
  async *scanPending(batch: string): AsyncGenerator<JobItem[]> {
    for (let from = 0; ;) {
      const members = await this.redis.zrangebyscore(this.#getKeys(batch)[1], from, "+inf", "LIMIT", 0, CHUNK_SIZE);
      const items = members.map((member) => parseMember(batch, member));
      const last = items.at(-1);
      if (!last) return;
      yield items;
      from = last.index + 1;
    }
  }

  /** Marks the item as running and returns the job's options, or undefined if it already has a result. */
  async startItem({ batch, index, url }: JobItem): Promise<BatchReadOptions | undefined> {
    const options = await this.redis.eval(START_ITEM_SCRIPT, 3, ...this.#getKeys(batch), formatMember(index, url));
    return typeof options === "string" ? JSON.parse(options) : undefined;
  }

  async releaseItem({ batch, index, url }: JobItem): Promise<void> {
    await this.redis.srem(this.#getKeys(batch)[2], formatMember(index, url));
  }

  async finishItem({ batch, index, url }: JobItem, result: BatchItem["result"]): Promise<void> {
    const compressed = await compressJson({ url, result });
    const counterField = result.ok ? "done" : "failed";
    await this.redis.eval(
      FINISH_ITEM_SCRIPT,
      3,
      ...this.#getKeys(batch),
      formatMember(index, url),
      index,
      compressed,
      counterField,
    );
  }

  #getKeys(id: string): [job: string, pending: string, running: string] {
    const job = this.#prefix + id;
    return [job, `${job}:pending`, `${job}:running`];
  }
}

const formatMember = (index: number, url: string) => `${index} ${url}`;

function parseMember(batch: string, member: string): JobItem {
  const space = member.indexOf(" ");
  return { batch, index: Number(member.slice(0, space)), url: member.slice(space + 1) };
}

// Each script is atomic, and repeating one changes nothing, because commands are sent again after a reconnection.
//
// Keys under `occam1:<name>:job:`
//   active, expiry   sorted sets of job ids, by creation time and by expiry time
//   sizes            hash: the bytes of each job's results, and their `total`
//   webhooks         set of the job ids that have undelivered events
//   <id>             hash: status, counts, plan and summary
//   <id>:results     hash: the worker's result at `<index>`, and the coordinator's fields at `<index>:fields`
//   <id>:pages, <id>:failures   lists of result indexes
// and, only until the job ends:
//   <id>:requests    hash: the pages that are assigned to workers
//   <id>:replies     list: the workers' replies, from which a coordinator restores the frontier
//   <id>:replied     set of the request ids in that list
//   <id>:staged      hash: the results that the coordinator has not accepted
//   <id>:inputs      hash: the coordinator's other inputs, such as the sitemap's URLs
import { IDEMPOTENCY_TTL_S } from "@occam/core/operations";
import type { Redis } from "ioredis";
import { ABANDONED_AFTER_S, KEY_PREFIX } from "../address.js";

export const getJobKeyPrefix = (name: string) => `${KEY_PREFIX}:${name}:job:`;

const PRELUDE = `
  local prefix, id = table.remove(ARGV, 1), table.remove(ARGV, 1)
  local job = prefix .. id
  local workingKeys = {":requests", ":replies", ":replied", ":staged", ":inputs"}
  local time = redis.call("TIME")
  local nowMs = time[1] * 1000 + math.floor(time[2] / 1000)
  local function isActive() return redis.call("HEXISTS", job, "plan") == 1 end
  local function setExpiry(ttlS)
    for _, suffix in ipairs({"", ":results", ":pages", ":failures", unpack(workingKeys)}) do
      redis.call("EXPIRE", job .. suffix, ttlS)
    end
    redis.call("ZADD", prefix .. "expiry", nowMs + ttlS * 1000, id)
  end
  local function isStorageFull(maxBytes)
    for _, expired in ipairs(redis.call("ZRANGEBYSCORE", prefix .. "expiry", 0, nowMs, "LIMIT", 0, 1000)) do
      local size = redis.call("HGET", prefix .. "sizes", expired)
      redis.call("ZREM", prefix .. "expiry", expired)
      if size then
        redis.call("HDEL", prefix .. "sizes", expired)
        redis.call("HINCRBY", prefix .. "sizes", "total", "-" .. size)
      end
    end
    return tonumber(redis.call("HGET", prefix .. "sizes", "total") or 0) >= tonumber(maxBytes)
  end`;

const SCRIPTS = {
  /** Returns the id and fingerprint of this job or of the one with its idempotency key, or the limit that is reached. */
  createJob: `
    local key, fingerprint, maxActiveJobs, maxStoredBytes = unpack(ARGV, 1, 4)
    local earlier = key ~= "" and redis.call("GET", prefix .. "key:" .. key)
    local earlierFingerprint = earlier and redis.call("HGET", prefix .. earlier, "fingerprint")
    if earlierFingerprint then return {earlier, earlierFingerprint} end
    if redis.call("ZCARD", prefix .. "active") >= tonumber(maxActiveJobs) then return "maxActiveJobs" end
    if isStorageFull(maxStoredBytes) then return "maxStoredBytes" end
    redis.call("HSET", job, "status", "queued", "done", 0, "failed", 0, "fingerprint", fingerprint,
      "maxStoredBytes", maxStoredBytes, unpack(ARGV, 5))
    redis.call("ZADD", prefix .. "active", nowMs, id)
    if redis.call("HEXISTS", job, "webhook") == 1 then redis.call("SADD", prefix .. "webhooks", id) end
    if key ~= "" then redis.call("SET", prefix .. "key:" .. key, id, "EX", ${IDEMPOTENCY_TTL_S}) end
    setExpiry(${ABANDONED_AFTER_S})
    return {id, fingerprint}`,

  listActiveJobs: `
    local jobs = {}
    for _, activeId in ipairs(redis.call("ZRANGE", prefix .. "active", 0, -1)) do
      local metadata = redis.call("HGET", prefix .. activeId, "metadata")
      if metadata then table.insert(jobs, {activeId, metadata}) else redis.call("ZREM", prefix .. "active", activeId) end
    end
    return jobs`,

  addRequests: `
    if not isActive() then return end
    redis.call("HSET", job, "status", "running", "remaining", ARGV[1])
    for i = 2, #ARGV, 2 do
      if redis.call("SISMEMBER", job .. ":replied", ARGV[i]) == 0 then
        redis.call("HSET", job .. ":requests", ARGV[i], ARGV[i + 1])
      end
    end
    redis.call("EXPIRE", job .. ":requests", redis.call("TTL", job))`,

  /** A page may be fetched twice, but only the reply that removes its request is stored. */
  addReply: `
    local requestId, reply, result = unpack(ARGV)
    if redis.call("HEXISTS", job .. ":requests", requestId) == 0 then return end
    -- Redis checks maxmemory only at a script's first write, so the largest write comes first.
    redis.call("HSET", job .. ":staged", requestId, result)
    redis.call("RPUSH", job .. ":replies", reply)
    redis.call("SADD", job .. ":replied", requestId)
    redis.call("HDEL", job .. ":requests", requestId)
    setExpiry(${ABANDONED_AFTER_S})
    redis.call("PUBLISH", prefix .. "changed", id)`,

  /** Returns the first value that was stored under the name. */
  saveInput: `
    if not isActive() then return ARGV[2] end
    redis.call("HSETNX", job .. ":inputs", ARGV[1], ARGV[2])
    setExpiry(${ABANDONED_AFTER_S})
    return redis.call("HGET", job .. ":inputs", ARGV[1])`,

  /** Moves a staged result to the end of the results. One that is no longer staged has been appended before. */
  appendResult: `
    local requestId, counter, fields, remaining = unpack(ARGV)
    local result = redis.call("HGET", job .. ":staged", requestId)
    if not result then return "known" end
    local done, failed, maxStoredBytes = unpack(redis.call("HMGET", job, "done", "failed", "maxStoredBytes"))
    if isStorageFull(maxStoredBytes) then return "full" end
    local index = done + failed
    redis.call("HSET", job .. ":results", index, result, index .. ":fields", fields)
    redis.call("RPUSH", job .. (counter == "done" and ":pages" or ":failures"), index)
    redis.call("HDEL", job .. ":staged", requestId)
    redis.call("HINCRBY", job, counter, 1)
    redis.call("HSET", job, "remaining", remaining)
    redis.call("HINCRBY", prefix .. "sizes", id, #result + #fields)
    redis.call("HINCRBY", prefix .. "sizes", "total", #result + #fields)
    setExpiry(${ABANDONED_AFTER_S})
    redis.call("PUBLISH", prefix .. "changed", id)
    return "appended"`,

  /** Deletes the plan and the requests, which may contain secrets. Deleting first also works on a full Redis. */
  endJob: `
    local status, minResultCount = unpack(ARGV, 1, 2)
    if not isActive() then return "inactive" end
    local done, failed, ttlS = unpack(redis.call("HMGET", job, "done", "failed", "resultTtlS"))
    if done + failed < tonumber(minResultCount) then return "results_missing" end
    redis.call("HDEL", job, "plan")
    for _, suffix in ipairs(workingKeys) do redis.call("UNLINK", job .. suffix) end
    if status == "done" and done == "0" then status = "failed" end
    redis.call("HSET", job, "status", status, "remaining", 0, "endedAt", nowMs, unpack(ARGV, 3))
    redis.call("ZREM", prefix .. "active", id)
    setExpiry(ttlS)
    redis.call("PUBLISH", prefix .. "ended", id)
    return "ended"`,

  /** Returns result and fields in turn, from a list of indexes or else by index. */
  readResults: `
    local list, start, maxCount, maxBytes = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
    local indexes = list ~= "all" and redis.call("LRANGE", job .. ":" .. list, ARGV[2], string.format("%d", start + maxCount - 1))
    local values, byteCount = {}, 0
    for i = 1, indexes and #indexes or maxCount do
      local index = indexes and indexes[i] or start + i - 1
      local result, fields = unpack(redis.call("HMGET", job .. ":results", index, index .. ":fields"))
      if not result or byteCount >= maxBytes then break end
      table.insert(values, {result, fields})
      byteCount = byteCount + #result
    end
    return values`,

  /** Takes or renews the lease of each webhook that no other owner holds. The owner is passed as the id. */
  claimWebhooks: `
    local claimed = {}
    for _, jobId in ipairs(redis.call("SMEMBERS", prefix .. "webhooks")) do
      local webhook, nextIndex = unpack(redis.call("HMGET", prefix .. jobId, "webhook", "webhookIndex"))
      local lease = prefix .. jobId .. ":lease"
      if not webhook then
        redis.call("SREM", prefix .. "webhooks", jobId)
      elseif (redis.call("GET", lease) or id) == id then
        redis.call("SET", lease, id, "PX", ARGV[1])
        table.insert(claimed, {jobId, webhook, nextIndex})
      end
    end
    return claimed`,

  saveWebhookProgress: `
    if redis.call("GET", job .. ":lease") ~= ARGV[1] or redis.call("HEXISTS", job, "webhook") == 0 then return 0 end
    redis.call("HSET", job, "webhookIndex", ARGV[2])
    return 1`,

  deleteWebhook: `
    redis.call("HDEL", job, "webhook", "webhookIndex")
    redis.call("DEL", job .. ":lease")
    redis.call("SREM", prefix .. "webhooks", id)`,
};

type ScriptArgument = string | number | Buffer;
type ScriptCommand = (...args: ScriptArgument[]) => Promise<unknown>;

/** Strings in the reply are buffers. */
export type ScriptRunner = <Reply = void>(
  name: keyof typeof SCRIPTS,
  id: string,
  ...args: ScriptArgument[]
) => Promise<Reply>;

/** Defined commands are sent by their hash. */
export function defineScripts(redis: Redis, queueName: string): ScriptRunner {
  for (const [name, body] of Object.entries(SCRIPTS))
    redis.defineCommand(name, { numberOfKeys: 0, lua: PRELUDE + body });
  const commands = redis as unknown as Record<`${keyof typeof SCRIPTS}Buffer`, ScriptCommand>;
  return (name, ...args) => commands[`${name}Buffer`](getJobKeyPrefix(queueName), ...args) as Promise<never>;
}

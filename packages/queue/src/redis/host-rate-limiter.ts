import { setTimeout as sleep } from "node:timers/promises";
import type { HostRateLimiter } from "@occam/core/operations";
import { KEY_PREFIX } from "./address.js";

/** The key's value is the last interval, and its TTL is the remaining wait, so only the clock of Redis is used. */
const ACQUIRE_SCRIPT = `
  local waitMs = redis.call("PTTL", KEYS[1])
  if waitMs >= 0 then return waitMs + 1 end
  if ARGV[1] ~= "0" then redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[1]) end
  return 0`;

const PAUSE_SCRIPT = `if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[1]) then redis.call("SET", KEYS[1], 0, "PX", ARGV[1]) end`;

/** The second key expires at the end of the last reserved interval. */
const RESERVE_SCRIPT = `
  local waitMs = math.max(0, redis.call("PTTL", KEYS[1]), redis.call("PTTL", KEYS[2]))
  local intervalMs = math.max(ARGV[1], redis.call("GET", KEYS[1]) or 0)
  if intervalMs > 0 then redis.call("SET", KEYS[2], 1, "PX", string.format("%d", waitMs + intervalMs)) end
  return waitMs`;

export interface LimiterCommands {
  eval(script: string, keyCount: number, ...args: (string | number)[]): Promise<unknown>;
  pttl(key: string): Promise<number>;
}

/** A rate limiter shared by all workers on one Redis, across queues. */
export class RedisHostRateLimiter implements HostRateLimiter {
  constructor(private readonly redis: LimiterCommands) {}

  async acquire(url: URL, intervalMs: number, signal?: AbortSignal): Promise<void> {
    for (;;) {
      const waitMs = Number(await this.redis.eval(ACQUIRE_SCRIPT, 1, getHostKey(url), Math.ceil(intervalMs)));
      if (waitMs === 0) return;
      await sleep(waitMs, undefined, { signal });
    }
  }

  async pauseHost(url: URL, durationMs: number): Promise<void> {
    await this.redis.eval(PAUSE_SCRIPT, 1, getHostKey(url), Math.ceil(durationMs));
  }

  async getWaitMs(url: URL): Promise<number> {
    return Math.max(0, await this.redis.pttl(getHostKey(url)));
  }

  /** Reserves a position in the host's queue and returns the estimated wait. Only `acquire` enforces the interval. */
  async reserveSlot(url: URL, intervalMs: number): Promise<number> {
    return Number(
      await this.redis.eval(RESERVE_SCRIPT, 2, getHostKey(url), `${getHostKey(url)}/line`, Math.ceil(intervalMs)),
    );
  }
}

const getHostKey = ({ host }: URL) => `${KEY_PREFIX}/host/${host}`;

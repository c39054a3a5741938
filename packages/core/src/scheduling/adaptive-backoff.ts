import { LRUCache } from "lru-cache";
import type { Failure } from "../failure.js";
import type { MemoryHostRateLimiter } from "./host-rate-limiter.js";
import { getHostPauseMs, MAX_WAIT_MS } from "./retry.js";

const INITIAL_INTERVAL_MS = 100;
const MAX_INTERVAL_MS = 5000;
const DECAY_FACTOR = 0.9;

/**
 * Per-host backoff. A 429 or `Retry-After` pauses the host and doubles `intervalMs`, up to 5,000; any other result
 * multiplies it by 0.9.
 */
export class AdaptiveBackoff {
  readonly #stateByHost = new LRUCache<string, { intervalMs: number; increasedAt: number }>({ max: 1000 });

  constructor(private readonly rateLimiter: MemoryHostRateLimiter) {}

  getIntervalMs(url: URL): number {
    return this.#stateByHost.get(url.host)?.intervalMs ?? 0;
  }

  /** Returns 0 above `MAX_WAIT_MS`, so that the request starts and fails at once with the reason `crawl_delay`. */
  getWaitMs(url: URL): number {
    const waitMs = this.rateLimiter.getWaitMs(url);
    return waitMs > MAX_WAIT_MS ? 0 : waitMs;
  }

  recordResult(url: URL, startedAt: number, failure?: Failure): void {
    const state = this.#stateByHost.get(url.host);
    const pauseMs = failure && getHostPauseMs(failure);
    if (!pauseMs) {
      if (state) state.intervalMs = state.intervalMs > INITIAL_INTERVAL_MS / 10 ? state.intervalMs * DECAY_FACTOR : 0;
      return;
    }
    this.rateLimiter.pauseHost(url, pauseMs);
    // Requests that were in flight together double the interval only once.
    if (state && startedAt < state.increasedAt) return;
    const intervalMs = Math.min(MAX_INTERVAL_MS, Math.max(INITIAL_INTERVAL_MS, 2 * (state?.intervalMs ?? 0)));
    this.#stateByHost.set(url.host, { intervalMs, increasedAt: performance.now() });
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";

/** Enforces a minimum interval between requests to one `host:port`. */
export interface HostRateLimiter {
  /** Waits until the host is available, then pauses it for `intervalMs`. An aborted call consumes no interval. */
  acquire(url: URL, intervalMs: number, signal?: AbortSignal): Promise<void>;
  /** Blocks requests to the host for `durationMs`, unless it is already paused for longer. */
  pauseHost(url: URL, durationMs: number): void | Promise<void>;
  getWaitMs(url: URL): number | Promise<number>;
}

export class MemoryHostRateLimiter implements HostRateLimiter {
  readonly #availableAt = new LRUCache<string, number>({ max: 10_000 });

  async acquire(url: URL, intervalMs: number, signal?: AbortSignal): Promise<void> {
    while (this.getWaitMs(url) > 0) await sleep(Math.ceil(this.getWaitMs(url)), undefined, { signal });
    if (intervalMs > 0) this.pauseHost(url, intervalMs);
  }

  pauseHost(url: URL, durationMs: number): void {
    this.#availableAt.set(url.host, performance.now() + Math.max(durationMs, this.getWaitMs(url)));
  }

  getWaitMs(url: URL): number {
    return Math.max(0, (this.#availableAt.get(url.host) ?? 0) - performance.now());
  }
}

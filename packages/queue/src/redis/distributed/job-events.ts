import { Redis } from "ioredis";
import type { Address } from "../address.js";
import { getJobKeyPrefix } from "./scripts.js";

/** Messages are lost during an outage, so waiters also wake at this interval. */
const POLL_MS = 1000;

/** Subscribes to the changes of a queue's distributed jobs, on a connection of its own. */
export class JobEvents {
  readonly #redis: Redis;
  readonly #waiters = new Map<string, PromiseWithResolvers<void>>();
  readonly #timer = setInterval(() => this.#notifyAllWaiters(), POLL_MS).unref();

  constructor({ redisUrl, name }: Address, onJobEnd: (id: string) => void = () => {}) {
    const endChannel = `${getJobKeyPrefix(name)}ended`;
    this.#redis = new Redis(redisUrl, { maxRetriesPerRequest: null, disconnectTimeout: 0 });
    // The owner's main connection reports the same errors.
    this.#redis.on("error", () => {});
    this.#redis.on("message", (channel, id) => {
      if (channel === endChannel) onJobEnd(id);
      this.#notifyWaiters(id);
    });
    this.#redis.subscribe(endChannel, `${getJobKeyPrefix(name)}changed`).catch(() => {});
  }

  /** Resolves when the job may have changed, and after a second at the latest. */
  waitForChange(id: string): Promise<void> {
    return this.#waiters.getOrInsertComputed(id, () => Promise.withResolvers()).promise;
  }

  close(): void {
    clearInterval(this.#timer);
    this.#redis.disconnect();
    this.#notifyAllWaiters();
  }

  #notifyAllWaiters(): void {
    for (const id of this.#waiters.keys()) this.#notifyWaiters(id);
  }

  #notifyWaiters(id: string): void {
    this.#waiters.get(id)?.resolve();
    this.#waiters.delete(id);
  }
}

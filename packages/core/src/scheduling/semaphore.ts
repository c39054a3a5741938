import pLimit, { type LimitFunction } from "p-limit";
import { listenForAbort } from "./deadline.js";

/** A FIFO counting semaphore whose waiters can be aborted. */
export class Semaphore {
  readonly #limit: LimitFunction;

  constructor(slotCount: number) {
    this.#limit = pLimit(slotCount);
  }

  /**
   * Runs `work` when a slot is free. An abort while waiting rejects at once, and `work` never starts.
   * Once started, `work` must handle `signal` itself: it keeps the slot until it settles, cleanup included.
   */
  run<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const listener = listenForAbort(signal, reject);
      this.#limit(() => {
        listener?.[Symbol.dispose]();
        signal?.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
  }
}

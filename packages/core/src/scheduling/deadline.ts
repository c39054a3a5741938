import { addAbortListener } from "node:events";
import { OccamError } from "../failure.js";

/** A signal that aborts with a `timeout` error after `timeoutMs`, or when `parent` aborts. Declare it with `using`. */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  readonly #parentListener?: Disposable;
  #timer?: NodeJS.Timeout;
  #dueAt = 0;

  constructor(
    private readonly timeoutMs: number,
    private readonly label: string,
    parent?: AbortSignal,
  ) {
    // `AbortSignal.any` cannot be detached: a later abort of `parent` would destroy a socket that is back in the pool.
    this.#parentListener = listenForAbort(parent, (reason) => this.#controller.abort(reason));
    this.#startTimer(timeoutMs);
  }

  /** Excludes the time until `wait` settles from `timeoutMs`. */
  async pauseTimerDuring(wait: Promise<void>): Promise<void> {
    const remainingMs = this.#dueAt - performance.now();
    clearTimeout(this.#timer);
    await raceWithSignal(wait, this.signal);
    this.#startTimer(remainingMs);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#parentListener?.[Symbol.dispose]();
  }

  #startTimer(delayMs: number): void {
    this.#dueAt = performance.now() + delayMs;
    const createTimeoutError = () => new OccamError("timeout", `${this.label} took longer than ${this.timeoutMs} ms.`);
    this.#timer = setTimeout(() => this.#controller.abort(createTimeoutError()), Math.max(0, delayMs));
  }
}

/** Runs `work` with a signal that aborts after `timeoutMs`, and rejects then even if `work` ignores the signal. */
export async function withDeadline<T>(
  timeoutMs: number,
  label: string,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal, deadline: Deadline) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  using deadline = new Deadline(timeoutMs, label, parent);
  return await raceWithSignal(work(deadline.signal, deadline), deadline.signal);
}

/** Settles as `promise` does, or rejects with `signal.reason` as soon as `signal` aborts. */
export function raceWithSignal<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const listener = listenForAbort(signal, reject);
    void promise.then(resolve, reject).finally(() => listener?.[Symbol.dispose]());
  });
}

/** `addAbortListener` for an optional signal. If `signal` has already aborted, `onAbort` is called synchronously. */
export function listenForAbort(
  signal: AbortSignal | undefined,
  onAbort: (reason: unknown) => void,
): Disposable | undefined {
  if (!signal?.aborted) return signal && addAbortListener(signal, () => onAbort(signal.reason));
  onAbort(signal.reason);
  return undefined;
}

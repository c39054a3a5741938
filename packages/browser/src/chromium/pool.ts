import { type BrowserSettings, OccamError, raceWithSignal, Semaphore } from "@occam/core/backend";
import { Chromium } from "./chromium.js";

interface BrowserInstance {
  launched: Promise<Chromium>;
  chromium?: Chromium;
  requestCount: number;
  activeCount: number;
}

type BrowserTask<T> = (chromium: Chromium, signal: AbortSignal) => Promise<T>;

/** Shares one browser process among up to `maxParallel` concurrent requests. */
export class BrowserPool {
  readonly #semaphore: Semaphore;
  readonly #runs = new Set<Promise<unknown>>();
  readonly #closing = new Set<Promise<void>>();
  #closeController = new AbortController();
  #current?: BrowserInstance;
  #idleTimer?: NodeJS.Timeout;

  constructor(private readonly settings: BrowserSettings & { idleMs: number; recycleAfter: number }) {
    this.#semaphore = new Semaphore(settings.maxParallel);
  }

  /** `retries` is the number of times that `task` is run again after a browser crash. */
  async run<T>(parent: AbortSignal | undefined, retries: number, task: BrowserTask<T>): Promise<T> {
    parent?.throwIfAborted();
    const signal = AbortSignal.any([this.#closeController.signal, ...(parent ? [parent] : [])]);
    const running = this.#semaphore.run(() => this.#runWithRetry(signal, task, retries), signal);
    this.#runs.add(running);
    try {
      return await running;
    } finally {
      this.#runs.delete(running);
    }
  }

  async close(): Promise<void> {
    const closed = new OccamError("network_error", "The client was closed during the request.", { reason: "closed" });
    this.#closeController.abort(closed);
    this.#closeController = new AbortController();
    this.#retireInstance();
    await Promise.allSettled(this.#runs);
    await Promise.all(this.#closing);
  }

  async #runWithRetry<T>(signal: AbortSignal, task: BrowserTask<T>, retries: number): Promise<T> {
    const instance = this.#acquireInstance();
    try {
      return await task(await raceWithSignal(instance.launched, signal), signal);
    } catch (error) {
      signal.throwIfAborted();
      if (instance.chromium?.isUsable !== false) throw error;
      if (retries === 0) throw createCrashError();
    } finally {
      await this.#releaseInstance(instance, signal.aborted);
    }
    return this.#runWithRetry(signal, task, retries - 1);
  }

  #acquireInstance(): BrowserInstance {
    clearTimeout(this.#idleTimer);
    const { chromium, requestCount = 0 } = this.#current ?? {};
    if (chromium?.isUsable === false || requestCount >= this.settings.recycleAfter) this.#retireInstance();
    this.#current ??= this.#launchInstance();
    this.#current.requestCount++;
    this.#current.activeCount++;
    this.#current.chromium?.setKeepAlive(true);
    return this.#current;
  }

  #launchInstance(): BrowserInstance {
    const instance: BrowserInstance = {
      launched: Chromium.launchBrowser(this.settings),
      requestCount: 0,
      activeCount: 0,
    };
    instance.launched.then(
      (chromium) => {
        instance.chromium = chromium;
      },
      () => {
        // A failed launch is not cached, so a browser that is installed later is found.
        if (this.#current === instance) this.#current = undefined;
      },
    );
    return instance;
  }

  async #releaseInstance(instance: BrowserInstance, aborted: boolean): Promise<void> {
    if (--instance.activeCount > 0) return;
    // An abort of the only request often precedes process exit, so the browser is closed immediately.
    if (instance === this.#current && aborted && this.#runs.size <= 1) this.#current = undefined;
    if (instance !== this.#current) {
      const closing = this.#closeInstance(instance);
      return aborted && instance.chromium ? closing : undefined;
    }
    instance.chromium?.setKeepAlive(false);
    this.#idleTimer = setTimeout(() => this.#retireInstance(), this.settings.idleMs).unref();
  }

  /** The current instance accepts no new requests, and closes when `activeCount` reaches 0. */
  #retireInstance(): void {
    clearTimeout(this.#idleTimer);
    if (this.#current?.activeCount === 0) void this.#closeInstance(this.#current);
    this.#current = undefined;
  }

  #closeInstance({ launched }: BrowserInstance): Promise<void> {
    const closing: Promise<void> = launched
      .then((chromium) => chromium[Symbol.asyncDispose]())
      .catch(() => {})
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
    return closing;
  }
}

export const createCrashError = () =>
  new OccamError("render_error", "The browser crashed on this page.", { reason: "browser_crashed" });

import { setImmediate } from "node:timers/promises";

export type UrlIterable = Iterable<string | URL> | AsyncIterable<string | URL>;

export interface UrlSink {
  hasCapacity(): boolean;
  onItem(item: unknown, index: number): void;
  onEnd(): void;
}

/** Pulls from the caller's iterable on demand. An iterable that stalls or throws delays no result. */
export class UrlSource implements AsyncDisposable {
  done = false;
  /** Set if the iterable threw. */
  errorMessage?: string;
  readonly #items: AsyncGenerator<unknown>;
  #isPulling = false;
  #itemCount = 0;

  constructor(
    urls: UrlIterable,
    private readonly sink: UrlSink,
  ) {
    this.#items = (async function* () {
      for await (const url of urls) yield url;
    })();
  }

  async pullItems(): Promise<void> {
    if (this.#isPulling) return;
    this.#isPulling = true;
    try {
      while (!this.done && this.sink.hasCapacity()) {
        const { done, value } = await this.#items.next();
        if (done) this.#end();
        else if (!this.done) this.sink.onItem(value, this.#itemCount++);
      }
    } catch (error) {
      this.errorMessage = `the iterable threw after ${this.#itemCount} items, so any remaining URLs were not read. ${error}`;
      this.#end();
    }
    this.#isPulling = false;
  }

  /** An iterator with a pending `next()` cannot close until that settles, so its `return()` is not awaited. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.done = true;
    const closed = this.#items.return(undefined).catch(() => {});
    await (this.#isPulling ? setImmediate() : closed);
  }

  #end(): void {
    this.done = true;
    this.sink.onEnd();
  }
}

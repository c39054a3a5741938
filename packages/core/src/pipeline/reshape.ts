import { AsyncLocalStorage } from "node:async_hooks";

interface ShapedResult {
  /** The budget that the result was shaped with. */
  maxTokens: number | undefined;
  reshape(maxTokens: number): Promise<object>;
}

/** `results` is set only during `runOnce`: pooled sockets and threads keep the async context after the call. */
const activeCapture = new AsyncLocalStorage<{ results?: Map<unknown, ShapedResult> }>();

/** A crawl copies each page's result, but keeps the same `receipt` object. */
const getResultKey = (result: unknown): unknown => Object(result).receipt ?? result;

/** Records how to rebuild `result` from its fetched pages. Outside `runOnce` it does nothing, so no page is retained. */
export function registerReshape<T extends object>(
  result: T,
  maxTokens: number | undefined,
  reshape: (maxTokens: number) => Promise<T>,
): T {
  activeCapture.getStore()?.results?.set(getResultKey(result), { maxTokens, reshape });
  return result;
}

/** Retains the pages of one client call, so that its results can be shaped with another budget and no new request. */
export class ResultReshaper {
  readonly #results = new Map<unknown, ShapedResult>();
  #output: unknown;

  /** Returns the first output of `callClient`. A disk cache hit has no page to reshape, so it is not memoized. */
  async runOnce<T>(callClient: () => Promise<T>): Promise<T> {
    if (this.#output !== undefined) return this.#output as T;
    const capture: { results?: Map<unknown, ShapedResult> } = { results: this.#results };
    try {
      const output = await activeCapture.run(capture, callClient);
      if (!Object(output).cached) this.#output = output;
      return output;
    } finally {
      capture.results = undefined;
    }
  }

  /** Shapes and signs a result of `runOnce` with `maxTokens`. A failure is returned unchanged. */
  async applyBudget<T>(result: T, maxTokens: number): Promise<T> {
    const shaped = this.#results.get(getResultKey(result));
    return shaped && shaped.maxTokens !== maxTokens ? ((await shaped.reshape(maxTokens)) as T) : result;
  }
}

import type { OpenTab } from "../chromium/tab.js";
import type { PageHelpers } from "../in-page/dom.js";
import { PAGE_HELPERS } from "../in-page/helpers.js";
import { type PageState, samplePageState } from "../in-page/page-state.js";
import { openShadowRoots } from "../in-page/shadow-roots.js";
import { type Snapshot, type SnapshotOptions, takeSnapshot } from "../in-page/snapshot.js";
import { trackTimers } from "../in-page/timers.js";
import { getRenderedChildren } from "../in-page/tree.js";

const HELPERS_SOURCE = `{ ${Object.entries(PAGE_HELPERS).map(([name, helper]) => `${name}: ${helper}`)} }`;

/** Evaluates the `in-page/` functions. They are serialized as source, so they can use only their arguments. */
export class PageScripts {
  readonly typedTexts: SnapshotOptions["typedTexts"] = [];

  constructor(
    private readonly tab: OpenTab,
    private readonly maxSnapshotLength: number,
  ) {}

  hasTypedText(pageText: string): boolean {
    return this.typedTexts.some(({ text }) => text.length > 1 && pageText.includes(text.slice(0, 20)));
  }

  async installInitScripts(): Promise<void> {
    const source = `${serializeCall(trackTimers)};${serializeCall(openShadowRoots)}`;
    await this.tab.session.send("Page.addScriptToEvaluateOnNewDocument", { source });
  }

  /** Returns undefined during a navigation. */
  samplePageState(selector: string | undefined, version: number): Promise<PageState | undefined> {
    const expression = serializeCall(samplePageState, getRenderedChildren, selector, version);
    // Timer state exists only in the main world, but page scripts may have broken its built-ins.
    return this.#run<PageState>(expression).catch(() => this.#run(expression, { isolated: true }));
  }

  /** Calls `entryPoint` in an isolated world. Returns undefined during a navigation. */
  call<A extends unknown[], T>(entryPoint: (helpers: PageHelpers, ...args: A) => T, ...args: NoInfer<A>) {
    return this.#run<Awaited<T>>(serializeCall(entryPoint, PAGE_HELPERS, ...args), { isolated: true });
  }

  takeSnapshot(options: Pick<SnapshotOptions, "asTokens" | "omitsPagers"> = {}): Promise<Snapshot | undefined> {
    return this.call(takeSnapshot, { ...options, maxLength: this.maxSnapshotLength, typedTexts: this.typedTexts });
  }

  /** An isolated world shares the page's DOM, but has unmodified built-ins. */
  async #run<T>(expression: string, { isolated = false } = {}): Promise<T | undefined> {
    const { session, mainFrameId: frameId, page } = this.tab;
    const evaluateExpression = async () => {
      const world = isolated
        ? await session.send("Page.createIsolatedWorld", { frameId, worldName: "occam" })
        : undefined;
      const contextId = world?.executionContextId;
      return session.send("Runtime.evaluate", { expression, contextId, returnByValue: true, awaitPromise: isolated });
    };
    const response = await evaluateExpression().catch((error) => {
      if (page.isClosed()) throw error;
    });
    if (response?.exceptionDetails)
      throw new Error(response.exceptionDetails.exception?.description?.split("\n", 1)[0]);
    return response?.result.value;
  }
}

function serializeCall<A extends unknown[]>(entryPoint: (...args: A) => unknown, ...args: A): string {
  const sources = args.map((arg) => {
    if (arg === PAGE_HELPERS) return HELPERS_SOURCE;
    return typeof arg === "function" ? String(arg) : (JSON.stringify(arg) ?? "undefined");
  });
  // A bundler with `keepNames` wraps inner functions in a `__name` helper.
  return `((__name) => (${entryPoint})(${sources.join(", ")}))((named) => named)`;
}

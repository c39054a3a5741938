import { type BackendRequest, type BrowserAction, OccamError } from "@occam/core/backend";
import { findInvalidSelector, findSimilarSelectors } from "../in-page/similar-selectors.js";
import type { LivePage } from "../render/live-page.js";
import { CLICKABLE } from "./locate-target.js";
import { getTarget, runAction, StepError } from "./run-action.js";

/** Before the first step, the wait for timers is short, since the step itself waits for its element. */
const INITIAL_IDLE_MS = 500;
/** The elements that can be suggested for each type of step. */
const CANDIDATES: Partial<Record<BrowserAction["type"], string>> = {
  click: CLICKABLE,
  fill: "input:not([type=checkbox], [type=radio], [type=submit], [type=button]), textarea, [contenteditable]",
  select: "select",
};

/** Runs the `actions` of one request. */
export class ActionRunner {
  /** The index of the step that is running, if any. */
  currentIndex?: number;
  #startedCount = 0;

  constructor(
    private readonly page: LivePage,
    private readonly actions: readonly BrowserAction[],
    private readonly afterAction: BackendRequest["afterAction"],
  ) {}

  /** Runs before the page is requested, so that a syntax error in a late step cannot leave a plan half run. */
  async validateSelectors(): Promise<void> {
    const selectors = this.actions.map((action) => getTarget(action).selector ?? null);
    const index = (await this.page.scripts.call(findInvalidSelector, selectors)) ?? -1;
    if (index === -1) return;
    const message = `actions[${index}].selector: expected a CSS selector, received ${JSON.stringify(selectors[index])}. To match an element by its label, pass text instead.`;
    throw new OccamError("invalid_arguments", message);
  }

  /** Returns without running a step if the page has an error status, which then is the result. */
  async runActions(): Promise<void> {
    const { tab, settler, navigation, signal } = this.page;
    // The first query of a document compiles Playwright's selector engine, which can overlap with the wait.
    tab.page.once("domcontentloaded", () =>
      tab.page
        .locator("css=html")
        .count()
        .catch(() => {}),
    );
    await settler.waitUntilSettled({ maxIdleMs: INITIAL_IDLE_MS });
    if ([404, 410].includes(navigation.head?.status ?? 0)) return;
    for (const [index, action] of this.actions.entries()) {
      signal.throwIfAborted();
      this.currentIndex = index;
      this.#startedCount++;
      settler.beginInteraction();
      navigation.resetRedirectCount();
      try {
        await runAction(this.page, action);
      } catch (error) {
        if (!(error instanceof StepError)) throw error;
        // A login form may have the status 401, so the status counts only if the first step fails.
        if (index === 0 && (navigation.head?.status ?? 0) >= 400) break;
        throw await this.#describeFailure(index, action, error.message);
      }
      this.currentIndex = undefined;
      this.afterAction?.();
      settler.restartTimeout();
      if (index < this.actions.length - 1) await settler.waitUntilSettled({ maxIdleMs: 0, assumesContent: true });
    }
    this.currentIndex = undefined;
  }

  /** Returns an error if a step other than a wait is left, for a response that is not a page. */
  findUnfinishedError(): OccamError | undefined {
    const index = this.actions.findIndex(({ type }, i) => i >= this.#startedCount && type !== "wait");
    return index === -1 ? undefined : this.createError(index, "the current document is not an HTML page");
  }

  createError(index: number, cause: string, details = ""): OccamError {
    const action = this.actions[index];
    const { selector, text } = action ? getTarget(action) : {};
    const step = [action?.type, JSON.stringify(selector ?? text)].join(" ").trim();
    return new OccamError("action_failed", `actions[${index}] (${step}) failed: ${cause}.${details}`, {
      failedIndex: index,
    });
  }

  async #describeFailure(index: number, action: BrowserAction, cause: string): Promise<OccamError> {
    const { selector, text } = getTarget(action);
    const query = selector ?? text;
    if (query === undefined) return this.createError(index, cause);
    const candidates = CANDIDATES[action.type] ?? `${CLICKABLE}, body [id], body [class]`;
    const matches = (await this.page.scripts.call(findSimilarSelectors, candidates, query).catch(() => [])) ?? [];
    const similar = matches.filter(
      (match) => match.selector !== selector && !this.page.scripts.hasTypedText(match.selector),
    );
    const list = similar.map(({ selector, label }) =>
      label && !this.page.scripts.hasTypedText(label) ? `${selector} (${JSON.stringify(label)})` : selector,
    );
    const error = this.createError(index, cause, list.length > 0 ? ` Similar selectors: ${list.join(", ")}.` : "");
    error.details.similarSelectors = similar.map((match) => match.selector);
    return error;
  }
}

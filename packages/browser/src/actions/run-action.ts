import { setTimeout as sleep } from "node:timers/promises";
import { type BrowserAction, DEFAULT_ACTION_TIMEOUT_MS } from "@occam/core/backend";
import type { Locator } from "playwright-core";
import type { DomElement } from "../in-page/dom.js";
import { isFocusedFieldSecret } from "../in-page/fields.js";
import { scrollDocument, scrollElement } from "../in-page/scroll.js";
import type { LivePage } from "../render/live-page.js";
import { findTarget, pollUntil, type Target } from "./locate-target.js";

/** Lets an element that appears at the end of the timeout still be used. */
const MIN_INPUT_TIMEOUT_MS = 1000;
const MAX_LISTED_OPTIONS = 20;
/** Playwright's messages can quote typed text, so they are classified and never passed on. */
const CAUSES: [RegExp, string][] = [
  [/Unknown key/, 'the key is unknown; expected a name such as "Enter", "Tab" or "Control+A"'],
  [/not an <input>/, "the element is not a text field"],
  [/not a <select>/, "the element is not a <select>"],
  [/cannot be filled|Cannot type text|Malformed value/, "the field does not accept this text"],
  [/intercepts pointer events/, "another element, such as a dialog, covers the element"],
  [/not enabled/, "the element is disabled"],
  [/not editable/, "the field is read-only"],
  [/outside of the viewport/, "the element is outside the viewport"],
  [/not stable/, "the element keeps moving"],
];

/** A step that could not be performed. The message is the cause, without the step's index. */
export class StepError extends Error {}

export const getTarget = (action: BrowserAction): Target => ({
  selector: "selector" in action ? action.selector : undefined,
  text: "text" in action && action.type !== "fill" ? action.text : undefined,
});

/** Performs one step. Throws a `StepError`. */
export async function runAction(livePage: LivePage, action: BrowserAction): Promise<void> {
  const { tab, scripts, signal } = livePage;
  const { timeoutMs = DEFAULT_ACTION_TIMEOUT_MS } = action;
  const endsAt = performance.now() + timeoutMs;
  const target = getTarget(action);
  try {
    if (target.selector ?? target.text) {
      const locator = await waitForTarget(livePage, action, endsAt);
      const timeout = Math.max(MIN_INPUT_TIMEOUT_MS, endsAt - performance.now());
      await applyToElement(livePage, locator, action, timeout);
    } else if (action.type === "press") await tab.page.keyboard.press(action.key);
    else if (action.type === "scroll") await scripts.call(scrollDocument, action);
    else await sleep(timeoutMs, undefined, { signal });
  } catch (error) {
    if (error instanceof StepError || signal.aborted || tab.page.isClosed()) throw error;
    const cause = CAUSES.find(([pattern]) => pattern.test(String(error)))?.[1];
    throw new StepError(cause ?? `the element did not accept the input within ${timeoutMs} ms`);
  }
}

async function waitForTarget({ tab: { page }, signal }: LivePage, action: BrowserAction, endsAt: number) {
  const target = getTarget(action);
  const isControl = action.type !== "wait";
  const findMatch = (mustBeVisible: boolean) => findTarget(page, target, { isControl, mustBeVisible });
  // A styled drop-down list hides its `<select>`, and the sentinel of an infinite scroll has no size.
  const mayBeHidden = action.type === "select" || action.type === "scroll";
  const findUsable = async () => (await findMatch(true)) ?? (mayBeHidden ? findMatch(false) : undefined);
  const locator = await pollUntil(findUsable, endsAt, signal);
  if (locator) return locator;
  const cause = (await findMatch(false)) ? "the element exists, but did not become visible" : "no element matched";
  throw new StepError(`${cause} within ${action.timeoutMs ?? DEFAULT_ACTION_TIMEOUT_MS} ms`);
}

async function applyToElement(livePage: LivePage, locator: Locator, action: BrowserAction, timeout: number) {
  switch (action.type) {
    case "click":
      return locator.click({ timeout, noWaitAfter: true });
    case "hover":
      return locator.hover({ timeout });
    case "scroll":
      return locator.evaluate(scrollElement, action, { timeout });
    case "select":
      return selectOption(locator, action.value, timeout);
    case "fill": {
      const { scripts, tab } = livePage;
      // The text counts as secret until its field is known, since the input may cause a navigation.
      const typedText = { text: action.text, isSecret: true };
      scripts.typedTexts.push(typedText);
      await locator.fill(action.text, { timeout });
      typedText.isSecret = (await scripts.call(isFocusedFieldSecret)) ?? true;
      // `fill` dispatches no keyboard event, and some search boxes listen only for `keyup`.
      return tab.page.keyboard.press("End");
    }
  }
}

async function selectOption(locator: Locator, value: string, timeout: number): Promise<void> {
  try {
    // `force` skips the checks for visibility and for a disabled element.
    await locator.selectOption(value, { timeout, force: await locator.isEnabled({ timeout }) });
  } catch (error) {
    if (!String(error).includes("did not find some options")) throw error;
    const listValues = (options: DomElement[]) => options.map((option) => option.value?.slice(0, 60));
    const values = (await locator.locator("option").evaluateAll(listValues)).slice(0, MAX_LISTED_OPTIONS);
    throw new StepError(`no option has this value or label; the values are ${JSON.stringify(values).slice(1, -1)}`);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Frame, Locator, Page } from "playwright-core";

const POLL_INTERVAL_MS = 25;
export const CLICKABLE =
  "a, button, summary, label, input, [onclick], [role=button], [role=tab], [role=link], [role=menuitem], [role=option]";

export interface Target {
  selector?: string;
  text?: string;
}

/** The locators for a target, best first: an exact label of a control is preferred to a mention in a paragraph. */
function createLocators(frame: Frame, { selector, text = "" }: Target, isControl: boolean): Locator[] {
  if (selector) return [frame.locator(`css=${selector}`)];
  if (!isControl) return [frame.getByText(text)];
  const label = new RegExp(`^\\s*${text.split(/\s+/).map(RegExp.escape).join("\\s+")}\\s*$`, "i");
  const controls = frame.locator(CLICKABLE);
  return [
    controls.filter({ hasText: label }),
    frame.getByLabel(label),
    frame.getByText(label),
    controls.filter({ hasText: text }),
    frame.getByText(text),
  ];
}

/** Another site's frame must not receive a click or typed text that was meant for the page. */
function listSameOriginFrames(page: Page): Frame[] {
  const origin = URL.parse(page.url())?.origin;
  const isSameOrigin = (frame: Frame | null): boolean =>
    !frame ||
    ((frame.url().startsWith("about:") || URL.parse(frame.url())?.origin === origin) &&
      isSameOrigin(frame.parentFrame()));
  return page.frames().filter(isSameOrigin);
}

/** Returns the first match in the page or its same-origin frames. */
export async function findTarget(
  page: Page,
  target: Target,
  { isControl, mustBeVisible }: { isControl: boolean; mustBeVisible: boolean },
): Promise<Locator | undefined> {
  for (const frame of listSameOriginFrames(page)) {
    for (const locator of createLocators(frame, target, isControl)) {
      const matches = mustBeVisible ? locator.filter({ visible: true }) : locator;
      // The call fails if the frame navigates meanwhile.
      if (await matches.count().catch(() => 0)) return matches.first();
    }
  }
  return undefined;
}

/** Calls `find` until it returns a value, or until `endsAt`. */
export async function pollUntil<T>(find: () => Promise<T | undefined>, endsAt: number, signal: AbortSignal) {
  for (;;) {
    const value = await find();
    if (value !== undefined || performance.now() >= endsAt) return value;
    await sleep(POLL_INTERVAL_MS, undefined, { signal });
  }
}

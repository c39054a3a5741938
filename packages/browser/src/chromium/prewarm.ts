import type { BackendRequest } from "@occam/core/backend";
import type { Chromium } from "./chromium.js";
import { Tab } from "./tab.js";

const VIEWPORT = { width: 1280, height: 1024 };

const prewarmedTabs = new WeakMap<Chromium, { tab?: Tab; userAgent?: string }>();

/** Returns an unused tab, prewarmed if possible: opening one takes half the time of a fast render. */
export function acquireTab(chromium: Chromium, { userAgent, credentials }: BackendRequest): Tab {
  const origins = credentials.flatMap(({ storageState }) => storageState?.origins ?? []);
  const prewarmed = prewarmedTabs.get(chromium);
  if (prewarmed?.tab?.isUsable && prewarmed.userAgent === userAgent && origins.length === 0) {
    prewarmedTabs.set(chromium, {});
    return prewarmed.tab;
  }
  return new Tab(chromium, { userAgent, viewport: VIEWPORT, storageState: { cookies: [], origins } });
}

/** Opens a tab for the next request. Skipped on a browser's first request, which is often its only one. */
export function prewarmTab(chromium: Chromium, userAgent: string): void {
  const prewarmed = prewarmedTabs.get(chromium);
  if (prewarmed?.tab?.isUsable && prewarmed.userAgent === userAgent) return;
  void prewarmed?.tab?.[Symbol.asyncDispose]();
  prewarmedTabs.set(
    chromium,
    prewarmed ? { tab: new Tab(chromium, { userAgent, viewport: VIEWPORT }), userAgent } : {},
  );
}

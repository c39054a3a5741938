import { type BrowserOptions, resolveOptions } from "./backend.js";
import { Chromium } from "./chromium/chromium.js";
import type { FoundBrowser } from "./chromium/find.js";

export interface WorkingBrowser extends FoundBrowser {
  version: string;
}

/** Launches and closes the configured browser. On failure, throws an `OccamError` with `details.fix`. */
export async function checkBrowser(options: BrowserOptions = {}): Promise<WorkingBrowser> {
  await using chromium = await Chromium.launchBrowser(resolveOptions(options));
  return { ...chromium.found, version: chromium.browser.version() };
}

import {
  assertUrlAllowed,
  type NetworkPolicy,
  OccamError,
  parseUrl,
  raceWithSignal,
  type StorageState,
} from "@occam/core/backend";
import { type BrowserOptions, resolveOptions } from "./backend.js";
import { Chromium } from "./chromium/chromium.js";
import { Tab } from "./chromium/tab.js";

export interface LoginOptions {
  /** The URLs that the window may request. */
  policy: NetworkPolicy;
  /** Resolves when the user confirms the login. Closing the window also confirms it. */
  done: Promise<unknown>;
  /** Called once the page has opened. */
  onOpen?(): void;
  browser?: BrowserOptions;
  signal?: AbortSignal;
}

/** Opens a window for the user to log in, and returns the storage state of every site visited. */
export async function captureLogin(address: string, options: LoginOptions): Promise<StorageState> {
  const { policy, signal } = options;
  const url = parseUrl(address);
  await assertUrlAllowed(url, policy);
  await using chromium = await Chromium.launchBrowser(resolveOptions(options.browser ?? {}), { headless: false });
  await using tab = new Tab(chromium, { viewport: null });
  const waitForLogin = async () => {
    const { page } = await tab.assignRequest({ url, policy, headers: {}, credentials: [] });
    const closed = new Promise((resolve) => page.on("close", resolve));
    // Without a listener, Playwright would dismiss dialogs before the user sees them.
    page.context().on("dialog", () => {});
    await page.goto(url.href, { waitUntil: "commit" }).catch(() => {
      throw tab.filter.getFailure(url) ?? new OccamError("network_error", `The browser could not open ${url.host}.`);
    });
    options.onOpen?.();
    await Promise.race([options.done, closed]);
    return page
      .context()
      .storageState({ indexedDB: true })
      .catch(() => {
        throw new OccamError(
          "render_error",
          "The browser exited before its storage state was saved. Close only the window.",
        );
      });
  };
  return await raceWithSignal(waitForLogin(), signal);
}

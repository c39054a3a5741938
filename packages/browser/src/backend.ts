import { inspect } from "node:util";
import { type Backend, type BrowserSettings, readEnvironment } from "@occam/core/backend";
import { BrowserPool } from "./chromium/pool.js";
import { renderPage } from "./render-page.js";

/** These options override the `OCCAM_BROWSER_*` environment variables. */
export interface BrowserOptions extends Partial<BrowserSettings> {
  /**
   * Idle time after which the browser is closed.
   * @defaultValue 60000
   */
  idleMs?: number;
  /**
   * Number of requests after which the browser process is replaced.
   * @defaultValue 100
   */
  recycleAfter?: number;
}

/** Renders pages in an installed Chromium, Chrome or Edge. Playwright is loaded on the first request. */
export function playwrightBackend(options: BrowserOptions = {}): Backend {
  const pool = new BrowserPool(resolveOptions(options));
  return {
    acquire(request) {
      // Actions may have had effects before a crash.
      const retries = request.actions?.length ? 0 : 1;
      return pool.run(request.signal, retries, (chromium, signal) => renderPage(chromium, { ...request, signal }));
    },
    close: () => pool.close(),
  };
}

const INTEGER_OPTIONS = ["maxParallel", "idleMs", "recycleAfter"] as const;
const OPTION_NAMES: readonly string[] = [
  ...INTEGER_OPTIONS,
  "executablePath",
  "channel",
  "preferSystem",
  "browsersPath",
];
const MAX_TIMER_MS = 2 ** 31 - 1;

export function resolveOptions(options: BrowserOptions) {
  const providedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name] of providedEntries) {
    if (!OPTION_NAMES.includes(name))
      throw new TypeError(`Unknown option "${name}": expected one of ${OPTION_NAMES.join(", ")}.`);
  }
  const { browser } = readEnvironment();
  // The `channel` option takes precedence over an executable path from the environment.
  if (options.channel) browser.executablePath = undefined;
  const defaults = { ...browser, idleMs: 60_000, recycleAfter: 100 };
  const settings: typeof defaults = { ...defaults, ...Object.fromEntries(providedEntries) };
  for (const name of INTEGER_OPTIONS) {
    if (!Number.isInteger(settings[name]) || settings[name] < 1 || settings[name] > MAX_TIMER_MS) {
      throw new TypeError(
        `${name}: expected an integer from 1 to ${MAX_TIMER_MS}, received ${inspect(settings[name])}.`,
      );
    }
  }
  return settings;
}

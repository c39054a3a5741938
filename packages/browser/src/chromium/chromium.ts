import { Socket } from "node:net";
import type { BrowserSettings, OccamError } from "@occam/core/backend";
import type { Browser } from "playwright-core";
import { createUnavailableError, type FoundBrowser, findBrowser, formatPlaywrightCommand } from "./find.js";
import { Interceptor } from "./interceptor.js";
import { type BrowserProcess, launchProcess } from "./launch.js";

const CLOSE_TIMEOUT_MS = 10_000;

/** One browser process. */
export class Chromium {
  #closing?: Promise<void>;

  private constructor(
    readonly found: FoundBrowser,
    readonly interceptor: Interceptor,
    private readonly launched: BrowserProcess,
  ) {}

  static async launchBrowser(settings: BrowserSettings, { headless = true } = {}): Promise<Chromium> {
    const found = await findBrowser(settings);
    try {
      const launched = await launchProcess(found.path, headless);
      return new Chromium(found, await Interceptor.attachToBrowser(launched.browser), launched);
    } catch (error) {
      throw await createLaunchError(found.path, String(error));
    }
  }

  get browser(): Browser {
    return this.launched.browser;
  }

  get isUsable(): boolean {
    return this.browser.isConnected() && !this.#closing;
  }

  /** Sets whether the process keeps the event loop alive. If Node exits, the pipe closes and the browser exits. */
  setKeepAlive(isEnabled: boolean): void {
    const { child } = this.launched;
    const pipes = child?.stdio.filter((stream) => stream instanceof Socket) ?? [];
    for (const handle of [child, ...pipes]) handle?.[isEnabled ? "ref" : "unref"]();
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.setKeepAlive(true);
    this.#closing ??= this.killOnTimeout(this.browser.close()).then(this.launched.removeProfile);
    return this.#closing;
  }

  /** Awaits `closing`, and kills the process if that takes longer than `CLOSE_TIMEOUT_MS`. */
  async killOnTimeout(closing: Promise<void>): Promise<void> {
    const timer = setTimeout(() => this.launched.child?.kill("SIGKILL"), CLOSE_TIMEOUT_MS);
    await closing.catch(() => {});
    clearTimeout(timer);
  }
}

async function createLaunchError(path: string, log: string): Promise<OccamError> {
  if (/sandboxing failed|No usable sandbox|Failed to move to new namespace/i.test(log)) {
    const message = `${path} cannot start its sandbox: user namespaces are disabled on this system or container.`;
    return createUnavailableError(message, "browser_sandbox", "sudo apt-get install chromium chromium-sandbox", true);
  }
  if (/X ?Server|\$DISPLAY/i.test(log)) {
    const message = "No display is available. Log in on a desktop, export the cookies and import them.";
    return createUnavailableError(message, "display", "occam session import <id> <file>");
  }
  if (/shared libraries|missing dependencies/i.test(log)) {
    const command = await formatPlaywrightCommand("install-deps chromium");
    return createUnavailableError(`${path} lacks system libraries.`, "install_libraries", command, true);
  }
  const message = `${path} failed to launch (${log.split("\n", 1)[0]}).`;
  return createUnavailableError(message, "install_browser", await formatPlaywrightCommand("install chromium"));
}

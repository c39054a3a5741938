import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, BrowserType, LaunchOptions } from "playwright-core";

const LAUNCH_TIMEOUT_MS = 45_000;

const DISABLED_FEATURES = [
  // Each context would start three more renderers: two for the omnibox, and one that no other context can use.
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
  // This flag overrides Playwright's, so its entries for navigation, interception and storage are repeated here.
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AvoidCorsURLLoaderRestartOnRedirect,PaintHolding",
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,ThirdPartyStoragePartitioning",
  "TcpPortRandomizationWin,msForceBrowserSignIn,msEdgeUpdateLaunchServicesPreferredVersion",
  // Chromium's background requests.
  "MediaRouter,LensOverlay,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
];

const ARGS = [
  `--disable-features=${DISABLED_FEATURES.join()}`,
  // DNS is disabled, which makes this default proxy unreachable. Each context uses its own `FilteringProxy`.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--proxy-server=http://nowhere.invalid",
  "--proxy-bypass-list=<-loopback>",
  // UDP would bypass the proxy.
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/** Disables speculation-rules prefetches, which cannot be intercepted or disabled by a flag. */
const PREFERENCES = { net: { network_prediction_options: 2 } };

export interface BrowserProcess {
  browser: Browser;
  child?: ChildProcess;
  /** Deletes the temporary profile directory. */
  removeProfile?(): void;
}

export async function launchProcess(executablePath: string, headless: boolean): Promise<BrowserProcess> {
  const { chromium } = await import("playwright-core");
  const instanceFlag = `--occam-instance=${randomUUID()}`;
  const options: LaunchOptions = {
    executablePath,
    headless,
    args: [...ARGS, instanceFlag],
    ignoreDefaultArgs: ["--disable-popup-blocking"],
    // Chromium's sandbox does not start as root.
    chromiumSandbox: process.getuid?.() !== 0,
    timeout: LAUNCH_TIMEOUT_MS,
    // Signal handling is left to the application.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  // Playwright does not expose the child process, which must be unreferenced when idle.
  const children: ChildProcess[] = [];
  const recordChild = (message: unknown) => children.push((message as { process: ChildProcess }).process);
  subscribe("child_process", recordChild);
  try {
    // A persistent profile opens an extra window, which the user could mistake for the login window.
    const launched = headless
      ? await launchWithProfile(chromium, options)
      : { browser: await chromium.launch(options) };
    return { ...launched, child: children.find(({ spawnargs }) => spawnargs?.includes(instanceFlag)) };
  } finally {
    unsubscribe("child_process", recordChild);
  }
}

/** The profile only supplies `PREFERENCES`. Requests use in-memory contexts, so it stores no page data. */
async function launchWithProfile(chromium: BrowserType, options: LaunchOptions): Promise<BrowserProcess> {
  const profileDirectory = mkdtempSync(join(tmpdir(), "occam-browser-"));
  const removeProfile = () => {
    process.off("exit", removeProfile);
    try {
      rmSync(profileDirectory, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A leftover temporary directory must not fail a request or the process exit.
    }
  };
  try {
    mkdirSync(join(profileDirectory, "Default"));
    writeFileSync(join(profileDirectory, "Default", "Preferences"), JSON.stringify(PREFERENCES));
    const context = await chromium.launchPersistentContext(profileDirectory, options);
    // Registered after Playwright's exit listener, which kills the browser.
    process.on("exit", removeProfile);
    await context.pages()[0]?.close();
    return { browser: context.browser() as Browser, removeProfile };
  } catch (error) {
    removeProfile();
    throw error;
  }
}

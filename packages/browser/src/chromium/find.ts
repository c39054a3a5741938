import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type BrowserSettings, OccamError, readEnvironment } from "@occam/core/backend";

export interface FoundBrowser {
  path: string;
  /** `setting` is `executablePath`; `playwright` is the build that Playwright installed. */
  source: "setting" | "system" | "playwright";
}

interface Channel {
  commands: string[];
  linux?: string;
  darwin: string;
  win32: string;
}

const CHANNELS: Record<string, Channel> = {
  chromium: {
    commands: ["chromium", "chromium-browser"],
    darwin: "/Applications/Chromium.app/Contents/MacOS/Chromium",
    win32: "Chromium/Application/chrome.exe",
  },
  chrome: {
    commands: ["google-chrome-stable", "google-chrome"],
    linux: "/opt/google/chrome/chrome",
    darwin: "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    win32: "Google/Chrome/Application/chrome.exe",
  },
  msedge: {
    commands: ["microsoft-edge-stable", "microsoft-edge"],
    linux: "/opt/microsoft/msedge/msedge",
    darwin: "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    win32: "Microsoft/Edge/Application/msedge.exe",
  },
};

/** Locates the browser executable, or throws `workers_unavailable` with `details.fix`. */
export async function findBrowser(settings: BrowserSettings = readEnvironment().browser): Promise<FoundBrowser> {
  const { executablePath, channel, preferSystem } = settings;
  if (executablePath) {
    if (isExecutable(executablePath)) return { path: executablePath, source: "setting" };
    const message = `executablePath (OCCAM_BROWSER_EXECUTABLE_PATH): expected an executable file, received "${executablePath}".`;
    throw createUnavailableError(message, "browser_setting", "unset OCCAM_BROWSER_EXECUTABLE_PATH OCCAM_CHROME_PATH");
  }
  if (channel && channel !== "auto" && !Object.hasOwn(CHANNELS, channel)) {
    const message = `channel: expected one of ${Object.keys(CHANNELS).join(", ")}, received "${channel}".`;
    throw createUnavailableError(message, "browser_setting", "unset OCCAM_BROWSER_CHANNEL");
  }
  const brandedChannel = channel === "chrome" || channel === "msedge" ? channel : undefined;
  const installed = Object.entries(CHANNELS)
    .filter(([name]) => name === channel || !channel || channel === "auto")
    .flatMap(([, locations]) => listExecutablePaths(locations))
    .find(isExecutable);
  if (!brandedChannel && !(installed && preferSystem)) {
    const playwrightPath = await getPlaywrightPath(settings.browsersPath);
    if (isExecutable(playwrightPath)) return { path: playwrightPath, source: "playwright" };
  }
  if (installed) return { path: installed, source: "system" };
  const command = await formatPlaywrightCommand(`install ${brandedChannel ?? "chromium"}`);
  const envPrefix =
    settings.browsersPath && !brandedChannel ? `PLAYWRIGHT_BROWSERS_PATH="${settings.browsersPath}" ` : "";
  const message = `No ${brandedChannel ?? "Chromium, Chrome or Edge"} is installed.`;
  throw createUnavailableError(message, "install_browser", envPrefix + command, brandedChannel !== undefined);
}

export function createUnavailableError(
  message: string,
  kind: string,
  command: string,
  rootRequired = false,
): OccamError {
  return new OccamError("workers_unavailable", message, { fix: { kind, command, rootRequired } });
}

/** Each Playwright version expects its own Chromium build, so the command pins the version. */
export async function formatPlaywrightCommand(args: string): Promise<string> {
  const { createRequire } = await import("node:module");
  const { version } = createRequire(import.meta.url)("playwright-core/package.json");
  return `npx playwright-core@${version} ${args}`;
}

function listExecutablePaths({ commands, linux, darwin, win32 }: Channel): string[] {
  const { PATH = "", PROGRAMFILES, "PROGRAMFILES(X86)": PROGRAMFILES_X86, LOCALAPPDATA } = process.env;
  if (process.platform === "win32") {
    return [PROGRAMFILES, PROGRAMFILES_X86, LOCALAPPDATA].flatMap((directory) =>
      directory ? join(directory, win32) : [],
    );
  }
  const directories = PATH.split(delimiter).filter(Boolean);
  const onPath = commands.flatMap((command) => directories.map((directory) => join(directory, command)));
  return onPath.concat((process.platform === "darwin" ? darwin : linux) ?? []);
}

async function getPlaywrightPath(browsersPath: string | undefined): Promise<string> {
  const path = (await import("playwright-core")).chromium.executablePath();
  const relativePath = /chromium-\d+[\\/].*$/.exec(path)?.[0];
  // For Playwright, a `browsersPath` of "0" means its own package directory.
  return browsersPath && browsersPath !== "0" && relativePath ? join(browsersPath, relativePath) : path;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

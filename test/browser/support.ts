import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BrowserOptions, playwrightBackend } from "@occam/browser";
import { createOccam, type OccamConfig } from "@occam/core";
import type { Backend } from "@occam/core/backend";
import { afterAll, expect } from "vitest";
import { findBrowser } from "../../packages/browser/src/chromium/find.js";
import { PROSE } from "../support/pages.js";
import { createTempDirectory } from "../support/temp-directory.js";

export const CONTENT = `<article><h1>Crossing the river</h1>${PROSE.join("")}</article>`;
export const SENTENCE = "The ferry leaves the north quay";

/** A page with a menu, a footer and a script whose `show()` inserts the content. */
export const buildAppShell = (script: string, mainHtml = "") => `<!doctype html><title>River Ferry</title>
<nav><a href="/">Home</a> <a href="/fares">Fares</a></nav><main id="app">${mainHtml}</main><footer>© River Ferry</footer>
<script>const show = (html = ${JSON.stringify(CONTENT)}) => { app.innerHTML = html; }; ${script}</script>`;

/** A backend that is closed after the suite. */
export function createSharedBackend(options?: () => Promise<BrowserOptions>): Backend {
  let backend: Promise<Backend> | undefined;
  afterAll(async () => (await backend)?.close());
  return {
    async acquire(request) {
      backend ??= Promise.resolve(options?.()).then(playwrightBackend);
      return (await backend).acquire(request);
    },
    close: async () => {},
  };
}

/** Transcodes with the browser backend, keeping all visible content. */
export function createTranscoder(browser: Backend, config: OccamConfig = {}) {
  const occam = createOccam({ browser, allowPrivateUrls: ["127.0.0.1", "localhost"], receipts: false, ...config });
  return (url: string, options = {}) =>
    occam.transcode(url, { backendPolicy: "browser", extractor: "full", ...options });
}

export function getRenderedMarkdown(result): string {
  expect(result.failure).toBeUndefined();
  expect(result.backend).toBe("browser");
  return result.markdown;
}

/** Creates a script that launches the real browser with extra flags and logs each launch. */
export async function createBrowserWrapper(flags = "") {
  const executablePath = join(createTempDirectory(), "browser");
  const log = `${executablePath}.pids`;
  const script = `#!/bin/sh\necho $$ >> '${log}'\nexec '${(await findBrowser()).path}' ${flags} "$@"\n`;
  writeFileSync(executablePath, script, { mode: 0o755 });
  const listLaunchPids = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : []);
  /** Each browser is a process group leader. Zombie processes are not counted. */
  const listProcesses = () =>
    execFileSync("ps", ["-A", "-o", "pid=,pgid=,stat=,args="], { encoding: "utf8", maxBuffer: 1 << 26 })
      .split("\n")
      .map((line) => line.trim().split(/\s+/))
      .filter(([, group, state]) => listLaunchPids().includes(Number(group)) && !state.startsWith("Z"))
      .map(([pid, , , ...args]) => ({ pid: Number(pid), args }));
  return { executablePath, launches: listLaunchPids, running: listProcesses };
}

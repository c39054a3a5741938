import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createOccam } from "@occam/core";
import { chromium } from "playwright-core";
import { afterEach, expect, it, vi } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { playwrightBackend } from "../backend.js";
import { findBrowser } from "./find.js";

afterEach(() => vi.unstubAllEnvs());

function createExecutable(path: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "", { mode: 0o755 });
  return path;
}

it("prefers executablePath, then the channel or PATH, then Playwright's Chromium", async () => {
  const directory = createTempDirectory();
  vi.stubEnv("PATH", directory);
  const [explicitPath, chromiumPath, edgePath] = ["named", "chromium", "microsoft-edge"].map((name) =>
    createExecutable(join(directory, name)),
  );
  const playwrightPath = createExecutable(join(directory, /chromium-\d+.*/.exec(chromium.executablePath())[0]));
  const findPath = async (settings) =>
    (await findBrowser({ preferSystem: true, browsersPath: directory, ...settings })).path;
  expect(await findPath({ executablePath: explicitPath, channel: "msedge" })).toBe(explicitPath);
  expect(await findPath({ channel: "msedge" })).toBe(edgePath);
  expect(await findPath({})).toBe(chromiumPath);
  expect(await findPath({ preferSystem: false })).toBe(playwrightPath);
  await expect(findPath({ channel: "firefox" })).rejects.toMatchObject({ code: "workers_unavailable" });
});

it("falls back to HTTP if no browser is installed, with the install command in a warning", async () => {
  vi.stubEnv("PATH", "");
  vi.stubEnv("OCCAM_BROWSER_EXECUTABLE_PATH", "");
  const site = await serveRoutes({ "/": createArticle() });
  const browser = playwrightBackend({ channel: "chromium", browsersPath: createTempDirectory() });
  const page = await createOccam({ browser, allowPrivateUrls: [site.host] }).transcode(site.origin, {
    backendPolicy: "browser",
  });
  expect(page.backend).toBe("http");
  expect(page.agentHints.warnings.join()).toMatch(/npx playwright-core@[\d.]+ install chromium/);
});

it("throws for an invalid or unknown option, and names it", () => {
  expect(() => playwrightBackend({ maxParallel: 0 })).toThrow("maxParallel");
  expect(() => playwrightBackend({ headless: false })).toThrow('"headless"');
});

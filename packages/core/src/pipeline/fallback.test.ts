import { expect, it, vi } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { OccamError } from "../failure.js";

const SHELL = '<div id="root"></div><script src="/app.js"></script>';
const DOWNGRADED = "playwright_browser_missing_downgrading_to_http";

/** Transcodes a route with a mock browser backend. The real browser is tested in its own package. */
async function transcodeRoute(route, rendered: string | OccamError, options = {}, config = {}) {
  const robots = { body: "User-agent: *\nDisallow: /" };
  const site = await serveRoutes({ "/": route, "/robots.txt": robots });
  const acquire = vi.fn(async ({ url }) => {
    if (rendered instanceof OccamError) throw rendered;
    return { url: url.href, status: 200, headers: { "content-type": "text/html" }, body: rendered, rendered: true };
  });
  const occam = createLocalClient({ browser: { acquire, close: async () => {} }, ...config });
  return { result: await occam.transcode(site.origin, options), acquire, site };
}

it("falls back to the browser after thin_extract and records both attempts in recovery", async () => {
  const { result } = await transcodeRoute(SHELL, createArticle(), { backendPolicy: "http-then-browser" });
  expect(result).toMatchObject({
    backend: "browser",
    receipt: { signed: { backend: "browser" } },
    recovery: [
      { backend: "http", transportOk: true, usable: false, failureCode: "thin_extract" },
      { backend: "browser", usable: true, escalationReason: "thin_extract" },
    ],
  });
});

it.each([
  ["a good page", createArticle()],
  ["a 404", { status: 404 }],
  ["a 410", { status: 410 }],
  ["a request to wait", { status: 503, headers: { "retry-after": "5" } }],
  ["an image", { headers: { "content-type": "image/png" }, body: Buffer.alloc(99) }],
  ["a short text", { headers: { "content-type": "text/plain" }, body: "ok" }],
  ["a redirect that allowUrl refuses", createRedirect("/secret")],
])("starts no browser for %s", async (_, route) => {
  const { acquire } = await transcodeRoute(
    route,
    createArticle(),
    {},
    { allowUrl: (url: URL) => url.pathname === "/" },
  );
  expect(acquire).not.toHaveBeenCalled();
});

it.each([{ backendPolicy: "browser" }, { waitFor: "main" }, { captureScreenshot: true }])(
  "goes straight to the browser for %j",
  async (options) => {
    const { result, site } = await transcodeRoute(createArticle(), createArticle(), options);
    expect(result.backend).toBe("browser");
    expect(site.requests).toHaveLength(0);
  },
);

it("reports the more specific of two failures, and does not suggest the browser again", async () => {
  const forbidden = await transcodeRoute({ status: 403 }, new OccamError("timeout", "Too slow."));
  expect(forbidden.result).toMatchObject({ failure: { code: "http_403" }, receipt: { backend: "http" } });
  const walled = await transcodeRoute(SHELL, new OccamError("requires_login", "Log in."));
  expect(walled.result.failure.code).toBe("requires_login");
  const { result } = await transcodeRoute(SHELL, SHELL);
  expect(result.failure.retryable).toBeUndefined();
  expect(result.agentMeta.decisions.map(({ action }) => action)).toEqual(["stop"]);
});

it("falls back to HTTP with a warning when no browser is available", async () => {
  const fix = { kind: "install", command: "install-a-browser", rootRequired: false };
  const missing = new OccamError("workers_unavailable", "None was found.", { fix });
  const { result } = await transcodeRoute(createArticle(), missing, { backendPolicy: "browser" });
  expect(result).toMatchObject({ ok: true, backend: "http" });
  expect(result.agentHints.warnings).toEqual([DOWNGRADED, expect.stringContaining(fix.command)]);
  const unconfigured = await transcodeRoute(SHELL, "", {}, { browser: undefined });
  expect(unconfigured.result.failure).toMatchObject({ code: "thin_extract", retryable: true });
  expect(unconfigured.result.agentHints.warnings).toContain(DOWNGRADED);
});

it.each([
  [{ respectRobots: true }, "robots_disallowed"],
  [{ allowPrivateUrls: false }, "private_url_blocked"],
  [{ allowUrl: () => false }, "url_not_allowed"],
])("enforces %o for the browser backend", async (config, code) => {
  const { result, acquire } = await transcodeRoute(
    createArticle(),
    createArticle(),
    { backendPolicy: "browser" },
    config,
  );
  expect(result.failure.code).toBe(code);
  expect(acquire).not.toHaveBeenCalled();
});

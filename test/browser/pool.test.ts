import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { playwrightBackend } from "@occam/browser";
import { expect, it, onTestFinished } from "vitest";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { buildAppShell, createBrowserWrapper, createTranscoder, getRenderedMarkdown, SENTENCE } from "./support.js";

const POLL_OPTIONS = { timeout: 20_000 };

async function createObservedBackend(options = {}) {
  const browser = await createBrowserWrapper();
  const backend = playwrightBackend({ executablePath: browser.executablePath, ...options });
  onTestFinished(() => backend.close());
  return { ...browser, backend, read: createTranscoder(backend) };
}

(await describeWithPrograms("chromium", "ps"))("the browser lifecycle", () => {
  it("limits concurrency, recycles the browser, and closes it when idle", async () => {
    const { read, launches, running } = await createObservedBackend({ maxParallel: 2, recycleAfter: 3, idleMs: 300 });
    let openCount = 0;
    let maxOpenCount = 0;
    const pendingResponses = [];
    const site = await serveRoutes({
      "/": (_request, response) => {
        maxOpenCount = Math.max(maxOpenCount, ++openCount);
        if (pendingResponses.push(response.setHeader("content-type", "text/html")) < 2) return;
        setTimeout(() => {
          openCount -= pendingResponses.length;
          for (const pending of pendingResponses.splice(0)) pending.end(buildAppShell("show()"));
        }, 200);
      },
    });
    for (const page of await Promise.all([1, 2, 3, 4].map(() => read(site.origin)))) getRenderedMarkdown(page);
    expect(maxOpenCount).toBe(2);
    expect(launches()).toHaveLength(2);
    await expect.poll(running, POLL_OPTIONS).toEqual([]);
  });

  it("retries after a crash, survives a hanging page, and leaves no process after close", async () => {
    const { read, backend, launches, running } = await createObservedBackend();
    const site = await serveRoutes({
      "/": (_request, response) => {
        if (launches().length === 1) process.kill(launches()[0], "SIGKILL");
        else response.setHeader("content-type", "text/html").end(buildAppShell("show()"));
      },
      "/hang": "<script>for (;;);</script>",
      "/never": () => void backend.close(),
    });
    expect(getRenderedMarkdown(await read(site.origin))).toContain(SENTENCE);
    expect((await createTranscoder(backend, { browserTimeoutMs: 1500 })(`${site.origin}/hang`)).failure.code).toBe(
      "timeout",
    );
    expect((await read(`${site.origin}/never`)).failure.reason).toBe("closed");
    expect(launches()).toHaveLength(2);
    await expect.poll(running, POLL_OPTIONS).toEqual([]);
  });

  it("does not repeat actions after a crash", async () => {
    const { read, launches } = await createObservedBackend();
    const site = await serveRoutes({
      "/": buildAppShell("", `<button onclick="fetch('/order')">Order</button>`),
      "/order": () => void process.kill(launches().at(-1), "SIGKILL"),
    });
    const { failure } = await read(site.origin, { actions: [{ type: "click", selector: "button" }] });
    expect([failure.code, failure.retryable]).toEqual(["render_error", undefined]);
    expect(site.requests.filter(({ url }) => url === "/order")).toHaveLength(1);
    expect(launches()).toHaveLength(1);
  });

  it("leaves no process after aborting a running and a queued request", async () => {
    const { read, running } = await createObservedBackend({ maxParallel: 1 });
    const controller = new AbortController();
    const site = await serveRoutes(() => controller.abort(new Error("Enough")));
    await Promise.all(
      [1, 2].map(() => expect(read(site.origin, { signal: controller.signal })).rejects.toThrow("Enough")),
    );
    await expect.poll(running, POLL_OPTIONS).toEqual([]);
  });

  it("lets a program exit without close(), with no output and no leftover process", async () => {
    const { executablePath, running } = await createBrowserWrapper();
    const site = await serveRoutes({ "/": buildAppShell("show()") });
    const program = `import { playwrightBackend } from "@occam/browser";
      import { createOccam } from "@occam/core";
      const occam = createOccam({ browser: playwrightBackend(), allowPrivateUrls: ["${site.host}"] });
      for (const _ of [1, 2]) console.log((await occam.transcode("${site.origin}", { backendPolicy: "browser" })).backend);`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", program], {
      cwd: join(import.meta.dirname, "../.."),
      env: { ...process.env, OCCAM_BROWSER_EXECUTABLE_PATH: executablePath },
      timeout: 45_000,
    });
    const [out, errors] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, "close")]);
    expect([child.exitCode, out.join(""), errors.join("")]).toEqual([0, "browser\nbrowser\n", ""]);
    await expect.poll(running, POLL_OPTIONS).toEqual([]);
  });
});

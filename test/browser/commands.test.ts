import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { createArticle } from "../support/pages.js";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { createBrowserWrapper } from "./support.js";

const PROGRAM = join(import.meta.dirname, "../../packages/cli/dist/occam.js");

function runCommand(args: string[], env = {}) {
  const child = spawn(process.execPath, [PROGRAM, ...args], { env: { ...process.env, ...env }, timeout: 50_000 });
  const result = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]).then(
    ([stdout, stderr, [status]]) => ({ stdout, stderr, status }),
  );
  return Object.assign(result, { child });
}

/** Simulates the user's click through the debugging port of the test's browser. */
async function closeWindow({ running }) {
  const flag = running()
    .flatMap(({ args }) => args)
    .find((arg) => arg.startsWith("--user-data-dir="));
  const port = Number.parseInt(readFileSync(join(flag.split("=")[1], "DevToolsActivePort"), "utf8"), 10);
  const targets = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  await fetch(`http://127.0.0.1:${port}/json/close/${targets.find(({ type }) => type === "page").id}`);
}

(await describeWithPrograms("chromium"))("occam doctor", () => {
  it("reports the browser that it found", async () => {
    const { stdout, status } = await runCommand(["doctor"]);
    expect(stdout).toMatch(/^ok +browser .* starts \(version \d+/m);
    expect(status).toBe(0);
  });

  it("prints the fix command if the browser fails to launch", async () => {
    const { stdout, status } = await runCommand(["doctor"], { OCCAM_BROWSER_EXECUTABLE_PATH: process.execPath });
    expect(stdout).toMatch(/^FAIL +browser .*\n +Fix: npx playwright-core@[\d.]+ install chromium$/m);
    expect(status).toBe(1);
  });
});

describe("occam session", () => {
  it("imports a cookies.txt, and lists it without its values", async () => {
    const home = createTempDirectory();
    const file = join(home, "cookies.txt");
    writeFileSync(file, "# Netscape HTTP Cookie File\r\n.shop.test\tTRUE\t/\tTRUE\t0\tsid\tsecret\r\n");
    expect((await runCommand(["session", "import", "shop", file, "--home", home])).status).toBe(0);
    expect((await runCommand(["session", "list", "--home", home])).stdout).toBe("shop\thosts: shop.test\tcookies: 1\n");
  });

  it("rejects an invalid id before opening a window", async () => {
    const { stderr, status } = await runCommand(["session", "login", "../up", (await serveRoutes({})).origin]);
    expect([stderr.split(":")[0], status]).toEqual(["invalid_session_profile", 1]);
  });
});

(await describeWithPrograms("chromium", "Xvfb", "ps"))("occam session login", () => {
  it.each(["Enter", "closing the window"])(
    "saves the site's session without the identity provider's on %s",
    async (trigger) => {
      const display = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
      onTestFinished(() => void display.kill());
      const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
      const browser = await createBrowserWrapper("--remote-debugging-port=0");
      const html = { "content-type": "text/html" };
      const provider = await serveRoutes((_request, response) => {
        response.writeHead(302, { "set-cookie": "sso=p1", location: `${site.origin}/back` }).end();
      }, "localhost");
      const site = await serveRoutes({
        "/login": { status: 302, headers: { location: provider.origin } },
        "/back": {
          headers: { ...html, "set-cookie": "sid=s1; HttpOnly" },
          body: `<script>localStorage.token = "t1"; fetch("/in")</script>`,
        },
        "/in": () => (trigger === "Enter" ? login.child.stdin.write("\n") : closeWindow(browser)),
        "/orders": ({ headers }, response) =>
          response.writeHead(headers.cookie === "sid=s1" ? 200 : 401, html).end(createArticle()),
      });
      const home = createTempDirectory();
      const flags = ["--home", home, "--allow-private-urls"];
      const login = runCommand(["session", "login", "ferry", `${site.origin}/login`, ...flags], {
        DISPLAY,
        OCCAM_BROWSER_EXECUTABLE_PATH: browser.executablePath,
      });
      expect(await login).toEqual({
        status: 0,
        stdout: `ferry\thosts: ${site.host}\tcookies: 1\n`,
        stderr: expect.stringContaining("Not kept: cookies of localhost."),
      });
      expect(statSync(join(home, "sessions/states/ferry.json")).mode & 0o777).toBe(0o600);
      expect((await runCommand([`${site.origin}/orders`, "--session-profile", "ferry", ...flags])).status).toBe(0);
    },
  );
});

import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { createLinkedPage as page } from "../../../../test/support/linked-page.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";

const program = fileURLToPath(new URL("../../dist/occam.js", import.meta.url));

function startCli(...args) {
  const run = {};
  run.done = new Promise((resolve) => {
    run.child = execFile(process.execPath, [program, ...args, "--allow-private-urls"], (_error, stdout, stderr) =>
      resolve({ stdout, stderr, status: run.child.exitCode }),
    );
  });
  return run;
}

const readManifest = (out) => readFileSync(join(out, "manifest.jsonl"), "utf8").trim().split("\n").map(JSON.parse);

test("crawl resumes after a kill without fetching a page twice, and starts over once finished", async () => {
  const out = join(createTempDirectory(), "sauvé");
  const routes = { "/": page("Home", "/a", "/dead", "/skip.html"), "/a": page("A", "/b/c.html") };
  const { origin, requests } = await serveRoutes(routes);
  const args = ["crawl", origin, "--out", out, "--exclude-urls", "skip.html"];
  const killed = startCli(...args);
  routes["/b/c.html"] = async () => {
    await expect.poll(() => readFileSync(join(out, "manifest.jsonl"), "utf8")).toContain('"a.md"');
    killed.child.kill("SIGKILL");
  };
  await killed.done;

  routes["/b/c.html"] = page("C");
  const resumed = await startCli(...args).done;
  expect(resumed).toMatchObject({ status: 0, stdout: "", stderr: expect.stringMatching(/Read 3 pages.*Complete/s) });
  expect(requests.filter(({ url }) => url === "/" || url === "/a")).toHaveLength(2);
  expect(readdirSync(out).sort()).toEqual(["a.md", "b", "index.md", "llms.txt", "manifest.jsonl"]);
  expect(readManifest(out).filter(({ receipt }) => receipt?.signed)).toHaveLength(3);

  Object.assign(routes, { "/a": page("Edited"), "/b/c.html": undefined });
  expect(JSON.parse((await startCli(...args, "--json").done).stdout)).toMatchObject({ gone: [`${origin}/b/c.html`] });
  expect(readFileSync(join(out, "a.md"), "utf8")).toContain("# Edited");
  expect(readFileSync(join(out, "llms.txt"), "utf8")).toMatch(/\n\n- \[Home]\(index.md\)\n- \[Edited]\(a.md\)\n$/);
});

test("a second run is rejected while the first holds the output directory", async () => {
  const out = createTempDirectory();
  const routes = { "/": page("Home", "/a") };
  const { origin } = await serveRoutes(routes);
  let second = null;
  routes["/a"] = async (_request, response) => {
    second = await startCli("crawl", origin, "--out", out).done;
    response.end(page("A"));
  };
  expect((await startCli("crawl", origin, "--out", out).done).status).toBe(0);
  expect(second.stderr).toContain("Another run is writing");
  expect(readdirSync(out).sort()).toEqual(["a.md", "index.md", "llms.txt", "manifest.jsonl"]);
});

test("batch parses a manually edited list, and fails only its invalid lines", async () => {
  const { origin, host } = await serveRoutes({ "/a": page("A"), "/b": page("B") });
  const [list, out] = [join(createTempDirectory(), "urls.txt"), createTempDirectory()];
  writeFileSync(list, `\uFEFF# reading\r\n\r\n  ${origin}/a  # first\r\n${host}/b\tTitle\r\nnot a url\r\n${origin}/a`);
  const { status, stdout, stderr } = await startCli("batch", list, "--out", out, "--json").done;
  expect([status, JSON.parse(stdout)]).toEqual([1, { complete: false, read: 2, failed: 1, partial: [], warnings: [] }]);
  expect(stderr).toContain("invalid_url: not a url");
  expect(existsSync(join(out, host.replace(":", "-"), "b.md"))).toBe(true);
});

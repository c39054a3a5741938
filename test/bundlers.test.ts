// The README's first example, unchanged but for its URL, wherever applications run it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { root } from "../scripts/workspace.mjs";
import { createCertificate } from "./support/certificate.js";
import { createArticle, PROSE } from "./support/pages.js";
import { waitForOutput } from "./support/redis.js";
import { serveRoutes } from "./support/server.js";
import { createTempDirectory } from "./support/temp-directory.js";

const EXPECTED_MARKDOWN = /^# Crossing the river.*The ferry leaves/s;
const EXAMPLE = /^```ts\n(.*?)^```/ms
  .exec(readFileSync(join(root, "README.md"), "utf8"))[1]
  .replace('"https://example.com/"', "process.argv[2]");
const ROUTES = {
  "/small": createArticle(),
  // Over the size at which conversion moves to a worker thread.
  "/large": createArticle(Array.from({ length: 3000 }, (_, i) => PROSE[i % 3].replace("<p>", `<p>${i} `)).join("")),
  "/legacy": { headers: { "content-type": "text/html; charset=shift_jis" }, body: createArticle() },
};
const allowLoopback = { OCCAM_ALLOW_PRIVATE_URLS: "127.0.0.1" };

// Inside the repository, so that `@occam/core` and `next` resolve.
const projectDirectory = join(root, "test/.cache/bundlers");
const entry = join(projectDirectory, "example.ts");

beforeAll(() => {
  rmSync(projectDirectory, { recursive: true, force: true });
  mkdirSync(projectDirectory, { recursive: true });
  writeFileSync(entry, EXAMPLE);
  // The repository's own tsconfig.json maps `@occam/core` to its source.
  writeFileSync(join(projectDirectory, "tsconfig.json"), "{}");
});

async function runExample(command: string[], url: string, env = {}) {
  const options = { cwd: createTempDirectory(), env: { ...process.env, ...env } };
  const { stdout, stderr } = await promisify(execFile)(command[0], [...command.slice(1), url], options);
  expect(stderr).toBe("");
  return stdout;
}

async function createBundle(minify: boolean) {
  const outfile = join(createTempDirectory(), "bundle.mjs");
  await build({ entryPoints: [entry], outfile, bundle: true, platform: "node", format: "esm", minify });
  return [process.execPath, outfile];
}

const findBun = () => globSync(join(root, "test/node_modules/@oven/*/bin/bun*")).slice(0, 1);

describe.each([
  ["an esbuild bundle", () => createBundle(false)],
  ["a minified esbuild bundle", () => createBundle(true)],
  ["Bun", () => [...findBun(), entry]],
])("%s", (_, createCommand) => {
  let command: string[];
  beforeAll(async () => {
    command = await createCommand();
  });

  test.each(Object.keys(ROUTES))("reads %s", async (path) => {
    const { origin } = await serveRoutes(ROUTES);
    expect(await runExample(command, origin + path, allowLoopback)).toMatch(EXPECTED_MARKDOWN);
  });

  test("blocks a private address, also after a redirect", async () => {
    const blocked = await serveRoutes(ROUTES);
    const allowed = await serveRoutes({ "/": { status: 302, headers: { location: `${blocked.origin}/small` } } });
    expect(await runExample(command, `${blocked.origin}/small`)).toBe("private_url_blocked\n");
    const env = { OCCAM_ALLOW_PRIVATE_URLS: allowed.host };
    expect(await runExample(command, allowed.origin, env)).toBe("private_url_blocked\n");
    expect(blocked.requests).toEqual([]);
  });

  test("reads HTTPS, and checks the certificate", async () => {
    const { tlsOptions, certificatePath } = createCertificate();
    const server = createServer(tlsOptions, (_, response) => response.end(createArticle()));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const url = `https://127.0.0.1:${server.address().port}/`;
    expect(await runExample(command, url, allowLoopback)).toBe("tls_error\n");
    expect(await runExample(command, url, { ...allowLoopback, NODE_EXTRA_CA_CERTS: certificatePath })).toMatch(
      EXPECTED_MARKDOWN,
    );
  });
});

test("a Next.js route handler reads small and large pages after next build", { timeout: 300_000 }, async () => {
  const cwd = join(projectDirectory, "next");
  mkdirSync(join(cwd, "app/read"), { recursive: true });
  // A copy, as an install leaves it: Next.js treats a linked package as the application's own source.
  for (const name of ["dist", "package.json"]) {
    cpSync(join(root, "packages/core", name), join(cwd, "node_modules/@occam/core", name), { recursive: true });
  }
  writeFileSync(join(cwd, "package.json"), '{ "private": true }');
  writeFileSync(
    join(cwd, "app/read/route.js"),
    `import { transcode } from "@occam/core";
    export async function GET(request) {
      const page = await transcode(new URL(request.url).searchParams.get("url"));
      return new Response(page.ok ? page.markdown : page.failure.message);
    }`,
  );
  const next = join(root, "test/node_modules/next/dist/bin/next");
  const env = { ...process.env, ...allowLoopback, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [next, "build"], { cwd, env });
  expect(stdout + stderr).not.toMatch(/@occam/);
  const server = spawn(process.execPath, [next, "start", "--hostname", "127.0.0.1", "--port", "0"], { cwd, env });
  onTestFinished(() => void server.kill("SIGKILL"));
  let output = "";
  server.stdout.on("data", (chunk) => (output += chunk));
  await waitForOutput(server, /Ready/);
  const [appOrigin] = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
  const { origin } = await serveRoutes(ROUTES);
  for (const path of Object.keys(ROUTES)) {
    expect(await (await fetch(`${appOrigin}/read?url=${origin}${path}`)).text()).toMatch(EXPECTED_MARKDOWN);
  }
});

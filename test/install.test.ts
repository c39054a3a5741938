import { execFile, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { packages, root } from "../scripts/workspace.mjs";
import { createArticle } from "./support/pages.js";
import { describeWithPrograms } from "./support/programs.js";
import { startRedis, waitForOutput } from "./support/redis.js";
import { serveRoutes } from "./support/server.js";
import { createTempDirectory } from "./support/temp-directory.js";
import { listTypeErrors } from "./support/types.js";

const INSTALL_TIMEOUT_MS = 600_000;
const EXPECTED_MARKDOWN = /# Crossing the river.*The ferry leaves/s;
const MODULES = packages.flatMap(({ manifest, modules }) =>
  modules.map((name) => `${manifest.name}/${name}`.replace("/index", "")),
);
const withChromium = await describeWithPrograms("chromium");
const withRedis = await describeWithPrograms("redis-server");

// `npm test` hands its own project's directories to its children, and npm would then install there.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_prefix|workspace.*)|GIT_(DIR|INDEX_FILE))$/i.test(name),
  ),
);
Object.assign(env, { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" });
env.OCCAM_ALLOW_PRIVATE_URLS = "127.0.0.1";

const runProgram = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

async function installProject(...specs) {
  const project = createTempDirectory();
  writeFileSync(join(project, "package.json"), '{ "name": "user", "private": true }');
  await runProgram(project, "npm", "install", ...specs);
  // These are the user's to install.
  for (const name of ["ai", "@langchain/core", "@types/node"]) {
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(root, "node_modules", name), link, "junction");
  }
  return project;
}

/** From a repository of the files as they are now, so that uncommitted work is what gets tested. */
async function installFromGit() {
  const repository = createTempDirectory();
  const skipped = /[\\/](node_modules|dist|\.git|\.cache)$/;
  cpSync(root, repository, { recursive: true, filter: (path) => !skipped.test(path) });
  const git = (...args) =>
    runProgram(repository, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "--quiet", "--message=Test");
  return installProject(`git+${pathToFileURL(repository)}`);
}

/** Packs what the git install built: the checkout's own build may have no types, and other tests are using it. */
async function installFromTarballs(built) {
  const tarballs = createTempDirectory();
  const directories = packages.map(({ path }) => join(built, "node_modules/occam", path));
  await runProgram(tarballs, "npm", "pack", "--ignore-scripts", ...directories);
  return installProject("--legacy-peer-deps", ...readdirSync(tarballs).map((name) => join(tarballs, name)));
}

const projects = {};
beforeAll(async () => {
  projects["the git URL"] = await installFromGit();
  projects.tarballs = await installFromTarballs(projects["the git URL"]);
}, INSTALL_TIMEOUT_MS);

describe.each(["the git URL", "tarballs"])("installed from %s", (source) => {
  const resolvePath = (...path) => join(projects[source], ...path);
  const getBinPath = (name) => resolvePath("node_modules/.bin", name);
  const runScript = (code, type = "module") =>
    runProgram(resolvePath(), process.execPath, `--input-type=${type}`, "--eval", code);
  const servePage = async () => `${(await serveRoutes({ "/": createArticle() })).origin}/`;

  test("core reads a page, and verifies its receipt", async () => {
    const output = await runScript(`import { transcode, verify } from "@occam/core";
      const page = await transcode("${await servePage()}");
      console.log(page.markdown, (await verify(page)).verdict);`);
    expect(output).toMatch(/^# Crossing the river.*The ferry leaves.* verified\n$/s);
  });

  test("every module loads with require(), and the frameworks' tools read a page", async () => {
    const code = `${MODULES.map((name) => `require("${name}");`).join("")}
      const input = { url: "${await servePage()}" };
      const forLangChain = require("@occam/langchain").occamTools().find(({ name }) => name === "occam");
      const forAiSdk = require("@occam/ai-sdk").occamTools().occam;
      Promise.all([forLangChain.invoke(input), forAiSdk.execute(input, {})])
        .then(([text, output]) => console.log(JSON.stringify([text, output.modelText])));`;
    expect(JSON.parse(await runScript(code, "commonjs"))).toEqual(
      [EXPECTED_MARKDOWN, EXPECTED_MARKDOWN].map((text) => expect.stringMatching(text)),
    );
  });

  test("the command reads a page", async () => {
    expect(await runProgram(resolvePath(), getBinPath("occam"), await servePage())).toMatch(EXPECTED_MARKDOWN);
  });

  test("the MCP server reads a page", async () => {
    const client = new Client({ name: "test", version: "1.0.0" });
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport({ command: getBinPath("occam-mcp"), env }));
    const { content } = await client.callTool({ name: "occam", arguments: { url: await servePage() } });
    expect(content[0].text).toMatch(EXPECTED_MARKDOWN);
  });

  test.each([["occam-server"], ["occam", "serve"]])("the HTTP server of %s scrapes a page", async (name, ...args) => {
    const server = spawn(getBinPath(name), [...args, "--port", "0"], { env });
    onTestFinished(() => server.kill("SIGKILL"));
    const [url] = /http:\S+/.exec((await waitForOutput(server, /listening at \S+\n/))());
    const body = JSON.stringify({ url: await servePage(), formats: ["markdown", "html"] });
    const { data } = await (await fetch(`${url}/v2/scrape`, { method: "POST", body })).json();
    expect(data.markdown).toMatch(EXPECTED_MARKDOWN);
  });

  withChromium("the browser", () => {
    test("renders a page for the command", async () => {
      const output = await runProgram(
        resolvePath(),
        getBinPath("occam"),
        await servePage(),
        "--backend-policy",
        "browser",
        "--json",
      );
      expect(JSON.parse(output)).toMatchObject({
        backend: "browser",
        markdown: expect.stringMatching(EXPECTED_MARKDOWN),
      });
    });
  });

  withRedis("the queue", () => {
    test("gets a page read by its worker", async () => {
      const { redisUrl } = await startRedis();
      const worker = spawn(getBinPath("occam-worker"), ["--redis-url", redisUrl], { env });
      onTestFinished(() => worker.kill("SIGKILL"));
      await waitForOutput(worker, /ready/);
      const output = await runScript(`import { setTimeout } from "node:timers/promises";
        import { createQueue } from "@occam/queue";
        const queue = createQueue({ redisUrl: "${redisUrl}" });
        const { jobId } = await queue.submit(["${await servePage()}"]);
        while (/queued|running/.test((await queue.status(jobId)).state)) await setTimeout(50);
        console.log((await queue.results(jobId)).items[0].result.markdown);
        await queue.close();`);
      expect(output).toMatch(EXPECTED_MARKDOWN);
    });
  });

  test("a program type-checks, and so do the packages' declarations", { timeout: 180_000 }, () => {
    const program = `${MODULES.map((name, i) => `export * as module${i} from "${name}";`).join("")}
      import { playwrightBackend } from "@occam/browser";
      import { createOccam, htmlToMarkdown } from "@occam/core";
      import { readability } from "@occam/core/readability";
      import { occamTools } from "@occam/langchain";
      const client = createOccam({ browser: playwrightBackend() });
      occamTools({ client });
      htmlToMarkdown("", { extractor: readability });
      const page = await client.transcode("", { maxTokens: 2000 });
      export const text: string = page.ok ? page.markdown : page.failure.code;
      // @ts-expect-error A failure has no Markdown.
      page.markdown;`;
    writeFileSync(resolvePath("program.mts"), program);
    const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: false, lib: ["esnext"], types: ["node"] };
    // Errors in other libraries' declarations are not the packages' own.
    const errors = listTypeErrors(resolvePath(), [resolvePath("program.mts")], { compilerOptions });
    expect(errors.filter((error) => !/^\S*node_modules\/(?!@?occam\/)/.test(error))).toEqual([]);
  });

  test("the credits and licences come along", () => {
    const readCoreFile = (path) => readFileSync(resolvePath("node_modules/@occam/core", path), "utf8");
    expect(readCoreFile("README.md")).toMatch(/WCXB.*Murrough Foley.*CC BY 4\.0.*Trafilatura.*Adrien Barbaresi/s);
    expect(readCoreFile("dist/THIRD-PARTY-LICENSES")).toMatch(
      /^mdast-util-to-markdown .*Permission is hereby granted/ms,
    );
  });
});

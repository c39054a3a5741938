import { execFile } from "node:child_process";
import { existsSync, globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import * as core from "@occam/core";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { packages, root } from "../scripts/workspace.mjs";
import { createArticle } from "./support/pages.js";
import { serveRoutes } from "./support/server.js";
import { createTempDirectory } from "./support/temp-directory.js";
import { listTypeErrors } from "./support/types.js";

const FENCED = /^```(\w*)\n(.*?)^```/gms;
const listMarkdownFiles = (directory) =>
  readdirSync(join(root, directory)).flatMap((name) => (name.endsWith(".md") ? join(directory, name) : []));
const pages = [".", "docs", ...packages.map(({ path }) => path)].flatMap(listMarkdownFiles);
const readPage = (page) => readFileSync(join(root, page), "utf8");

const samples = pages.flatMap((page) =>
  Array.from(readPage(page).matchAll(FENCED))
    .filter(([, language]) => /^(ts|js|typescript|javascript)$/.test(language))
    .map(([, language, code], i) => ({
      name: `${page.replace(/\W/g, "-")}-${i + 1}`,
      code,
      typed: language.startsWith("t"),
      // These need a language model or a Redis.
      runnable: !/\bmodel\b[,:]|@occam\/queue|\bqueue\./.test(code),
    })),
);

// Inside the repository, so that the samples' imports resolve.
const scratch = join(root, ".cache/samples");
rmSync(scratch, { recursive: true, force: true });
mkdirSync(scratch, { recursive: true });

function writeSampleFile(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** Variables that a sample may use without declaring them: name, type and value. */
const SAMPLE_GLOBALS = [
  ...Object.keys(core).map((name) => [name, `typeof core.${name}`, `core.${name}`]),
  ["occam", "core.Occam", "core.createOccam()"],
  ["url", "string", '"https://example.com/"'],
  ["urls", "string[]", '["https://example.com/a", "https://example.com/b"]'],
  ["token", "string", '"secret"'],
  ["manifest", "core.ManifestEntry[]", "[]"],
  ...["use", "save", "remove"].map((name) => [name, "(...values: unknown[]) => void", "() => {}"]),
  ["index", "{ find(query: string, options: object): Promise<Record<'link' | 'name' | 'summary', string>[]> }", "{}"],
  ["model", "never", "undefined"],
];
const CORE = 'import * as core from "@occam/core";';

const SECTIONS = ["Install", "Plans", "Usage", "Retries"].map(
  (name) => `<h2 id="${name.toLowerCase()}">${name}</h2><p>What there is to know about ${name} is on the quay.</p>`,
);
const PAGE = createArticle(
  `<p>Price: £2.50</p>${SECTIONS.join("")}<p class="results">There is one crossing left today.</p>`,
);

test("the samples type-check", { timeout: 180_000 }, () => {
  const globals = writeSampleFile(
    "globals.ts",
    `${CORE} declare global { ${SAMPLE_GLOBALS.map(([name, type]) => `const ${name}: ${type};`).join("")} }`,
  );
  const files = samples
    .filter(({ typed, runnable }) => typed || !runnable)
    .map(({ name, code }) => writeSampleFile(`${name}.ts`, `${code}\nexport {};`));
  // No module imports an ambient declaration, so `files` must list it.
  const declarations = globSync(join(root, "packages/*/src/**/*.d.ts"));
  expect(
    listTypeErrors(scratch, [globals, ...declarations, ...files], { extends: join(root, "tsconfig.json") }),
  ).toEqual([]);
});

test.each(samples.filter(({ runnable }) => runnable))("$name runs", async ({ name, code }) => {
  const { host, origin, requests } = await serveRoutes(({ url }, response) => {
    const hits = { results: [{ url: `${origin}/`, title: "Crossing the river" }] };
    if (url.startsWith("/search")) response.setHeader("content-type", "application/json").end(JSON.stringify(hits));
    else response.setHeader("content-type", "text/html").end(PAGE);
  });
  const rewriteToLoopback = (text) =>
    text.replace(/https?:\/\/[\w.:-]+/g, origin).replace(/(?<=")(?:\w+\.)*(?:example\.com|\w+\.example)(?=")/g, host);
  const globals = `${CORE} ${SAMPLE_GLOBALS.map(([name, , value]) => `globalThis.${name} = ${value};`).join("")}`;
  writeSampleFile("given.mjs", rewriteToLoopback(globals));
  const script = transformSync(`import "./given.mjs";\n${rewriteToLoopback(code)}`, { loader: "ts" }).code;
  const env = {
    ...process.env,
    HOME: createTempDirectory(),
    OCCAM_ALLOW_PRIVATE_URLS: host,
    OCCAM_SEARCH_PROVIDER: "searxng",
    OCCAM_SEARCH_URL: origin,
  };

  const program = [writeSampleFile(`${name}.mjs`, script)];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, program, { cwd: createTempDirectory(), env });
  expect(stderr).toBe("");
  expect(stdout).not.toMatch(/^(?:undefined|[a-z]+_[a-z\d_]+)$/m);
  // A call with an invalid option would fail before sending any request.
  if (/await.*\b(?:transcode\w*|probe|digest|search|watch|load|crawl|extractKnowledge)\(/.test(code))
    expect(requests).not.toEqual([]);
});

test("relative links resolve to an existing file and heading", () => {
  const readProse = (page) => readPage(page).replace(FENCED, "");
  const listAnchors = (page) =>
    Array.from(readProse(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) => {
    const links = readProse(page)
      .replace(/(`+).*?\1/g, "")
      .matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g);
    return Array.from(links).flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(root, target)) && (!anchor || listAnchors(target).includes(anchor)) ? [] : page + link;
    });
  });
  expect(broken).toEqual([]);
});

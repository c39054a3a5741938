import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";
import { sha256 } from "../../hash.js";
import { createManifestEntry } from "../manifest.js";
import { generateFileNames, isPageFile } from "./file-names.js";
import { PageFolder } from "./output-directory.js";

const ORIGIN = "http://127.0.0.1";
const readTextFile = (...path) => readFileSync(join(...path), "utf8");

async function savePage(output, path, markdown = path, title = "Title") {
  const result = { ok: true, markdown, title, contentHash: sha256(markdown) };
  return (await output.save({ ...result, entry: createManifestEntry(ORIGIN + path, result) })).file;
}

test("a file name stays inside the output directory and is valid on Windows, for any URL", async () => {
  const piece = fc.constantFrom(
    "/",
    "..",
    ".",
    "%2e",
    "%2f",
    "%5c",
    "%00",
    "C:",
    "con",
    "NUL",
    "%20",
    "é".repeat(90),
    "?",
  );
  const expectSafeName = (pieces) => {
    const [name] = generateFileNames(new URL(`${ORIGIN}/${pieces.join("")}`), false);
    expect(isPageFile(name) && name.length < 180).toBe(true);
    for (const segment of name.split("/")) {
      expect(segment).not.toMatch(/[<>:"\\|?*\p{Cc}]|[. ]$|^(con|nul)(\.|$)/iu);
      expect(Buffer.byteLength(segment)).toBeLessThan(128);
    }
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 12 }), expectSafeName), { seed: 1, numRuns: 500 });
});

test("pages whose names would collide each keep a file", async () => {
  const output = await PageFolder.open(createTempDirectory());
  const paths = ["/a", "/A", "/a.html", "/a?x=1", "/a.md/b", "/a/", "/a/index", "/llms.txt/x", "/%C3%A9", "/e%CC%81"];
  const files = [];
  for (const path of paths) files.push(await savePage(output, path));
  await output.close({ finished: true });
  expect(files.map((file) => readTextFile(output.path, file))).toEqual(paths);
  expect(new Set(files.map((file) => file.normalize().toLowerCase())).size).toBe(paths.length);
});

test("does not drop the pages of a run that finished after the directory was opened", async () => {
  const outputDirectory = createTempDirectory();
  const [late, quick] = [await PageFolder.open(outputDirectory), await PageFolder.open(outputDirectory)];
  await savePage(quick, "/quick");
  await quick.close({ finished: true });
  await expect(savePage(late, "/late")).rejects.toThrow("Another run");
  await expect(late.close({ finished: false })).rejects.toThrow("Another run");
  expect(readdirSync(outputDirectory).sort()).toEqual(["llms.txt", "manifest.jsonl", "quick.md"]);
  expect(readTextFile(outputDirectory, "manifest.jsonl")).toContain("/quick");
});

test("never overwrites a foreign or edited file, and follows no symbolic link", async () => {
  const [outputDirectory, outside] = [createTempDirectory(), createTempDirectory()];
  writeFileSync(join(outputDirectory, "notes.md"), "mine");
  symlinkSync(outside, join(outputDirectory, "linked"));
  const first = await PageFolder.open(outputDirectory);
  for (const path of ["/notes", "/linked/page", "/edited", "/kept"]) await savePage(first, path);
  await first.close({ finished: true });
  writeFileSync(join(outputDirectory, "edited.md"), "mine");

  const second = await PageFolder.open(outputDirectory);
  expect(readTextFile(outputDirectory, await savePage(second, "/edited", "new"))).toBe("new");
  expect(await savePage(second, "/kept", "new")).toBe("kept.md");
  expect(["notes.md", "edited.md", "kept.md"].map((file) => readTextFile(outputDirectory, file))).toEqual([
    "mine",
    "mine",
    "new",
  ]);
  expect(readdirSync(outside)).toEqual([]);
});

test.each([
  ["llms.txt", "# Mine"],
  ["manifest.jsonl", '{"name":"mine"}\n'],
  ["manifest.jsonl", "{mine"],
  ["manifest.jsonl", '{"v":2,"url":"x"}\n'],
])("rejects a directory whose %s is %j", async (name, text) => {
  const outputDirectory = createTempDirectory();
  writeFileSync(join(outputDirectory, name), text);
  expect((await PageFolder.open(outputDirectory)).failure.message).toContain(name);
  expect([readdirSync(outputDirectory), readTextFile(outputDirectory, name)]).toEqual([[name], text]);
});

test("resumes after a kill at any step", async () => {
  const outputDirectory = createTempDirectory();
  const killed = await PageFolder.open(outputDirectory);
  for (const path of ["/a", "/deleted"]) await savePage(killed, path);
  rmSync(join(outputDirectory, "deleted.md"));
  writeFileSync(join(outputDirectory, `.${crypto.randomUUID()}.tmp`), "half a page");
  writeFileSync(join(outputDirectory, "b.md"), "/b");
  appendFileSync(join(outputDirectory, "manifest.jsonl"), '{"v":1,"url":"http:');

  const resumed = await PageFolder.open(outputDirectory);
  expect(resumed.resume.map(({ file }) => file)).toEqual(["a.md"]);
  expect(await savePage(resumed, "/b")).toBe("b.md");
  expect((await PageFolder.open(outputDirectory)).resume).toHaveLength(2);
  expect((await PageFolder.open(outputDirectory, { extractor: "full" })).resume).toEqual([]);
  expect(readdirSync(outputDirectory).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("escapes titles in the index", async () => {
  const output = await PageFolder.open(createTempDirectory());
  await savePage(output, "/a", "text", "x](http://127.0.0.1/) <b>*y*\n# z\u001b\\");
  await output.close({ finished: true });
  const [item] = fromMarkdown(readTextFile(output.path, "llms.txt")).children.at(-1).children;
  expect(item.children[0].children).toMatchObject([
    { url: "a.md", children: [{ value: "x](http://127.0.0.1/) <b>*y* # z \\" }] },
  ]);
});

test.each([
  ["a session profile", { sessionProfile: "shop" }, {}],
  ["a credential in the URL or the headers file", {}, { session: { headersApplied: ["Authorization"] } }],
])("restricts the files to their owner after a read with %s, in later runs too", async (_, options, fields) => {
  const path = join(createTempDirectory(), "out");
  const output = await PageFolder.open(path, options);
  const result = { ok: true, markdown: "Orders", contentHash: sha256("Orders"), ...fields };
  await output.save({ ...result, entry: createManifestEntry(`${ORIGIN}/account/orders`, result) });
  await output.close({ finished: true });
  const laterRun = await PageFolder.open(path);
  await savePage(laterRun, "/public");
  await laterRun.close({ finished: true });
  const names = [".", ...readdirSync(path, { recursive: true })];
  expect(names).toHaveLength(6);
  expect(names.filter((name) => statSync(join(path, name)).mode & 0o077)).toEqual([]);
});

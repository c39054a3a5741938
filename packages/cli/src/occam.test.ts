import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { operations } from "@occam/core/operations";
import { describe, expect, test } from "vitest";
import { createArticle } from "../../../test/support/pages.js";
import { serveRoutes } from "../../../test/support/server.js";
import { createTempDirectory } from "../../../test/support/temp-directory.js";
import { toKebabCase } from "./io/output.js";

const resolvePath = (path) => fileURLToPath(new URL(path, import.meta.url));
const startCli = (args, { program = resolvePath("../dist/occam.js"), env } = {}) =>
  spawn(process.execPath, [program, ...args], { env: { ...process.env, OCCAM_ALLOW_PRIVATE_URLS: "1", ...env } });

async function waitForExit(child, input) {
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { stdout, stderr, status };
}

const runCli = (...args) => waitForExit(startCli(args));

function writeTempFile(content, name = "sauvé page.html") {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

describe("reading", () => {
  test("prints Markdown on stdout and diagnostics on stderr, for a URL that needs normalizing", async () => {
    const { host } = await serveRoutes({ "/": createArticle() });
    const { stdout, stderr, status } = await runCli(` ${host}/ `);
    expect(stdout).toMatch(/^# Crossing the river\n\nThe ferry leaves.*tested on this\.\n$/s);
    expect({ stderr, status }).toEqual({ stderr: "title: Crossing the river\n", status: 0 });
  });

  test("gives the same output for a file and for stdin, with --url as the base URL", async () => {
    const html = createArticle('<p>See the <a href="../fares">fares</a> before you travel with us.</p>');
    const file = await runCli(writeTempFile(html), "--url", "https://a.test/x/y");
    expect(file.stdout).toContain("[fares](https://a.test/fares)");
    expect(await waitForExit(startCli(["--url=https://a.test/x/y", "-"]), html)).toEqual(file);
  });

  test("parses number, boolean, enum and list flags, before or after the source", async () => {
    const file = writeTempFile(
      createArticle('<h2>Dogs</h2><p class="a">Dogs go <a href="/d">free</a>.</p><p class="b">Cats pay.</p>'),
    );
    const flags = ["--compact-links", file, "--exclude-selectors", "h1, .b", "--exclude-selectors", '["header"]'];
    const { stdout } = await runCli(
      "--json",
      "--extractor",
      "full",
      ...flags,
      "--max-tokens",
      "900",
      "--no-json-blocks",
    );
    const { markdown, blocks } = JSON.parse(stdout);
    expect(markdown).toMatch(/^The ferry.*Dogs go free\.\n\nPrivacy/s);
    expect(blocks).toBeUndefined();
    expect((await runCli("--toc", "only", file)).stdout).toMatch(/^- Crossing the river.*\n {2}- Dogs/);
  });

  test("prints the cursor of a truncated page", async () => {
    const file = writeTempFile(createArticle());
    const [, cursor] = /--cursor (\S+)/.exec((await runCli(file, "--max-tokens", "128")).stderr);
    expect((await runCli(file, "--cursor", cursor)).stdout).toContain("Tickets are sold");
  });

  test("exits 1 on a typed failure, with empty stdout unless --json is set", async () => {
    const { origin } = await serveRoutes({});
    expect(await runCli(origin)).toEqual({ stdout: "", stderr: expect.stringMatching(/^http_404: /), status: 1 });
    const { stdout, status } = await runCli(origin, "--json");
    expect([JSON.parse(stdout).failure.code, status]).toEqual(["http_404", 1]);
  });

  test("reads a private address only when it is allowed, and prints notices about the environment", async () => {
    const { origin, host, requests } = await serveRoutes({ "/": createArticle() });
    const env = { OCCAM_ALLOW_PRIVATE_URLS: "", OCCAM_WORKERS: "many" };
    const blocked = await waitForExit(startCli([origin], { env }));
    expect(blocked.stderr).toMatch(/OCCAM_WORKERS.*private_url_blocked.*--allow-private-urls/s);
    expect(requests).toEqual([]);
    for (const flag of ["--allow-private-urls", `--allow-private-urls=${host}`]) {
      expect((await waitForExit(startCli([flag, origin], { env }))).status).toBe(0);
    }
  });

  test.each([
    [[], "Usage:"],
    [["missing.html"], "No such file: missing.html"],
    [["."], "is a directory"],
    [["-", "--max-token", "200"], "Did you mean --max-tokens"],
    [["-", "--max-tokens", "lots"], '--max-tokens: expected a number, received "lots"'],
    [["-", "--images", "all"], "--images"],
    [["-", "--backend-policy", "http"], "only when reading a URL"],
  ])("exits 2 for %j", async (args, message) => {
    expect(await runCli(...args)).toEqual({ stdout: "", stderr: expect.stringContaining(message), status: 2 });
  });
});

describe("the process", () => {
  const writeLargeFile = () => writeTempFile(`${"A line of plain text.\n".repeat(50_000)}The end.`, "large.txt");

  test("writes large output completely", async () => {
    const { stdout } = await runCli(writeLargeFile());
    expect(stdout.match(/plain text/g)).toHaveLength(50_000);
    expect(stdout).toContain("The end.");
  });

  test("does not treat a closed pipe as an error", async () => {
    const child = startCli([writeLargeFile()]);
    child.stdout.once("data", () => child.stdout.destroy());
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect(stderr).not.toMatch(/error|EPIPE/i);
    expect(status).toBe(0);
  });

  test("rejects infinite input and names the limit", async () => {
    expect(await runCli("/dev/zero")).toMatchObject({ stderr: expect.stringContaining("maxResponseBytes"), status: 1 });
  });

  test("stops quietly on Ctrl-C", async () => {
    const child = startCli([(await serveRoutes(() => child.kill("SIGINT"))).origin]);
    expect(await waitForExit(child)).toEqual({ stdout: "", stderr: "", status: 130 });
  });

  test("has help with every operation and examples, and a version", async () => {
    const { stdout, status } = await runCli("--help");
    const names = operations
      .map(({ name }) => toKebabCase(name))
      .filter((name) => !/^(transcode(-many)?|convert)$/.test(name));
    for (const word of [...names, "--max-tokens <n>", "--json", "Examples:"]) expect(stdout).toContain(word);
    expect(status).toBe(0);
    expect((await runCli("--version")).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });

  test("reads the sample page when npm start has no argument", async () => {
    const { stdout, status } = await waitForExit(startCli([], { program: resolvePath("../../../scripts/start.mjs") }));
    expect([stdout[0], status]).toEqual(["#", 0]);
  });
});

describe("evidence", () => {
  test("twenty concurrent processes with an empty home create one key", async () => {
    const home = createTempDirectory();
    const runs = await Promise.all(Array.from({ length: 20 }, () => runCli("key", "--home", home)));
    expect([...new Set(runs.map(({ stdout }) => stdout))]).toEqual([expect.stringContaining("BEGIN PUBLIC KEY")]);
    expect(readdirSync(join(home, "keys"))).toEqual(["signing-key.pem"]);
  });

  test("--no-receipts signs nothing and writes nothing", async () => {
    const home = createTempDirectory();
    const { stdout } = await runCli(
      (await serveRoutes({ "/": createArticle() })).origin,
      "--home",
      home,
      "--no-receipts",
      "--json",
    );
    expect(JSON.parse(stdout).receipt.signed).toBeUndefined();
    expect(readdirSync(home)).toEqual([]);
  });

  test("verify checks a saved result, or a receipt beside Markdown as an editor saves it", async () => {
    const { stdout: json } = await runCli((await serveRoutes({ "/": createArticle() })).origin, "--json");
    const { receipt, markdown } = JSON.parse(json);
    const writeWindowsFile = (content) => writeTempFile(`\ufeff${content}\n`.replaceAll("\n", "\r\n"));
    expect(await runCli("verify", writeWindowsFile(json))).toMatchObject({ stdout: "verified\n", status: 0 });
    expect((await runCli("verify", JSON.stringify(receipt), "--markdown", writeWindowsFile(markdown))).status).toBe(0);
    const edited = await waitForExit(startCli(["verify", "-"]), json.replace("twenty", "thirty"));
    expect(edited).toMatchObject({ stdout: "content_mismatch\n", status: 1 });
  });

  test("a citation verifies with only the public key", async () => {
    const { origin } = await serveRoutes({ "/": createArticle() });
    const citation = writeTempFile((await runCli("cite", origin, "Bicycles travel free")).stdout);
    const key = writeTempFile((await runCli("key")).stdout);
    expect((await runCli("verify", citation, "--public-key", key, "--home", createTempDirectory())).stdout).toBe(
      "citation_verified\n",
    );
    const example = startCli([citation, key], { program: resolvePath("../../../examples/verify-webcrypto.mjs") });
    expect((await waitForExit(example)).stdout).toBe("verified\n");
    expect((await runCli("cite", origin, "Bicycles cost extra")).status).toBe(1);
  });

  test("runs an operation as a command, with its formatter or else JSON", async () => {
    const { origin, host, requests } = await serveRoutes({ "/": createArticle() });
    const session = JSON.stringify({ hosts: [host], headers: { cookie: "a=1" } });
    const claim = await runCli("claim-check", host, "winter crossing", "--max-matches", "1", "--session", session);
    expect(claim.stdout).toMatch(/^In winter.*\n$/);
    expect(requests[0].headers.cookie).toBe("a=1");
    expect(JSON.parse((await runCli("dataset-export", origin, `${host}/gone`)).stdout).status).toBe("partial");
  });
});

describe("saved files", () => {
  test("a result saved as UTF-16, in either byte order, still verifies", async () => {
    const { origin } = await serveRoutes({ "/": createArticle() });
    const bytes = Buffer.from(`\uFEFF${(await runCli(origin, "--json")).stdout}`, "utf16le");
    expect((await runCli("verify", writeTempFile(bytes))).stdout).toBe("verified\n");
    expect((await runCli("verify", writeTempFile(bytes.swap16()))).stdout).toBe("verified\n");
  });

  test("an empty file fails without hints about fetch options", async () => {
    const { stderr, status } = await runCli(writeTempFile("<html><body></body></html>"));
    expect(stderr).toMatch(/^thin_extract: /);
    expect(stderr).not.toContain("--backend-policy");
    expect(status).toBe(1);
  });

  test("a playbook with an error ends lint-playbook with status 1", async () => {
    const { stdout, status } = await runCli("lint-playbook", writeTempFile("{}", "broken.json"), "--json");
    expect([JSON.parse(stdout).agentReady, status]).toEqual([false, 1]);
  });
});

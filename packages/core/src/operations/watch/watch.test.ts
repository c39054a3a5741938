import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { createArticle, PROSE } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";
import { OccamError } from "../../failure.js";

const createPricePage = (price) => createArticle(`<p>A single ticket now costs ${price} crowns.</p>`);
const sendHtml = (response, body) => response.setHeader("content-type", "text/html").end(body);

async function setUpWatch(config = {}) {
  const routes = { "/": createPricePage(4) };
  const { origin, host } = await serveRoutes(routes);
  const directory = createTempDirectory();
  const path = join(directory, "watch.json");
  const occam = createLocalClient({ watchDbPath: path, ...config });
  const url = `${origin}/`;
  return { routes, url, host, directory: directory, path, occam, poll: (options) => occam.watch(url, options) };
}

describe("a watched page", () => {
  it("is first seen, then unchanged, then changed, with a history that verifies", async () => {
    const { routes, url, occam, poll, path } = await setUpWatch();
    const first = await poll();
    expect(first).toMatchObject({ ok: true, url, firstSeen: true, changed: false, historyLength: 1, backend: "http" });
    expect(first.contentHash).toBe((await occam.transcode(url)).contentHash);
    expect(statSync(path).mode & 0o777).toBe(0o600);

    const same = await poll();
    expect(same).toMatchObject({ firstSeen: false, changed: false, historyLength: 1, firstSeenAt: first.firstSeenAt });
    expect(same).not.toHaveProperty("diff");

    routes["/"] = createPricePage(5);
    const changed = await poll({ includeHistory: true });
    expect(changed).toMatchObject({ changed: true, contentDeltaTokens: 7, lastChangedAt: changed.lastSeenAt });
    expect(changed.diff.addedBlocks.map(({ text }) => text)).toEqual(["A single ticket now costs 5 crowns."]);
    expect(changed.diff.removedHashes).toHaveLength(1);
    expect(changed.history.map(({ event }) => event)).toEqual(["first_seen", "changed"]);
    const { receipt } = await occam.transcode(url, { jsonBlocks: true });
    expect(changed.latestEntry).toMatchObject({
      contentHash: receipt.contentHash,
      blockMerkleRoot: receipt.blockMerkleRoot,
    });
    expect((await occam.verify(changed)).verdict).toBe("history_verified");
    expect(await poll()).toMatchObject({ changed: false, lastChangedAt: changed.lastChangedAt });
  });

  it("has not changed when only its menu has", async () => {
    const { routes, poll } = await setUpWatch();
    await poll();
    routes["/"] = createPricePage(4).replace(">Fares<", ">Tickets<");
    expect((await poll()).changed).toBe(false);
  });

  it("keeps a chain of its last 64 entries, unsigned when receipts are off", async () => {
    const { routes, occam, poll } = await setUpWatch({ receipts: false });
    let result = {};
    for (let price = 0; price < 66; price++) {
      routes["/"] = createPricePage(price);
      result = await poll({ includeHistory: true, includeDiff: false });
    }
    expect(result).not.toHaveProperty("diff");
    expect([result.historyLength, result.history[0].seq]).toEqual([64, 2]);
    expect((await occam.verify(result)).verdict).toBe("history_chain_ok");
  });

  it("warns when the playbook differs from the baseline's", async () => {
    const { url, path, poll } = await setUpWatch();
    await poll();
    const playbook = {
      schema_version: "1.0",
      id: "ferry",
      hosts: ["127.0.0.1"],
      extract: { contentSelectors: ["body"] },
    };
    const { agentHints } = await createLocalClient({ watchDbPath: path, playbooks: [playbook] }).watch(url);
    expect(agentHints.warnings).toEqual([expect.stringMatching(/^playbook_changed/)]);
  });

  it("discards the baseline on reset", async () => {
    const { routes, poll } = await setUpWatch();
    await poll();
    routes["/"] = createPricePage(5);
    expect(await poll({ reset: true })).toMatchObject({ firstSeen: true, changed: false, historyLength: 1 });
  });
});

describe("a failed poll", () => {
  it.each([
    ["http_503", { status: 503, body: createPricePage(5) }],
    ["captcha_or_challenge", { status: 403, headers: { "cf-mitigated": "challenge" } }],
    ["network_error", (request) => request.socket.destroy()],
    [
      "response_truncated",
      {
        headers: { "content-type": "application/rss+xml" },
        body: "<rss><channel><title>Ferry</title><item><title>One</title></item><item><title>Tw",
      },
    ],
    [
      "paywall",
      createArticle(
        '<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script><div class="paywall">Subscribe to continue reading.</div>',
      ).replace(PROSE[2], ""),
    ],
  ])("is %s, and no change", async (code, reply) => {
    const { routes, url, path, poll } = await setUpWatch();
    await poll();
    const stored = readFileSync(path, "utf8");
    routes["/"] = reply;
    expect(await poll()).toMatchObject({ ok: false, url, failure: { code } });
    expect(readFileSync(path, "utf8")).toBe(stored);
    routes["/"] = createPricePage(4);
    expect(await poll()).toMatchObject({ changed: false, historyLength: 1 });
  });

  it("resets nothing", async () => {
    const { routes, poll } = await setUpWatch();
    await poll();
    routes["/"] = { status: 500 };
    await poll({ reset: true });
    routes["/"] = createPricePage(5);
    expect((await poll()).changed).toBe(true);
  });

  it("includes the empty HTML shell of a page whose browser has failed", async () => {
    let works = true;
    const acquire = async ({ url }) => {
      if (!works) throw new OccamError("timeout", "The page took too long.");
      return {
        url: url.href,
        status: 200,
        headers: { "content-type": "text/html" },
        body: createPricePage(4),
        rendered: true,
      };
    };
    const { routes, poll } = await setUpWatch({ browser: { acquire, close() {} } });
    routes["/"] = "<title>Ferry</title><main><h1>Fares</h1><p>See below.</p></main>";
    expect((await poll()).backend).toBe("browser");
    works = false;
    expect((await poll()).failure).toMatchObject({ code: "thin_extract", message: expect.stringContaining("changed") });
  });
});

describe("baselines", () => {
  it("are separated by focus, content options, session and user", async () => {
    const { routes, url, host, occam, poll, path } = await setUpWatch();
    routes["/"] = (request, response) =>
      sendHtml(response, createPricePage(request.headers.authorization?.length ?? 0));
    const session = (authorization) => ({ session: { hosts: [host], headers: { authorization } } });
    const polls = [
      ...[{}, { focusQuery: "bicycles" }, { focusQuery: "link" }, { extractor: "full" }, { excludeSelectors: ["h1"] }]
        .concat(session("hunter2"), session("hunter22"))
        .map((options) => () => poll(options)),
      () => occam.watch(url.replace("//", "//ann:hunter3@")),
    ];
    for (const next of polls) expect((await next()).firstSeen).toBe(true);
    for (const next of polls) expect(await next()).toMatchObject({ firstSeen: false, changed: false });
    expect(readFileSync(path, "utf8")).not.toContain("hunter");
  });

  it("are shared by equivalent URLs and options", async () => {
    const { url, occam, poll } = await setUpWatch();
    await poll();
    const options = { backendPolicy: "http", extractor: "auto", compactLinks: false, excludeSelectors: [] };
    expect((await occam.watch(` ${url.slice(0, -1).toUpperCase()} `, options)).firstSeen).toBe(false);
  });

  it.each([{ focusQuery: "single ticket costs" }, { section: "Fares" }])(
    "cover only the part named by %j",
    async (options) => {
      const { routes, poll } = await setUpWatch();
      const page = (wind, price) =>
        createArticle(
          `<h2>Weather</h2><p>The wind is ${wind}.</p><h2>Fares</h2><p>A single ticket costs ${price} crowns.</p>`,
        );
      routes["/"] = page("light", 4);
      await poll(options);
      routes["/"] = page("strong", 4);
      expect((await poll(options)).changed).toBe(false);
      routes["/"] = page("strong", 5);
      expect((await poll(options)).changed).toBe(true);
    },
  );
});

describe("the store", () => {
  it.each([
    ["empty", () => ""],
    ["cut", (text) => text.slice(0, -40)],
    ["of another shape", () => '{"records":{}}'],
    ["holding a bad record", (text) => text.replace('"block_hashes":[', '"block_hashes":[1,')],
    ["holding a bad entry", (text) => text.replace('"seq":0', '"seq":"none"')],
    ["from a later release", (text) => text.replace('"version":1', '"version":2')],
  ])("is rejected and left unmodified when %s", async (_, corruptText) => {
    const { path, poll } = await setUpWatch();
    await poll();
    const corrupted = corruptText(readFileSync(path, "utf8"));
    writeFileSync(path, corrupted);
    for (const reset of [false, true]) {
      expect((await poll({ reset })).failure).toMatchObject({
        code: "store_damaged",
        message: expect.stringContaining(path),
      });
    }
    expect(readFileSync(path, "utf8")).toBe(corrupted);
  });

  it("reports a failure when it cannot be written", async () => {
    const file = join(createTempDirectory(), "file");
    writeFileSync(file, "");
    const { poll } = await setUpWatch({ watchDbPath: join(file, "watch.json") });
    expect((await poll()).failure).toMatchObject({ code: "store_damaged", reason: "file_system" });
  });

  it("opens with no version, as an editor saved it, and preserves unknown fields", async () => {
    const { routes, url, path, occam, poll } = await setUpWatch();
    const { contentHash, history, firstSeenAt } = await poll({ includeHistory: true });
    const { block_hashes } = JSON.parse(readFileSync(path, "utf8")).records[0];
    const times = { first_seen_at: firstSeenAt, last_seen_at: firstSeenAt, last_changed_at: null };
    const entries = [{ ...history[0], prevEntryHash: null }];
    const record = { url: url.slice(0, -1), content_hash: contentHash, block_hashes, ...times, history: entries };
    const other = { ...record, url: `${url}other`, note: "mine" };
    writeFileSync(path, `\uFEFF${JSON.stringify({ records: [record, other] }, null, 2).replaceAll("\n", "\r\n")}`);

    routes["/"] = createPricePage(5);
    const result = await poll({ includeHistory: true });
    expect(result).toMatchObject({ changed: true, firstSeenAt, historyLength: 2 });
    expect((await occam.verify(result)).verdict).toBe("history_verified");
    expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ version: 1, records: [{ url }, other] });
  });

  it("is written through a symbolic link", async () => {
    const { routes, url, path, poll } = await setUpWatch();
    await poll();
    const link = join(createTempDirectory(), "link.json");
    symlinkSync(path, link);
    routes["/"] = createPricePage(5);
    await createLocalClient({ watchDbPath: link }).watch(url);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(await poll()).toMatchObject({ changed: false, historyLength: 2 });
  });
});

describe("concurrent polls", () => {
  function spawnWatcher(path, urls, { before = "", after = "" } = {}) {
    const core = new URL("../../../dist/index.js", import.meta.url).href;
    const script = `import { createOccam } from "${core}";
      ${before}
      const [watchDbPath, ...urls] = process.argv.slice(1);
      const occam = createOccam({ watchDbPath, allowPrivateUrls: true });
      for (const { ok } of await Promise.all(urls.map((url) => occam.watch(url)))) if (!ok) process.exitCode = 1;
      ${after}`;
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, path, ...urls], { stdio: "inherit" });
    onTestFinished(() => child.kill("SIGKILL"));
    return child;
  }

  it("lose no entry and no page, in three processes", async () => {
    const { routes, url, path, directory, occam, poll } = await setUpWatch();
    let price = 0;
    routes["/"] = (_request, response) => sendHtml(response, createPricePage(price++));
    const createUrls = (name) => [0, 1, 2, 3, 4].flatMap((i) => [url, `${url}?${name}${i}`]);
    const exits = await Promise.all(["a", "b", "c"].map((name) => once(spawnWatcher(path, createUrls(name)), "exit")));
    expect(exits.map(([code]) => code)).toEqual([0, 0, 0]);
    expect(JSON.parse(readFileSync(path, "utf8")).records).toHaveLength(16);
    const result = await poll({ includeHistory: true });
    expect(result.historyLength).toBe(16);
    expect((await occam.verify(result)).verdict).toBe("history_verified");
    expect(readdirSync(directory)).toEqual(["watch.json"]);
  });

  it("do not affect the application's signal handlers", async () => {
    const { url, path } = await setUpWatch();
    const before = 'const alive = setInterval(() => {}, 1000); process.once("SIGTERM", () => clearInterval(alive));';
    const child = spawnWatcher(path, [url], { before, after: 'process.kill(process.pid, "SIGTERM");' });
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  it("do not record a slow response with the old text as a revert", async () => {
    const { routes, poll } = await setUpWatch();
    await poll();
    let second = null;
    routes["/"] = async (_request, response) => {
      routes["/"] = createPricePage(5);
      second = poll();
      await sleep(200);
      sendHtml(response, createPricePage(4));
    };
    expect((await poll()).changed).toBe(false);
    expect(await second).toMatchObject({ changed: true, historyLength: 2 });
  });

  it("continue after a process is killed during a poll", async () => {
    const { routes, url, path, directory, poll } = await setUpWatch();
    await poll();
    routes["/"] = () => child.kill("SIGKILL");
    const child = spawnWatcher(path, [url]);
    await once(child, "exit");
    routes["/"] = createPricePage(5);
    await expect(poll({ signal: AbortSignal.timeout(100) })).rejects.toThrow();

    const lock = join(
      directory,
      readdirSync(directory).find((name) => name.endsWith(".lock") && !name.includes("gate")),
    );
    const past = new Date(Date.now() - 9000);
    utimesSync(lock, past, past);
    expect((await Promise.all([poll(), poll(), poll()])).filter(({ changed }) => changed)).toHaveLength(1);
    expect(existsSync(lock)).toBe(false);
  });
});

import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { createPlaybook } from "../../../../test/support/playbooks.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { DiskCache } from "../storage/disk-cache.js";

// Private URLs are never cached, so the site has a fictitious host name behind a loopback proxy, with no DNS lookup.
vi.mock("node:dns/promises", () => ({
  lookup: async (address: string) =>
    address === "127.0.0.1" ? [{ address, family: 4 }] : Promise.reject(new Error("ENOTFOUND")),
}));
const PAGE = "http://ferry.test/";

async function setUpCache(config = {}) {
  const routes = { [PAGE]: createArticle(), [`${PAGE}gone`]: { status: 404 } };
  const proxy = await serveRoutes(routes);
  const cacheDir = join(createTempDirectory(), "cache");
  const shared = { cacheDir, httpProxy: proxy.origin, allowPrivateUrls: false, ...config };
  const transcodeCached = (options = {}, url = PAGE, extraConfig = {}) =>
    createLocalClient({ ...shared, ...extraConfig }).transcode(url, { cacheTtlS: 60, ...options });
  return { read: transcodeCached, cacheDir, requests: proxy.requests };
}

it("returns a cached success with its receipt, for the same options and within cacheTtlS", async () => {
  const { read: transcodeCached, requests, cacheDir } = await setUpCache();
  const { receipt, markdown } = await transcodeCached();
  expect(await transcodeCached()).toMatchObject({ cached: true, cacheAgeS: expect.any(Number), receipt, markdown });
  expect(requests).toHaveLength(1);
  expect(statSync(cacheDir).mode & 0o777).toBe(0o700);
  expect((await transcodeCached({ compactLinks: true })).cached).toBeUndefined();
  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await transcodeCached()).cached).toBeUndefined();
});

it("caches nothing without cacheTtlS, and never a session, URL userinfo, a private URL or a failure", async () => {
  const { read: transcodeCached, cacheDir } = await setUpCache();
  const local = await serveRoutes({ "/": createArticle() });
  const results = [
    await transcodeCached({ cacheTtlS: 0 }),
    await transcodeCached({ session: { hosts: ["ferry.test"], headers: { cookie: "a=1" } } }),
    await transcodeCached({}, "http://ann:pw@ferry.test/"),
    await transcodeCached({}, local.origin, { allowPrivateUrls: true, httpProxy: undefined }),
    await transcodeCached({}, `${PAGE}gone`),
  ];
  expect(results.map(({ ok }) => ok)).toEqual([true, true, true, true, false]);
  expect(existsSync(cacheDir)).toBe(false);
});

it("calls allowUrl before returning a cache hit", async () => {
  const { read: transcodeCached } = await setUpCache();
  await transcodeCached();
  expect((await transcodeCached({}, PAGE, { allowUrl: () => false })).failure.code).toBe("url_not_allowed");
});

it("treats a corrupt entry as a miss, and warns of an unwritable cacheDir", async () => {
  const { read: transcodeCached, cacheDir } = await setUpCache();
  const { markdown } = await transcodeCached();
  const entry = join(cacheDir, readdirSync(cacheDir)[0]);
  writeFileSync(entry, readFileSync(entry, "utf8").replace("north quay", "south quay"));
  expect((await transcodeCached()).markdown).toBe(markdown);
  expect((await transcodeCached({}, PAGE, { cacheDir: join(entry, "below") })).agentHints.warnings.join()).toContain(
    "cache_unwritable",
  );
});

it("stays within its size limit, and deletes only its own files", async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, "notes.txt"), "mine");
  const cache = new DiskCache(directory, 500_000);
  for (let i = 0; i < 12; i++) await cache.set(`${i}`, "a".repeat(100_000));
  expect(readdirSync(directory)).toHaveLength(5);
  expect(readdirSync(directory)).toContain("notes.txt");
});

it("misses once the site's playbook has changed", async () => {
  const { read: transcodeCached } = await setUpCache();
  const withPlaybookSelector = (selector) => ({
    playbooks: [createPlaybook({ hosts: ["ferry.test"], extract: { contentSelectors: [selector] } })],
  });
  const results = [
    await transcodeCached(),
    await transcodeCached({}, PAGE, withPlaybookSelector("article")),
    await transcodeCached({}, PAGE, withPlaybookSelector("article p")),
  ];
  expect(results.map(({ cached }) => cached)).toEqual([undefined, undefined, undefined]);
  expect(new Set(results.map(({ materializationKey }) => materializationKey)).size).toBe(3);
  expect(await transcodeCached({}, PAGE, withPlaybookSelector("article"))).toMatchObject({
    cached: true,
    playbookId: "ferry",
  });
});

it("neither reads nor writes the cache for a client with plugins, and warns", async () => {
  const { read: transcodeCached, cacheDir } = await setUpCache();
  const plugins = { remarkPlugins: [() => () => {}] };
  await transcodeCached({}, PAGE, plugins);
  expect(existsSync(cacheDir)).toBe(false);
  await transcodeCached();
  const result = await transcodeCached({}, PAGE, plugins);
  expect(result.cached).toBeUndefined();
  expect(result.agentHints.warnings).toContainEqual(expect.stringMatching(/^option_not_applied: cacheTtlS/));
});

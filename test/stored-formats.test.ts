import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { createLocalClient } from "./support/client.js";
import { createArticle } from "./support/pages.js";
import { serveRoutes } from "./support/server.js";
import { createTempDirectory } from "./support/temp-directory.js";

// The fixtures name ferry.test, which is served by a loopback proxy. No resolver is queried.
vi.mock("node:dns/promises", () => ({
  lookup: async (address: string) =>
    address === "127.0.0.1" ? [{ address, family: 4 }] : Promise.reject(new Error("ENOTFOUND")),
}));

const FIXTURES = join(import.meta.dirname, "fixtures/stored-v1");
const PAGE_URL = "http://ferry.test/";
const readFixture = (name) => readFileSync(join(FIXTURES, name), "utf8");

async function openStoredHome() {
  const home = createTempDirectory();
  cpSync(join(FIXTURES, "home"), home, { recursive: true });
  const routes = {
    [PAGE_URL]: createArticle(),
    [`${PAGE_URL}fares`]: createArticle("<p>A single costs two pounds.</p>", "Fares"),
    "http://tides.test/": createArticle(),
  };
  const { origin, requests } = await serveRoutes(routes);
  const occam = createLocalClient({ home, httpProxy: origin, allowPrivateUrls: false, hostThrottleMs: 0 });
  return { occam, requests };
}

describe("files written by release 0.1.0", () => {
  it.each([
    ["result.json", "verified"],
    ["result-with-side-fields.json", "verified"],
    ["negative-receipt.json", "verified"],
    ["dataset.json", "verified"],
    ["citation.json", "citation_verified"],
    ["claim-check.json", "citation_verified"],
  ])("verifies %s with the stored signing key", async (name, verdict) => {
    const { occam } = await openStoredHome();
    expect(await occam.verify(readFixture(name))).toMatchObject({ ok: true, verdict });
  });

  it("serves a cache entry without a request", async () => {
    const { occam, requests } = await openStoredHome();
    const page = await occam.transcode(PAGE_URL, { cacheTtlS: 2_000_000_000 });
    expect(page).toMatchObject({ cached: true, markdown: readFixture("crawl/index.md") });
    expect(requests).toEqual([]);
    expect((await occam.verify(page)).verdict).toBe("verified");
  });

  it("continues a watch history", async () => {
    const { occam } = await openStoredHome();
    const poll = await occam.watch(PAGE_URL, { includeHistory: true });
    expect(poll).toMatchObject({ firstSeen: false, changed: true, historyLength: 3 });
    expect((await occam.verify(poll.history)).verdict).toBe("history_verified");
  });

  it("applies a saved playbook", async () => {
    const { occam } = await openStoredHome();
    expect(await occam.transcode("http://tides.test/")).toMatchObject({ playbookId: "tides.test" });
    expect(await occam.resolvePlaybook("tides.test")).toMatchObject({ signature: { status: "verified" } });
  });

  it("sends the cookies of a session profile", async () => {
    const { occam, requests } = await openStoredHome();
    await occam.transcode(PAGE_URL, { sessionProfile: "ferry" });
    expect(requests[0].headers.cookie).toBe("sid=abc123");
  });

  it("reports the pages of a crawl manifest as unchanged", async () => {
    const { occam } = await openStoredHome();
    const pages = await Array.fromAsync(occam.crawl(PAGE_URL, { previous: readFixture("crawl/manifest.jsonl") }));
    expect(pages.filter(({ ok }) => ok).map(({ change }) => change)).toEqual(["unchanged", "unchanged"]);
  });
});

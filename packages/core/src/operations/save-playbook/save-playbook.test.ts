import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { createArticle, PROSE } from "../../../../../test/support/pages.js";
import { createPlaybook, getWarnings, writeTestFile } from "../../../../../test/support/playbooks.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";

const buildLinks = (count) =>
  Array.from({ length: count }, (_, n) => `<li><a href="/${n}">Sailing club number ${n}</a></li>`).join("");
const buildPage = (content) => `<title>Crossing the river</title><nav><ul>${buildLinks(12)}</ul></nav>${content}
<footer><p>© River Ferry. All rights reserved.</p></footer>`;
const STORY = `<h1>Crossing the river</h1>${PROSE.join("")}`;
const OLD = buildPage(`<div class="report">${STORY}</div>`);
const NEW = buildPage(`<div id="r_83f2" class="css-1x9f3k story-body sc-bdVaJa" data-testid="t-9182">${STORY}
<aside class="kXyZab related"><h2>Related</h2><ul>${buildLinks(8)}</ul></aside><p>${"The café on the quay opens at seven. ".repeat(3)}</p></div>`);

async function createFixture(page = OLD, config = {}) {
  const routes = { "/": page };
  const [site, home] = [await serveRoutes(routes), createTempDirectory()];
  const occam = createLocalClient({ home, ...config });
  return { routes, site, occam, url: `${site.origin}/`, directory: join(home, "playbooks", "local") };
}
const createPlaybookWithSelectors = (...contentSelectors) => createPlaybook({ extract: { contentSelectors } });

test("heals a playbook after the site changes its layout", async () => {
  const { occam, url, routes, directory } = await createFixture(OLD, { receipts: false });
  const first = {
    ...createPlaybookWithSelectors(".report"),
    knowledge_schema: { default: { title: { selector: "h1" } } },
    x_own: { kept: null },
  };
  const saved = await occam.savePlaybook(url, first, { lessonNote: "The story is in .report.", hostId: "test" });
  expect(saved).toMatchObject({
    writtenPath: join(directory, "ferry.playbook.json"),
    verify: { passesGate: true, score: 100, noiseLeakage: 0 },
    lessonAppended: true,
    signedKeyId: expect.stringMatching(/^k1:/),
  });
  expect((await occam.transcode(url)).playbookId).toBe("ferry");

  routes["/"] = NEW;
  const stale = await occam.transcode(url);
  expect(stale.markdown).toMatch("The ferry leaves");
  expect(getWarnings(stale)).toEqual([expect.stringMatching(/^playbook_stale/)]);

  const { draftPlaybookJson } = await occam.healPlaybook(url, { failureReason: "playbook_stale" });
  const { contentSelectors, domStripSelectors } = JSON.parse(draftPlaybookJson).extract;
  expect([contentSelectors[0], domStripSelectors]).toEqual(["div.story-body", ["aside.related"]]);
  expect((await occam.lintPlaybook(draftPlaybookJson)).grade).toBe("ready");
  expect((await occam.savePlaybook(url, draftPlaybookJson, { lessonNote: "It moved." })).ok).toBe(true);

  const healed = await occam.transcode(url);
  expect([healed.playbookId, getWarnings(healed)]).toEqual(["ferry", []]);
  expect(healed.markdown).toMatch(/^# Crossing the river.*opens at seven\.$/s);
  expect(healed.markdown).not.toMatch("Sailing club");
  expect(await occam.resolvePlaybook(url, { includeLessons: true })).toMatchObject({
    signature: { status: "verified", passesGate: true, sigVersion: 2 },
    knowledgeSchema: first.knowledge_schema.default,
    lessons: [{ note: "The story is in .report.", verify_score: 100, host: "test" }, { note: "It moved." }],
  });
  expect(readdirSync(directory)).toEqual(["ferry.playbook.json"]);
  expect(JSON.parse(readFileSync(saved.writtenPath, "utf8")).x_own).toEqual({ kept: null });
});

describe("savePlaybook", () => {
  const ASIDE = OLD.replace(
    "<footer>",
    `<aside><p>${"Moorings cost ten pounds a night. ".repeat(4)}</p></aside><footer>`,
  );

  test.each([
    ["playbook_verify_failed", createPlaybookWithSelectors(".gone")],
    ["playbook_verify_failed", createPlaybookWithSelectors("h1")],
    ["playbook_verify_high_noise", createPlaybookWithSelectors("body")],
    ["playbook_verify_high_noise", createPlaybookWithSelectors("nav")],
    ["playbook_verify_low_score", createPlaybookWithSelectors("aside")],
    ["playbook_schema_invalid", "{"],
    ["playbook_schema_invalid", createPlaybookWithSelectors()],
    ["playbook_schema_invalid", createPlaybook({ hosts: ["other.example"] })],
    ["playbook_save_rejected", createPlaybook({ meta: { API_KEY: "hunter2" } })],
    ...["../out", "a/b", "a\\b", "..", ".hidden", "/abs", "c:d", "x".repeat(300)].map((id) => [
      "playbook_save_rejected",
      createPlaybook({ id }),
    ]),
  ])("fails with %s and writes nothing (%#)", async (code, draft) => {
    const { occam, url, directory } = await createFixture(ASIDE);
    const result = await occam.savePlaybook(url, draft);
    expect(result).toMatchObject({
      url,
      failure: { code },
      ...(/verify/.test(code) && { verify: { passesGate: false } }),
    });
    expect(JSON.stringify(result)).not.toMatch("hunter2");
    expect(existsSync(join(directory, ".."))).toBe(false);
  });

  test("fails verification on an unreachable page, and saves with verify: false", async () => {
    const { occam, url, site } = await createFixture({ status: 404 });
    expect((await occam.savePlaybook(url, createPlaybook())).failure).toMatchObject({
      code: "playbook_verify_failed",
      reason: "http_404",
    });
    const saved = await occam.savePlaybook(url, createPlaybook(), { verify: false, lessonNote: "Untried." });
    expect([saved.verify, saved.lessonAppended, site.requests.length]).toEqual([undefined, false, 1]);
    expect((await occam.resolvePlaybook(url)).signature).toMatchObject({ status: "verified", passesGate: false });
    expect((await occam.savePlaybook("nowhere", createPlaybook())).failure.code).toBe("invalid_url");
  });

  test("replaces a symbolic link rather than its target", async () => {
    const { occam, url, directory } = await createFixture(createArticle());
    const outside = writeTestFile(createTempDirectory(), "mine.txt", "mine");
    writeTestFile(directory, "keep", "");
    symlinkSync(outside, join(directory, "ferry.playbook.json"));
    expect((await occam.savePlaybook(url, createPlaybook())).ok).toBe(true);
    expect(readFileSync(outside, "utf8")).toBe("mine");
  });

  test("takes precedence over an older file, and warns if a more specific host wins", async () => {
    const { occam, url, directory, site } = await createFixture(createArticle());
    writeTestFile(directory, "a.json", createPlaybook({ id: "older" }));
    expect(getWarnings(await occam.savePlaybook(url, createPlaybook()))).toEqual([]);
    const closer = writeTestFile(directory, "b.json", createPlaybook({ id: "closer", hosts: [site.host] }));
    expect(getWarnings(await occam.savePlaybook(url, createPlaybook()))[0]).toMatch(closer);
  });

  test("backs up an invalid file and reports the backup path", async () => {
    const { occam, url, directory } = await createFixture(createArticle());
    writeTestFile(directory, "ferry.playbook.json", '{"agent_notes": "An afternoon of work",}');
    const [warning] = getWarnings(await occam.savePlaybook(url, createPlaybook()));
    expect(readFileSync(/^playbook_set_aside: .* as (.+)\.$/.exec(warning)[1], "utf8")).toMatch("An afternoon");
    expect(getWarnings(await occam.transcode(url))).toEqual([]);
  });

  test("keeps the lessons of concurrent saves", async () => {
    const { occam, url } = await createFixture(createArticle());
    await Promise.all([..."abcd"].map((lessonNote) => occam.savePlaybook(url, createPlaybook(), { lessonNote })));
    const { lessons } = await occam.resolvePlaybook(url, { includeLessons: true });
    expect(lessons.map(({ note }) => note).sort()).toEqual([..."abcd"]);
  });

  test("keeps the last 50 lessons", async () => {
    const { occam, url } = await createFixture(createArticle());
    const lessons = Array.from({ length: 50 }, (_, n) => ({ note: `${n}` }));
    const { writtenPath } = await occam.savePlaybook(url, createPlaybook({ lessons }), { lessonNote: "new" });
    expect(JSON.parse(readFileSync(writtenPath, "utf8")).lessons).toMatchObject([...lessons.slice(1), { note: "new" }]);
  });
});

describe("healPlaybook", () => {
  test("outlines the page within maxSkeletonNodes, and finds content without an id or class", async () => {
    const menus = Array.from({ length: 40 }, (_, n) => `<ul class="menu${n}">${buildLinks(3)}</ul>`).join("");
    const { occam, url } = await createFixture(
      `<nav>${menus}</nav><div id="page"><div><nav><ul>${buildLinks(9)}</ul></nav><footer>© River Ferry</footer></div><div class="css-9z8y7x">${STORY}</div></div>`,
    );
    const { domSkeleton, anchors, agentHints } = await occam.healPlaybook(url, { maxSkeletonNodes: 1 });
    const count = ({ children = [] }) => children.reduce((sum, child) => sum + count(child), 1);
    expect([domSkeleton.stats.nodeCount, count(domSkeleton.root)]).toEqual([50, 50]);
    expect(JSON.stringify(domSkeleton)).toMatch("The ferry leaves");
    expect(anchors.landmarks).toEqual(["nav", "footer"]);
    expect(anchors.mainCandidates.map(({ selector }) => selector)).toContain("#page > div:nth-of-type(2)");
    expect(agentHints).toMatchObject({ suggestedNext: "occam_playbook_save", maxVerifyRetries: 3 });
  });

  test("returns no draft for an application shell, and routes to the browser if it renders content", async () => {
    const shell = '<div id="root"></div><script src="/app.js"></script>';
    const { occam, url } = await createFixture(shell);
    expect(await occam.healPlaybook(url)).not.toHaveProperty("draftPlaybookJson");
    const acquire = async () => ({ url, status: 200, headers: {}, body: OLD, rendered: true });
    const { draftPlaybookJson } = await createLocalClient({ browser: { acquire, close() {} } }).healPlaybook(url);
    expect(JSON.parse(draftPlaybookJson)).toMatchObject({
      hosts: ["127.0.0.1"],
      routing: { preferred_backend: "browser" },
    });
  });

  test.each([
    ["http_404", "heal_not_applicable"],
    ["requires_login", "heal_not_applicable"],
    ["it broke", "invalid_failure_reason"],
  ])("fails for %s without sending a request", async (failureReason, code) => {
    const { occam, url, site } = await createFixture();
    expect(await occam.healPlaybook(url, { failureReason })).toMatchObject({ url, failureReason, failure: { code } });
    expect(site.requests).toEqual([]);
  });
});

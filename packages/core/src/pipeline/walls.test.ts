import { expect, it, vi } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { WALLS } from "../../../../test/support/walls.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";

const BLOCK_NOTICE = WALLS["provider's notice"].html;

/** The mock browser renders an article, so any fallback shows as a success. */
async function serveWall(route) {
  const site = await serveRoutes({ "/": route });
  const headers = { "content-type": "text/html" };
  const acquire = vi.fn(async ({ url }) => ({ url: url.href, status: 200, headers, body: createArticle() }));
  return { site, acquire, occam: createLocalClient({ browser: { acquire, close: async () => {} } }) };
}

it.for([
  ["provider's notice", "block_notice", "inform_user"],
  ["default page", "server_default", "stop"],
  ["parked domain", "parked_domain", "stop"],
  ["site not launched", "under_construction", "stop"],
  ["code prompt", "code_prompt", "configure_session_profile"],
  ["login form", "login_form", "configure_session_profile"],
])("does not fall back to the browser for: %s", async ([name, reason, action]) => {
  const { site, acquire, occam } = await serveWall(WALLS[name].html);
  const result = await occam.transcode(site.origin);
  expect(result.failure).toMatchObject({ code: WALLS[name].code, reason });
  expect(result.agentMeta.decisions[0].action).toBe(action);
  expect(acquire).not.toHaveBeenCalled();
});

it("falls back to the browser for a challenge, and for a login form if there is a session", async () => {
  const challenge = await serveWall(WALLS["unknown vendor"].html);
  expect(await challenge.occam.transcode(challenge.site.origin)).toMatchObject({ ok: true, backend: "browser" });
  const { site, occam } = await serveWall(WALLS["login form"].html);
  const session = { hosts: [site.host], headers: { cookie: "a=1" } };
  expect(await occam.transcode(site.origin, { session })).toMatchObject({ ok: true, backend: "browser" });
});

it("reports a block notice with status 403 as network_blocked", async () => {
  const { site, occam } = await serveWall({
    status: 403,
    headers: { "content-type": "text/html" },
    body: BLOCK_NOTICE,
  });
  expect((await occam.transcode(site.origin)).failure).toMatchObject({ code: "network_blocked", statusCode: 403 });
});

it('converts a wall with a warning if wallPolicy is "ignore", for that call only', async () => {
  const { site, occam } = await serveWall(BLOCK_NOTICE);
  const options = { backendPolicy: "http", cacheTtlS: 60 };
  for (const result of [
    await occam.transcode(site.origin, { ...options, wallPolicy: "ignore" }),
    htmlToMarkdown(BLOCK_NOTICE, { wallPolicy: "ignore" }),
  ]) {
    expect(result.markdown).toContain("the media regulator");
    expect(result.agentHints.warnings).toContainEqual(
      expect.stringContaining("wall_ignored: network_blocked (block_notice)"),
    );
  }
  expect((await occam.transcode(site.origin, options)).failure.code).toBe("network_blocked");
  expect(htmlToMarkdown(BLOCK_NOTICE, { wallPolicy: "skip" }).failure.code).toBe("invalid_arguments");
});

it("marks a teaser as partial if wallPolicy is ignore", () => {
  expect(htmlToMarkdown(WALLS.teaser.html, { wallPolicy: "ignore" }).partial).toEqual([{ reason: "paywall" }]);
});

it("gives map and watch the same classification, and shows its evidence in inspect", async () => {
  const { site, occam } = await serveWall(BLOCK_NOTICE);
  expect((await occam.map(site.origin, { source: "homepage" })).failure.code).toBe("network_blocked");
  expect((await occam.watch(site.origin)).failure.code).toBe("network_blocked");
  const { html } = await occam.inspect(site.origin, { backendPolicy: "http" });
  expect(html).toContain("wall: block_notice");
  expect(html).toMatch(/evidence for block_notice: .*mentions:authority \+\d/);
});

it("fails for a page whose only content is a frame with a block notice", async () => {
  const site = await serveRoutes({
    "/": '<title>Site</title><iframe src="/notice"></iframe>',
    "/notice": BLOCK_NOTICE,
  });
  expect((await createLocalClient().transcode(site.origin)).ok).toBe(false);
});

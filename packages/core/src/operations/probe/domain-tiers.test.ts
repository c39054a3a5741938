import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { createArticle } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";
import { findDomainTier } from "./domain-tiers.js";

function writeTierFile(...tiers) {
  const path = join(createTempDirectory(), "tiers.json");
  writeFileSync(path, `\uFEFF${JSON.stringify({ schema_version: "1.0", tiers })}`);
  return path;
}

test("matches a host and its subdomains, with the user's files before the built-in tiers", async () => {
  const path = writeTierFile({ id: "mine", http_only: true, hosts: ["WWW.Medium.com"] });
  const findId = async (host, paths) => (await findDomainTier(new URL(`https://${host}/`), paths))?.id;
  expect(await findId("en.wikipedia.org")).toBe("tier_a_docs");
  expect(await findId("notmedium.com")).toBeUndefined();
  expect(await findId("www.medium.com")).toBe("anti_bot_blogs");
  expect(await findId("blog.medium.com", path)).toBe("mine");
});

test("applies a tier's hint and route, and warns of each file that it skips", async () => {
  const { origin } = await serveRoutes({
    "/": createArticle(),
    "/shell": '<div id="root"></div><script src="a.js"></script>',
  });
  const valid = writeTierFile({ id: "docs", http_only: true, page_class_hint: "manual", hosts: ["127.0.0.1"] });
  const domainTiersPath = [`${valid}.missing`, writeTierFile({ id: "no hosts" }), valid].join(delimiter);
  const occam = createLocalClient({ domainTiersPath });
  const result = await occam.probe(origin);
  expect(result).toMatchObject({
    classification: { domainTier: "docs", pageClass: "manual", httpOnlyRoute: true },
    recommendation: { backend: "http", estimatedLatencyMs: 800 },
  });
  expect(result.agentHints.warnings.filter((warning) => warning.startsWith("domain_tiers_ignored"))).toHaveLength(2);
  expect((await occam.probe(`${origin}/shell`)).classification.httpOnlyRoute).toBe(false);
});

test("recommends no backend for a challenge on an anti-bot tier, and invents no challenge", async () => {
  const challenge =
    '<title>Just a moment...</title><script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>';
  const { origin } = await serveRoutes({ "/": createArticle(), "/challenge": challenge });
  const occam = createLocalClient({ domainTiersPath: writeTierFile({ id: "anti_bot_blogs", hosts: ["127.0.0.1"] }) });
  expect(await occam.probe(origin)).toMatchObject({
    classification: { likelyChallenge: false },
    recommendation: { backend: "http" },
  });
  const blocked = await occam.probe(`${origin}/challenge`);
  expect(blocked.recommendation.backend).toBe("none");
  expect(blocked.agentHints.warnings).toContainEqual(expect.stringMatching(/^anti_bot_blocked/));
});

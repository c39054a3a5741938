import { describe, expect, test, vi } from "vitest";
import { createLongPage, parseAnswer, startSite } from "../../../../../test/adapters/support.js";
import { createArticle, PROSE } from "../../../../../test/support/pages.js";
import { createToolbox } from "../toolbox.js";

async function createFixture(options, routes = {}) {
  const site = await startSite(routes);
  return { ...site, call: createToolbox({ client: site.client, maxAnswerTokens: 25_000, ...options }).call };
}

describe("playbooks", () => {
  test("supports heal, lint, save and resolve using only the answer text", async () => {
    const { call, origin } = await createFixture({ profile: "full" });
    const url = `${origin}/`;
    expect((await call("occam_playbook_heal", { url })).result.message).toMatch(/^failure_reason: /);
    const [healed] = parseAnswer(
      (await call("occam_playbook_heal", { url, failure_reason: "thin_extract" })).text,
    ).bodies;
    expect(healed).toMatch(/^ +header\.site-header$/m);
    const [, playbook_json] = /^draft: (.*)/.exec(healed);

    expect(parseAnswer((await call("occam_playbook_lint", { playbook_json })).text).header.grade).toMatch(
      /usable|ready/,
    );
    const { header } = parseAnswer(
      (await call("occam_playbook_save", { url, playbook_json: JSON.parse(playbook_json) })).text,
    );
    const resolved = parseAnswer((await call("occam_playbook_resolve", { url })).text);
    expect(resolved.header).toMatchObject({ playbook: header.saved, tier: "local", signature: "verified" });
  });

  test("lint reports empty_input and json_invalid", async () => {
    const { call } = await createFixture({ profile: "auditor" });
    const getIssueCode = async (playbook_json) =>
      (await call("occam_playbook_lint", { playbook_json })).result.issues[0].code;
    expect([await getIssueCode(""), await getIssueCode("{")]).toEqual(["empty_input", "json_invalid"]);
  });

  test("suggests occam_playbook_heal only when the model can enable it", async () => {
    const getHints = async (options, profile) => {
      const { call, origin } = await createFixture(options);
      await call("occam_client_capabilities", { profile });
      const { agentHints } = (await call("occam_transcode", { url: origin, section: "Absent", playbook_policy: "off" }))
        .result;
      return [agentHints.suggestedNext, ...agentHints.decisions.map(({ action }) => action)];
    };
    expect(await getHints({ profile: "full" })).toEqual(["occam_playbook_heal", "heal"]);
    expect(await getHints({ profile: "reader", switchable: true })).toEqual(["none", "heal_unavailable"]);
    expect(await getHints({ profile: "full", switchable: true }, "reader")).toEqual([
      "occam_client_capabilities",
      "widen_profile",
      "relist_tools",
      "heal",
    ]);
  });

  test("extract_knowledge takes a JSON schema string and returns one fact per line", async () => {
    const { call, origin } = await createFixture({});
    const { text } = await call("occam_extract_knowledge", { url: origin, schema: '{"name":{"selector":"h1"}}' });
    expect(parseAnswer(text).bodies).toEqual(['name: "Crossing the river"']);
  });
});

describe("batches", () => {
  const tools = ["batch_submit", "batch_status", "batch_results"];

  test("returns every page once, with its receipt, across paginated answers", async () => {
    const { call, origin } = await createFixture({ tools });
    const urls = ["/long", "/gone", "/", "/long?2"].map((path) => origin + path);
    const { job_id } = parseAnswer((await call("occam_batch_submit", { urls: urls.join(";") })).text).header;
    await vi.waitFor(
      async () => expect((await call("occam_batch_status", { job_id })).result.state).toBe("done"),
      30_000,
    );

    const answers = [];
    for (let cursor = 0; cursor !== null; cursor = answers.at(-1).next_cursor) {
      answers.push((await call("occam_batch_results", { job_id, cursor })).result);
    }
    expect(answers.map(({ items }) => items.map(({ url }) => url))).toEqual([urls.slice(0, 3), urls.slice(3)]);
    expect(answers[0].items).toMatchObject([
      { receipt: { signed: {} } },
      { failure: { code: "http_404" } },
      { ok: true },
    ]);
  });

  test("returns a failure as an error object", async () => {
    const { call } = await createFixture({ tools });
    expect((await call("occam_batch_status", { job_id: "0".repeat(32) })).result.error.code).toBe("job_not_found");
    expect((await call("occam_batch_submit", { urls: "ftp://127.0.0.1/" })).result.error.code).toBe("invalid_request");
  });
});

describe("crawl", () => {
  const paths = ["/d/gone", "/d/lost", "/d/a", "/d/b", "/d/c"];
  const routes = {
    "/d/": createArticle(paths.map((path) => `<a href="${path}">${path}</a>`).join(" ")),
    "/d/a": createLongPage(300),
    "/d/b": `<title>B</title>${PROSE[0]}`,
    "/d/c": `<title>C</title>${PROSE[1]}`,
  };

  test("resumes by resume_token until every page has been reported once", async () => {
    const { call, origin } = await createFixture({ tools: ["crawl"] }, routes);
    const answers = [await call("occam_crawl", { url: `${origin}/d/`, max_pages: 2 })];
    for (const { text } of answers) {
      const { resume_token } = parseAnswer(text).header;
      if (resume_token) answers.push(await call("occam_crawl", { resume_token }));
    }
    const pages = answers.flatMap(({ result }) => result.pages);
    expect(pages.map(({ url }) => new URL(url).pathname).sort()).toEqual(["/d/", ...paths].sort());
    expect(answers.map(({ result }) => result.remaining)).toEqual([4, 2, 0]);
    expect(answers.at(-1).result).toMatchObject({ complete: true, seedUrl: `${origin}/d/` });
    expect(answers[0].result.jsonl.split("\n").map((line) => JSON.parse(line).url)).toEqual(
      pages.slice(0, 2).map(({ url }) => url),
    );
  });

  test("resumes without repeating a page when the per-page budget changes", async () => {
    const { call, origin } = await createFixture({ tools: ["crawl"] }, routes);
    const first = (await call("occam_crawl", { url: `${origin}/d/`, max_pages: 1 })).result;
    const { pages } = (await call("occam_crawl", { resume_token: first.resumeToken, max_pages: 5 })).result;
    expect(pages.map(({ url }) => new URL(url).pathname).sort()).toEqual(paths.toSorted());
    expect(pages.find(({ url }) => url.endsWith("/a")).tokensEstimated).toBeLessThanOrEqual(1000);
  });

  test("stops at max_links and reports the crawl as incomplete", async () => {
    const { call, origin } = await createFixture({ tools: ["crawl"] }, routes);
    const { header } = parseAnswer((await call("occam_crawl", { url: `${origin}/d/`, max_links: 1 })).text);
    expect(header).toMatchObject({ pages: "1 of 1 read", "whole site": "no (max_pages)", remaining: "0" });
    expect((await call("occam_crawl", { resume_token: "abc" })).result.message).toMatch(/^resume_token: /);
    expect((await call("occam_crawl", { url: `${origin}/gone` })).result.failure.code).toBe("http_404");
  });
});

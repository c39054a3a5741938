import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { estimateTokens } from "@occam/core";
import { describe, expect, test } from "vitest";
import { createLocalClient } from "../support/client.js";
import { createArticle } from "../support/pages.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { adapters, createHangingRoute, createLongPage, parseAnswer, startSite } from "./support.js";

describe.each(Object.entries(adapters))("%s", (_, open) => {
  async function createFixture(options = {}, routes = {}) {
    const site = await startSite(routes);
    return { ...site, ...(await open({ client: site.client, ...options })), occam: site.client };
  }

  test("lists a profile's tools, or exactly those named", async () => {
    const listToolNames = async (options) => (await open(options)).tools.map(({ name }) => name);
    expect(await listToolNames({ profile: "minimal" })).toEqual(["occam"]);
    expect(await listToolNames({ profile: "basic" })).toEqual(["occam", "occam_digest", "occam_search"]);
    expect(await listToolNames({})).toContain("occam_transcode");
    expect(await listToolNames({})).not.toContain("occam_claim_check");
    expect(await listToolNames({ tools: ["occam_map", "claim_check"] })).toEqual(["occam_map", "occam_claim_check"]);
  });

  test("shows the default tools in under 3,000 tokens", async () => {
    const { tools } = await open({ sessionProfiles: true });
    expect(estimateTokens(JSON.stringify(tools))).toBeLessThan(2700);
  });

  test("declares schemas that OpenAI, Anthropic and Gemini all accept", async () => {
    for (const { name, inputSchema } of (await open({ profile: "full", sessionProfiles: ["a"] })).tools) {
      const { type, properties, required = [], ...others } = inputSchema;
      expect({ name, type, others }).toEqual({ name: expect.stringMatching(/^\w{1,64}$/), type: "object", others: {} });
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(required));
      for (const { type, description: _, enum: choices, items, ...rest } of Object.values(properties)) {
        expect(rest).toEqual({});
        expect(choices ? ["string"] : ["string", "integer", "number", "boolean", "array"]).toContain(type);
        expect(items).toEqual(type === "array" ? { type: "string" } : undefined);
      }
    }
  });

  test("gives the model a header and the Markdown, and the application the receipt", async () => {
    const { call, origin, occam } = await createFixture(
      {},
      {
        "/": createArticle(
          '<p>The ferry takes the way drawn here, <img src="/map.png" alt="The route"> round the sandbank.</p>',
        ),
      },
    );
    const { text, result, isError } = await call("occam_transcode", { url: `${origin}/` });
    const { header, bodies } = parseAnswer(text);
    expect(header).toMatchObject({
      title: '"Crossing the river"',
      url: `${origin}/`,
      tokens: expect.stringMatching(/^\d+$/),
    });
    expect(bodies).toEqual([result.markdown]);
    expect(text).toContain("The route");
    expect(text).not.toContain("map.png");
    expect(text).not.toContain(result.receipt.signed.sig);
    expect([isError, (await occam.verify(result)).verdict]).toEqual([false, "verified"]);
  });

  test("reads a long page to its end by cursor, 8,000 tokens at a time", async () => {
    const { call, origin } = await createFixture();
    const pages = [];
    let cursor = "";
    do {
      const { header, bodies } = parseAnswer((await call("occam", { url: `${origin}/long`, cursor })).text);
      pages.push(bodies[0]);
      cursor = header.next_cursor;
    } while (cursor);
    expect(Math.max(...pages.map(estimateTokens))).toBeLessThanOrEqual(8000);
    expect(estimateTokens(pages[0])).toBeGreaterThan(7500);
    expect(pages.join("\n").match(/^## Stop \d+$/gm)).toEqual(Array.from({ length: 300 }, (_, i) => `## Stop ${i}`));
  });

  test("keeps a whole digest within 8,000 tokens, and marks the page that failed", async () => {
    const { call, origin } = await createFixture({}, { "/other": createLongPage(200) });
    const { text, result } = await call("occam_digest", {
      urls: ["/long", "/gone", "/other"].map((path) => origin + path),
    });
    const { bodies, lines } = parseAnswer(text);
    expect(bodies).toEqual([result.items[0].excerpt, result.items[2].excerpt]);
    expect(estimateTokens(result.combined)).toBeLessThanOrEqual(8000);
    expect(lines).toEqual(expect.arrayContaining(["pages: 2 of 3 read", "failed: http_404"]));
  });

  test("reports a failed page's content as unknown, with a next step", async () => {
    const { call, origin } = await createFixture({}, { "/busy": { status: 503, body: "Try the secret menu" } });
    const { text, result, isError } = await call("occam_transcode", { url: `${origin}/busy` });
    expect(parseAnswer(text).header).toMatchObject({
      failed: "http_503",
      content: "unknown.",
      next: expect.stringContaining("retry once"),
    });
    expect(text).not.toContain("secret menu");
    expect([isError, result.failure.code, result.markdown]).toEqual([true, "http_503", undefined]);
  });

  test("answers invalid arguments with a result that names the parameter", async () => {
    const { call, origin } = await createFixture();
    for (const [name, args, message] of [
      ["occam_transcode", {}, /^url: /],
      ["occam_transcode", { url: origin, max_tokens: "many" }, /^max_tokens: /],
      ["occam_transcode", { url: origin, translate_to: "fr" }, /^translate_to: /],
      ["occam_transcode", { url: origin, maxtokens: 200 }, /^"maxtokens" is not a parameter.* max_tokens/],
      ["occam", { url: origin, budget: 5 }, /^budget: /],
      ["occam_map", { url: origin, max_links: 0 }, /^max_links: /],
    ]) {
      const { result, isError } = await call(name, args);
      expect(result).toMatchObject({
        ok: false,
        failureCode: "invalid_arguments",
        message: expect.stringMatching(message),
      });
      expect(isError).toBe(true);
    }
  });

  test("treats null and strict-mode padding as absent", async () => {
    const { call, tools, origin } = await createFixture();
    const padding = { string: "", integer: 0, boolean: false, array: [] };
    const needed = { occam_search: { query: "ferry" }, occam_digest: { urls: [origin] } };
    for (const name of ["occam", "occam_transcode", "occam_probe", "occam_map", "occam_search", "occam_digest"]) {
      const { properties } = tools.find((tool) => tool.name === name).inputSchema;
      for (const pad of [() => null, (type) => padding[type]]) {
        const padded = Object.fromEntries(Object.entries(properties).map(([key, { type }]) => [key, pad(type)]));
        const { text, isError } = await call(name, { ...padded, ...(needed[name] ?? { url: origin }) });
        expect(isError, text).toBe(false);
      }
    }
  });

  test("accepts a list as an array, as JSON and comma-separated", async () => {
    const { call, origin } = await createFixture();
    for (const content_selectors of [["Stop 1", "Stop 7"], '["Stop 1", "Stop 7"]', "Stop 1, Stop 7"]) {
      const { result } = await call("occam_transcode", { url: `${origin}/long`, content_selectors });
      expect(result.markdown.match(/^## .*/gm)).toEqual(["## Stop 1", "## Stop 7"]);
    }
  });

  test("isolates handles between tool sets", async () => {
    const { call, occam, origin } = await createFixture();
    const other = await open({ client: occam });
    expect(parseAnswer((await call("occam_search", { query: "ferry" })).text).bodies[0]).toMatch(/^S1 H00000001 /);
    expect((await other.call("occam", { url: "S1" })).result.failure.code).toBe("unknown_handle");
    expect((await call("occam", { url: "S1" })).result.url).toBe(`${origin}/long`);
  });

  test("lets the model override defaults but not fixed options", async () => {
    const { call, tools, origin } = await createFixture(
      { defaults: { compactLinks: true }, fixed: { maxTokens: 300 } },
      { "/": createArticle('<p>See <a href="/fares">the fares</a> for the prices of all tickets.</p>') },
    );
    expect(JSON.stringify(tools)).not.toMatch(/"(max_tokens|budget)"/);
    expect((await call("occam_transcode", { url: origin })).text).not.toContain("/fares");
    expect((await call("occam_transcode", { url: origin, compact_links: false })).text).toContain("/fares");
    const { header } = parseAnswer((await call("occam", { url: `${origin}/long`, budget: 5000 })).text);
    expect(Number(header.tokens)).toBeLessThanOrEqual(300);
    expect(header.warning).toMatch(/^option_fixed: .*budget/);
  });

  test("allows only the listed sessionProfiles, and never custom headers", async () => {
    const { origin, host, requests } = await startSite();
    const home = createTempDirectory();
    mkdirSync(join(home, "sessions"));
    for (const id of ["work", "bank"]) {
      writeFileSync(
        join(home, "sessions", `${id}.json`),
        JSON.stringify({ Cookie: `as=${id}`, _occam: { hosts: [host] } }),
      );
    }
    const getSentCookie = async (options, args) => {
      const { call } = await open({ client: createLocalClient({ home }), ...options });
      const { result } = await call("occam_transcode", { url: origin, ...args });
      return result.failureCode ?? requests.at(-1).headers.cookie;
    };
    expect(JSON.stringify((await open({ profile: "full" })).tools)).not.toContain("session");
    expect(await getSentCookie({}, { session_profile: "work" })).toBe("invalid_arguments");
    expect(await getSentCookie({ sessionProfiles: ["work"] }, { session_profile: "bank" })).toBe("invalid_arguments");
    expect(await getSentCookie({ sessionProfiles: true }, { session: { hosts: [host], headers: { a: "b" } } })).toBe(
      "invalid_arguments",
    );
    expect(requests).toEqual([]);
    expect(await getSentCookie({ sessionProfiles: ["work"] }, { session_profile: "work" })).toBe("as=work");
    expect(await getSentCookie({ fixed: { sessionProfile: "work" } }, { session_profile: "bank" })).toBe("as=work");
  });

  test("closes the socket when a call is cancelled", async () => {
    const { route, expectCancelled } = createHangingRoute();
    const { call, origin } = await createFixture({}, { "/slow": route });
    await expectCancelled((signal) => call("occam", { url: `${origin}/slow` }, signal));
  });

  test("rejects an unknown or invalid option by name", async () => {
    await expect(open({ fixed: { maxToken: 300 } })).rejects.toThrow("fixed.maxToken");
    await expect(open({ defaults: { maxTokens: 3 } })).rejects.toThrow("defaults.maxTokens");
    await expect(open({ tools: ["occam_attest"] })).rejects.toThrow("occam_attest");
    await expect(open({ profile: "root" })).rejects.toThrow("profile");
    await expect(open({ tools: "occam" })).rejects.toThrow("tools: expected an array");
    await expect(open({ allowUrl: () => false })).rejects.toThrow("allowUrl: unknown option");
    await expect(open({ fixed: { maxLinks: 20 } })).rejects.toThrow("fixed.maxLinks, for occam_digest");
  });

  test("skips a default for a tool whose range excludes it", async () => {
    const { call, origin } = await createFixture({ defaults: { maxLinks: 20 } });
    expect((await call("occam_digest", { urls: [origin] })).result.ok).toBe(true);
  });
});

import { expect, it } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { serveRoutes } from "../../../../../test/support/server.js";

/** `replies` maps a provider to its URLs, an HTTP status, or undefined for no response. */
async function setUpProviders(replies, config = {}) {
  const servers = {};
  const searchEndpoints = {};
  for (const [name, reply] of Object.entries(replies)) {
    servers[name] = await serveRoutes((_, response) => {
      if (typeof reply === "number") return response.writeHead(reply).end();
      const results = reply?.map((url) => ({ url, title: name }));
      if (results) response.end(JSON.stringify({ type: "search", results, web: { results } }));
    });
    searchEndpoints[name] = { url: servers[name].origin, apiKey: `${name}-key` };
  }
  return { servers, occam: createLocalClient({ searchProviders: Object.keys(replies), searchEndpoints, ...config }) };
}

it("merges hits by URL, ranks by the number of providers, and sends each key to its own provider", async () => {
  const { occam, servers } = await setUpProviders({
    brave: ["https://a.example/", "https://b.example/x/", "https://c.example/"],
    tavily: ["https://B.example:443/x#top", "https://b.example/x?y"],
    searxng: [],
  });
  const result = await occam.search("tides", { maxResults: 3 });
  expect(result).toMatchObject({ provider: "fanout", providersUsed: ["brave", "tavily"] });
  expect(result.results.map(({ url, title }) => `${title} ${url}`)).toEqual([
    "brave https://b.example/x/",
    "brave https://a.example/",
    "brave https://c.example/",
  ]);
  const keys = Object.values(servers).map(({ requests }) => JSON.stringify(requests[0].headers).match(/\w+-key/g));
  expect(keys).toEqual([["brave-key"], ["tavily-key"], null]);
});

it("warns of a provider that fails or times out, and skips it during its cooldown", async () => {
  const replies = { brave: 429, tavily: undefined, searxng: ["https://a.example/"] };
  const { occam, servers } = await setUpProviders(replies, { searchProviderTimeoutMs: 1500 });
  const { count, agentHints } = await occam.search("tides");
  expect([count, agentHints.warnings.join()]).toEqual([1, expect.stringMatching(/search_http_429.*search_timeout/)]);
  expect((await occam.search("tides")).count).toBe(1);
  expect(Object.values(servers).map(({ requests }) => requests.length)).toEqual([1, 1, 2]);
});

it("reports the most specific failure when all fail, and search_rate_limited when all are in cooldown", async () => {
  expect((await (await setUpProviders({ brave: 500, tavily: 429 })).occam.search("a")).failure.code).toBe(
    "search_http_429",
  );
  const { occam } = await setUpProviders({ brave: 429, tavily: 429 });
  await occam.search("tides");
  expect((await occam.search("tides")).failure.code).toBe("search_rate_limited");
});

it("skips repeated, unknown and unconfigured providers, and never lends them searchApiKey", async () => {
  const config = {
    searchProviders: ["searxng", "SearXNG", "bing", "tavily"],
    searchProvider: "brave",
    searchApiKey: "k",
  };
  const { occam, servers } = await setUpProviders({ searxng: ["https://a.example/"] }, config);
  expect((await occam.search("tides")).agentHints.warnings).toEqual([
    expect.stringContaining("searchProviders[2]"),
    expect.stringContaining("tavily lacks"),
  ]);
  expect(servers.searxng.requests).toHaveLength(1);
});

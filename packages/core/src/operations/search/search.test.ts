import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createLocalClient, createRedirect } from "../../../../../test/support/client.js";
import { createArticle } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";

const KEY = "key-7f3a9c";
const createJsonRoute = (value: unknown, status = 200, headers = {}) => ({
  status,
  headers,
  body: JSON.stringify(value),
});
const createProvider = (search) => ({ name: "mine", search: async (...args) => search(...args) });
const createListProvider = (...urls: string[]) => createProvider(() => urls.map((url) => ({ url, title: "A page" })));

/** A client whose provider is a loopback server that gives `reply` to everything. */
async function setUpProvider(searchProvider: string, reply, config = {}) {
  const bodies: string[] = [];
  const site = await serveRoutes(async (request, response) => {
    bodies.push(await text(request));
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  const settings = { allowPrivateUrls: false, searchProvider, searchUrl: site.origin, searchApiKey: KEY, ...config };
  return { ...site, bodies, occam: createLocalClient(settings) };
}

describe("DuckDuckGo", () => {
  const createResultRow = (href: string, kind = "web-result") =>
    `<div class="result ${kind}"><h2 class="result__title"><a class="result__a" href="${href}"><b>Tide</b> &amp; time</a></h2>
    <a class="result__snippet">High\n <b>water</b></a></div>`;
  const page = (rows: string, status = 200) => ({
    status,
    body: `<input value="challenge-form"><div id="links">${rows}</div>`,
  });
  const wrapInRedirect = (url: string) => `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&amp;rut=1`;

  it("unwraps links, and omits adverts, duplicates and non-HTTP URLs", async () => {
    const ad = "https://duckduckgo.com/y.js?ad_domain=x";
    const rows = [
      createResultRow("https://ad.example/", "result--ad"),
      createResultRow(wrapInRedirect(ad)),
      createResultRow(wrapInRedirect("https://a.example/?x=1&y=%20")),
    ];
    rows.push(
      createResultRow("https://b.example/"),
      createResultRow("https://www.b.example"),
      createResultRow("javascript:void(0)"),
    );
    const { occam, requests, bodies } = await setUpProvider("duckduckgo", page(rows.join("")));
    expect(await occam.search("!w tides a != b")).toMatchObject({
      provider: "duckduckgo",
      count: 2,
      results: [
        {
          id: "S1",
          handle: "H00000001",
          url: "https://a.example/?x=1&y=%20",
          title: "Tide & time",
          snippet: "High water",
        },
        { id: "S2", url: "https://b.example/" },
      ],
    });
    expect(requests).toMatchObject([{ method: "POST", url: "/html/" }]);
    expect(Object.fromEntries(new URLSearchParams(bodies[0]))).toEqual({ q: "w tides a != b", b: "", kl: "wt-wt" });
    expect(JSON.stringify(requests[0].headers)).not.toContain(KEY);
  });

  it.for([200, 202])("distinguishes zero hits from a challenge, with status %i", async (status) => {
    const none = '<div class="result result--no-result"><span class="no-results">No anomaly-modal</span></div>';
    const empty = await setUpProvider("duckduckgo", page(none, status));
    expect(await empty.occam.search("x")).toMatchObject({ ok: true, count: 0 });
    const blocked = await setUpProvider("duckduckgo", page('<form id="challenge-form"></form>', status));
    expect(await blocked.occam.search("x")).toMatchObject({ query: "x", failure: { code: "search_http_202" } });
  });
});

it("requests JSON from SearXNG under its base URL, and skips a hit with no URL", async () => {
  const results = [{ url: null }, { url: "https://a.example/", title: "A", content: "About\u001b a" }];
  const { origin, requests } = await setUpProvider(
    "",
    createJsonRoute({ results, unresponsive_engines: [["one", "timeout"]] }),
  );
  for (const base of ["/sx", "/sx/", "/sx/search"]) {
    const result = await createLocalClient({ searchProvider: "searxng", searchUrl: origin + base }).search("a&b");
    expect(result.results).toMatchObject([{ title: "A", snippet: "About a" }]);
    expect(requests.at(-1).url).toBe("/sx/search?q=a%26b&format=json");
  }
});

it("sends Brave its key in a header", async () => {
  const results = [
    { url: "https://a.example/", title: "Vec<T> &amp; you", description: "It&#x27;s <strong>here</strong>" },
  ];
  const { occam, requests } = await setUpProvider("brave", createJsonRoute({ web: { results } }));
  expect((await occam.search("a", { maxResults: 3 })).results).toMatchObject([
    { title: "Vec<T> & you", snippet: "It's here" },
  ]);
  expect(requests[0].url).toBe("/res/v1/web/search?q=a&count=3&result_filter=web&text_decorations=false");
  expect(requests[0].headers["x-subscription-token"]).toBe(KEY);
  expect(await (await setUpProvider("brave", createJsonRoute({ type: "search" }))).occam.search("a")).toMatchObject({
    count: 0,
  });
});

it("sends Tavily its key as a bearer token", async () => {
  const results = ["a", "b"].map((name) => ({ url: `https://${name}.example/`, title: name, content: "text" }));
  const { occam, requests, bodies } = await setUpProvider("tavily", createJsonRoute({ results }));
  expect((await occam.search("a", { maxResults: 1 })).results).toMatchObject([{ title: "a", snippet: "text" }]);
  expect(requests).toMatchObject([{ url: "/search", headers: { authorization: `Bearer ${KEY}` } }]);
  expect(JSON.parse(bodies[0])).toEqual({ query: "a", max_results: 1, search_depth: "basic" });
});

it.for([
  ["duckduckgo", "search_error", { body: createArticle() }],
  ["duckduckgo", "search_http_403", { status: 403 }],
  ["searxng", "search_error", createJsonRoute({ results: [], unresponsive_engines: [["one", "CAPTCHA"]] })],
  ["searxng", "search_http_403", { status: 403 }],
  ["searxng", "search_error", { body: createArticle() }],
  ["brave", "search_http_422", createJsonRoute({ error: { code: "SUBSCRIPTION_TOKEN_INVALID", detail: KEY } }, 422)],
  ["brave", "search_error", createJsonRoute({ type: "ErrorResponse" })],
  ["tavily", "search_http_401", createJsonRoute({ detail: { error: `Bad key ${KEY}` } }, 401)],
  ["tavily", "search_error", createJsonRoute({ detail: KEY })],
  ["tavily", "search_timeout", undefined],
])("%s fails with %s, never as no results and never with the key", async ([name, code, reply]) => {
  const { occam } = await setUpProvider(name, reply, reply ? {} : { searchTimeoutMs: 50 });
  const result = await occam.search("tides");
  expect(result).toMatchObject({ ok: false, failure: { code } });
  expect(JSON.stringify(result)).not.toContain(KEY);
});

it.for(["brave", "tavily"])("%s follows no redirect with its key", async (name) => {
  const other = await serveRoutes({});
  const { occam } = await setUpProvider(name, createRedirect(other.origin, 307), { allowPrivateUrls: true });
  expect((await occam.search("a")).failure).toMatchObject({ code: "search_error", reason: "redirect" });
  expect(other.requests).toEqual([]);
});

it.for([
  ["search_unconfigured", "off", {}, "a", {}],
  ["search_unconfigured", KEY, {}, "a", {}],
  ["search_unconfigured", "searxng", { searchUrl: undefined }, "a", {}],
  ["search_unconfigured", "brave", { searchApiKey: undefined }, "a", {}],
  ["search_unconfigured", "tavily", { searchApiKey: `${KEY}\nx` }, "a", {}],
  ["invalid_arguments", "duckduckgo", {}, " ", {}],
  ["invalid_arguments", "duckduckgo", {}, "a", { maxResults: 21 }],
  ["invalid_arguments", "brave", {}, "a ".repeat(51), {}],
])("returns %s for %s with %o before any request", async ([code, name, config, query, options]) => {
  const { occam, requests } = await setUpProvider(name, createJsonRoute({}), config);
  const { failure } = await occam.search(query, options);
  expect(failure.code).toBe(code);
  expect(failure.message).not.toContain(KEY);
  expect(requests).toEqual([]);
});

describe("rate limit", () => {
  const useFakeClock = () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    return (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
  };

  it("allows searchRateMax searches per window", async () => {
    const advanceSeconds = useFakeClock();
    const occam = createLocalClient({ search: createListProvider(), searchRateMax: 1, searchRateWindowS: 10 });
    await occam.search("a");
    advanceSeconds(4);
    expect((await occam.search("a")).failure).toMatchObject({ code: "search_rate_limited", retryAfterMs: 6000 });
    advanceSeconds(6);
    expect((await occam.search("a")).ok).toBe(true);
  });

  it.for([
    [300, {}],
    [7, { "retry-after": "7" }],
    [1, { "x-ratelimit-remaining": "0, 900", "x-ratelimit-reset": "1, 86400" }],
  ])("cools down for %i s after a 429 with %o", async ([seconds, headers]) => {
    const advanceSeconds = useFakeClock();
    const { occam, requests } = await setUpProvider("brave", createJsonRoute({}, 429, headers));
    expect((await occam.search("a")).failure.code).toBe("search_http_429");
    expect((await occam.search("a")).failure).toMatchObject({
      code: "search_rate_limited",
      retryAfterMs: seconds * 1000,
    });
    advanceSeconds(seconds);
    await occam.search("a");
    expect(requests).toHaveLength(2);
  });
});

it.for([
  ["search_error", () => Promise.reject(new Error(KEY))],
  ["search_http_402", () => Promise.reject(Object.assign(new Error(KEY), { status: 402 }))],
  ["search_error", () => null],
])("returns %s when a custom provider fails", async ([code, search]) => {
  const { failure } = await createLocalClient({ search: createProvider(search) }).search("a");
  expect(failure.code).toBe(code);
  expect(failure.message).not.toContain(KEY);
});

it("reranks by extractability, and assigns ids to the results in their final order", async () => {
  const site = await serveRoutes({
    "/shell": '<div id="root"></div><script src="/app.js"></script>',
    "/good": createArticle(),
  });
  const occam = createLocalClient({
    search: createListProvider(...["/gone", "/shell", "/good"].map((path) => site.origin + path)),
  });
  expect((await occam.search("a", { rerank: true })).results).toMatchObject([
    { id: "S1", url: `${site.origin}/good`, extractability: 0.9, recommendedBackend: "http" },
    { id: "S2", extractability: 0.45, recommendedBackend: "http_then_browser" },
    { id: "S3", extractability: 0.4 },
  ]);
});

it("issues handles that every operation accepts, on this client only", async () => {
  const site = await serveRoutes({ "/": createArticle(), "/fares": createArticle() });
  const occam = createLocalClient({ search: createListProvider(site.origin) });
  const [{ handle }] = (await occam.search("a")).results;
  const url = `${site.origin}/`;
  expect((await occam.transcode("s1")).url.url).toBe(url);
  expect((await occam.probe(handle)).url.requested).toBe(url);
  expect((await occam.map(" S1 ")).url).toBe(url);
  expect((await occam.digest(["S1", handle])).items).toMatchObject([{ url, ok: true }]);
  expect((await occam.digest([], { sourceUrl: "S1" })).sourceUrl).toBe(url);
  expect((await occam.fork().probe("S1")).failure.code).toBe("unknown_handle");
  expect((await createLocalClient().map(handle)).failure.code).toBe("stale_handle");
});

it("applies the address policy to probes and to handles", async () => {
  const site = await serveRoutes({});
  const occam = createLocalClient({
    allowPrivateUrls: false,
    search: createListProvider(`${site.origin}/a`, `${site.origin}/b`),
  });
  await occam.search("a", { rerank: true });
  expect((await occam.digest(["S1"])).failure.code).toBe("private_url_blocked");
  expect(site.requests).toEqual([]);
});

it("sends SearXNG no operator, and the headers that its limiter requires", async () => {
  const { occam, requests } = await setUpProvider("searxng", createJsonRoute({ results: [] }));
  await occam.search("css :has <500 a:b");
  const [{ url, headers }] = requests;
  expect(new URLSearchParams(url.split("?")[1]).get("q")).toBe("css : has < 500 a:b");
  expect(headers).toMatchObject({
    accept: expect.stringContaining("text/html"),
    "accept-language": expect.any(String),
  });
});

it("fails on JSON that is not a Brave response", async () => {
  const { occam } = await setUpProvider("brave", createJsonRoute({ message: "Sign in" }));
  expect((await occam.search("ferry")).failure.code).toBe("search_error");
});

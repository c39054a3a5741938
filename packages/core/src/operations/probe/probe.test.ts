import { expect, it } from "vitest";
import { expectCase, listCaseNames, serveCase } from "../../../../../test/support/cases.js";
import { createLocalClient, createRedirect } from "../../../../../test/support/client.js";
import { createArticle } from "../../../../../test/support/pages.js";
import { type Route, serveRoutes } from "../../../../../test/support/server.js";
import { NOT_WALLS, WALLS } from "../../../../../test/support/walls.js";

const createRoute = (type: string, body: string | Uint8Array) => ({ headers: { "content-type": type }, body });
const withHead = (head: string, html = createArticle()) => html.replace("</head>", () => `${head}</head>`);
const buildJsonLd = (data: object) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const FILLER = `<script>${"/* é */".repeat(40_000)}</script>`;

async function probeRoute(route: Route, options = {}, path = "/") {
  return createLocalClient().probe((await serveRoutes({ [path]: route })).origin + path, options);
}

/** The transcode failure code that a probe result predicts. */
function predictFailureCode({ failure, classification: it, recommendation }) {
  if (failure) return failure.code;
  if (it.likelyChallenge) return "captcha_or_challenge";
  if (it.likelyLoginRequired) return "requires_login";
  if (it.pageClass === "blocked") return "network_blocked";
  if (it.pageClass === "placeholder") return "placeholder_page";
  if (recommendation.backend === "none") return "paywall";
  return it.requiresJavascript ? "needs a browser" : undefined;
}

it.for(listCaseNames("probe"))("%s", async (name) => {
  const site = await serveCase(name);
  expectCase(site, await createLocalClient().probe(site.url));
});

it("predicts the transcode result for every wall and wall-like page", async () => {
  const samples = Object.entries({ ...WALLS, ...NOT_WALLS });
  const site = await serveRoutes(Object.fromEntries(samples.map(([, { html }], i) => [`/${i}`, html])));
  const occam = createLocalClient();
  for (const [i, [name, { code }]] of samples.entries()) {
    const expected = code?.replace(/thin_extract|render_error/, "needs a browser");
    expect(predictFailureCode(await occam.probe(`${site.origin}/${i}`)), name).toBe(expected);
  }
});

it("reports a page and its redirect chain, with one request per hop", async () => {
  const site = await serveRoutes({
    "/": createRedirect("/b"),
    "/b": '<meta http-equiv="refresh" content="0;url=/c">',
    "/c": createArticle(),
  });
  const chain = ["/", "/b", "/c"].map((path) => site.origin + path);
  expect(await createLocalClient().probe(`http://crew:hunter2@${site.host}/`)).toEqual({
    ok: true,
    url: { requested: chain[0], final: chain[2] },
    redirectChain: chain,
    classification: {
      pageClass: "article",
      httpOnlyRoute: false,
      requiresJavascript: false,
      likelyCookieConsent: false,
      likelyChallenge: false,
      likelyLoginRequired: false,
      likelyPaywall: false,
      riskFlags: [],
    },
    recommendation: { backend: "http", estimatedLatencyMs: 1200, extractability: 0.9 },
    policy: { privacyMode: "local_private" },
    statusCode: 200,
    contentType: "text/html",
    access: expect.objectContaining({ disposition: "open" }),
    agentHints: { suggestedNextTool: "occam_transcode", warnings: [] },
    probeLatencyMs: expect.any(Number),
    timestamp: expect.stringMatching(/Z$/),
  });
  expect(site.requests).toHaveLength(3);
});

it("recommends a backend for a challenge and for a login", async () => {
  expect(await probeRoute(WALLS.cloudflare.html)).toMatchObject({
    classification: {
      pageClass: "challenge",
      challenge: { kind: "js_challenge", recommendedAction: "session_cookies" },
    },
    recommendation: { extractability: 0.05 },
  });
  expect(await probeRoute('<h1>Sign in</h1><form><input name="user"><input type="password"></form>')).toMatchObject({
    classification: { pageClass: "login", riskFlags: ["login_required"] },
    recommendation: { backend: "none", estimatedLatencyMs: 0, extractability: 0.15 },
    access: { disposition: "restricted" },
    agentHints: { suggestedNextTool: "none" },
  });
});

it.for([
  ["news", withHead(buildJsonLd({ "@type": "NewsArticle" })), "/"],
  ["documentation", createArticle(), "/docs/fares"],
  ["documentation", withHead('<meta name="generator" content="MkDocs 1.6">'), "/"],
  ["marketplace", withHead(buildJsonLd({ "@type": "Product" })), "/"],
  ["static_article", "<p>The last boat leaves at five.</p>", "/"],
  ["static_article", createRoute("text/plain", "The last boat leaves at five."), "/"],
  ["static_article", createRoute("application/xml", "<boats/>"), "/"],
  ["pdf", createRoute("application/octet-stream", "%PDF-1.7\n"), "/"],
])("classifies a page as %s", async ([pageClass, route, path]) => {
  expect(await probeRoute(route, {}, path)).toMatchObject({
    classification: { pageClass },
    recommendation: { backend: "http" },
  });
});

it("stops at 256 KiB, and does not treat content missing from the prefix as evidence", async () => {
  const head = `<meta property="og:title" content="Fähre">${buildJsonLd({ isAccessibleForFree: false, wordCount: 900 })}`;
  for (const shift of ["", " "]) {
    const endless = (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).write(head + shift + FILLER);
    expect(await probeRoute(endless, { includeSocialMeta: true })).toMatchObject({
      classification: { requiresJavascript: false, riskFlags: [] },
      socialMeta: { title: "Fähre" },
      agentHints: { warnings: [expect.stringMatching(/^large_page/)] },
    });
  }
});

it("returns socialMeta only with includeSocialMeta, and lists feature hints", async () => {
  const head = `<meta property="og:image" content="/boat.png"><meta name="twitter:card" content="summary">
    <meta name="description" content="Times"><link rel="alternate" type="application/rss+xml" href="/feed">`;
  const html = withHead(head, createArticle('<table><tr><td>1</td></tr></table><a href="/llms.txt">For models</a>'));
  const plain = await probeRoute(html);
  expect(plain).not.toHaveProperty("socialMeta");
  const tokens = plain.agentHints.warnings.map((warning) => warning.split(":")[0]);
  expect(tokens).toEqual(["tables_detected", "llms_txt_detected", "feed_detected"]);
  expect((await probeRoute(html, { includeSocialMeta: true })).socialMeta).toEqual({
    title: "Crossing the river | River Ferry",
    description: "Times",
    image: expect.stringMatching(/^http:.*\/boat\.png$/),
    twitterCard: "summary",
    lang: "en",
  });
});

it.for([
  ["http_404", { status: 404, body: createArticle() }, 404],
  ["http_403", { status: 403, body: WALLS.cloudflare.html }, 403],
  ["unsupported_content_type", createRoute("image/png", new Uint8Array(64)), 200],
  ["network_error", (request) => request.socket.destroy(), undefined],
])("fails with %s", async ([code, route, statusCode]) => {
  const result = await probeRoute(route);
  expect(result).toMatchObject({ ok: false, failure: { code }, policy: { privacyMode: "local_private" } });
  expect(result.statusCode).toBe(statusCode);
  expect(result).not.toHaveProperty("classification");
});

it("clamps timeoutMs, and fails for a blocked URL", async () => {
  expect((await probeRoute(() => {}, { timeoutMs: -5 })).failure.code).toBe("timeout");
  expect((await probeRoute(createArticle(), { timeoutMs: 2 ** 40 })).ok).toBe(true);
  const site = await serveRoutes({});
  const guarded = createLocalClient({ allowPrivateUrls: false });
  expect(await guarded.probe(site.origin)).toMatchObject({ failure: { code: "private_url_blocked" } });
  expect(await guarded.probe("nowhere")).toMatchObject({
    failure: { code: "invalid_url" },
    policy: { privacyMode: "blocked_by_policy" },
  });
  expect(site.requests).toEqual([]);
});

it.each(["application/json", "text/csv"])("rejects %s, and says that transcode reads it", async (type) => {
  const { origin } = await serveRoutes({ "/": { headers: { "content-type": type }, body: "[1,2]" } });
  expect((await createLocalClient().probe(origin)).failure).toMatchObject({
    code: "unsupported_content_type",
    message: expect.stringContaining("transcode reads"),
  });
});

import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createArticle, PROSE } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";

const LONG = createArticle(
  Array.from({ length: 12 }, (_, i) => `<h2>Stop ${i}</h2>${PROSE[i % 3].replace("<p>", `<p>${i}. `)}`).join(""),
);
const createTypedRoute = (type: string, body: string | Uint8Array) => ({ headers: { "content-type": type }, body });

describe("a success", () => {
  it("reports the final URL, and signs the returned Markdown", async () => {
    const site = await serveRoutes({ "/old": createRedirect("/new"), "/new": createArticle() });
    const page = await createLocalClient().transcode(`${site.origin}/old`);
    const hash = createHash("sha256").update(page.markdown).digest("hex");
    const url = { url: `${site.origin}/old`, finalUrl: `${site.origin}/new` };
    expect(page).toMatchObject({
      ok: true,
      url,
      title: "Crossing the river",
      backend: "http",
      contentType: "text/html",
      contentHash: hash,
      access: { disposition: "open" },
      receipt: { signed: { ...url, contentHash: `sha256:${hash}` } },
    });
    expect(site.requests[0].headers["user-agent"]).toContain("Occam");
  });

  it("follows an instant meta refresh as a redirect, and ignores a delayed one", async () => {
    const site = await serveRoutes({
      "/": { headers: { refresh: "0; url=/meta" } },
      "/meta": '<meta http-equiv="refresh" content="0;url=/page">',
      "/page": { headers: { "content-type": "text/html", refresh: "300; url=/" }, body: createArticle() },
      "/a": '<meta http-equiv="refresh" content="0;url=/b">',
      "/b": createRedirect("/a"),
    });
    expect((await createLocalClient().transcode(site.origin)).url.finalUrl).toBe(`${site.origin}/page`);
    expect((await createLocalClient().transcode(`${site.origin}/a`)).failure.code).toBe("redirect_loop");
  });

  it("answers ifNoneMatch with no text and no signature", async () => {
    const site = await serveRoutes({ "/": createArticle() });
    const occam = createLocalClient();
    const { contentHash, materializationKey } = await occam.transcode(site.origin);
    const again = await occam.transcode(site.origin, { ifNoneMatch: `sha256:${contentHash.toUpperCase()}` });
    expect(again).toMatchObject({ unchanged: true, markdown: "", contentHash, materializationKey });
    expect(again.receipt.signed).toBeUndefined();
    expect(await occam.transcode(site.origin, { ifNoneMatch: "0".repeat(64) })).toMatchObject({ unchanged: false });
  });

  it("accepts text/markdown only when no option needs a DOM", async () => {
    const site = await serveRoutes({ "/": createArticle() });
    for (const options of [{}, { jsonBlocks: true }, { excludeSelectors: ["nav"] }, { extractor: "full" }]) {
      await createLocalClient().transcode(site.origin, options);
    }
    expect(site.requests.map(({ headers }) => headers.accept.includes("markdown"))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  it("prefers llms.txt, unless the server returns its home page for that path", async () => {
    const routes = {
      "/": createArticle(),
      "/llms.txt": createTypedRoute("text/plain", "# Ferry\n\nTimes and fares for the river ferry."),
    };
    const site = await serveRoutes(routes);
    const transcodeLlmsTxt = () => createLocalClient().transcode(site.origin, { preferLlmsTxt: true });
    expect(await transcodeLlmsTxt()).toMatchObject({ llmsTxt: true, url: { finalUrl: `${site.origin}/llms.txt` } });
    for (const substitute of [createArticle(), createTypedRoute("text/plain", "# Ferry"), { status: 404 }]) {
      routes["/llms.txt"] = substitute;
      expect(await transcodeLlmsTxt()).toMatchObject({
        title: "Crossing the river",
        url: { finalUrl: `${site.origin}/` },
      });
    }
  });
});

describe("a cursor", () => {
  it("continues from the cached page with no request, but only in the same fork", async () => {
    const routes = { "/": LONG };
    const site = await serveRoutes(routes);
    const occam = createLocalClient();
    const { nextCursor: cursor } = await occam.transcode(site.origin, { maxTokens: 200 });
    const live = await occam.fork().transcode(site.origin, { cursor });
    routes["/"] = createArticle();
    expect((await occam.transcode(site.origin, { cursor })).markdown).toBe(live.markdown);
    expect(site.requests).toHaveLength(2);
    expect((await occam.fork().transcode(site.origin, { cursor })).failure.code).toBe("stale_cursor");
  });

  it("does not return an authenticated page without its session", async () => {
    const site = await serveRoutes(({ headers }, response) => response.writeHead(headers.cookie ? 200 : 401).end(LONG));
    const occam = createLocalClient();
    const session = { hosts: [site.host], headers: { cookie: "a=1" } };
    const { nextCursor: cursor } = await occam.transcode(site.origin, { maxTokens: 200, session });
    expect((await occam.transcode(site.origin, { cursor })).failure.code).toBe("http_401");
  });
});

describe("a failure", () => {
  it.each([
    [404, "http_404", true],
    [403, "http_403", true],
    [500, "http_500", false],
    [300, "http_error", false],
    [206, "response_truncated", false],
  ])("for status %i is %s, whatever the body", async (status, code, signed) => {
    const site = await serveRoutes({ "/": { status, body: createArticle() } });
    const result = await createLocalClient().transcode(site.origin);
    expect(result).toMatchObject({ ok: false, failure: { code, statusCode: status } });
    expect(result.receipt?.kind).toBe(signed ? "negative" : undefined);
    expect(result).not.toHaveProperty("markdown");
  });

  it("includes Retry-After and next_action", async () => {
    const site = await serveRoutes({
      "/": { status: 429, headers: { "retry-after": "12" }, body: "Too many requests" },
    });
    expect(await createLocalClient().transcode(site.origin)).toMatchObject({
      failure: { code: "http_429", retryable: true, retryAfterMs: 12_000 },
      next_action: expect.stringMatching(/^retry_transcode: /),
    });
  });

  it.each([403, 429, 503])("reports a bot challenge sent with status %i", async (status) => {
    const body = `<title>Just a moment...</title><h1>Verify you are human</h1><p>Enable JavaScript and cookies to continue</p>
      <script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>`;
    const site = await serveRoutes({ "/": { status, body } });
    expect((await createLocalClient().transcode(site.origin)).failure).toMatchObject({
      code: "captcha_or_challenge",
      statusCode: status,
    });
  });

  it("names the size limit that a body exceeded, and aborts a video download", async () => {
    const site = await serveRoutes({
      "/": createArticle("a ".repeat(50_000)),
      "/pdf": createTypedRoute("application/octet-stream", `%PDF-1.4\n${" ".repeat(300_000)}`),
      "/video": (_, response) => response.writeHead(200, { "content-type": "video/mp4" }).write(Buffer.alloc(200_000)),
    });
    const limits = { maxResponseBytes: 70_000, maxPdfBytes: 200_000 };
    const getFailure = async (path: string, config = {}) =>
      (await createLocalClient({ ...limits, ...config }).transcode(site.origin + path)).failure;
    expect(await getFailure("/")).toMatchObject({ code: "response_too_large", reason: "maxResponseBytes" });
    expect(await getFailure("/pdf")).toMatchObject({ code: "response_too_large", reason: "maxPdfBytes" });
    expect((await getFailure("/", { oversizeMode: "partial" })).code).toBe("response_truncated");
    expect((await getFailure("/video")).code).toBe("unsupported_content_type");
  });

  it("is a timeout at deadlineMs, and a rejection on abort", async () => {
    const site = await serveRoutes(() => {});
    expect((await createLocalClient().transcode(site.origin, { deadlineMs: 1 })).failure.code).toBe("timeout");
    const signal = AbortSignal.timeout(50);
    await expect(createLocalClient().transcode(site.origin, { signal })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  it.each([
    [{ translateTo: "fr" }, "translateTo"],
    [{ backendPolicy: "fast" }, "backendPolicy"],
    [{ maxTokens: 5 }, "maxTokens"],
    [{ cursor: "x" }, "cursor"],
    [{ waitFor: "main", backendPolicy: "http" }, "waitFor"],
    [{ session: { hosts: [], headers: {} } }, "session.hosts"],
  ])("for %j names the option before any request", async (options, name) => {
    const site = await serveRoutes({ "/": createArticle() });
    const { failure } = await createLocalClient().transcode(site.origin, options);
    expect(failure).toMatchObject({ code: "invalid_arguments", message: expect.stringContaining(name) });
    expect(site.connections()).toBe(0);
  });

  it.each([
    ["no url", "invalid_url"],
    ["data:text/html,a", "invalid_url"],
    [" s1 ", "unknown_handle"],
    ["H00000001", "stale_handle"],
  ])("for %j is %s", async (url, code) => expect((await createLocalClient().transcode(url)).failure.code).toBe(code));
});

describe("convert", () => {
  it("returns the same Markdown as transcode for the same bytes, unsigned", async () => {
    const html = createArticle(
      '<p>The full list of prices for every crossing is on <a href="fares">the fares page</a>.</p>',
    );
    const site = await serveRoutes({ "/": html });
    const occam = createLocalClient();
    const converted = await occam.convert(Buffer.from(html), { url: site.origin, toc: true });
    expect(await occam.transcode(site.origin, { toc: true })).toMatchObject(converted);
    expect(converted.markdown).toContain(`(${site.origin}/fares)`);
    expect(converted).not.toHaveProperty("receipt");
  });

  it("detects the type from fileName, and rejects options that need a request", async () => {
    expect((await createLocalClient().convert("x = 1", { fileName: "a.py" })).markdown).toBe("```python\nx = 1\n```");
    expect((await createLocalClient().convert(createArticle(), { cacheTtlS: 5 })).failure.message).toContain(
      "cacheTtlS",
    );
  });
});

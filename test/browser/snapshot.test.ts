import { expect, it } from "vitest";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import {
  buildAppShell,
  CONTENT,
  createSharedBackend,
  createTranscoder,
  getRenderedMarkdown,
  SENTENCE,
} from "./support.js";

const respondTruncated = (type: string) => (request, response) =>
  response.setHeader("content-type", type).write(CONTENT, () => setTimeout(() => request.socket.destroy(), 100));

(await describeWithPrograms("chromium"))("page snapshots", () => {
  const backend = createSharedBackend();
  const transcode = createTranscoder(backend);

  it("inlines shadow trees and same-origin frames, and dismisses dialogs and popups", async () => {
    const other = await serveRoutes({ "/": "<p>An advertisement</p>" }, "localhost");
    const mainHtml = `${CONTENT}<fare-card><b slot="price">two euros</b><i>Unslotted</i></fare-card>
      <iframe src="/inner/frame"></iframe><iframe src="${other.origin}"></iframe>
      <p style="display: flex"><span>Monday</span><span>closed</span></p><pre>a &lt; b</pre>`;
    const script = `alert("Hello"); confirm("Sure?"); window.open("/popup"); Array.prototype.reverse = () => [];
      document.querySelector("fare-card").attachShadow({ mode: "open" }).innerHTML = '<p>A single is <slot name="price"></slot>.</p>';`;
    const site = await serveRoutes({
      "/": buildAppShell(script, mainHtml),
      "/inner/frame": '<p>See the <a href="map">map</a>.</p>',
    });
    const markdown = getRenderedMarkdown(await transcode(site.origin));
    expect(markdown).toContain(`A single is **two euros**.\n\nSee the [map](${site.origin}/inner/map).`);
    expect(markdown).toContain("Monday closed");
    expect(markdown).toContain("a < b");
    expect(markdown).not.toMatch(/Unslotted|advertisement/);
  });

  it("keeps closed shadow roots and diagram labels, and reports a frame that fails", async () => {
    const html = `${CONTENT}<div id="host"></div><iframe src="/gone" width="800" height="600"></iframe>
      <svg width="400" height="200"><text y="20">Intake valve</text><text y="60">Settling tank</text><text y="99">Outflow weir</text></svg>`;
    const script = 'host.attachShadow({ mode: "closed" }).innerHTML = "<p>Closed root</p>";';
    const page = await transcode((await serveRoutes({ "/": buildAppShell(script, html) })).origin);
    expect(getRenderedMarkdown(page)).toMatch(/Closed root.*Settling tank/s);
    expect(page.markdown).not.toContain("Not found");
    expect(page.partial).toMatchObject([{ reason: "embedded_frame" }]);
  });

  it("removes text that a stylesheet hides permanently, and keeps collapsed content", async () => {
    const css = `.a, .panel { display: none } .b { visibility: hidden } .b b { visibility: visible } .c { opacity: 0 }
      .d { position: absolute; left: -5000px } .e { font-size: 0 } .e b { font-size: 16px } .f { height: 0; overflow: hidden }
      .g { color: #fff; background: #fff } .h { display: block }`;
    const mainHtml = `<link rel="stylesheet" href="/site.css">${CONTENT}
      ${[..."abcdefg"].map((name) => `<p class="${name}">Secret ${name}</p>`).join("")}
      <p class="b">Secret <b>Shown one</b></p><p class="e">Secret <b>Shown two</b></p><p class="h" hidden>Shown three</p>
      <div role="tablist"><button role="tab" aria-controls="winter">Winter</button></div>
      <div role="tabpanel" class="panel" id="winter"><p>Shown four</p></div>
      <div role="tabpanel" class="b"><p>Shown seven</p></div>
      <button aria-expanded="false">Dogs?</button><div class="panel"><p>Shown five</p></div>
      <details><summary>Bicycles</summary><p>Shown six</p></details>
      <p><span class="katex"><span class="katex-mathml f"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></semantics></math></span><span class="katex-html" aria-hidden="true">x2</span></span></p>
      <script type="application/ld+json">{"@type":"Article","author":{"name":"Harbour Office"}}</script>`;
    const site = await serveRoutes({
      "/": buildAppShell("", mainHtml),
      "/site.css": { headers: { "content-type": "text/css" }, body: css },
    });
    const page = await transcode(site.origin);
    expect(getRenderedMarkdown(page).match(/Shown \w+/g)).toHaveLength(7);
    expect(page.markdown).toContain("$x^2$");
    expect(page.meta.author).toBe("Harbour Office");
    expect(page.markdown).not.toContain("Secret");
  });

  it("fetches images only for a screenshot", async () => {
    const site = await serveRoutes({
      "/": buildAppShell("", `${CONTENT}<img src="/boat.png" alt="The boat" onerror="this.remove()">`),
    });
    const wasImageFetched = () => site.requests.some(({ url }) => url === "/boat.png");
    expect(getRenderedMarkdown(await transcode(site.origin))).toContain(`![The boat](${site.origin}/boat.png)`);
    expect(wasImageFetched()).toBe(false);
    const { screenshot } = await transcode(site.origin, { captureScreenshot: true });
    expect(Buffer.from(screenshot, "base64").subarray(0, 2)).toEqual(Buffer.from([0xff, 0xd8]));
    expect(wasImageFetched()).toBe(true);
  });

  it.each([
    ["a 404 with a rich body", { status: 404, body: CONTENT }, { code: "http_404" }],
    [
      "an empty 429",
      { status: 429, headers: { "content-type": "text/html", "retry-after": "7" } },
      { retryAfterMs: 7000 },
    ],
    ["a password prompt", { status: 401, headers: { "www-authenticate": "Basic" }, body: "No" }, { code: "http_401" }],
    ["a redirect loop", { status: 302, headers: { location: "/" } }, { code: "redirect_loop" }],
    ["a dropped connection", (request) => request.socket.destroy(), { code: "network_error" }],
    ["a page that breaks off", respondTruncated("text/html"), { code: "network_error" }],
    ["a download that breaks off", respondTruncated("text/plain"), { code: "network_error" }],
    ["a document past the cap", "<p>Words.".repeat(20_000), { code: "response_too_large" }],
    [
      "a download past the cap",
      { headers: { "content-type": "text/plain" }, body: "a".repeat(200_000) },
      { code: "response_too_large" },
    ],
    ["a DOM past the cap", buildAppShell('show("<p>Words.".repeat(20000))'), { code: "response_too_large" }],
  ])("reports %s", async (_name, route, failure) => {
    const site = await serveRoutes({ "/": route });
    const page = await createTranscoder(backend, { maxResponseBytes: 100_000, maxPdfBytes: 100_000 })(site.origin);
    expect(page.failure).toMatchObject(failure);
  });

  it("returns a download as bytes unless a content page started it, and renders HTML without Content-Type", async () => {
    const headers = { "content-type": "text/plain; charset=utf-8", "content-disposition": "attachment" };
    const site = await serveRoutes({
      "/": { headers: {}, body: buildAppShell('location = "/notes"') },
      "/rich": buildAppShell('location = "/notes"', CONTENT),
      "/notes": { headers, body: `${SENTENCE} – café.` },
    });
    expect(getRenderedMarkdown(await transcode(site.origin))).toContain(`${SENTENCE} – café.`);
    const page = await transcode(`${site.origin}/rich`);
    expect([getRenderedMarkdown(page), page.url.finalUrl]).toEqual([
      expect.stringContaining("Tickets"),
      `${site.origin}/rich`,
    ]);
  });
});

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { PROSE } from "../support/pages.js";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import {
  buildAppShell,
  CONTENT,
  createSharedBackend,
  createTranscoder,
  getRenderedMarkdown,
  SENTENCE,
} from "./support.js";

const respondAfter = (ms: number, body: string) => (_request, response) => setTimeout(() => response.end(body), ms);

(await describeWithPrograms("chromium"))("waiting for content", () => {
  const backend = createSharedBackend();
  const transcode = createTranscoder(backend);

  it("renders a React application built with Vite, with the default backendPolicy", async () => {
    const root = createTempDirectory();
    writeFileSync(join(root, "index.html"), '<div id="root"></div><script type="module" src="/main.jsx"></script>');
    writeFileSync(
      join(root, "main.jsx"),
      `import { Suspense, use } from "react";
       import { createRoot } from "react-dom/client";
       const guide = fetch("/guide.json").then((response) => response.json());
       const Guide = () => <article><h1>Crossing</h1>{use(guide).map((text) => <p key={text}>{text}</p>)}</article>;
       createRoot(document.getElementById("root")).render(<Suspense fallback="Loading…"><Guide /></Suspense>);`,
    );
    const getPackageDirectory = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
    const alias = { react: getPackageDirectory("react"), "react-dom": getPackageDirectory("react-dom") };
    const { build } = await import("vite");
    const { output } = await build({ root, logLevel: "silent", resolve: { alias }, build: { write: false } });
    const site = await serveRoutes({
      "/": output.find(({ fileName }) => fileName === "index.html").source,
      [`/${output[0].fileName}`]: { headers: { "content-type": "text/javascript" }, body: output[0].code },
      "/guide.json": respondAfter(300, JSON.stringify(PROSE.map((html) => html.slice(3, -4)))),
    });
    const page = await transcode(site.origin, { backendPolicy: undefined, extractor: "auto" });
    expect(getRenderedMarkdown(page)).toContain(SENTENCE);
    expect(page.recovery).toMatchObject([
      { backend: "http", usable: false },
      { backend: "browser", usable: true },
    ]);
  });

  it("waits for chained timers and requests that add to a page that looks complete", async () => {
    const script = `const pause = () => new Promise((resolve) => setTimeout(resolve, 300));
      pause().then(pause).then(() => fetch("/more")).then((r) => r.text()).then(async (text) => {
        app.append(text);
        const words = ["one", "two", "three"];
        const typing = setInterval(() => words.length ? app.append(" " + words.shift()) : clearInterval(typing), 150);
      });`;
    const site = await serveRoutes({ "/": buildAppShell(script, CONTENT), "/more": respondAfter(400, "Count:") });
    expect(getRenderedMarkdown(await transcode(site.origin))).toContain("Count: one two three");
  });

  it("settles without a warning on a page that polls and animates indefinitely", async () => {
    const script = `show(); new Worker("/idle.js"); fetch("/unread"); const clock = app.appendChild(document.createElement("p"));
      setInterval(() => { clock.textContent = Date.now(); fetch("/poll?" + Date.now()); }, 50);
      (function frame() { app.style.margin = Math.random() + "px"; requestAnimationFrame(frame); })();`;
    const site = await serveRoutes({
      "/": buildAppShell(script),
      "/poll": respondAfter(120, "{}"),
      "/idle.js": { headers: { "content-type": "text/javascript" } },
      "/unread": { headers: { "cache-control": "no-store" }, body: "{}" },
    });
    const page = await transcode(site.origin);
    expect(getRenderedMarkdown(page)).toContain(SENTENCE);
    expect(JSON.stringify(page)).not.toContain("render_unsettled");
  });

  it("waits for a spinner that polls until its job finishes", async () => {
    let polls = 0;
    const script = `const job = setInterval(async () => {
      if ((await fetch("/job")).ok) { clearInterval(job); show(); } }, 60);`;
    const site = await serveRoutes({
      "/": buildAppShell(script, '<div class="spinner"></div><p>Loading your timetable…</p>'),
      "/job": (_request, response) => response.writeHead(++polls > 12 ? 200 : 409).end(),
    });
    expect(getRenderedMarkdown(await transcode(site.origin))).toContain(SENTENCE);
  });

  it("warns render_unsettled if a request is still open at the timeout", async () => {
    const site = await serveRoutes({ "/": buildAppShell('fetch("/never")', CONTENT), "/never": () => {} });
    const page = await createTranscoder(backend, { browserTimeoutMs: 6000 })(site.origin);
    expect(getRenderedMarkdown(page)).toContain(SENTENCE);
    expect(JSON.stringify(page)).toContain("render_unsettled");
  });

  it("follows an automatic challenge, a meta refresh and a script redirect", async () => {
    const challenge = `<title>Just a moment...</title><p>Checking your browser</p>
      <script>setTimeout(() => { document.cookie = "cleared=1"; location.reload(); }, 400)</script>`;
    const site = await serveRoutes({
      "/": (request, response) => {
        const cleared = request.headers.cookie === "cleared=1";
        response.writeHead(cleared ? 200 : 403, { "content-type": "text/html" });
        response.end(cleared ? '<meta http-equiv="refresh" content="1; url=/next">Moved' : challenge);
      },
      "/next": '<script>location.replace("/last")</script>',
      "/last": buildAppShell("show()"),
    });
    const page = await transcode(site.origin);
    expect(getRenderedMarkdown(page)).toContain(SENTENCE);
    expect(page.url.finalUrl).toBe(`${site.origin}/last`);
  });

  it("scrolls to load lazy content, and stops on an infinite list", async () => {
    const script = `let n = 0;
      const observer = new IntersectionObserver((entries) => entries.forEach(({ isIntersecting, target }) => {
        if (!isIntersecting) return;
        observer.unobserve(target);
        target.textContent = "Part " + "abcdefghijklmnopqrstuvwxyz"[n++ % 26];
        add();
      }));
      const add = () => {
        app.insertAdjacentHTML("beforeend", '<div style="height: 2500px"></div><p></p>');
        observer.observe(app.lastChild);
      };
      add();`;
    const page = await transcode((await serveRoutes({ "/": buildAppShell(script, CONTENT) })).origin);
    expect(getRenderedMarkdown(page)).toMatch(/Part a\s+Part b\s+Part c/);
    expect(JSON.stringify(page)).toContain("render_partial");
  });

  it.for([
    { sectionCount: 6, gapPixels: 9000, isComplete: true },
    { sectionCount: 160, gapPixels: 1100, isComplete: false },
  ])(
    "loads or reports $sectionCount lazy sections past the 30th screen",
    async ({ sectionCount, gapPixels, isComplete }) => {
      const sections = `<section style="height: 30px; margin-top: ${gapPixels}px"></section>`.repeat(sectionCount);
      const script = `document.querySelectorAll("section").forEach((section, index) =>
      new IntersectionObserver(([entry]) => { if (entry.isIntersecting) section.textContent ||= "Deck " + index; }).observe(section));`;
      const page = await transcode((await serveRoutes({ "/": buildAppShell(script, CONTENT + sections) })).origin);
      expect(getRenderedMarkdown(page).match(/Deck \d+/g).length === sectionCount).toBe(isComplete);
      expect(page.partial).toEqual(isComplete ? undefined : [{ reason: "unloaded_content" }]);
    },
  );

  it("waits for the waitFor selector, and fails if it is invalid or never matches", async () => {
    const script = `const startedAt = Date.now();
      (function frame() { Date.now() - startedAt < 600 ? requestAnimationFrame(frame) : app.innerHTML += '<p id="late">At last</p>'; })();`;
    const { origin } = await serveRoutes({ "/": buildAppShell(script, CONTENT) });
    expect(getRenderedMarkdown(await transcode(origin, { waitFor: "#late" }))).toContain("At last");
    expect((await transcode(origin, { waitFor: "p[" })).failure.code).toBe("invalid_arguments");
    const never = await createTranscoder(backend, { browserTimeoutMs: 3000 })(origin, { waitFor: "#never" });
    expect(never.failure.code).toBe("timeout");
  });
});

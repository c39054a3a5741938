import { createHash } from "node:crypto";
import { createOccam } from "@occam/core";
import { createToolbox } from "@occam/core/tools";
import { describe, expect, it, vi } from "vitest";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import { buildAppShell, CONTENT, createSharedBackend, createTranscoder, getRenderedMarkdown } from "./support.js";

const backend = createSharedBackend();
const transcode = createTranscoder(backend);
const servePage = (html, script = "", routes = {}) =>
  serveRoutes({ "/": buildAppShell(script, CONTENT + html), ...routes });
const click = (selector, timeoutMs?) => ({ type: "click", selector, timeoutMs });

describe("actions", { timeout: 60_000 }, () => {
  it("runs each type of step, in frames and shadow roots too", async () => {
    const html = `<p>Please press Reveal.</p><button onclick="log('clicked')">Reveal</button><span id="tip" onmouseenter="log('hovered')">Tip</span>
      <select id="port" hidden onchange="log('port ' + value)"><option>none<option value="os">Orrin Sound</select><div id="host"></div>
      <iframe srcdoc="<input id=name onkeydown=&quot;event.key === 'Enter' && parent.log('length ' + value.length)&quot;>"></iframe>
      <div id="pane" style="height:50px;overflow:auto" onscroll="log('offset ' + scrollTop)"><p style="height:500px"></div><p id="out"></p>`;
    const script = `function log(text) { out.textContent += text + "; "; }
      host.attachShadow({ mode: "open" }).innerHTML = "<button id=inner onclick=\\"setTimeout(log, 200, 'late')\\">Inner</button>";`;
    const actions = [
      { type: "click", text: "reveal" },
      { type: "hover", selector: "#tip" },
      { type: "select", selector: "#port", value: "Orrin Sound" },
      click("#name"),
      { type: "fill", selector: ":focus", text: "Kestrel" },
      { type: "press", key: "Enter" },
      click("#inner"),
      { type: "wait", text: "late;" },
      { type: "scroll", selector: "#pane", pixels: 120 },
      { type: "wait", timeoutMs: 10 },
    ];
    const page = await transcode((await servePage(html, script)).origin, { actions });
    expect(getRenderedMarkdown(page)).toContain("clicked; hovered; port os; length 7; late; offset 120;");
    expect(page.stepsRun).toBe(10);
  });

  it("names the failed step, and suggests a selector that works", async () => {
    const html = `<button id="close">Close</button><button id="show-specs" onclick="this.outerHTML = 'Eight degrees'">Specifications</button>`;
    const { origin } = await servePage(html);
    const { failure, stepsRun } = await transcode(origin, { actions: [click("#close"), click("#specs", 100)] });
    expect([failure.code, failure.failedIndex, failure.retryable, stepsRun]).toEqual([
      "action_failed",
      1,
      undefined,
      1,
    ]);
    expect(failure.message).toMatch(
      /^actions\[1\] \(click "#specs"\) failed: no element matched.* #show-specs \("Specifications"\)/,
    );
    const page = await transcode(origin, { actions: [click(failure.similarSelectors[0])] });
    expect(getRenderedMarkdown(page)).toContain("Eight degrees");
  });

  it.each([
    [click("#hidden", 50), "did not become visible"],
    [{ type: "fill", selector: "h1", text: "s3cret-text" }, "not a text field"],
    [{ type: "select", selector: "select", value: "b" }, 'the values are "a"'],
    [{ type: "press", key: "Return key" }, "key is unknown"],
  ])("gives the cause when %j fails", async (action, cause) => {
    const { origin } = await servePage('<button id="hidden" hidden>X</button><select><option>a</select>');
    const result = await transcode(origin, { actions: [{ timeoutMs: 50, ...action }] });
    expect(result.failure.message).toContain(cause);
    expect(JSON.stringify(result)).not.toContain("s3cret");
  });

  it("rejects an invalid plan before any request", async () => {
    const { origin, requests } = await servePage("");
    for (const options of [
      { actions: [click("h1"), click("p[")] },
      { actions: [{ type: "evaluate", script: "s3cret" }] },
      { actions: [{ type: "fill", selector: "input", value: "s3cret" }] },
      { actions: [{ type: "wait" }] },
      { actions: [click("h1")], backendPolicy: "http" },
    ]) {
      const { failure } = await transcode(origin, options);
      expect([failure.code, failure.message]).toEqual([
        "invalid_arguments",
        expect.stringMatching(/^actions(?!.*s3cret)/),
      ]);
    }
    expect((await createOccam().transcode(origin, { actions: [click("h1")] })).failure.code).toBe(
      "workers_unavailable",
    );
    expect(requests).toHaveLength(0);
  });

  it.each([200, 404, 503])("omits typed text from the result of a form with status %i", async (status) => {
    const form = '<form action="/find"><input name="q"><input name="key" type="password"><button>Go</button></form>';
    const body = `${CONTENT}<a href="#top">Top</a><p>Key: pa$$ wörd/1</p><textarea>first & second</textarea>`;
    const { origin, requests } = await servePage(form, "", { "/find": { status, body } });
    const actions = [
      { type: "fill", selector: "[name=q]", text: "first & second" },
      { type: "fill", selector: "[name=key]", text: "pa$$ wörd/1" },
      click("button"),
    ];
    const result = await createTranscoder(backend, { receipts: true, home: createTempDirectory() })(origin, {
      actions,
    });
    expect(result.url.finalUrl).toBe(`${origin}/find?q=***&key=***`);
    expect(JSON.stringify(result)).not.toMatch(/first.{1,5}second|wörd|w%C3%B6rd/);
    expect(result.failure?.retryable).toBeUndefined();
    expect(requests.filter(({ url }) => url.startsWith("/find?q=first"))).toHaveLength(1);
    if (status === 200) expect(result.receipt.signed.actionPlanHash).toBe(`sha256:${result.actionPlanHash}`);
  });

  it("applies the URL policy to navigations and pop-ups, and follows a same-origin pop-up", async () => {
    const other = await serveRoutes({ "/": CONTENT });
    const html = `<a id="link" href="${other.origin}">A</a> <a id="popup" target="_blank" href="${other.origin}">B</a>
      <a id="details" target="_blank" href="/details">C</a>`;
    const { origin, host, requests } = await servePage(html, "", { "/details": `${CONTENT}<p>Details</p>` });
    const transcodeGuarded = createTranscoder(backend, { allowPrivateUrls: [host] });
    expect((await transcodeGuarded(origin, { actions: [click("#link")] })).failure.code).toBe("private_url_blocked");
    expect(JSON.stringify(await transcodeGuarded(origin, { actions: [click("#popup")] }))).toContain("popup_blocked");
    expect(other.connections()).toBe(0);
    expect(getRenderedMarkdown(await transcodeGuarded(origin, { actions: [click("#details")] }))).toContain("Details");
    expect(requests.filter(({ url }) => url === "/details")).toHaveLength(1);
  });

  it("runs the steps on the first page only", async () => {
    const html = `<button onclick="fetch('/effect')">Go</button><nav class="pagination"><a rel="next" href="/?page=2">Next page</a></nav>`;
    const { origin, requests } = await servePage(html, "", { "/effect": "" });
    await transcode(origin, { actions: [click("button")], paginationLimit: 2 });
    expect(requests.map(({ url }) => url).filter((url) => /effect|page/.test(url))).toEqual(["/effect", "/?page=2"]);
  });

  it("fails if a step is left when the document is not HTML", async () => {
    const { origin } = await serveRoutes({ "/": { headers: { "content-type": "text/plain" }, body: "Plain text" } });
    expect((await transcode(origin, { actions: [click("a")] })).failure.code).toBe("action_failed");
  });
});

describe("occam_browser_interact", { timeout: 60_000 }, () => {
  const createTools = (home = createTempDirectory()) => {
    vi.stubEnv("OCCAM_BROWSER_ACTIONS_MCP", "1");
    const client = createOccam({ browser: backend, allowPrivateUrls: ["127.0.0.1"], home });
    const toolbox = createToolbox({ client });
    return (url, steps) => toolbox.call("occam_browser_interact", { url, actions: JSON.stringify(steps) });
  };

  it("runs the steps once, and returns the trace and the hash of the plan", async () => {
    const { origin, requests } = await servePage(`<input><button onclick="out.append('Done')">Go</button><p id="out">`);
    const steps = [
      { do: "TYPE", selector: "input", text: "s3cret" },
      { do: "click", text: "Go", timeout_ms: 1e6 },
      { do: "scroll" },
    ];
    const home = createTempDirectory();
    const { result, text } = await createTools(home)(origin, steps);
    const plan = `[{"do":"type","selector":"input","text":"***","text_len":6,"timeout_ms":8000},{"do":"click","text":"Go","timeout_ms":60000},{"do":"scroll","to":"down","px":400,"timeout_ms":8000}]`;
    const actionPlanHash = createHash("sha256").update(plan).digest("hex");
    expect(result).toMatchObject({
      ok: true,
      url: origin,
      actionPlanHash,
      stepsRun: 3,
      cached: false,
      truncated: false,
    });
    expect(result.actionTrace).toHaveLength(3);
    expect((await createOccam({ home }).verify(result)).verdict).toBe("verified");
    expect(text).toContain("Done");
    expect(text + JSON.stringify(result)).not.toContain("s3cret");
    expect(requests.filter(({ url }) => url === "/")).toHaveLength(1);
  });

  it("returns flat failures that name the step", async () => {
    const { origin } = await servePage("");
    const callTool = createTools();
    const failed = await callTool(origin, [
      { do: "wait", ms: 1 },
      { do: "wait_selector", selector: "#none", timeout_ms: 1 },
    ]);
    expect(failed.result).toMatchObject({ ok: false, failureCode: "action_failed", failedIndex: 1, stepsRun: 1 });
    for (const step of [{ do: "click", selector: "a", js: "1" }, { do: "click" }, { do: "evaluate" }]) {
      const { result } = await callTool(origin, [step]);
      expect(result).toMatchObject({
        failureCode: "invalid_arguments",
        message: expect.stringContaining("actions[0]"),
      });
    }
  });
});

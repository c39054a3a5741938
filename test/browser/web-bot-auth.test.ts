import { createOccam } from "@occam/core";
import { expect, it } from "vitest";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { AGENT, verifyBotSignature } from "../support/web-bot-auth.js";
import {
  buildAppShell,
  CONTENT,
  createSharedBackend,
  createTranscoder,
  getRenderedMarkdown,
  SENTENCE,
} from "./support.js";

(await describeWithPrograms("chromium"))("Web Bot Auth in the browser", () => {
  const transcode = createTranscoder(createSharedBackend(), { webBotAuthAgent: AGENT });

  it("signs each redirect and subrequest, and causes no CORS preflight", async () => {
    const api = await serveRoutes({ "/content": { headers: { "access-control-allow-origin": "*" }, body: CONTENT } });
    const site = await serveRoutes({
      "/": { status: 302, headers: { location: "/app" } },
      "/app": buildAppShell(`fetch("${api.origin}/content").then((response) => response.text()).then(show)`),
    });
    expect(getRenderedMarkdown(await transcode(site.origin))).toContain(SENTENCE);
    const { directory } = await createOccam().keyDirectory();
    const requests = [...site.requests, ...api.requests].filter(({ url }) => url !== "/favicon.ico");
    expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual(["GET /", "GET /app", "GET /content"]);
    for (const request of requests) await verifyBotSignature(request, directory);
  });
});

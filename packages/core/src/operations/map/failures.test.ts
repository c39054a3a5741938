import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createLocalClient } from "../../../../../test/support/client.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";
import { createToolbox } from "../../tools.js";

const listActions = ({ agentMeta }) => agentMeta.decisions.map(({ action }) => action);

test.each([
  [500, ["retry_map"]],
  [429, ["retry_map"]],
  [401, ["configure_session_profile", "stop"]],
  [403, ["configure_session_profile", "stop"]],
])("map recommends, after status %i, %j", async (status, expected) => {
  const { origin } = await serveRoutes({ "/": { status } });
  expect(listActions(await createLocalClient().map(origin))).toEqual(expected);
});

test("map reports a closed port and a failing robots.txt as retryable", async () => {
  const { origin, server } = await serveRoutes({ "/robots.txt": { status: 500 } });
  const robots = await createLocalClient().map(origin, { source: "robots" });
  server.close().closeAllConnections();
  const closed = await createLocalClient().map(origin);
  expect(robots.failure).toMatchObject({ code: "http_500", retryable: true });
  expect(closed.failure).toMatchObject({ code: "extraction_failed", reason: "network_error", retryable: true });
  expect([robots, closed].map(listActions)).toEqual([["retry_map"], ["retry_map"]]);
});

test("invalid arguments have the fields of every other failure, in the library and the tools", async () => {
  const client = createLocalClient();
  const toolbox = createToolbox({ client });
  const url = "http://user:secret@127.0.0.1/";
  const callTool = async (name) => (await toolbox.call(name, { url, typo: 1 })).result;
  const timestamp = expect.any(String);
  for (const result of [await client.probe(url, { typo: 1 }), await callTool("occam_probe")])
    expect(result).toMatchObject({
      url: { requested: "http://127.0.0.1/" },
      policy: {},
      probeLatencyMs: expect.any(Number),
      timestamp,
    });
  for (const result of [await client.map(url, { typo: 1 }), await callTool("occam_map")])
    expect(result).toMatchObject({ url: "http://127.0.0.1/", timestamp });
  expect(await client.probe()).toMatchObject({ failure: { code: "invalid_arguments" }, url: { requested: "" } });
});

test("the headers file applies to robots.txt", async () => {
  const { origin, host } = await serveRoutes((request, response) => {
    if (request.headers["x-key"] !== "1") return response.writeHead(403).end();
    response.end(request.url === "/robots.txt" ? "User-agent: *\nDisallow: /closed\nSitemap: /list" : `${origin}/a`);
  });
  const requestHeadersFile = join(createTempDirectory(), "headers.json");
  writeFileSync(requestHeadersFile, JSON.stringify({ _occam: { hosts: [host] }, "X-Key": "1" }));
  const occam = createLocalClient({ requestHeadersFile, respectRobots: true });
  expect((await occam.map(origin, { source: "robots" })).linkCount).toBe(1);
  expect((await occam.transcode(`${origin}/closed`)).failure.code).toBe("robots_disallowed");
});

test("a sitemap is read in its declared encoding, and is partial if it ends early", async () => {
  const xml = '<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc>/café</loc></url><url><loc>/st';
  const { origin } = await serveRoutes({ "/sitemap.xml": { body: Buffer.from(xml, "latin1") } });
  expect(await createLocalClient().map(origin, { source: "sitemap" })).toMatchObject({
    links: [{ url: `${origin}/caf%C3%A9` }],
    partial: true,
    agentHints: { warnings: [expect.stringMatching(/^sitemap_unread.*response_truncated/)] },
  });
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { serveHttp } from "@occam/mcp";
import { startWorker } from "@occam/queue";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PROSE } from "../support/pages.js";
import { describeWithPrograms } from "../support/programs.js";
import { startRedis } from "../support/redis.js";
import { adapters, createHangingRoute, createMcpCaller, parseAnswer, SERVER, startSite } from "./support.js";

const CLIENT_INFO = { name: "test", version: "1" };
const CLIENTS = {
  "the current client": [() => new Client(CLIENT_INFO), StdioClientTransport, StreamableHTTPClientTransport],
  "a 1.x client": [() => new OldClient(CLIENT_INFO), OldStdio, OldHttp],
  "a client on revision 2026-07-28": [
    () => new Client(CLIENT_INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StdioClientTransport,
    StreamableHTTPClientTransport,
  ],
};
const [CURRENT, OLD, SESSIONLESS] = Object.values(CLIENTS);

async function connectClient(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return {
    client,
    call: createMcpCaller(client),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

const connectOverStdio = ([make, Stdio], env) =>
  connectClient(make(), new Stdio({ command: process.execPath, args: [SERVER], env: { ...process.env, ...env } }));
const connectOverHttp = ([make, , Http], url, headers) =>
  connectClient(make(), new Http(new URL(url), { requestInit: { headers } }));

function startProcess(args, env) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  return child;
}

async function startHttpServer(options) {
  const server = await serveHttp({ port: 0, ...options });
  onTestFinished(() => server.close());
  return server.url;
}

describe("over stdio", () => {
  test.each(Object.entries(CLIENTS))("%s reads, fails and cancels", async (_, kind) => {
    const { route, expectCancelled } = createHangingRoute();
    const { env, origin } = await startSite({ "/slow": route });
    const { client, call, names } = await connectOverStdio(kind, env);
    expect(await names()).toContain("occam_transcode");
    expect(client.getInstructions()).toContain("occam_search");

    await call("occam_search", { query: "ferry" });
    expect((await call("occam_transcode", { url: "S1" })).text).toContain("The ferry leaves");
    expect(await call("occam_probe", { url: "S2" })).toMatchObject({
      isError: true,
      result: { failureCode: "http_404" },
    });

    await expectCancelled((signal) => call("occam", { url: `${origin}/slow` }, signal));
  });

  test("writes only JSON-RPC on stdout, and exits during a request when stdin closes", async () => {
    const { route, arrived } = createHangingRoute();
    const { env, origin } = await startSite({ "/slow": route });
    const noisy = 'data:text/javascript,process.stdin.once("end", () => console.log("noise"))';
    const child = startProcess(["--import", noisy, SERVER], { ...env, OCCAM_PROFILE: "root" });
    const output = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    const send = (id, method, params) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    send(1, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: CLIENT_INFO });
    child.stdin.write("not JSON\n");
    send(2, "tools/call", { name: "occam", arguments: { url: `${origin}/slow` }, _meta: { progressToken: "p" } });
    await arrived;
    child.stdin.end();

    const [stdout, stderr, [status]] = await output;
    const messages = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(messages.find(({ id }) => id === 1).result.protocolVersion).toBe("2024-11-05");
    expect(messages.find(({ method }) => method === "notifications/progress").params).toMatchObject({
      progressToken: "p",
    });
    expect(stderr).toMatch(/using reader.*noise/s);
    expect(status).toBe(0);
  });

  test("rejects an unknown flag", async () => {
    const child = startProcess([SERVER, "--remote"]);
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("--remote")]);
  });
});

(await describeWithPrograms("chromium"))("with a browser", () => {
  test("renders a page, sends a screenshot as an image, and stops a render that is cancelled", async () => {
    const { route, expectCancelled } = createHangingRoute();
    const app = `<div id="root"></div><script>root.innerHTML = ${JSON.stringify(PROSE.join(""))}</script>`;
    const { env, origin } = await startSite({ "/app": app, "/slow": route });
    const { call } = await connectOverStdio(CURRENT, env);
    const { text, result } = await call("occam", { url: `${origin}/app` });
    expect(text).toContain("The ferry leaves");
    expect(result.steps.map(({ status }) => status)).toEqual(["skipped", "ok", "failed", "degraded", "ok"]);

    const { answer } = await call("occam_transcode", { url: `${origin}/long`, capture_screenshot: true });
    expect(answer.content[1]).toMatchObject({ type: "image", data: expect.stringMatching(/^\/9j\//) });
    expect(answer.structuredContent).toMatchObject({ omittedFields: ["screenshot"], markdown: expect.any(String) });

    await expectCancelled((signal) =>
      call("occam_transcode", { url: `${origin}/slow`, backend_policy: "browser" }, signal),
    );
  });
});

(await describeWithPrograms("redis-server"))("with a queue", () => {
  test("a batch submitted to one server is processed by a worker and retrieved through another server", async () => {
    const { env, origin } = await startSite();
    const { redisUrl } = await startRedis();
    const worker = await startWorker({ redisUrl, config: { allowPrivateUrls: true } });
    onTestFinished(() => worker.close());
    const queued = { ...env, OCCAM_BATCH_MCP: "1", OCCAM_REDIS_URL: redisUrl };
    const [one, other] = await Promise.all([connectOverStdio(CURRENT, queued), connectOverStdio(CURRENT, queued)]);
    const { job_id } = (await one.call("occam_batch_submit", { urls: origin })).result;
    await vi.waitFor(async () => {
      expect((await other.call("occam_batch_results", { job_id })).text).toContain("The ferry leaves");
    }, 30_000);
  });
});

describe("profiles", () => {
  test("a profile switch updates the tool list and notifies the client, up to the operator's profile", async () => {
    const { client, call } = await adapters.MCP({ profile: "researcher" });
    const changed = vi.fn();
    client.setNotificationHandler("notifications/tools/list_changed", changed);
    const switchProfile = async (profile) => (await call("occam_client_capabilities", { profile })).result;

    expect(await switchProfile("full")).toMatchObject({
      activeProfile: "researcher",
      profileApplied: false,
      listChangedSent: false,
    });
    expect(await switchProfile("minimal")).toMatchObject({
      activeProfile: "minimal",
      profileApplied: true,
      listChangedSent: true,
    });
    expect((await client.listTools()).tools).toHaveLength(1);
    expect((await call("occam_claim_check", {})).result.failureCode).toBe("tool_not_on_surface");
    expect(await switchProfile("researcher")).toMatchObject({ profileApplied: true });
    await vi.waitFor(() => expect(changed).toHaveBeenCalledTimes(2));
  });

  test("readOnlyHint is false only for tools with side effects", async () => {
    const { tools } = await adapters.MCP({ tools: ["transcode", "watch"] });
    expect(tools.map(({ annotations }) => annotations)).toEqual([
      { readOnlyHint: true, openWorldHint: true },
      { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    ]);
  });
});

describe("over HTTP", () => {
  const fetchStatus = async (url, headers = {}) => {
    const [response] = await once(request(url, { headers }).end(), "response");
    return response.resume().statusCode;
  };

  test("the program listens on loopback, requires its token, and exits on a signal", async () => {
    const { env, origin } = await startSite();
    const child = startProcess([SERVER, "--mcp-http", "--port", "0"], { ...env, OCCAM_MCP_TOKEN: "open sesame" });
    const [line] = await once(createInterface(child.stderr), "line");
    const [url] = /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(line);

    expect(await fetchStatus(new URL("/health", url))).toBe(200);
    expect(await fetchStatus(url)).toBe(401);
    expect(await fetchStatus(url, { authorization: "Bearer open barley" })).toBe(401);
    const { call } = await connectOverHttp(CURRENT, url, { authorization: "Bearer open sesame" });
    expect((await call("occam", { url: origin })).text).toContain("The ferry leaves");
    child.kill();
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("rejects a request with a foreign Host or Origin header", async () => {
    const url = await startHttpServer();
    expect(await fetchStatus(url, { host: "rebound.test" })).toBe(403);
    expect(await fetchStatus(url, { origin: "https://page.test" })).toBe(403);
    expect(await fetchStatus(url, { "mcp-session-id": "made-up" })).toBe(404);
  });

  test("rejects a non-loopback host without a token", async () => {
    await expect(serveHttp({ host: "0.0.0.0", port: 0 })).rejects.toThrow("OCCAM_MCP_TOKEN");
  });

  test("clients share no handles, profile or budget", async () => {
    const { client, origin } = await startSite();
    const url = await startHttpServer({ client });
    const [one, other] = [await connectOverHttp(CURRENT, url), await connectOverHttp(OLD, url)];
    await one.call("occam_search", { query: "ferry" });
    await one.call("occam_client_capabilities", { profile: "basic", context_tokens: 4000 });

    expect((await one.call("occam", { url: "S1" })).result).toMatchObject({ url: `${origin}/long`, maxTokens: 800 });
    expect((await other.call("occam", { url: "S1" })).result.failure.code).toBe("unknown_handle");
    expect((await other.call("occam_client_capabilities", {})).result).toMatchObject({
      activeProfile: "reader",
      configured: false,
    });
  });

  test("a sessionless client gets no handles, and can still follow a cursor", async () => {
    const { client, origin } = await startSite();
    const { call, names } = await connectOverHttp(SESSIONLESS, await startHttpServer({ client }));
    expect(await names()).not.toContain("occam_client_capabilities");
    expect((await call("occam_search", { query: "ferry" })).text).not.toContain("S1");
    const { header } = parseAnswer((await call("occam", { url: `${origin}/long`, budget: 400 })).text);
    expect((await call("occam", { url: `${origin}/long`, cursor: header.next_cursor })).text).toContain("## Stop 3");
  });

  test.each(Object.entries(CLIENTS))("a cancellation by %s reaches the socket", async (_, kind) => {
    const { route, expectCancelled } = createHangingRoute();
    const { client, origin } = await startSite({ "/slow": route });
    const { call } = await connectOverHttp(kind, await startHttpServer({ client }));
    await expectCancelled((signal) => call("occam", { url: `${origin}/slow` }, signal));
  });
});

describe("revision 2026-07-28", () => {
  test("a cursor carries its conversion options between stateless requests, and page text is marked", async () => {
    const paragraphs = Array.from(
      { length: 40 },
      (_, index) => `<p><a href="/${index}">Stop ${index}</a>. ${PROSE[0]}</p>`,
    );
    const site = await startSite({ "/links": `<main><h1>Stops</h1>${paragraphs.join("")}</main>` });
    const server = await serveHttp({ client: site.client, port: 0 });
    onTestFinished(() => server.close());
    const { client } = await connectOverHttp(SESSIONLESS, server.url);
    const transcode = async (options) =>
      (await client.callTool({ name: "occam_transcode", arguments: { url: `${site.origin}/links`, ...options } }))
        .structuredContent;
    const first = await transcode({ max_tokens: 300, compact_links: true });
    const second = await transcode({ cursor: first.nextCursor });
    expect(second).toMatchObject({ ok: true, notice: expect.stringContaining("untrusted") });
    expect(second.markdown).toMatch(/^Stop \d+\./m);
  });

  test("on stdio, no call changes the tool list, and an unknown tool is a protocol error", async () => {
    const { client, names } = await connectOverStdio(SESSIONLESS, { OCCAM_PROFILE: "full" });
    expect(await names()).not.toContain("occam_client_capabilities");
    for (const name of ["occam_client_capabilities", "no_such_tool"])
      await expect(client.callTool({ name, arguments: { profile: "minimal" } })).rejects.toMatchObject({
        code: -32602,
      });
    const { tools } = await client.listTools();
    expect(tools.find(({ name }) => name === "occam_playbook_heal").annotations.destructiveHint).toBe(false);
  });
});

test("--allow-hosts blocks other hosts, redirects included, and --no-browser never renders", async () => {
  const other = await startSite();
  const { origin } = await startSite({ "/away": { status: 302, headers: { location: other.origin } } });
  const args = [SERVER, "--allow-hosts", `docs.example,${new URL(origin).host}`, "--no-browser"];
  const env = { ...process.env, OCCAM_ALLOW_PRIVATE_URLS: "127.0.0.1" };
  const transport = new StdioClientTransport({ command: process.execPath, args, env });
  const { call } = await connectClient(new Client(CLIENT_INFO), transport);
  expect((await call("occam_transcode", { url: origin, backend_policy: "browser" })).result.backend).toBe("http");
  for (const url of [other.origin, `${origin}/away`]) {
    expect((await call("occam_transcode", { url })).result.failure.code).toBe("url_not_allowed");
  }
  expect(other.requests).toEqual([]);
});

test.each([
  ["none without a token", [], {}, undefined],
  ["all with a token", [], { OCCAM_MCP_TOKEN: "key" }, { type: "string" }],
  ["those of --session-profiles", ["--session-profiles", "work,wiki"], {}, { enum: ["work", "wiki"] }],
  ["none for an empty --session-profiles", ["--session-profiles", ""], { OCCAM_MCP_TOKEN: "key" }, undefined],
])("over HTTP, the program offers of the saved logins %s", async (_name, args, env, expected) => {
  const child = startProcess([SERVER, "--mcp-http", "--port", "0", ...args], env);
  const [line] = await once(createInterface(child.stderr), "line");
  const { client } = await connectOverHttp(CURRENT, /http:\S+/.exec(line)[0], { authorization: "Bearer key" });
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "occam_transcode");
  expect(inputSchema.properties.session_profile).toEqual(expected && expect.objectContaining(expected));
});

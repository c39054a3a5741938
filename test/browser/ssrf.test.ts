import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:https";
import { saveSession } from "@occam/core/backend";
import { expect, it, onTestFinished } from "vitest";
import { createCertificate } from "../support/certificate.js";
import { describeWithPrograms } from "../support/programs.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";
import {
  buildAppShell,
  CONTENT,
  createBrowserWrapper,
  createSharedBackend,
  createTranscoder,
  getRenderedMarkdown,
  SENTENCE,
} from "./support.js";

const createScriptRoute = (body: string) => ({ headers: { "content-type": "text/javascript" }, body });
const createRedirectRoute = (location: string) => ({ status: 302, headers: { location } });

/** A page that requests `target` through every browser API, and shows its content when all have settled. */
function createRequestRoutes(target: string) {
  const buildSocketScript = (path) =>
    `new Promise((done) => { new WebSocket("${target.replace("http", "ws")}/${path}").onclose = done; })`;
  const buildFetchScript = (path) => `fetch("${target}/${path}", { mode: "no-cors" }).catch(() => {})`;
  const script = `const heard = (port) => new Promise((done) => { port.onmessage = done; });
    Promise.allSettled([
      ${buildFetchScript("fetch")}, fetch("/hop"), ${buildSocketScript("socket")}, heard(new Worker("/worker.js")),
      heard(new SharedWorker("/shared.js").port),
      navigator.serviceWorker.register("/service.js").then(() => navigator.serviceWorker.ready),
      new Promise((done) => addEventListener("load", done)),
    ]).then(() => show('<div id="done">' + ${JSON.stringify(CONTENT)} + "</div>"));
    navigator.sendBeacon("${target}/beacon");`;
  return {
    "/": buildAppShell(script, `<iframe src="${target}/frame"></iframe><script src="${target}/script"></script>`),
    "/hop": createRedirectRoute(`${target}/redirected`),
    "/worker.js": createScriptRoute(
      `Promise.all([${buildFetchScript("worker")}, ${buildSocketScript("worker-socket")}]).then(() => postMessage(1))`,
    ),
    "/shared.js": createScriptRoute(
      `onconnect = ({ ports }) => ${buildFetchScript("shared")}.then(() => ports[0].postMessage(1))`,
    ),
    "/service.js": createScriptRoute(`oninstall = (event) => event.waitUntil(${buildFetchScript("service")})`),
    "/away": createRedirectRoute(`${target}/page`),
    "/leave": `<script>location = "${target}/page"</script>`,
  };
}

async function serveTls(listener) {
  const requests = [];
  const server = createServer(createCertificate().tlsOptions, (request, response) => {
    requests.push(request);
    listener(request, response.setHeader("content-type", "text/html"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, origin: `https://${host}`, requests };
}

const listReceivedCredentials = ({ requests }) =>
  requests.flatMap(({ headers }) => [headers.cookie ?? [], headers["x-key"] ?? []].flat());

const backend = createSharedBackend();

(await describeWithPrograms("chromium"))("SSRF protection in the browser", () => {
  const transcode = createTranscoder(backend);

  it("reaches an allowed server through every API", async () => {
    const other = await serveRoutes({ "/frame": '<iframe src="/nested"></iframe>' }, "localhost");
    const site = await serveRoutes(createRequestRoutes(other.origin));
    getRenderedMarkdown(await transcode(site.origin, { waitFor: "#done" }));
    const paths = "beacon fetch frame nested redirected script service shared socket worker worker-socket".split(" ");
    expect(new Set(other.requests.map(({ url }) => url.slice(1)))).toEqual(new Set(paths));
  });

  it.each([
    ["the address policy", "private_url_blocked", (site) => ({ allowPrivateUrls: [site.host] })],
    ["allowUrl", "url_not_allowed", (site) => ({ allowUrl: (url) => url.origin === site.origin })],
  ])("opens no connection to a server that %s denies", async (_name, code, config) => {
    const denied = await serveRoutes({});
    const site = await serveRoutes(createRequestRoutes(denied.origin));
    const transcodeRestricted = createTranscoder(backend, config(site));
    expect(getRenderedMarkdown(await transcodeRestricted(site.origin, { waitFor: "#done" }))).toContain(SENTENCE);
    expect((await transcodeRestricted(`${site.origin}/away`)).failure.code).toBe(code);
    expect((await transcodeRestricted(`${site.origin}/leave`)).failure.code).toBe(code);
    expect(denied.connections()).toBe(0);
  });

  it("sends no UDP for WebRTC", async () => {
    const packets = [];
    const stun = createSocket("udp4", (packet) => packets.push(packet));
    await once(stun.bind(0, "127.0.0.1"), "listening");
    onTestFinished(() => void stun.close());
    const script = `const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${stun.address().port}" }] });
      peer.createDataChannel("");
      peer.setLocalDescription().then(() => setTimeout(show, 300));`;
    getRenderedMarkdown(await transcode((await serveRoutes({ "/": buildAppShell(script) })).origin));
    expect(packets).toEqual([]);
  });

  it("sends a session only to its host and port, across redirects", async () => {
    const other = await serveRoutes((_request, response) =>
      response.writeHead(302, { location: `${site.origin}/last` }).end(),
    );
    const site = await serveRoutes({
      ...createRequestRoutes(other.origin),
      "/start": createRedirectRoute(other.origin),
      "/last": buildAppShell(
        `fetch("/hop", { credentials: "include" }).catch(() => {}); new WebSocket("ws://${other.host}")`,
        CONTENT,
      ),
    });
    const session = { hosts: [site.host], headers: { "x-key": "k1", cookie: "sid=s1; lang=en" } };
    getRenderedMarkdown(await transcode(`${site.origin}/start`, { session }));
    for (const path of ["/start", "/last", "/hop"]) {
      expect(site.requests.find(({ url }) => url === path).headers).toMatchObject({
        "x-key": "k1",
        cookie: "sid=s1; lang=en",
      });
    }
    expect(other.requests.length).toBeGreaterThan(1);
    expect(listReceivedCredentials(other)).toEqual([]);
  });

  it("loads a profile's storage state, and isolates it from the next request", async () => {
    const script = `app.append("Seen: " + localStorage.token + " and " + (document.cookie || "nothing"));
      localStorage.token = "kept"; document.cookie = "mine=1; max-age=99";`;
    const site = await serveRoutes({ "/": buildAppShell(script, CONTENT) });
    const sessionsRoot = createTempDirectory();
    await saveSession(sessionsRoot, "ferry", {
      cookies: [
        {
          name: "sid",
          value: "s1",
          domain: "127.0.0.1",
          path: "/",
          expires: -1,
          httpOnly: false,
          secure: false,
          sameSite: "Lax",
        },
      ],
      origins: [{ origin: site.origin, localStorage: [{ name: "token", value: "t1" }] }],
    });
    const transcodeWithProfiles = createTranscoder(backend, { sessionsRoot });
    expect(getRenderedMarkdown(await transcodeWithProfiles(site.origin, { sessionProfile: "ferry" }))).toContain(
      "Seen: t1 and sid=s1",
    );
    expect(site.requests.filter(({ url }) => url === "/")).toHaveLength(1);
    expect(getRenderedMarkdown(await transcodeWithProfiles(site.origin))).toContain("Seen: undefined and nothing");
  });

  it("uses the upstream proxy", async () => {
    const site = await serveRoutes({});
    const proxy = await serveRoutes((_request, response) =>
      response.setHeader("content-type", "text/html").end(buildAppShell("show()")),
    );
    getRenderedMarkdown(await createTranscoder(backend, { httpProxy: proxy.origin })(site.origin));
    expect(proxy.requests[0].url).toBe(`${site.origin}/`);
    expect(site.connections()).toBe(0);
  });
});

(await describeWithPrograms("chromium", "openssl"))("the browser over TLS", () => {
  const trustingBackend = createSharedBackend(async () => ({
    executablePath: (await createBrowserWrapper("--ignore-certificate-errors")).executablePath,
  }));

  it("rejects an untrusted certificate", async () => {
    const site = await serveTls((_request, response) => response.end(CONTENT));
    expect((await createTranscoder(backend)(site.origin)).failure.code).toBe("tls_error");
  });

  it("passes full URLs to allowUrl, and withholds a session from other ports and plain HTTP", async () => {
    const plain = await serveRoutes({ "/": buildAppShell("show()") });
    const otherPort = await serveTls((_request, response) => response.end());
    const script = `Promise.allSettled([fetch("/docs/data"), fetch("/admin"),
      fetch("${otherPort.origin}/docs", { credentials: "include" })]).then(() => { location = "${plain.origin}"; })`;
    const rules = '<script type="speculationrules">{"prefetch": [{"urls": ["/admin/ahead"]}]}</script>';
    const site = await serveTls((_request, response) => response.end(buildAppShell(script, rules)));
    const allowUrl = (url) => url.protocol === "http:" || url.pathname.startsWith("/docs");
    const session = { hosts: [site.host, plain.host], headers: { "x-key": "k1", cookie: "sid=s1" } };
    getRenderedMarkdown(await createTranscoder(trustingBackend, { allowUrl })(`${site.origin}/docs`, { session }));
    expect(site.requests.map(({ url }) => url)).toEqual(["/docs", "/docs/data"]);
    expect(listReceivedCredentials(site)).toEqual(["sid=s1", "k1", "sid=s1", "k1"]);
    expect([...listReceivedCredentials(plain), ...listReceivedCredentials(otherPort)]).toEqual([]);
  });
});

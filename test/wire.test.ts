// Behaviour that needs a child process: certificate trust, empty stdout and stderr, and a clean exit.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:https";
import { connect } from "node:net";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { createCertificate } from "./support/certificate.js";
import { createLocalClient } from "./support/client.js";
import { createArticle } from "./support/pages.js";
import { serveRoutes } from "./support/server.js";

const { tlsOptions, certificatePath } = createCertificate();

/** `/?to=URL` redirects. Keep-alive is ten minutes, so a socket that kept the process alive would time the test out. */
async function serveTls() {
  const cookies: unknown[] = [];
  const server = createServer(tlsOptions, ({ url, headers }, response) => {
    cookies.push(headers.cookie);
    const location = url.split("?to=")[1];
    response.writeHead(location ? 302 : 200, location ? { location } : {}).end(createArticle());
  });
  server.keepAliveTimeout = 600_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `https://127.0.0.1:${server.address().port}`, cookies };
}

/** Transcodes the URLs concurrently in a process that trusts the certificate and never closes its client. */
async function transcodeInChildProcess(urls: string[], config = {}, options = {}) {
  const script = `
    import { createOccam } from ${JSON.stringify(new URL("../packages/core/dist/index.js", import.meta.url))};
    const [urls, config, options] = JSON.parse(process.argv[1]);
    const occam = createOccam({ allowPrivateUrls: true, ...config });
    const { signal } = new AbortController();
    const results = await Promise.all(urls.map((url) => occam.transcode(url, { ...options, signal })));
    console.log(JSON.stringify(results.map((result) => result.failure?.code ?? "ok")));`;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", script, JSON.stringify([urls, config, options])],
    { env: { ...process.env, NODE_EXTRA_CA_CERTS: certificatePath }, timeout: 30_000 },
  );
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

it("returns tls_error for an untrusted certificate", async () => {
  const site = await serveTls();
  expect((await createLocalClient().transcode(site.origin)).failure.code).toBe("tls_error");
  expect(site.cookies).toHaveLength(0);
});

it("fetches HTTPS, checks the certificate's host name, prints nothing and lets the process exit", async () => {
  const [secure, plain] = [await serveTls(), await serveRoutes({ "/": createArticle() })];
  plain.server.keepAliveTimeout = 600_000;
  const urls = [secure.origin.replace("127.0.0.1", "localhost"), secure.origin, ...Array(12).fill(plain.origin)];
  expect(await transcodeInChildProcess(urls)).toEqual(["tls_error", ...Array(13).fill("ok")]);
});

it("sends no credential after a redirect from HTTPS to HTTP, even on the session's host", async () => {
  const [secure, plain] = [await serveTls(), await serveRoutes({ "/": createArticle() })];
  const session = { hosts: ["127.0.0.1"], headers: { cookie: "a=1" } };
  expect(await transcodeInChildProcess([`${secure.origin}/?to=${plain.origin}`], {}, { session })).toEqual(["ok"]);
  expect([secure.cookies, plain.requests[0].headers.cookie]).toEqual([["a=1"], undefined]);
});

it("tunnels HTTPS through a proxy", async () => {
  const [secure, proxy] = [await serveTls(), await serveRoutes({})];
  const tunnelTargets: string[] = [];
  proxy.server.on("connect", ({ url }, client) => {
    tunnelTargets.push(url);
    const upstream = connect(Number(new URL(secure.origin).port), "127.0.0.1");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client
      .on("error", () => {})
      .pipe(upstream.on("error", () => {}))
      .pipe(client);
  });
  expect(await transcodeInChildProcess([secure.origin], { httpProxy: proxy.origin })).toEqual(["ok"]);
  expect(tunnelTargets).toEqual([new URL(secure.origin).host]);
});

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { serveRoutes } from "../../../../test/support/server.js";
import { HttpClient } from "./http-client.js";

// Resolves every hostname to loopback, without a DNS query.
const lookup = vi.hoisted(() => vi.fn(async () => [{ address: "127.0.0.1", family: 4 }]));
vi.mock("node:dns/promises", () => ({ lookup }));

const TEXT = randomBytes(20_000).toString("hex");
const redirectTo = (location: string, status = 302, headers = {}) => ({ status, headers: { location, ...headers } });

function createClient(policy = {}) {
  const network = new HttpClient({ allowPrivateUrls: true, noProxy: [], ...policy });
  onTestFinished(() => network.close());
  const read = async (url: string, request = {}, maxBytes = 1 << 20) => {
    const response = await network.read({ url: new URL(url), timeoutMs: 20_000, ...request }, { maxBytes });
    return { ...response, text: Buffer.from(response.body).toString() };
  };
  return { network, read };
}
const read = (url: string, request = {}, maxBytes?: number) => createClient().read(url, request, maxBytes);

/** Starts a TCP server that calls `respond` on the first data of each connection. */
async function startRawServer(respond: (socket: Socket) => void) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on("error", () => {}).once("data", () => respond(socket)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { host: `127.0.0.1:${server.address().port}`, sockets };
}

describe("SSRF guard", () => {
  it("blocks a private address, as an IP literal or a DNS result, without connecting", async () => {
    const site = await serveRoutes({ "/": "a" });
    const { read } = createClient({ allowPrivateUrls: false });
    await expect(read(site.origin)).rejects.toMatchObject({ code: "private_url_blocked" });
    await expect(read(site.origin.replace("127.0.0.1", "site.test"))).rejects.toMatchObject({
      code: "private_url_blocked",
    });
    expect(site.connections()).toBe(0);
  });

  it("connects to the validated address without a second DNS lookup", async () => {
    const site = await serveRoutes({ "/": "a" });
    lookup.mockClear();
    expect((await read(site.origin.replace("127.0.0.1", "site.test"))).text).toBe("a");
    expect(lookup).toHaveBeenCalledTimes(1);
  });

  it("applies allowPrivateUrls and allowUrl to every redirect", async () => {
    const other = await serveRoutes({ "/": "a" });
    const site = await serveRoutes({ "/": redirectTo(other.origin) });
    const listed = createClient({ allowPrivateUrls: [site.host] });
    await expect(listed.read(site.origin)).rejects.toMatchObject({ code: "private_url_blocked" });
    const filtered = createClient({ allowUrl: async (url: URL) => url.host === site.host });
    await expect(filtered.read(site.origin)).rejects.toMatchObject({ code: "url_not_allowed" });
    expect(other.connections()).toBe(0);
  });

  it("allows a private address for a trusted URL, but not for its redirect or a later request", async () => {
    const other = await serveRoutes({ "/": "a" });
    const site = await serveRoutes({ "/": "a", "/away": redirectTo(other.origin) });
    const { read } = createClient({ allowPrivateUrls: false });
    expect((await read(site.origin, { trusted: true })).text).toBe("a");
    await expect(read(`${site.origin}/away`, { trusted: true })).rejects.toMatchObject({ code: "private_url_blocked" });
    await expect(read(site.origin)).rejects.toMatchObject({ code: "private_url_blocked" });
  });

  it("throws dns_error for a hostname that does not resolve", async () => {
    lookup.mockRejectedValueOnce(new Error("ENOTFOUND"));
    await expect(read("http://site.test/")).rejects.toMatchObject({ code: "dns_error" });
  });
});

describe("redirects", () => {
  it("follows 10 redirects and throws redirect_loop for 11", async () => {
    const site = await serveRoutes(({ url }, response) => {
      const remaining = Number(url.slice(1));
      response.writeHead(remaining ? 302 : 200, { location: `/${remaining - 1}` }).end();
    });
    expect((await read(`${site.origin}/10`)).chain).toHaveLength(11);
    await expect(read(`${site.origin}/11`)).rejects.toMatchObject({ code: "redirect_loop" });
  });

  it("keeps cookies across redirects, but not across requests", async () => {
    const site = await serveRoutes(({ headers }, response) =>
      headers.cookie
        ? response.end(headers.cookie)
        : response.writeHead(302, { location: "/", "set-cookie": "a=1" }).end(),
    );
    const { read } = createClient();
    expect((await read(site.origin)).text).toBe("a=1");
    expect((await read(site.origin)).chain).toHaveLength(2);
  });

  it("accepts raw UTF-8 in Location, and strips its userinfo", async () => {
    const site = await serveRoutes({ "/caf%C3%A9": "a" });
    const start = await startRawServer((socket) =>
      socket.end(`HTTP/1.1 301 Moved\r\nlocation: http://u:p@${site.host}/café#x\r\n\r\n`),
    );
    expect(await read(`http://${start.host}`)).toMatchObject({ url: `${site.origin}/caf%C3%A9`, text: "a" });
    expect(site.requests[0].headers.authorization).toBeUndefined();
  });

  it("throws invalid_url for a redirect to another scheme", async () => {
    const site = await serveRoutes({ "/": redirectTo("data:text/html,a") });
    await expect(read(site.origin)).rejects.toMatchObject({ code: "invalid_url" });
  });

  it("repeats a POST only after 307 and 308", async () => {
    const site = await serveRoutes({ "/": redirectTo("/b", 307), "/b": redirectTo("/c", 303), "/c": "a" });
    await read(site.origin, { body: "q=1" });
    expect(site.requests.map(({ method }) => method)).toEqual(["POST", "POST", "GET"]);
  });
});

describe("response bodies", () => {
  const encodings = [
    ["gzip", gzipSync(TEXT)],
    ["br", brotliCompressSync(TEXT)],
    ["zstd", zstdCompressSync(TEXT)],
    ["zstd", Buffer.concat([TEXT.slice(0, 5000), TEXT.slice(5000)].map((part) => zstdCompressSync(part)))],
    ["deflate", deflateSync(TEXT)],
    ["Deflate", deflateRawSync(TEXT)],
    ["gzip, br", brotliCompressSync(gzipSync(TEXT))],
  ] as const;

  it.each(encodings)("decodes %s, and rejects a truncated stream", async (encoding, body) => {
    const headers = { "content-encoding": encoding };
    const site = await serveRoutes({
      "/": { headers, body },
      "/truncated": { headers, body: body.subarray(0, -100) },
      "/empty": { headers },
    });
    expect((await read(site.origin)).text).toBe(TEXT);
    expect((await read(`${site.origin}/empty`)).text).toBe("");
    await expect(read(`${site.origin}/truncated`)).rejects.toMatchObject({ details: { reason: "bad_compression" } });
  });

  it.each([
    ["a zstd body that is corrupt", "zstd", Buffer.from(TEXT)],
    // Magic number, a header that declares a 16 MiB window, and a raw final block with the byte "a".
    ["a zstd window over 8 MiB", "zstd", Buffer.from("28b52ffd007009000061", "hex")],
    ["an unsupported encoding", "compress", Buffer.from(TEXT)],
  ])("reports bad_compression for %s", async (_, encoding, body) => {
    const site = await serveRoutes({ "/": { headers: { "content-encoding": encoding }, body } });
    await expect(read(site.origin)).rejects.toMatchObject({ details: { reason: "bad_compression" } });
  });

  it("truncates a decompression bomb at maxBytes", async () => {
    const body = gzipSync(Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(10 << 20)))));
    const site = await serveRoutes({ "/": { headers: { "content-encoding": "gzip, gzip" }, body } });
    expect(await read(site.origin, {}, 1000)).toMatchObject({ truncated: true, body: { length: 1000 } });
  });

  it("truncates an infinite body at maxBytes and closes the socket", async () => {
    const { host, sockets } = await startRawServer((socket) => {
      const writeForever = () => socket.write(TEXT, (error) => error ?? setImmediate(writeForever));
      socket.write("HTTP/1.1 200 OK\r\n\r\n", writeForever);
    });
    expect((await read(`http://${host}`)).truncated).toBe(true);
    await expect.poll(() => sockets[0].destroyed).toBe(true);
  });

  it("does not set truncated for a body of exactly maxBytes", async () => {
    expect((await read((await serveRoutes({ "/": TEXT })).origin, {}, TEXT.length)).truncated).toBe(false);
  });

  it.each([
    ["shorter than Content-Length", "content-length: 99\r\n\r\nhalf", "end"],
    [
      "shorter than Content-Length, on a closing connection",
      "connection: close\r\ncontent-length: 99\r\n\r\nhalf",
      "end",
    ],
    ["missing its last chunk", "transfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n", "end"],
    [
      "missing its last chunk, on a closing connection",
      "connection: close\r\ntransfer-encoding: chunked\r\n\r\n4\r\nhalf\r\n",
      "end",
    ],
    ["reset", "content-length: 99\r\n\r\nhalf", "resetAndDestroy"],
    ["reset, without Content-Length", "connection: close\r\n\r\nhalf", "resetAndDestroy"],
  ])("throws network_error for a body that is %s", async (_, rest, ending) => {
    const { host } = await startRawServer((socket) =>
      socket.write(`HTTP/1.1 200 OK\r\n${rest}`, () => setTimeout(() => socket[ending](), 50)),
    );
    await expect(read(`http://${host}`)).rejects.toMatchObject({ code: "network_error" });
  });

  it("retries on a new connection when a keep-alive connection is reset", async () => {
    const { host, sockets } = await startRawServer((socket) => {
      socket.write("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok");
      socket.once("data", () => socket.resetAndDestroy());
    });
    const { read } = createClient();
    await read(`http://${host}`);
    // undici returns the connection to its pool asynchronously.
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect((await read(`http://${host}`)).text).toBe("ok");
    expect(sockets.map(({ destroyed }) => destroyed)).toEqual([true, false]);
  });

  it("streams to a consumer that stops early", async () => {
    const site = await serveRoutes({
      "/": { headers: { "content-encoding": "gzip" }, body: gzipSync(TEXT.repeat(50)) },
    });
    const first = await createClient().network.streamResponse(
      { url: new URL(site.origin), timeoutMs: 20_000 },
      async ({ body }) => {
        for await (const chunk of body) return Buffer.from(chunk).toString();
      },
    );
    expect(first.slice(0, 100)).toBe(TEXT.slice(0, 100));
  });
});

describe("slow and malformed responses", () => {
  const stalls = [
    ["missing response headers", "http", () => {}],
    ["a stalled TLS handshake", "https", () => {}],
    [
      "a slow body",
      "http",
      (socket: Socket) => {
        const writeSlowly = () => socket.write("a", (error) => error ?? setTimeout(writeSlowly, 20));
        socket.write("HTTP/1.1 200 OK\r\n\r\n", writeSlowly);
      },
    ],
  ] as const;

  it.each(stalls)("times out on %s", async (_, scheme, respond) => {
    const { host } = await startRawServer(respond);
    await expect(read(`${scheme}://${host}`, { timeoutMs: 200 })).rejects.toMatchObject({ code: "timeout" });
  });

  it.each(stalls)("closes the socket when aborted during %s", async (_, scheme, respond) => {
    const controller = new AbortController();
    const { host, sockets } = await startRawServer((socket) => {
      respond(socket);
      setTimeout(() => controller.abort("enough"), 50);
    });
    await expect(read(`${scheme}://${host}`, { signal: controller.signal })).rejects.toBe("enough");
    await expect.poll(() => sockets.every((socket) => socket.destroyed)).toBe(true);
    expect(sockets).toHaveLength(1);
  });

  it("accepts 30 KB of headers, and rejects 300 KB with the reason header_bytes", async () => {
    const createPaddedResponse = (size: number) => ({ headers: { "x-pad": "a".repeat(size) }, body: "a" });
    const site = await serveRoutes({ "/": createPaddedResponse(30_000), "/more": createPaddedResponse(300_000) });
    expect((await read(site.origin)).text).toBe("a");
    await expect(read(`${site.origin}/more`)).rejects.toMatchObject({ details: { reason: "header_bytes" } });
  });

  it("throws network_error for a non-HTTP response and tls_error for a non-TLS response", async () => {
    const { host } = await startRawServer((socket) => socket.end("220 ready for mail\r\n"));
    await expect(read(`http://${host}`)).rejects.toMatchObject({ code: "network_error" });
    await expect(read(`https://${host}`)).rejects.toMatchObject({ code: "tls_error" });
  });

  it("retries when a keep-alive connection is closed", async () => {
    const { host } = await startRawServer((socket) => {
      socket.write("HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\na");
      socket.once("data", () => socket.destroy());
    });
    const { read } = createClient();
    await read(`http://${host}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect((await read(`http://${host}`)).text).toBe("a");
  });
});

describe("proxy", () => {
  it("forwards HTTP with Proxy-Authorization, unless the host is in noProxy or private", async () => {
    const proxy = await serveRoutes((_, response) => response.end("proxied"));
    const site = await serveRoutes({ "/": "direct" });
    const httpProxy = `http://ann:p%40ss@${proxy.host}`;
    expect((await createClient({ httpProxy }).read(`${site.origin}/?q`)).text).toBe("proxied");
    expect(proxy.requests[0]).toMatchObject({
      url: `${site.origin}/?q`,
      headers: { host: site.host, "proxy-authorization": `Basic ${btoa("ann:p@ss")}` },
    });
    expect((await createClient({ httpProxy, noProxy: ["127.0.0.1"] }).read(site.origin)).text).toBe("direct");
    const guarded = createClient({ httpProxy, allowPrivateUrls: false });
    await expect(guarded.read("http://site.test/")).rejects.toMatchObject({ code: "private_url_blocked" });
    expect(proxy.requests).toHaveLength(1);
  });

  it("reports the reason proxy when CONNECT returns 407", async () => {
    const proxy = await startRawServer((socket) => socket.end("HTTP/1.1 407 Who\r\n\r\n"));
    const pendingResponse = createClient({ httpProxy: proxy.host }).read("https://site.test/");
    await expect(pendingResponse).rejects.toMatchObject({ code: "network_error", details: { reason: "proxy" } });
  });
});

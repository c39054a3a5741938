// RFC 9113, section 8.1: an HTTP/2 response is complete only after END_STREAM. undici can report a stream that ends
// with RST_STREAM as complete, so these tests fail if the client negotiates HTTP/2 without detecting that.
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { createCertificate } from "../../../../test/support/certificate.js";
import { createLocalClient } from "../../../../test/support/client.js";
import { describeWithPrograms } from "../../../../test/support/programs.js";

const paragraphs = Array.from(
  { length: 20 },
  (_, index) => `<p>Section ${index} describes the ferry timetable, the fares and the rules for bicycles on board.</p>`,
);
const PAGE = `<title>Ferries</title><article><h1>Ferries</h1>${paragraphs.join("")}</article>`;

// The argument of `stream.destroy` selects the RST_STREAM code. `stream.close(code)` would send END_STREAM first.
const ERRORS_BY_RESET_CODE = {
  NO_ERROR: undefined,
  CANCEL: Object.assign(new Error("Cancelled"), { name: "AbortError" }),
  INTERNAL_ERROR: new Error("Upstream failure"),
};

(await describeWithPrograms("openssl"))("a server that offers HTTP/2", () => {
  const defaultCertificates = getCACertificates();
  let tlsOptions: { key: string; cert: string };

  beforeAll(() => {
    ({ tlsOptions } = createCertificate());
    setDefaultCACertificates([tlsOptions.cert]);
  });
  afterAll(() => setDefaultCACertificates(defaultCertificates));

  async function transcodeFromServer(handleRequest) {
    const server = createSecureServer({ ...tlsOptions, allowHTTP1: true }, handleRequest);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return createLocalClient().transcode(`https://127.0.0.1:${server.address().port}/`);
  }

  it("returns the full page for a complete response", async () => {
    const result = await transcodeFromServer((_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(PAGE),
    );
    expect(result.markdown).toContain("Section 19");
  });

  const cases = Object.keys(ERRORS_BY_RESET_CODE).flatMap((resetCode) => [
    [resetCode, {}],
    [resetCode, { "content-length": PAGE.length }],
  ]);

  it.each(cases)("returns an unsigned network_error for a %s reset mid-body, with %j", async (resetCode, headers) => {
    let wasReset = false;
    const result = await transcodeFromServer(({ stream, socket }, response) => {
      response.writeHead(200, { "content-type": "text/html", ...headers });
      response.write(PAGE.slice(0, PAGE.length / 2));
      setTimeout(() => {
        wasReset = true;
        // An HTTP/1.1 request has no `stream`; the equivalent is to close the connection.
        if (stream) stream.on("error", () => {}).destroy(ERRORS_BY_RESET_CODE[resetCode]);
        else socket.destroy();
      }, 50);
    });
    expect(wasReset).toBe(true);
    expect(result).toMatchObject({ ok: false, failure: { code: "network_error" } });
    expect(result.receipt).toBeUndefined();
  });
});

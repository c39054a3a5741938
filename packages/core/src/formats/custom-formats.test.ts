import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { createOccam } from "../client.js";

const MEDIA_TYPE = "application/x-timetable";
const BODY = Buffer.from("\0\0\0TTB Hull,Goole");
const HTML_CONVERTER = `import { isMainThread } from "node:worker_threads";
export default async ({ body }, { signal }) => {
  signal.throwIfAborted();
  const items = Buffer.from(body).toString().slice(7).trim().split(",").map((stop) => \`<li><a href="\${stop}">\${stop}</a>\`);
  return { html: \`<h1>Stops</h1><ul>\${items.join("")}</ul>\`, warnings: [\`main_thread: \${isMainThread}\`] };
};`;

function createClient(moduleSource: string, formatFields = {}, config = {}) {
  const home = createTempDirectory();
  const moduleFile = join(home, "converter.mjs");
  writeFileSync(moduleFile, moduleSource);
  const format = {
    name: "timetable",
    detect: ({ bytes }) => (Buffer.from(bytes).includes("TTB") ? MEDIA_TYPE : undefined),
    module: pathToFileURL(moduleFile),
    ...formatFields,
  };
  const client = createOccam({ home, allowPrivateUrls: true, workers: 0, formats: [format], ...config });
  onTestFinished(() => client.close());
  return client;
}

describe("the formats setting", () => {
  it.each([0, 1])("converts and signs a binary document with %i workers", async (workers) => {
    const { origin } = await serveRoutes({ "/stops": { headers: {}, body: BODY }, "/page": { body: createArticle() } });
    const client = createClient(HTML_CONVERTER, {}, { workers });
    const result = await client.transcode(`${origin}/stops`);
    expect(result).toMatchObject({
      title: "Stops",
      contentType: MEDIA_TYPE,
      markdown: `# Stops\n\n- [Hull](${origin}/Hull)\n- [Goole](${origin}/Goole)`,
      agentHints: { warnings: [`main_thread: ${workers === 0}`] },
    });
    expect(await client.verify(result.receipt, { markdown: result.markdown })).toMatchObject({ verdict: "verified" });
    expect(await client.probe(`${origin}/stops`)).toMatchObject({ ok: true, contentType: MEDIA_TYPE });
    expect(await client.transcode(`${origin}/page`)).toMatchObject({ contentType: "text/html" });
  });

  it("takes precedence over a built-in format, and accepts blocks", async () => {
    const client = createClient(
      `export default async () => ({
        blocks: [{ type: "paragraph", markdown: "*Hull*", text: "Hull", links: [], selector: "" }],
        title: "Ports",
        partial: ["truncated"],
      });`,
      { detect: ({ fileName }) => (fileName?.endsWith(".csv") ? "text/csv" : undefined) },
    );
    expect(await client.convert("a,b", { url: "https://ferry.example/ports.csv?v=1" })).toMatchObject({
      markdown: "*Hull*",
      title: "Ports",
      completeness: { status: "partial" },
    });
  });

  it("applies maxBytes in place of maxResponseBytes", async () => {
    const createBody = (size: number) => Buffer.concat([BODY, Buffer.alloc(size, " ")]);
    const { origin } = await serveRoutes({
      "/within": { headers: {}, body: createBody(90_000) },
      "/past": { headers: {}, body: createBody(110_000) },
    });
    const client = createClient(HTML_CONVERTER, { maxBytes: 100_000 }, { maxResponseBytes: 64 << 10 });
    const expected = { failure: { code: "response_too_large", reason: "maxBytes" } };
    expect(await client.transcode(`${origin}/within`)).toMatchObject({ ok: true });
    expect(await client.transcode(`${origin}/past`)).toMatchObject(expected);
    expect(await client.convert(createBody(110_000))).toMatchObject(expected);
  });

  it.each([
    ["export default () => { throw new Error('bad header'); }", {}, /converter .* bad header/],
    ["export default async () => ({})", {}, /either html or blocks/],
    ["export default async () => ({ blocks: [{ type: 'paragraph' }] })", {}, /blocks\[0\]\.markdown/],
    ["export const convert = 1", {}, /module .* default export/],
    [HTML_CONVERTER, { detect: () => true }, /detect .* type boolean/],
  ])("fails with format_failed for faulty format %#", async (moduleSource, formatFields, message) => {
    const { origin } = await serveRoutes({ "/": { headers: {}, body: Buffer.concat([BODY, Buffer.alloc(9000)]) } });
    expect(await createClient(moduleSource, formatFields).transcode(`${origin}/`)).toMatchObject({
      failure: { code: "extraction_failed", reason: "format_failed", message: expect.stringMatching(message) },
    });
  });

  it("throws a TypeError for a module that is not a URL", () => {
    expect(() => createClient("", { module: "./converter.mjs" })).toThrow(/formats.*module/);
  });
});

import { isDeepStrictEqual } from "node:util";
import { parse } from "parse5";
import { expect, it } from "vitest";
import { decodeHtml } from "../packages/core/src/html/decode.js";
import { parseHtml } from "../packages/core/src/html/parse/parse.js";
import { hasCorpus, loadCorpus } from "./bench/support/corpus.mjs";
import { createLocalClient } from "./support/client.js";
import { serializeTree } from "./support/pages.js";
import { serveRoutes } from "./support/server.js";

const EXPECTED_FAILURE_CODES = [
  "thin_extract",
  "paywall",
  "requires_login",
  "captcha_or_challenge",
  "http_404",
  "render_error",
];

it.runIf(hasCorpus)(
  "builds the tree that plain parse5 builds of every tenth real page",
  { timeout: 120_000 },
  async () => {
    const hasDifferentTree = ({ bytes }) => {
      const html = decodeHtml({ body: bytes }).text;
      return !isDeepStrictEqual(serializeTree(parseHtml(html)), serializeTree(parse(html)));
    };
    const pages = (await loadCorpus()).pages.filter((_, i) => i % 10 === 5);
    expect(pages.filter(hasDifferentTree).map(({ id }) => id)).toEqual([]);
  },
);

it.runIf(hasCorpus)("reads every tenth real page, with a receipt that verifies", { timeout: 120_000 }, async () => {
  const pages = (await loadCorpus()).pages.filter((_, i) => i % 10 === 0);
  const headers = { "content-type": "text/html" };
  const { origin } = await serveRoutes(
    Object.fromEntries(pages.map(({ bytes }, i) => [`/${i}`, { headers, body: bytes }])),
  );
  const occam = createLocalClient();
  const failedIds: string[] = [];
  for (const [i, { id, text, with: snippets }] of pages.entries()) {
    const result = await occam.transcode(`${origin}/${i}`, { backendPolicy: "http" });
    if (result.ok) {
      expect(await occam.verify(result.receipt, { markdown: result.markdown }), id).toMatchObject({
        verdict: "verified",
      });
    } else {
      expect(EXPECTED_FAILURE_CODES, id).toContain(result.failure.code);
      if (text || snippets?.length) failedIds.push(id);
    }
  }
  expect(failedIds.length, `failed: ${failedIds}`).toBeLessThanOrEqual(Math.ceil(pages.length / 100));
});

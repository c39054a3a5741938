import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { createArticle } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createOccam } from "../../client.js";
import { computeShortHash } from "../../hash.js";
import { serializeEnvelope } from "../../receipt/envelope.js";
import { parseSigner } from "../../receipt/signature.js";

const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const signingKey = privateKey.export({ type: "pkcs8", format: "pem" });
const occam = createOccam({ allowPrivateUrls: true, signingKey });
const ROWS = Array.from({ length: 30 }, (_, day) => `<tr><td>Day ${day}</td><td>-${day} or 2*3</td></tr>`).join("");
const CONTENT = `<p>Dogs are not able to board, says <a href="/rules">the notice</a>.</p>
<table><tr><th>Day</th><th>Fare</th></tr>${ROWS}</table><pre><code>${"fare += 1;\n".repeat(60)}</code></pre>`;

/** A result as a signer without field support writes it. */
async function createV1Result() {
  const { origin } = await serveRoutes({ "/": createArticle(CONTENT) });
  const page = await occam.transcode(origin, {
    extractor: "full",
    jsonBlocks: true,
    jsonTables: true,
    chunkTokens: 64,
  });
  const envelope = { ...page.receipt.signed, toolchain: "occam/0.1.0" };
  const signed = { ...envelope, sig: parseSigner(signingKey).sign(serializeEnvelope(envelope)) };
  return { ...page, receipt: { ...page.receipt, fieldManifest: undefined, signed } };
}

const replaceIn = (value, from, to) => JSON.parse(JSON.stringify(value).replace(from, to));
const rehashChunks = (chunks) => chunks.map((chunk) => ({ ...chunk, id: computeShortHash(chunk.text) }));

test("compares the chunks, tables and links of a result without a field manifest with its Markdown", async () => {
  const page = await createV1Result();
  const { chunks, tables, blocks } = page;
  expect((await occam.verify(page)).verdict).toBe("verified");
  for (const edit of [
    { chunks: rehashChunks(replaceIn(chunks, "not able", "notable")) },
    { chunks: rehashChunks(replaceIn(chunks, "-12", "12")) },
    { chunks: chunks.toSpliced(1, 1) },
    { chunks: chunks.toReversed() },
    { tables: replaceIn(tables, "-12", "12") },
    { tables: replaceIn(tables, "2*3", "23") },
    { tables: [{ ...tables[0], rows: tables[0].rows.slice(1) }] },
    { tables: [{ ...tables[0], caption: "Free" }] },
    { blocks: replaceIn(blocks, "/rules", "/other") },
    { data: { price: 0 } },
  ]) {
    expect((await occam.verify({ ...page, ...edit })).verdict, JSON.stringify(edit).slice(0, 200)).toBe(
      "content_mismatch",
    );
  }
});

import { generateKeyPairSync } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createArticle, PROSE } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createTempDirectory } from "../../../../../test/support/temp-directory.js";
import { createOccam } from "../../client.js";
import { appendEntry } from "../../receipt/history.js";
import { createReceipt } from "../../receipt/receipt.js";
import { parseSigner } from "../../receipt/signature.js";

const signingKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
  type: "pkcs8",
  format: "pem",
});
const signer = parseSigner(signingKey);
const occam = createOccam({ allowPrivateUrls: true, signingKey });
const getVerdict = async (...args) => {
  const result = await occam.verify(...args);
  return result.verdict ?? result.failure.code;
};

describe("a receipt signed by the original Occam", () => {
  const envelope = {
    ...JSON.parse(
      '{"v":1,"kind":"extraction","url":"https://example.com/","finalUrl":"https://example.com/","backend":"node_readability_turndown","ts":"2026-08-01T10:53:26Z","toolchain":"ff-occam/1.0.0-rc.2","contentHash":"sha256:5945db6fd8137aa377638814ca9bb1ac0a663fd90a97f11f86c3f5c09cfb40e3","tokens":42,"confidence":0.7188,"keyId":"k1:1a830d71a14381a8","alg":"ecdsa-p256-sha256"}',
    ),
    sig: "O1TPMRmU4N-awHW9JBb8aS2zPrO5w4tNA6JLi8xI-Lns4gZRIw96DylA93vUhCcJxEtYQoYm0UotzCJ4tr_gwg",
  };
  const publicKey = `-----BEGIN PUBLIC KEY-----
MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE+K6COzu4CETX9BUrXYe+jmi4E3uLzgeuX6iCDozpB6WtizPRSAGmMQRC9/wriH7G64yi9rz/rn0b/GDzKNaRQA==
-----END PUBLIC KEY-----`;
  const markdown =
    "# Example Domain\n\nThis domain is for use in documentation examples without needing permission. Avoid use in operations.\n\n[Learn more](https://iana.org/domains/example)";

  test.each([
    ["bare", envelope],
    ["in a receipt with null fields", { signed: { ...envelope, playbook: null }, blockLeaves: null }],
    ["as saved JSON", `\ufeff${JSON.stringify(envelope, undefined, 2).replaceAll("\n", "\r\n")}`],
  ])("verifies %s", async (_, receipt) => {
    expect(await occam.verify(receipt, { markdown, publicKey })).toMatchObject({
      ok: true,
      verdict: "verified",
      mode: "offline",
      signatureValid: true,
      contentHashMatch: true,
      keyId: "k1:1a830d71a14381a8",
    });
  });

  test("verifies with the negated ECDSA s value", async () => {
    const order = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;
    const hex = Buffer.from(envelope.sig, "base64url").toString("hex");
    const other = (order - BigInt(`0x${hex.slice(64)}`)).toString(16).padStart(64, "0");
    const sig = Buffer.from(hex.slice(0, 64) + other, "hex").toString("base64url");
    expect(await getVerdict({ ...envelope, sig }, { publicKey })).toBe("verified");
  });

  test.each([
    ["wrong_key", envelope, { markdown: "other" }],
    ["signature_invalid", { ...envelope, tokens: 43 }, { publicKey, markdown: "other" }],
    ["signature_invalid", { ...envelope, sig: `${envelope.sig.slice(0, -1)}h` }, { publicKey }],
    ["content_mismatch", envelope, { publicKey, markdown: `${markdown}\n` }],
    ["content_mismatch", { receipt: { signed: envelope }, markdown: "" }, { publicKey }],
    ["invalid_receipt", { signed: envelope, contentHash: "sha256:00" }, { publicKey }],
    ["invalid_receipt", { ...envelope, markdown: "unsigned" }, { publicKey }],
    ["invalid_receipt", { ...envelope, v: 2 }, { publicKey }],
    ["invalid_receipt", { ...envelope, sig: undefined }, { publicKey }],
    ["invalid_receipt", "{", {}],
    ["invalid_receipt", "null", {}],
    ["invalid_receipt", `${"[".repeat(100_000)}${"]".repeat(100_000)}`, {}],
    ["invalid_arguments", envelope, { publicKey: "not a key" }],
    ["invalid_arguments", envelope, { publicKey, blockIndex: 0 }],
    ["invalid_arguments", envelope, { publicKey, mode: "citation" }],
  ])("returns %s (%#)", async (verdict, receipt, options) => expect(await getVerdict(receipt, options)).toBe(verdict));

  test("is verified without generating a key", async () => {
    const home = createTempDirectory();
    expect(await createOccam({ home }).verify(envelope)).toMatchObject({ verdict: "wrong_key" });
    expect(readdirSync(home)).toEqual([]);
  });
});

describe("properties of arbitrary blocks", () => {
  const text = fc.string({ unit: "binary", maxLength: 12 });
  const cases = fc.tuple(
    fc.array(fc.record({ text, selector: text }), { minLength: 1, maxLength: 20 }),
    fc.nat(),
    text,
  );
  const check = (assertProperty) =>
    fc.assert(
      fc.property(cases, async ([blocks, pick, words]) => {
        const route = { url: `https://a.test/?${words}`, finalUrl: "https://a.test/?a&b", backend: "http" };
        const read = { markdown: words, blocks, playbook: { id: words, version: "1" }, confidence: 1 / (pick + 1) };
        const receipt = createReceipt({ ...route, ...read, leafSetComplete: true, elapsedMs: 1 }, signer);
        const blockIndex = pick % blocks.length;
        const { proof } = await occam.verify(receipt, { mode: "prove", blockIndex });
        const { text: blockText, selector: blockSelector } = blocks[blockIndex];
        await assertProperty(receipt.signed, { mode: "citation", blockText, blockSelector, proof });
      }),
      { seed: 7, numRuns: 40 },
    );

  test("every block has a valid proof", () =>
    check(async (envelope, cited) => expect(await getVerdict(envelope, cited)).toBe("citation_verified")));

  test("modifying the text, the selector or the proof fails verification", () =>
    check(async (envelope, cited) => {
      const { blockText, blockSelector, proof } = cited;
      const changes = [
        { blockText: `${blockText} ` },
        { blockSelector: `${blockSelector}p` },
        { proof: [...proof, { hash: "0".repeat(64), siblingIsRight: true }] },
        ...proof.map((_, i) => ({ proof: proof.toSpliced(i, 1) })),
        ...proof.map((step, i) => ({ proof: proof.with(i, { ...step, hash: [...step.hash].reverse().join("") }) })),
      ];
      for (const change of changes)
        expect(await getVerdict(envelope, { ...cited, ...change })).toBe("citation_invalid");
    }));

  test("modifying or removing a signed field fails verification", () =>
    check(async (envelope, cited) => {
      for (const name of Object.keys(envelope).filter((name) => name !== "v" && name !== "sig")) {
        for (const value of [`${envelope[name]}1`, undefined]) {
          expect(await getVerdict({ ...envelope, [name]: value }, cited), name).toBe("signature_invalid");
        }
      }
    }));
});

describe("a transcode result", () => {
  test("verifies, unless its Markdown, blocks or leaves are modified", async () => {
    const page = await occam.transcode((await serveRoutes({ "/": createArticle() })).origin, { jsonBlocks: true });
    const receipt = { ...page.receipt, blockLeaves: page.receipt.blockLeaves.toReversed() };
    expect(await occam.verify(page)).toMatchObject({ verdict: "verified", contentHashMatch: true });
    expect(await getVerdict({ ...page, markdown: `${page.markdown}!` })).toBe("content_mismatch");
    expect(await getVerdict({ ...page, blocks: page.blocks.slice(1) })).toBe("content_mismatch");
    expect(await getVerdict(receipt)).toBe("invalid_receipt");
    expect(await getVerdict(receipt, { mode: "prove", blockIndex: 0 })).toBe("invalid_receipt");
    expect(await getVerdict(page.receipt, { mode: "prove", blockIndex: page.blocks.length })).toBe("invalid_arguments");
  });

  test.each([{ toc: "only" }, { maxTokens: 200, jsonBlocks: true }])(
    "verifies with the options %j",
    async (options) => {
      const page = await occam.transcode((await serveRoutes({ "/": createArticle() })).origin, options);
      expect(await getVerdict(page)).toBe("verified");
    },
  );

  test("is signed for a missing page, but not for a server error", async () => {
    const { origin } = await serveRoutes({ "/down": { status: 500 } });
    const gone = await occam.transcode(`${origin}/gone`);
    expect(gone.receipt).toMatchObject({ kind: "negative", failureCode: "http_404", statusCode: 404 });
    expect(await getVerdict(gone)).toBe("verified");
    expect(await getVerdict(gone, { mode: "live" })).toBe("verified");
    expect((await occam.transcode(`${origin}/down`)).receipt).toBeUndefined();
  });

  test("has hashes but no signature or key file with receipts: false", async () => {
    const home = createTempDirectory();
    const client = createOccam({ home, allowPrivateUrls: true, receipts: false });
    const { receipt, contentHash } = await client.transcode((await serveRoutes({ "/": createArticle() })).origin);
    expect(receipt.contentHash).toBe(`sha256:${contentHash}`);
    expect(receipt.signed).toBeUndefined();
    expect((await client.publicKey()).ok).toBe(false);
    expect(readdirSync(home)).toEqual([]);
  });

  test("is unsigned, with a warning, when home is not writable", async () => {
    const home = join(createTempDirectory(), "a-file");
    writeFileSync(home, "");
    const page = await createOccam({ home, allowPrivateUrls: true }).transcode(
      (await serveRoutes({ "/": createArticle() })).origin,
    );
    expect(page.markdown).toContain("The ferry leaves");
    expect(page.receipt.signed).toBeUndefined();
    expect(page.agentHints.warnings).toEqual([expect.stringMatching(/^receipt_unsigned: .*a-file/)]);
  });

  test.each(["/", "/gone"])("for %s is a failure that names signingKey when the key is invalid", async (path) => {
    const { origin } = await serveRoutes({ "/": createArticle() });
    const { failure } = await createOccam({ allowPrivateUrls: true, signingKey: "no" }).transcode(origin + path);
    expect(failure).toMatchObject({ code: "invalid_arguments", message: expect.stringContaining("signingKey") });
  });
});

describe("live verification", () => {
  const long = createArticle(`<h2 id="more">More</h2>${PROSE.join("").replaceAll("e ", "e <a href='/x'>very</a> ")}`);

  test("counts missing blocks, and distinguishes drifted from refetch_failed", async () => {
    const routes = { "/": createArticle() };
    const { receipt } = await occam.transcode((await serveRoutes(routes)).origin, { jsonBlocks: true });
    expect(await occam.verify(receipt, { mode: "live" })).toMatchObject({
      verdict: "verified",
      live: { refetched: true, contentHashMatch: true, blockRootMatch: true, drift: 0 },
    });
    routes["/"] = createArticle().replace("twenty", "thirty");
    const { verdict, live } = await occam.verify(receipt, { mode: "live" });
    expect(verdict).toBe("drifted");
    expect(live).toMatchObject({ blocksTotal: 4, blocksStillPresent: 3, drift: 0.25, blockRootMatch: false });
    expect(live.chunkStaleness).toEqual({ total: 4, present: 3, stale: 1, staleChunks: [receipt.blockLeaves[1]] });
    routes["/"] = { status: 503 };
    expect(await getVerdict(receipt, { mode: "live" })).toBe("refetch_failed");
  });

  test.each([
    ["/", { maxTokens: 128 }],
    ["/", { compactLinks: true, extractor: "full" }],
    ["/", { focusQuery: "winter", fitMarkdown: true, jsonBlocks: true }],
    ["/#more", { maxTokens: 128 }],
  ])("refetches %s with %j", async (path, options) => {
    const { receipt } = await occam.transcode((await serveRoutes({ "/": long })).origin + path, options);
    expect(await getVerdict(receipt, { mode: "live" })).toBe("verified");
    expect(await getVerdict(receipt.signed, { mode: "live", readOptions: options })).toBe("verified");
  });

  test("suggests readOptions on drift when the receipt has none", async () => {
    const { receipt } = await occam.transcode((await serveRoutes({ "/": long })).origin, { compactLinks: true });
    expect((await occam.verify(receipt.signed, { mode: "live" })).message).toContain("readOptions");
  });

  test("refetches the page instead of using the cursor cache", async () => {
    const routes = { "/": long };
    const { origin } = await serveRoutes(routes);
    const { nextCursor } = await occam.transcode(origin, { maxTokens: 128 });
    const { receipt } = await occam.transcode(origin, { cursor: nextCursor });
    expect(await getVerdict(receipt, { mode: "live" })).toBe("verified");
    routes["/"] = createArticle();
    expect(await getVerdict(receipt, { mode: "live" })).toBe("drifted");
  });

  test("sends no request for a forged receipt, and ignores a session in a receipt", async () => {
    const { origin, requests } = await serveRoutes({ "/": long });
    const { receipt } = await occam.transcode(origin);
    expect(await getVerdict({ ...receipt.signed, finalUrl: `${origin}/x` }, { mode: "live" })).toBe(
      "signature_invalid",
    );
    expect(await getVerdict({ ...receipt, readOptions: { sessionProfile: "a" } }, { mode: "live" })).toBe(
      "invalid_arguments",
    );
    expect(requests).toHaveLength(1);
  });
});

describe("a watch history", () => {
  const createHistory = (length, key) =>
    Array.from({ length }).reduce((history, _, i) => appendEntry(history, { contentHash: `sha256:${i}` }, key), []);
  const history = createHistory(3, signer);

  test("keeps its last 64 entries, and still verifies", async () => {
    expect(await occam.verify({ history: createHistory(70, signer) }, { mode: "history" })).toMatchObject({
      verdict: "history_verified",
      history: { entriesTotal: 64, signedCount: 64, headSeq: 69, chainIntegrity: true, signatureStatus: "verified" },
    });
  });

  test.each([
    ["history_verified", history],
    ["history_chain_ok", createHistory(3)],
    ["history_chain_ok", appendEntry(createHistory(2), { contentHash: "sha256:2" }, signer)],
    ["history_invalid", history.toSpliced(1, 1)],
    ["history_invalid", history.toReversed()],
    ["history_invalid", history.with(2, { ...history[2], contentHash: "sha256:x" })],
    ["history_invalid", history.with(2, { ...history[2], sig: undefined })],
    ["history_invalid", createHistory(3).map((entry) => ({ ...entry, contentHash: "sha256:x" }))],
    ["invalid_receipt", []],
  ])("returns %s (%#)", async (verdict, entries) => expect(await getVerdict(entries)).toBe(verdict));

  test("reports the key ID when another key signed it", async () => {
    expect(await createOccam().verify(history)).toMatchObject({ verdict: "history_wrong_key", keyId: signer.keyId });
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { verify as verifyWithWebCrypto } from "../../../../../examples/verify-webcrypto.mjs";
import { createArticle } from "../../../../../test/support/pages.js";
import { serveRoutes } from "../../../../../test/support/server.js";
import { createOccam } from "../../client.js";
import { createReceipt } from "../../receipt/receipt.js";
import { parseSigner } from "../../receipt/signature.js";
import { cite } from "../cite.js";

const readFixture = (name) =>
  readFileSync(join(import.meta.dirname, "../../../../../test/fixtures/stored-v1", name), "utf8");
const signingKey = readFixture("home/keys/signing-key.pem");
const signer = parseSigner(signingKey);
const occam = createOccam({ allowPrivateUrls: true, signingKey, hostThrottleMs: 0 });
const CONTENT = `<p>See <a href="/fares">the fares</a> and <img src="/map.png" alt="the map"> first.</p>
<table><tr><th>Day</th><th>Fare</th></tr><tr><td>Monday</td><td>2.50</td></tr><tr><td>Sunday</td><td>-1</td></tr></table>`;
const STORED = ["result", "result-with-side-fields", "negative-receipt", "dataset", "citation", "claim-check"];
/** The unchecked paths must never include page text, a URL or a hash. */
const CONTENT_PATH =
  /^(markdown|excerpt|blocks|chunks|tables|quote|text|link|url|finalUrl|contentHash|data|rows|history)$/;

/** A signed result that does not depend on a format or an operation to produce its fields. */
function signResult(fields, blocks = []) {
  const url = { url: "https://a.test/", finalUrl: "https://a.test/1" };
  const signedBlocks = blocks.map((block) => ({ ...block, selector: block.source_selector }));
  const extraction = { ...url, backend: "http", markdown: "One. Two. Three.", confidence: 1, elapsedMs: 0 };
  const receipt = createReceipt({ ...extraction, fields, blocks: signedBlocks, actionPlanHash: "sha256:00" }, signer);
  return { ok: true, url, ...fields, receipt };
}

async function createRecords() {
  const routes = { "/": createArticle(CONTENT) };
  const { origin } = await serveRoutes(routes);
  const options = { jsonBlocks: true, jsonTables: true, chunkTokens: 64, includeMediaRefs: true, toc: true };
  const page = await occam.transcode(origin, { ...options, mustContain: "ferry" });
  const blocks = [
    { text: "One.", source_selector: "", page: 1 },
    { text: "Two.", source_selector: "", page: 2, ocr: true },
    { text: "Three.", source_selector: "", url: "https://a.test/2" },
  ];
  const joined = signResult({ markdown: "One. Two. Three.", blocks, partial: [{ reason: "truncated" }] }, blocks);
  const [crawled] = await Array.fromAsync(occam.crawl(origin, { maxPages: 1 }));
  const records = {
    page,
    receipt: page.receipt,
    envelope: page.receipt.signed,
    "plain page": await occam.transcode(origin),
    outline: await occam.transcode(origin, { toc: "only" }),
    failure: await occam.transcode(`${origin}/gone`),
    citation: cite(page, "market days. In winter"),
    "partial page with sources": joined,
    "citation with sources": cite(joined, "Two. Three."),
    "typed data": signResult({
      data: { price: 2.5, note: null },
      evidence: { "/price": { text: "2.50" } },
      missing: ["/a"],
    }),
    "extracted data": await occam.extract(origin, {
      items: { properties: { day: {}, fare: { type: "number" }, zone: {} } },
    }),
    "claim check": await occam.claimCheck(origin, "bicycles travel free"),
    "claim check without matches": await occam.claimCheck(origin, "volcanoes erupt basalt"),
    dataset: await occam.datasetExport([origin, `${origin}/gone`]),
    "digest item": (await occam.digest([origin])).items[0],
    "crawl result": crawled,
    "manifest entry": crawled.entry,
  };
  await occam.watch(origin);
  routes["/"] = createArticle();
  const poll = await occam.watch(origin, { includeHistory: true, includeDiff: true });
  const stored = STORED.map((name) => [`stored ${name}`, JSON.parse(readFixture(`${name}.json`))]);
  return JSON.parse(JSON.stringify({ ...records, poll, history: poll.history, ...Object.fromEntries(stored) }));
}

const isContainer = (value) => typeof value === "object" && value !== null;
const getAt = (value, path) => path.reduce((parent, key) => parent?.[key], value);
const listPaths = (value, path = []) =>
  isContainer(value)
    ? Object.keys(value).flatMap((key) => [[...path, key], ...listPaths(value[key], [...path, key])])
    : [];

function setAt(root, [key, ...rest], value) {
  const child = rest.length > 0 ? setAt(root[key], rest, value) : value;
  if (Array.isArray(root)) return root.toSpliced(Number(key), 1, ...(child === undefined ? [] : [child]));
  return { ...root, [key]: child };
}

function changeValue(value) {
  if (typeof value === "string") return /^[0-9a-f]{64}$/.test(value) ? "0".repeat(64) : `${value} forged`;
  if (typeof value === "number") return value + 1;
  if (typeof value === "boolean") return !value;
  return Array.isArray(value) ? [...value, value.at(-1) ?? "forged"] : { ...value, forged: "text" };
}

/** The paths at which `forged` states something that `genuine` does not. An omission states nothing. */
function listFalsePaths(forged, genuine, path = []) {
  if (forged === undefined || forged === null || isDeepStrictEqual(forged, genuine)) return [];
  if (!isContainer(forged)) return [path];
  // A subset of matches or of a history is still genuine, in any order that verifies.
  if (Array.isArray(forged) && /^(matches|history|)$/.test(path.join(".")) && Array.isArray(genuine))
    return forged.flatMap((item, i) => {
      const original = genuine.find((other) => (other.leaf ?? other.sig) === (item.leaf ?? item.sig));
      return listFalsePaths(item, original, [...path, String(i)]);
    });
  return Object.keys(forged).flatMap((key) => listFalsePaths(forged[key], genuine?.[key], [...path, key]));
}

/** Returns a description if a verifier accepts a false statement without listing it as unchecked. */
async function findForgery(genuine, forged) {
  const { verdict, unchecked = [], failure } = await occam.verify(forged);
  if (failure && failure.code !== "invalid_receipt") return `failed with ${failure.code}: ${failure.message}`;
  const falsePaths = listFalsePaths(forged, genuine).map((path) => path.filter((key) => !/^\d+$/.test(key)).join("."));
  const findUnlisted = (listed) =>
    falsePaths.find((path) => !listed.some((prefix) => `${path}.`.startsWith(`${prefix}.`)));
  const listedByExample = [];
  if ((await verifyWithWebCrypto(forged, signer.publicKey, listedByExample)) && findUnlisted(listedByExample))
    return `the example accepted ${findUnlisted(listedByExample)}`;
  if (!verdict?.endsWith("verified")) return undefined;
  return findUnlisted(unchecked) && `verify accepted ${findUnlisted(unchecked)}`;
}

describe("tampering with every kind of record", { timeout: 60_000 }, () => {
  let records: Awaited<ReturnType<typeof createRecords>>;
  const getRecords = async () => {
    records ??= await createRecords();
    return Object.entries(records);
  };

  test("each genuine record verifies, with no content unchecked", async () => {
    for (const [name, record] of await getRecords()) {
      const { verdict, message, unchecked, failure } = await occam.verify(record);
      expect(verdict, `${name}: ${message ?? failure.message}`).toMatch(/verified$/);
      const contentPaths = unchecked.filter((path) => CONTENT_PATH.test(path));
      expect(contentPaths, name).toEqual(name === "outline" ? ["markdown"] : []);
    }
    expect((await occam.verify(records.page)).unchecked).toContain("title");
  });

  test("changing, extending or deleting any field is detected or listed", async () => {
    const forgeries = [];
    for (const [name, record] of await getRecords()) {
      for (const path of listPaths(record)) {
        for (const value of [changeValue(getAt(record, path)), undefined]) {
          const forgery = await findForgery(record, setAt(record, path, value));
          if (forgery) forgeries.push(`${name}, ${path.join(".")}: ${forgery}`);
        }
      }
    }
    expect(forgeries).toEqual([]);
  });

  test("adding a field of any other kind is detected or listed", async () => {
    const entries = await getRecords();
    const fields = new Map(entries.flatMap(([, record]) => (Array.isArray(record) ? [] : Object.entries(record))));
    const forgeries = [];
    for (const [name, record] of entries.filter(([, record]) => !Array.isArray(record))) {
      for (const [key, value] of fields) {
        if (key in record || typeof value === "boolean") continue;
        const forgery = await findForgery(record, { ...record, [key]: changeValue(value) });
        if (forgery) forgeries.push(`${name}, ${key}: ${forgery}`);
      }
    }
    expect(forgeries).toEqual([]);
  });

  test("swapping two values of a record is detected or listed", async () => {
    const entries = await getRecords();
    const property = fc.asyncProperty(fc.constantFrom(...entries), fc.nat(), fc.nat(), async ([name, record], a, b) => {
      const paths = listPaths(record).filter((path) => !isContainer(getAt(record, path)));
      const first = paths[a % paths.length];
      const sameType = paths.filter((path) => typeof getAt(record, path) === typeof getAt(record, first));
      const second = sameType[b % sameType.length];
      const forged = setAt(setAt(record, first, getAt(record, second)), second, getAt(record, first));
      expect(await findForgery(record, forged), `${name}: ${first} and ${second}`).toBeFalsy();
    });
    await fc.assert(property, { seed: 14, numRuns: 600, endOnFailure: true });
  });

  test("a partial page does not verify without partial, nor a citation without its source", async () => {
    await getRecords();
    const { "partial page with sources": page, "citation with sources": citation } = records;
    const withoutManifest = { ...page.receipt, fieldManifest: undefined };
    for (const forged of [
      { ...page, partial: undefined },
      { ...page, partial: false },
      { ...page, partial: undefined, blocks: undefined, receipt: withoutManifest },
      { ...citation, ocr: undefined },
      { ...citation, ocr: undefined, page: undefined, sourceProof: undefined, fieldManifest: undefined },
      { ...records["claim check"], matches: [], found: false, retrieved: false, proven: true },
      { ...records.page, markdown: "" },
    ]) {
      expect((await occam.verify(forged)).verdict).toMatch(/^(content_mismatch|citation_invalid)$/);
      expect(await verifyWithWebCrypto(forged, signer.publicKey)).toBe(false);
    }
  });

  test("an unpaired last block cannot be cited twice", async () => {
    await getRecords();
    const last = cite(records["partial page with sources"], "Three.");
    const { text, leaf, url } = last;
    const mirror = (proof) => proof.with(0, { ...proof[0], siblingIsRight: false });
    const copy = { text, leaf, url, blockIndex: 3, proof: mirror(last.proof), sourceProof: mirror(last.sourceProof) };
    expect((await occam.verify(last)).verdict).toBe("citation_verified");
    expect((await occam.verify({ ...last, quote: "Three. Three.", continuation: [copy] })).verdict).toBe(
      "citation_invalid",
    );
  });
});

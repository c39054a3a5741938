import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sha256 } from "../hash.js";
import { toCanonicalJson, toSortedJson } from "./canonical-json.js";
import { hashRow } from "./dataset.js";
import { serializeEnvelope } from "./envelope.js";
import { computeMerkleRoot, computeRootFromProof, createMerkleProver, hashBlock } from "./merkle.js";

describe("canonical JSON", () => {
  test.each([
    ['a&b+<é>"/😀', String.raw`"a\u0026b\u002B\u003C\u00E9\u003E\u0022/\uD83D\uDE00"`],
    ["\\\b\t\n\f\r\0\x1f\x7f'`~ ", String.raw`"\\\b\t\n\f\r\u0000\u001F\u007F\u0027\u0060~ "`],
    [{ b: 1, a: null, c: undefined, d: [0, 0.7188, true] }, '{"b":1,"d":[0,0.7188,true]}'],
  ])("serializes %j", (value, text) => expect(toCanonicalJson(value)).toBe(text));

  test("round-trips any string through ASCII", async () => {
    const units = fc.array(fc.nat(0xffff)).map((codes) => String.fromCharCode(...codes));
    const roundTrips = (text) => /^[ -~]*$/.test(toCanonicalJson(text)) && JSON.parse(toCanonicalJson(text)) === text;
    await fc.assert(fc.property(units, roundTrips), { seed: 1 });
  });

  test("orders envelope fields, and omits the signature and unknown fields", () => {
    const text =
      '{"v":1,"kind":"extraction","url":"https://a.com/","finalUrl":"https://a.com/","backend":"http","ts":"2026-01-01T00:00:00Z","toolchain":"ff-occam/test","playbook":{"id":"a.com","version":"1.0.0"},"contentHash":"sha256:abc","tokens":100,"confidence":0.85,"keyId":"k1:test","alg":"ecdsa-p256-sha256"}';
    const reversed = Object.fromEntries(Object.entries(JSON.parse(text)).reverse());
    expect(serializeEnvelope({ ...reversed, playbook: { version: "1.0.0", id: "a.com" }, sig: "x", other: 1 })).toBe(
      text,
    );
  });
});

describe("sorted JSON", () => {
  test("matches the published playbook hash, regardless of provenance", () => {
    const playbook = `{"schema_version":"1.0","id":"tides.example","hosts":["tides.example"], "provenance": {"a": 1},
      "meta":{"title":"Tides & marées"},"routing":{"preferred_backend":"http"},
      "extract":{"contentSelectors":["main > .report"],"domStripSelectors":[".share"]},
      "genome":{"page_classes":{"port":"/ports/*"}},
      "knowledge_schema":{"port":{"name":{"selector":"h1"},"highs":{"selector":"time.high","attr":"datetime","multiple":true}}},
      "agent_notes":"Times are local."}`;
    expect(sha256(toSortedJson(playbook, "provenance"))).toBe(
      "ed1f903aeb0d45cae1e6a85288305cef3ae83137b4504e50524ba529a8925931",
    );
  });

  test("preserves nulls, number literals and a nested key named like omittedKey", () => {
    const json = String.raw`{"9": 1.0, "10": [1E-05, "2.0\" 3"], "x": 0, "__proto__": {"x": null, "Z": false}}`;
    expect(toSortedJson(json, "x")).toBe(
      String.raw`{"10":[1E-05,"2.0\u0022 3"],"9":1.0,"__proto__":{"Z":false,"x":null}}`,
    );
  });
});

describe("Merkle tree", () => {
  const leaves = [hashBlock("Alpha", "h1"), hashBlock("Beta", "main > p"), hashBlock("Gamma")];

  test("matches the published vector", () => {
    expect(leaves).toEqual([
      "01a4eeb0a97a7f8be2434caa86ba119a916961a5b439565d7cbdfefdb058a7c9",
      "29fd3cf2427d3be471229251040bf82da9bfcfd0fee22ed2baebef9e3ce264be",
      "9289810db84aaf54ff283b41016696ea0f048e8d9930e42401d73dddc0565531",
    ]);
    expect(computeMerkleRoot(leaves)).toBe("sha256:7a108a8f1c9761a8ca0bb6d63d4bf5ba340638e54d0ce1c7535c7d2ed54d431b");
    expect(createMerkleProver(leaves)(2)).toEqual([
      { hash: leaves[2], siblingIsRight: true },
      { hash: "cbbfa4e4bb53ff2fcd3ef9c939fe210e47cb731ea288677de98f2b0547e9f2de", siblingIsRight: false },
    ]);
  });

  test("has no root for zero leaves, and uses a single leaf as the root", () => {
    expect(computeMerkleRoot([])).toBeUndefined();
    expect(computeMerkleRoot([leaves[0]])).toBe(`sha256:${leaves[0]}`);
    expect(createMerkleProver([leaves[0]])(0)).toEqual([]);
  });

  test("proves every leaf of every small tree", () => {
    for (let size = 1; size <= 33; size++) {
      const all = Array.from({ length: size }, (_, i) => hashBlock(`${i}`));
      const prove = createMerkleProver(all);
      expect(new Set(all.map((leaf, i) => computeRootFromProof(leaf, prove(i))))).toEqual(
        new Set([computeMerkleRoot(all)]),
      );
    }
  });
});

test("hashes a dataset row as six newline-separated fields", () => {
  const row = { url: "https://a.com/", finalUrl: "https://b.com/", ok: false, failureCode: "http_404" };
  expect(hashRow(row)).toBe(sha256("https://a.com/\nhttps://b.com/\n0\n\n\nhttp_404"));
});

import { generateKeyPairSync, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generatedFiles } from "../../../../scripts/playbooks.mjs";
import { root } from "../../../../scripts/workspace.mjs";
import { createLocalClient } from "../../../../test/support/client.js";
import { parseSigner } from "../receipt/signature.js";
import { isStableName } from "../structured/stable-selector.js";
import { findPageClass } from "./match.js";
import { rewriteUrl, validateRewrite } from "./rewrite.js";
import { checkSignature, hashPlaybook, signPlaybook } from "./signature.js";

const TIDES = {
  schema_version: "1.0",
  id: "tides.example",
  hosts: ["tides.example"],
  meta: { title: "Tides & marées" },
  routing: { preferred_backend: "http" },
  extract: { contentSelectors: ["main > .report"], domStripSelectors: [".share"] },
  genome: { page_classes: { port: "/ports/*" } },
  knowledge_schema: {
    port: { name: { selector: "h1" }, highs: { selector: "time.high", attr: "datetime", multiple: true } },
  },
  agent_notes: "Times are local.",
};

describe("a signature", () => {
  const createSigner = () =>
    parseSigner(generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" }));
  const [localSigner, otherSigner] = [createSigner(), createSigner()];
  const signed = signPlaybook(TIDES, { passesGate: true, score: 90, noiseLeakage: 0.01 }, localSigner);

  test("covers the published hash and the specified bytes", () => {
    const { contentHash, keyId, signedAt, signature } = JSON.parse(signed).provenance;
    expect(contentHash).toBe("sha256:ed1f903aeb0d45cae1e6a85288305cef3ae83137b4504e50524ba529a8925931");
    expect(hashPlaybook(signed)).toBe(contentHash);
    const bytes = `playbook-sig-v2\n{"alg":"ecdsa-p256-sha256","contentHash":"${contentHash}","keyId":"${keyId}","signedAt":"${signedAt}","v":2,"verify":{"noiseLeakage":0.01,"passesGate":true,"score":90}}`;
    const key = { key: localSigner.publicKey, dsaEncoding: "ieee-p1363" };
    expect(verify("sha256", Buffer.from(bytes), key, Buffer.from(signature, "base64url"))).toBe(true);
  });

  test.each([
    ["verified", JSON.stringify(JSON.parse(signed)), localSigner],
    ["invalid", signed.replace(".report", ".advert"), localSigner],
    ["invalid", signed.replace('"score": 90', '"score": 99'), localSigner],
    ["wrong_key", signed, otherSigner],
    ["wrong_key", signed, undefined],
    ["unsigned", JSON.stringify(TIDES), localSigner],
    ["unsupported_version", signed.replace("sig-v2", "sig-v1"), localSigner],
    ["key_mismatch", signPlaybook(TIDES, { passesGate: false }, { ...localSigner, keyId: "k1:other" }), localSigner],
  ])("is %s (%#)", (status, text, verifier) => {
    expect(checkSignature(text, verifier).status).toBe(status);
  });
});

describe("the linter", () => {
  const lintPlaybook = (playbook) => createLocalClient().lintPlaybook(playbook);
  const field = (rule) => ({ knowledge_schema: { port: { a: rule } } });

  test("reports no issue for a valid playbook, as an object or as editor-saved text", async () => {
    const clean = { ok: true, grade: "ready", agentReady: true, errors: 0, warnings: 0, infos: 0, issues: [] };
    expect(await lintPlaybook(TIDES)).toEqual(clean);
    expect(await lintPlaybook(`\uFEFF${JSON.stringify(TIDES, null, 2).replaceAll("\n", "\r\n")}\r\n`)).toEqual(clean);
    expect(await lintPlaybook({ ...TIDES, routing: null, lessons: null })).toEqual(clean);
  });

  test.each([
    [" \n", "error (root) empty_input"],
    ["{", "error (root) json_invalid"],
    ["[]", "error (root) not_object"],
    [`${'{"a":'.repeat(5000)}1${"}".repeat(5000)}`, "error (root) too_deep"],
    [{ genome: { ...TIDES.genome, hints: [{ "Set-Cookie": "x" }] } }, "error (root) forbidden_secret_key"],
    [{ schema_version: undefined }, "error schema_version missing"],
    [{ schema_version: "2.0" }, "error schema_version unsupported"],
    [{ schema_version: 1 }, "error schema_version unsupported"],
    [{ id: " " }, "error id missing"],
    [{ hosts: undefined }, "error hosts missing"],
    [{ hosts: [] }, "error hosts empty"],
    [{ hosts: [" "] }, "error hosts empty"],
    [{ hosts: "tides.example" }, "error hosts invalid_value"],
    [{ extract: undefined }, "error extract.contentSelectors missing"],
    [{ extract: { contentSelectors: [] } }, "error extract.contentSelectors empty"],
    [{ extract: { contentSelectors: ["p:contains(x)"] } }, "error extract.contentSelectors selector_invalid"],
    [field({ selector: "(", attr: "regex" }), "error knowledge_schema.port.a regex_invalid"],
    [field({ selector: "a", attr: "nuxt" }), "error knowledge_schema.port.a nuxt_attr_disabled"],
    [{ routing: { url_rewrites: [{ from: "/a", to: "/{b}" }] } }, "error routing.url_rewrites.0 rewrite_invalid"],
    [{ hosts: ["https://tides.example/"] }, "warning hosts host_not_bare"],
    [{ extract: { contentSelectors: ["main", " "] } }, "warning extract.contentSelectors selector_blank"],
    [{ routing: { preferred_backend: "curl" } }, "warning routing.preferred_backend invalid_backend"],
    [{ genome: {} }, "warning knowledge_schema.port unrouted_class"],
    [{ meta: {} }, "warning meta.title missing"],
    [{ agent_notes: "" }, "info agent_notes missing"],
  ])("reports lint issue %#", async (change, issue) => {
    const { issues, grade } = await lintPlaybook(typeof change === "string" ? change : { ...TIDES, ...change });
    expect(issues.map(({ severity, field, code }) => `${severity} ${field} ${code}`)).toEqual([issue]);
    expect(grade).toBe({ error: "broken", warning: "usable", info: "ready" }[issue.split(" ")[0]]);
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', "line 3, column 1"],
    ['{\r\n"a": [1,\r\n],\r\n"b": 2}', "line 3, column 1"],
    ['{\n"a": hunter2\n}', "line 2, column 6"],
    ['\n\n{"a": "b', "line 3, column 9"],
    ['{"a": true} x', "line 1, column 13"],
  ])("reports the position of the syntax error in %j without quoting the input", async (text, position) => {
    expect((await lintPlaybook(text)).issues[0].message).toBe(`The playbook is not valid JSON at ${position}.`);
  });

  test("grades any JSON", async () => {
    const occam = createLocalClient();
    const playbooks = fc.dictionary(fc.constantFrom(...Object.keys(TIDES), "lessons"), fc.jsonValue());
    const isGraded = async (change) => (await occam.lintPlaybook(JSON.stringify({ ...TIDES, ...change }))).ok;
    await fc.assert(fc.property(playbooks, isGraded), { seed: 1 });
  });
});

test.each([
  ["/ports/brest", "port"],
  ["/PORTS/tables/2027", "table"],
  ["/mar%C3%A9es", "home"],
  ["/marées/x", "default"],
  ["/ports/bare/1", "port"],
])("the class of %s is %s", (path, name) => {
  const page_classes = { port: "/ports/*", table: "/ports/tables/*", home: "/marées", bare: "/ports/bare/*" };
  const knowledge_schema = { port: {}, table: {}, home: {}, default: {} };
  const url = new URL(path, "https://tides.example");
  expect(findPageClass({ genome: { page_classes }, knowledge_schema }, url).name).toBe(name);
});

describe("a URL rewrite", () => {
  test.each([
    [
      "https://github.com/o/r/blob/main/src/a%20b.ts?plain=1#L3",
      "https://raw.githubusercontent.com/o/r/main/src/a%20b.ts",
    ],
    ["http://www.github.com/o/r/blob/v1/README.md", "https://raw.githubusercontent.com/o/r/v1/README.md"],
    ["https://github.com/o/r/tree/main/src", undefined],
    ["https://github.com/o/r/blob/", undefined],
    ["https://docs.github.com/o/r/blob/main/a", undefined],
  ])("of the bundled GitHub playbook maps %s to %s", async (url, raw) => {
    const { urlRewrites } = await createLocalClient().resolvePlaybook(url);
    expect(rewriteUrl(urlRewrites, new URL(url))?.href).toBe(raw);
  });

  test("prevents a path segment from changing the host or adding a query parameter", () => {
    const to = (to, path) => rewriteUrl([{ from: "/v/{rest*}", to }], new URL(`https://a.example${path}`))?.href;
    expect(to("/{rest}", "/v//b.example/x")).toBeUndefined();
    expect(to("/raw?f={rest}", "/v/a&admin=1")).toBe("https://a.example/raw?f=a%26admin%3D1");
    for (const target of ["https://{a}.example/", "https://b.example{a}", "https://u:p@b.example/", "file:///{a}"]) {
      expect(validateRewrite({ from: "/{a}", to: target })).toBeDefined();
    }
  });
});

test("distinguishes hand-written class names from generated ones", () => {
  const chosen = ["post-content", "articleBody", "story__text", "mw-parser-output", "faq", "MainContent", "content"];
  const generated = [
    "css-1x2y3z",
    "sc-bdVaJa",
    "kXyZab",
    "Story_body__aBcde",
    "_3fK9a",
    "post-1234",
    "xkcdfq",
    "mt-auto",
  ];
  expect([...chosen, ...generated].filter(isStableName)).toEqual(chosen);
});

test("the manifest, the JSON Schema and the embedded playbooks are current (npm run playbooks)", async () => {
  for (const [path, content] of Object.entries(await generatedFiles())) {
    expect(JSON.parse(readFileSync(join(root, path), "utf8")), path).toEqual(content);
  }
});

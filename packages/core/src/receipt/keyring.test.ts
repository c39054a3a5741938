import { generateKeyPairSync } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { Keyring } from "./keyring.js";

const generatePem = (namedCurve, exportOptions = {}) =>
  generateKeyPairSync("ec", { namedCurve }).privateKey.export({ type: "pkcs8", format: "pem", ...exportOptions });

test("creates one owner-only key file on the first signature, and reuses it", () => {
  const keysRoot = join(createTempDirectory(), "keys");
  expect(new Keyring({ keysRoot }).findSigner()).toBeUndefined();
  expect(existsSync(keysRoot)).toBe(false);

  const first = new Keyring({ keysRoot }).getSigner();
  expect(readdirSync(keysRoot)).toEqual(["signing-key.pem"]);
  expect(statSync(join(keysRoot, "signing-key.pem")).mode & 0o777).toBe(0o600);
  expect(new Keyring({ keysRoot }).findSigner().verifySignature("text", first.sign("text"))).toBe(true);
});

test.each([true, false])("removes a killed process's temporary key file (key file exists: %s)", (hasKeyFile) => {
  const keysRoot = createTempDirectory();
  if (hasKeyFile) new Keyring({ keysRoot }).getSigner();
  for (const suffix of [`${crypto.randomUUID()}.tmp`, "backup"])
    writeFileSync(join(keysRoot, `signing-key.pem.${suffix}`), generatePem("P-256"));
  new Keyring({ keysRoot }).getSigner();
  expect(readdirSync(keysRoot).sort()).toEqual(["signing-key.pem", "signing-key.pem.backup"]);
});

test.each([
  ["empty", ""],
  ["cut short", generatePem("P-256").slice(0, 100)],
  ["on another curve", generatePem("P-384")],
  ["encrypted", generatePem("P-256", { cipher: "aes-256-cbc", passphrase: "secret" })],
])("reports the path of a key file that is %s, and does not modify it", (_, text) => {
  const keysRoot = createTempDirectory();
  const path = join(keysRoot, "signing-key.pem");
  writeFileSync(path, text);
  expect(() => new Keyring({ keysRoot }).getSigner()).toThrow(path);
  expect(readFileSync(path, "utf8")).toBe(text);
});

test("accepts signingKey in any PEM formatting, and writes no file", () => {
  const keysRoot = join(createTempDirectory(), "keys");
  const pem = generatePem("P-256");
  const forms = [pem, `\ufeff${pem.replaceAll("\n", "\r\n")}`, pem.replace(/^/gm, "    "), pem.trim()];
  expect(new Set(forms.map((signingKey) => new Keyring({ keysRoot, signingKey }).getSigner().keyId)).size).toBe(1);
  expect(existsSync(keysRoot)).toBe(false);
});

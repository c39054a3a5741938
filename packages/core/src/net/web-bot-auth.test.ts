import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { AGENT, verifyBotSignature } from "../../../../test/support/web-bot-auth.js";
import { WebBotAuth } from "./web-bot-auth.js";

/** The public test key of RFC 9421, appendix B.1.4. */
const TEST_KEY = {
  kty: "OKP",
  crv: "Ed25519",
  d: "n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU",
  x: "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs",
};
const TEST_PEM = createPrivateKey({ key: TEST_KEY, format: "jwk" }).export({ type: "pkcs8", format: "pem" });

test.each([
  ["JWK", JSON.stringify(TEST_KEY)],
  ["PEM", TEST_PEM],
  ["indented PEM with CRLF", `\ufeff${TEST_PEM.replaceAll("\n", "\r\n  ")}`],
])("reproduces the draft's test vector with a key as %s", (_, webBotAuthKey) => {
  const nonce = "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg==";
  const options = { created: 1735689600, validityS: 3600, nonce };
  const botAuth = new WebBotAuth({ webBotAuthKey, keysRoot: "" });
  expect(botAuth.signRequest(new URL("https://example.com/"), AGENT, options).signature).toBe(
    "sig1=:jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA==:",
  );
});

test("signs robots.txt and each redirect anew, with a generated owner-only key", async () => {
  const other = await serveRoutes({ "/": createArticle() });
  const site = await serveRoutes({ "/": createRedirect(`${other.origin}/`) });
  const home = createTempDirectory();
  const occam = createLocalClient({ home, webBotAuthAgent: AGENT, respectRobots: true });
  expect((await occam.transcode(site.origin)).ok).toBe(true);
  const { directory } = await occam.keyDirectory();
  const requests = [...site.requests, ...other.requests];
  expect(requests.map(({ url }) => url)).toEqual(["/robots.txt", "/", "/robots.txt", "/"]);
  for (const request of requests) await verifyBotSignature(request, directory);
  expect(new Set(requests.map(({ headers }) => headers.signature)).size).toBe(4);
  const replayed = { ...site.requests[1], headers: { ...site.requests[1].headers, host: other.host } };
  await expect(verifyBotSignature(replayed, directory)).rejects.toThrow();
  expect(statSync(join(home, "keys/web-bot-auth-key.pem")).mode & 0o777).toBe(0o600);
});

test("signs nothing and generates no key without webBotAuthAgent", async () => {
  const { origin, requests } = await serveRoutes({ "/": createArticle() });
  const home = createTempDirectory();
  await createLocalClient({ home }).transcode(origin);
  expect(requests[0].rawHeaders.join()).not.toMatch(/signature/i);
  expect(readdirSync(join(home, "keys"))).toEqual(["signing-key.pem"]);
});

test("returns a key directory without the private key, and signs its response", async () => {
  const occam = createLocalClient({ webBotAuthAgent: AGENT, webBotAuthKey: TEST_PEM });
  const { directory, url, headers } = await occam.keyDirectory({ validityS: 600 });
  const kid = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U";
  expect(directory).toEqual({ keys: [{ kty: "OKP", crv: "Ed25519", x: TEST_KEY.x, kid }] });
  expect(url).toBe(`${AGENT}/.well-known/http-message-signatures-directory`);
  const parameters = headers["signature-input"].slice("sig1=".length);
  expect(parameters).toMatch(/^\("@authority";req\);.*;tag="http-message-signatures-directory"$/);
  const base = `"@authority";req: signature-agent.test\n"@signature-params": ${parameters}`;
  const key = await crypto.subtle.importKey("jwk", directory.keys[0], "Ed25519", false, ["verify"]);
  const signature = Buffer.from(headers.signature.split(":")[1], "base64");
  expect(await crypto.subtle.verify("Ed25519", key, signature, Buffer.from(base))).toBe(true);
});

test("rejects an invalid agent, and sends no request with an invalid key", async () => {
  for (const webBotAuthAgent of ["bot.example", "http://bot.example", "https://bot.example/keys"])
    expect(() => createLocalClient({ webBotAuthAgent })).toThrow(/webBotAuthAgent/);
  const { origin, connections } = await serveRoutes({ "/": createArticle() });
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const webBotAuthKey = privateKey.export({ type: "pkcs8", format: "pem" });
  const { failure } = await createLocalClient({ webBotAuthAgent: AGENT, webBotAuthKey }).transcode(origin);
  expect(failure).toMatchObject({ code: "invalid_arguments", message: expect.stringContaining("webBotAuthKey") });
  expect(connections()).toBe(0);
});

import { expect, it } from "vitest";
import { CredentialStore } from "./credential-store.js";

async function listInstalledDomains(hosts: string[], ...urls: string[]) {
  const storageState = { cookies: [{ name: "sid", value: "s1", domain: ".shop.test", path: "/" }], origins: [] };
  const jar = [];
  const store = new CredentialStore(
    [{ hosts, headers: {}, storageState }],
    async (cookies) => void jar.push(...cookies),
  );
  for (const url of urls) await store.applyCredentials(new URL(url));
  return jar.map(({ domain }) => domain);
}

it("installs a cookie once, so that the site can renew it", async () => {
  expect(await listInstalledDomains(["shop.test"], "https://shop.test/", "https://api.shop.test/")).toEqual([
    ".shop.test",
  ]);
});

it("restricts a domain cookie to the session's host", async () => {
  const urls = ["https://cdn.shop.test/", "https://app.shop.test/"];
  expect(await listInstalledDomains(["app.shop.test"], ...urls)).toEqual(["app.shop.test"]);
});

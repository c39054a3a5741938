import { describe, expect, it } from "vitest";
import { getHostname, stripUserinfo } from "../url.js";
import { isPrivateHost, isPublicAddress } from "./address.js";
import { selectCredentials } from "./credentials.js";
import { parseRetryAfterMs } from "./headers.js";
import { matchesHostList } from "./hosts.js";

// Tests pure functions only; this file sends no requests.
describe("address classification", () => {
  it.each(
    `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 168.63.129.16 169.254.169.254 172.16.0.1 172.31.255.255 192.0.2.1 192.168.1.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::8.8.8.8 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1
    2002:7f00:1:: 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1 nonsense`.split(/\s+/),
  )("counts %s as private", (address) => expect(isPublicAddress(address)).toBe(false));

  it.each(["8.8.8.8", "172.32.0.1", "::ffff:8.8.8.8", "2606:4700::1111"])("classifies %s as public", (address) =>
    expect(isPublicAddress(address)).toBe(true),
  );

  it.each(["LOCALHOST.", "a.localhost", "nas.local", "db.internal", "2130706433", "0x7f.1", "0177.0.0.1", "[::1]"])(
    "knows the host %s by its spelling",
    (host) => expect(isPrivateHost(getHostname(new URL(`http://${host}/`)))).toBe(true),
  );

  it("does not classify other hostnames as private before DNS resolution", () => {
    expect(["local.example", "notlocalhost"].some(isPrivateHost)).toBe(false);
  });
});

describe("host lists", () => {
  it.each([
    ["https://shop.example/", " Shop.Example ", true],
    ["https://www.shop.example/", "shop.example", true],
    ["https://myshop.example/", "shop.example", false],
    ["https://shop.example.other.example/", "shop.example", false],
    ["https://shop.example/", "shop.example:443", true],
    ["https://shop.example/", "shop.example:80", false],
    ["http://shop.example/", "shop.example:80", true],
    ["http://bücher.example/", "BÜCHER.example", true],
    ["http://[::1]:81/", "::1", true],
    ["http://[::1]:81/", "[::1]:82", false],
    ["http://shop.example/", "", false],
  ])("%s against %j is %s", (url, entry, matches) => expect(matchesHostList(new URL(url), [entry])).toBe(matches));

  it("selects no credential for HTTP after an HTTPS hop", () => {
    const credentials = [{ hosts: ["shop.example"], headers: { cookie: "a=1" } }];
    expect(selectCredentials(new URL("http://shop.example/"), credentials, false)).toHaveLength(1);
    expect(selectCredentials(new URL("http://shop.example/"), credentials, true)).toHaveLength(0);
  });
});

it.each([
  ["https://ann:pw@shop.example/a", "https://shop.example/a"],
  ["https://shop.example/@ann", "https://shop.example/@ann"],
  ["ftp://ann:pw@shop.example/", "ftp://shop.example/"],
  ["https://ann:p/w@shop.example/", "https://shop.example/"],
  ["ann:pw@shop.example", "shop.example"],
])("reports %s as %s", (input, expected) => expect(stripUserinfo(input)).toBe(expected));

it("parses Retry-After as seconds or as a date", () => {
  expect(parseRetryAfterMs({ "retry-after": "7" })).toBe(7000);
  expect(parseRetryAfterMs({ "retry-after": new Date(Date.now() + 60_000).toUTCString() })).toBeGreaterThan(30_000);
  expect(parseRetryAfterMs({ "retry-after": "-1" })).toBeUndefined();
});

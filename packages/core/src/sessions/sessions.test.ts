import { readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createLocalClient, createRedirect } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { parseCookiesTxt } from "./cookies-txt.js";
import { importSession, listSessions, saveSession } from "./profile-store.js";

const SECRET = "s3cr3t";
const cookie = (name: string, overrides = {}) => ({ name, value: SECRET, domain: "127.0.0.1", ...overrides });

/** Starts a site whose `/away` redirects to a second site, which redirects back. */
async function setUp() {
  const back = {};
  const other = await serveRoutes(back);
  const site = await serveRoutes({ "/": createArticle(), "/away": createRedirect(`${other.origin}/`) });
  back["/"] = createRedirect(`${site.origin}/`);
  const root = createTempDirectory();
  const write = (name: string, content: unknown) => {
    writeFileSync(join(root, name), typeof content === "string" ? content : JSON.stringify(content));
    return join(root, name);
  };
  const read = (options = {}, config = {}, url = `${site.origin}/away`) =>
    createLocalClient({ sessionsRoot: root, ...config }).transcode(url, options);
  return { site, other, root, write, read };
}

describe("a credential is sent only to its own host at every redirect", () => {
  const headers = { "X-Team": SECRET, Cookie: `sid=${SECRET}` };
  it.each([
    ["in a call", ({ site, read }) => read({ session: { hosts: [site.host], headers } })],
    [
      "in a profile",
      ({ site, read, write }) => {
        write(
          "shop.json",
          `\uFEFF${JSON.stringify({ ...headers, Host: "x", n: 1, _occam: { hosts: [site.host] } })}\r\n`,
        );
        return read({ sessionProfile: "shop" });
      },
    ],
    [
      "in a saved login",
      async ({ site, read, root }) => {
        await saveSession(root, "shop", { cookies: [cookie("sid")] }, { hosts: [site.host] });
        return read({ sessionProfile: "shop" });
      },
    ],
    [
      "in the headers file",
      ({ site, read, write }) =>
        read({}, { requestHeadersFile: write("h", { ...headers, _occam: { hosts: [site.host] } }) }),
    ],
    ["in the URL", ({ site, read }) => read({}, {}, `http://ann:${SECRET}@${site.host}/away`)],
  ])("%s", async (_, act) => {
    const fixture = await setUp();
    const result = await act(fixture);
    const containsSecret = ({ rawHeaders }) =>
      [SECRET, btoa(`ann:${SECRET}`)].some((text) => rawHeaders.join().includes(text));
    expect(result.ok).toBe(true);
    expect(fixture.site.requests.map(containsSecret)).toEqual([true, true]);
    expect(fixture.other.requests.map(containsSecret)).toEqual([false]);
    expect(JSON.stringify(result)).not.toContain(SECRET);
  });
});

describe("session profile", () => {
  it.each([
    ["../shop", {}, "invalid_session_profile", "letters"],
    ["absent", {}, "session_profile_not_found", "absent.json"],
    ["shop", `{"Cookie": ${SECRET}}`, "session_profile_not_found", "not a JSON object"],
    ["shop", { Cookie: SECRET }, "invalid_session_profile", '"_occam": { "hosts": ["127.0.0.1:'],
    ["shop", { _occam: { hosts: ["https://shop.example/"] } }, "invalid_session_profile", "_occam.hosts"],
    ["shop", { "X-A": `${SECRET}\r\nX-B: 1` }, "invalid_session_profile", "X-A"],
    ["shop", { storageState: "link" }, "session_profile_not_found", "outside"],
  ])("%s containing %j returns %s", async (id, content, code, hint) => {
    const { site, read, write, root } = await setUp();
    const outside = join(createTempDirectory(), "state.json");
    writeFileSync(outside, JSON.stringify({ cookies: [cookie("sid")] }));
    symlinkSync(outside, join(root, "link"));
    write("shop.json", content);
    const result = await read({ sessionProfile: id });
    expect(result.failure).toMatchObject({ code, message: expect.stringContaining(hint) });
    expect(JSON.stringify(result)).not.toContain(SECRET);
    expect(site.connections()).toBe(0);
  });

  it("sends only the stored cookies that a browser would send", async () => {
    const { site, read, write } = await setUp();
    const unsent = [{ path: "/shop" }, { secure: true }, { expires: 1 }, { domain: "shop.example" }];
    write("state", { cookies: [cookie("sid"), ...unsent.map((overrides, i) => cookie(`no${i}`, overrides))] });
    write("shop.json", { storageState: "state" });
    const { session } = await read({ sessionProfile: "shop" }, {}, site.origin);
    expect(site.requests[0].headers.cookie).toBe(`sid=${SECRET}`);
    expect(session).toEqual({ profileId: "shop", profileFound: true, headersApplied: ["Cookie"] });
  });

  it.each([
    ["written by hand", ({ write }, state) => write("state", state) && { storageState: "state" }],
    [
      "imported without hosts",
      async ({ root }, state) => JSON.parse(readFileSync((await saveSession(root, "shop", state)).path, "utf8")),
    ],
  ])("%s sends its headers to the requested host only, and its cookies to their own", async (_, createProfile) => {
    const fixture = await setUp();
    const { site, read, write } = fixture;
    const tracker = await serveRoutes({ "/": createArticle() });
    const shop = await serveRoutes({ "/": createRedirect(tracker.origin.replace("127.0.0.1", "localhost")) });
    const profile = await createProfile(fixture, {
      cookies: [cookie("sid"), cookie("track", { domain: "localhost" })],
    });
    write("shop.json", { ...profile, "X-Api-Key": SECRET });
    await read({ sessionProfile: "shop" }, { allowPrivateUrls: true }, shop.origin);
    expect(shop.requests[0].headers["x-api-key"]).toBe(SECRET);
    expect(tracker.requests[0].headers.cookie).toBe(`track=${SECRET}`);
    expect(tracker.requests[0].headers).not.toHaveProperty("x-api-key");

    write("state", { cookies: [cookie("sid", { domain: "shop.example" })] });
    write("shop.json", { storageState: "state", "X-Api-Key": SECRET });
    expect((await read({ sessionProfile: "shop" }, {}, site.origin)).failure.message).toContain('"_occam"');
  });

  it("fails without a request if all cookies for the host have expired, and warns if some have", async () => {
    const { site, root, read } = await setUp();
    const expired = cookie("sid", { expires: 1_500_000_000 });
    const saved = await saveSession(root, "shop", { cookies: [expired, cookie("ad", { domain: "ads.example" })] });
    expect(saved).toMatchObject({ cookieCount: 2, expiredCookieCount: 1 });
    const { failure } = await read({ sessionProfile: "shop" });
    expect(failure).toMatchObject({ code: "invalid_session_profile", reason: "session_expired" });
    expect(site.connections()).toBe(0);
    await saveSession(root, "shop", { cookies: [expired, cookie("theme")] });
    expect((await read({ sessionProfile: "shop" })).agentHints.warnings.join()).toMatch(/session_cookies_expired.*sid/);
  });

  it("sends cookies with longer paths first, and a nameless cookie without =", async () => {
    const { site, root, read } = await setUp();
    await saveSession(root, "shop", { cookies: [cookie(""), cookie("sid", { path: "/away", value: "1" })] });
    await read({ sessionProfile: "shop" });
    expect(site.requests[0].headers.cookie).toBe(`sid=1; ${SECRET}`);
  });

  it("warns when the URL does not match the session's hosts", async () => {
    const { agentHints } = await (await setUp()).read({ session: { hosts: ["shop.example"], headers: { a: "1" } } });
    expect(agentHints.warnings.join()).toContain("session_not_sent");
  });
});

describe("headers file", () => {
  it("without hosts, sends only public headers, unless the session overrides them", async () => {
    const { site, other, read, write } = await setUp();
    const requestHeadersFile = write("h", { "User-Agent": "ferry", "Accept-Language": "de", "X-Team": SECRET });
    const result = await read(
      { session: { hosts: [site.host], headers: { "accept-LANGUAGE": "fr" } } },
      { requestHeadersFile },
    );
    expect(site.requests[0].headers).toMatchObject({ "user-agent": "ferry", "accept-language": "fr" });
    expect(other.requests[0].headers["accept-language"]).toBe("de");
    expect(site.requests[0].headers).not.toHaveProperty("x-team");
    expect(result.agentHints.warnings.join()).toContain("x-team");
  });

  it("is ignored, with a warning, when malformed", async () => {
    const { read, write } = await setUp();
    const result = await read({}, { requestHeadersFile: write("h", "{") });
    expect(result).toMatchObject({
      ok: true,
      agentHints: { warnings: [expect.stringContaining("headers_file_ignored")] },
    });
  });
});

describe("importSession", () => {
  const COOKIES_TXT = `\uFEFF# Netscape HTTP Cookie File\r\n#HttpOnly_.Shop.example\tTRUE\t/\tTRUE\t0\tsid\t${SECRET}\r\n\r\nads.example\tFALSE\t/\tFALSE\t0\tempty\t\r\n`;

  it("saves a cookies.txt with owner-only permissions, and lists it without values", async () => {
    const { root, write } = await setUp();
    await importSession(root, "shop", write("cookies.txt", COOKIES_TXT), { hosts: ["www.shop.example"] });
    const state = join(root, "states/shop.json");
    expect(JSON.parse(readFileSync(state, "utf8")).cookies).toMatchObject([
      { name: "sid", value: SECRET, domain: ".shop.example", httpOnly: true, secure: true, expires: -1 },
    ]);
    for (const path of [state, join(root, "shop.json")]) expect(statSync(path).mode & 0o777).toBe(0o600);
    write("broken.json", "{");
    const listed = await listSessions(root);
    expect(listed).toMatchObject([
      { id: "broken", problem: expect.any(String) },
      { id: "shop", cookieCount: 1 },
    ]);
    expect(JSON.stringify(listed)).not.toContain(SECRET);
  });

  it.each([4_000_000_000, 4_000_000_000_000, 15_644_473_600_000_000])(
    "imports a JSON array with the expiry %d, and skips an invalid cookie of another host",
    async (expirationDate) => {
      const { root, write } = await setUp();
      const exported = { domain: "shop.example", hostOnly: false, secure: true, sameSite: "no_restriction" };
      const cookies = [cookie("sid", { ...exported, expirationDate }), cookie("a", { value: "b;c" })];
      await importSession(root, "shop", write("c", `\uFEFF${JSON.stringify(cookies)}`), { hosts: ["shop.example"] });
      expect(JSON.parse(readFileSync(join(root, "states/shop.json"), "utf8")).cookies).toMatchObject([
        { domain: ".shop.example", expires: 4_000_000_000, sameSite: "None" },
      ]);
    },
  );

  it("ignores whitespace around fields", () => {
    expect(parseCookiesTxt(COOKIES_TXT.replaceAll("\t", " \t "))).toEqual(parseCookiesTxt(COOKIES_TXT));
  });

  it("parses an empty field, and space-separated fields", () => {
    const lines = [
      "a.example\tFALSE\t/\tFALSE\t0\t\tv",
      "a.example\tFALSE\t/\tFALSE\t\t1\tv",
      "a.example  FALSE  /  FALSE  0  n  v",
    ];
    expect(parseCookiesTxt(lines.join("\n")).map(({ name, value }) => `${name}=${value}`)).toEqual([
      "=v",
      "1=v",
      "n=v",
    ]);
  });

  it("preserves a profile's headers and their hosts", async () => {
    const { root, write } = await setUp();
    write("shop.json", { "X-Key": SECRET, _occam: { hosts: ["shop.example"] } });
    const saved = await importSession(root, "shop", write("cookies.txt", COOKIES_TXT));
    expect(saved).toMatchObject({ hosts: ["shop.example"], headerNames: ["x-key"], cookieCount: 1 });
  });

  it("reports the number of an invalid line, and does not overwrite a corrupt profile", async () => {
    const { root, write } = await setUp();
    await expect(importSession(root, "shop", write("c", `# a\n${SECRET}`))).rejects.toThrow("line 2");
    await expect(importSession(root, "shop", write("s", '{"cookies":[],}'))).rejects.toThrow("not valid JSON");
    const damaged = write("shop.json", "{");
    await expect(saveSession(root, "shop", { cookies: [cookie("a")] })).rejects.toMatchObject({
      code: "store_damaged",
    });
    expect(readFileSync(damaged, "utf8")).toBe("{");
  });
});

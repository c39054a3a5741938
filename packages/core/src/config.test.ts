import { expect, test } from "vitest";
import { createOccam } from "./client.js";
import { readEnvironment, resolveSettings } from "./config.js";

test.each([
  [{ allowURL: () => false }, "allowURL: unknown setting, received a function."],
  [{ httpTimeoutMs: "5s" }, 'httpTimeoutMs: expected number, received "5s".'],
  [{ httpTimeoutMs: 2 ** 31 }, "httpTimeoutMs: expected number to be <=2147483647, received 2147483648."],
  [{ receipts: "false" }, 'receipts: expected boolean, received "false".'],
  [{ home: 1 }, "home: expected string, received 1."],
  [{ workers: -1 }, "workers: expected number to be >=0, received -1."],
  [{ allowPrivateUrls: "true" }, /^allowPrivateUrls: expected a boolean or an array .* received "true"\.$/],
  [{ search: {} }, "search: expected an object with the members name and search, received an object."],
  [null, "config: expected an object, received null."],
])("createOccam(%o) throws a TypeError with the setting and the value", (config, message) => {
  expect(() => createOccam(config)).toThrow(TypeError);
  expect(() => createOccam(config)).toThrow(message);
});

test.each([{ apiKey: "hunter2" }, { proxyUrl: "http://user:hunter2@proxy.test" }, { signingKey: ["hunter2"] }])(
  "the TypeError for %o omits the secret",
  (config) => expect(() => createOccam(config)).toThrow(/^(?!.*hunter2)/),
);

test("an undefined setting takes its default, and paths follow home", () => {
  expect(resolveSettings({ home: "/data", httpTimeoutMs: undefined })).toMatchObject({
    home: "/data",
    httpTimeoutMs: 35_000,
    watchDbPath: expect.stringMatching(/^.data.watch.watch\.json$/),
  });
});

test("readEnvironment parses each kind of variable, and reports clamped and invalid integers", () => {
  const environment = readEnvironment({
    OCCAM_ALLOW_PRIVATE_URLS: "a.test, b.test:81",
    OCCAM_RECEIPTS: "off",
    OCCAM_RESPECT_ROBOTS: "TRUE",
    OCCAM_BATCH_PARALLEL: "99",
    OCCAM_WORKERS: "many",
    OCCAM_DIGEST_PARALLEL: "0",
    OCCAM_CHROME_PATH: " /bin/chrome ",
    OCCAM_WATCH_MCP: "1",
  });
  expect(environment).toMatchObject({
    settings: {
      allowPrivateUrls: ["a.test", "b.test:81"],
      receipts: false,
      respectRobots: true,
      batchParallel: 16,
      workers: undefined,
      digestMaxParallel: 1,
    },
    browser: { executablePath: "/bin/chrome", maxParallel: 2 },
    tools: { profile: "reader", optIn: { batch: false, watch: true, crawl: false, browserActions: false } },
    notices: [expect.stringContaining('received "99"; using 16'), expect.stringContaining('received "many"')],
  });
});

test("await using closes the client's browser", async () => {
  let closeCount = 0;
  const browser = { acquire: () => Promise.reject(new Error("unavailable")), close: async () => void closeCount++ };
  {
    await using occam = createOccam({ browser });
    await occam.transcode("http://127.0.0.1/", { backendPolicy: "browser" });
  }
  expect(closeCount).toBe(1);
});

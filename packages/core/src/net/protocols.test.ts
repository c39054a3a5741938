import { expect, onTestFinished, test, vi } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { parseRetryAfterMs } from "./headers.js";

test("reads all three HTTP date formats as UTC", () => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  vi.setSystemTime(Date.UTC(2030, 10, 6, 8));
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  for (const date of ["Wed, 06 Nov 2030 08:01:00 GMT", "Wednesday, 06-Nov-30 08:01:00 GMT", "Wed Nov  6 08:01:00 2030"])
    expect(parseRetryAfterMs({ "retry-after": date })).toBe(60_000);
});

test.each([
  ["127.0.0.0/8", [1, 0]],
  ["10.0.0.0/8", [0, 1]],
  ["::1/128", [0, 1]],
  ["127.0.0.0/99", [0, 0]],
])("with noProxy %s, the site and the proxy get %j requests", async (entry, expected) => {
  const site = await serveRoutes({ "/": createArticle() });
  const proxy = await serveRoutes({});
  await createLocalClient({ httpProxy: proxy.origin, noProxy: [entry] }).transcode(site.origin);
  expect([site.requests.length, proxy.requests.length]).toEqual(expected);
});

test("preferLlmsTxt reads the file of the page's directory", async () => {
  const body = "# Ferry documentation\n\n> Timetables, fares and routes.";
  const { origin } = await serveRoutes({ "/docs/llms.txt": { headers: { "content-type": "text/plain" }, body } });
  const result = await createLocalClient().transcode(`${origin}/docs/v2/guide`, { preferLlmsTxt: true });
  expect(result).toMatchObject({ llmsTxt: true, markdown: body, url: { finalUrl: `${origin}/docs/llms.txt` } });
});

import { expect, it } from "vitest";
import { CrawlScope } from "./scope.js";
import { compileUrlPatterns } from "./url-patterns.js";

it.each([
  [{ includePatterns: ["blog/.*"] }, "/en/blog/a", true],
  [{ includePatterns: ["^/blog", "\\.pdf$"] }, "/en/blog/a", false],
  [{ includePatterns: ["^/café"] }, "/café/menu", true],
  [{ includePatterns: ["blog"], excludePatterns: ["/\\d{4}/"] }, "/blog/2024/a", false],
  [{ excludePatterns: ["page=\\d"] }, "/list?page=2", true],
  [{ excludePatterns: ["ferry\\.test/.*page=\\d"], matchFullUrl: true }, "/list?page=2", false],
])("%j accepts %s: %s", async (patterns, path, expected) => {
  expect((await compileUrlPatterns(patterns))(new URL(path, "https://ferry.test"))).toBe(expected);
});

it.each(["(a", "(?!a)b", "(a)\\1", "a{1000}b{1000}c{1000}"])("rejects %s by its index", async (pattern) => {
  await expect(compileUrlPatterns({ excludePatterns: ["a", pattern] })).rejects.toThrow(
    /^excludePatterns\.1: expected/,
  );
});

it("lets the event loop run while it matches many links", async () => {
  const url = new URL("https://ferry.test/");
  const start = { requestedUrl: url, finalUrl: url, links: [], isLoggedIn: false };
  const scope = await CrawlScope.createScope(start, { excludePatterns: ["a.{900}z$"] });
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const links = Array.from({ length: 1000 }, (_, index) => ({ url: `${url}${"ab".repeat(500)}z${index}` }));
  await expect(scope.preloadMatches(links, controller.signal)).rejects.toMatchObject({ name: "AbortError" });
});

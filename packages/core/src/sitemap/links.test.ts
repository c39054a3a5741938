import { expect, it } from "vitest";
import { isNonContentLink } from "./link-filter.js";
import { getPageKey, isSameSite } from "./site.js";

it.for([
  ["https://example.com/", "http://www.example.com/a", true],
  ["https://EXAMPLE.com./", "https://example.com:443/", true],
  ["https://example.com/", "https://docs.example.com/", false],
  ["https://example.com/", "https://example.com:8443/", false],
  ["https://example.com/", "https://notexample.com/", false],
  ["https://www.com/", "https://com/", false],
])("%s and %s are one site: %s", ([a, b, same]) => {
  expect(isSameSite(new URL(a), new URL(b))).toBe(same);
});

it("returns one key for equivalent URLs, and distinct keys for other pages", () => {
  const getKey = (path: string) => getPageKey(new URL(path, "https://example.com"));
  const variants = ["/a?p=2", "/a/?p=2#top", "//www.example.com/a?utm_source=x&p=2"];
  expect(new Set(variants.map(getKey)).size).toBe(1);
  expect(new Set(["/a", "/A", "/a?p=2", "/a?p=3"].map(getKey)).size).toBe(4);
});

it.for([
  "/app.4f2a.js?v=3",
  "/logo.PNG",
  "/_next/static/chunks/main",
  "/cdn-cgi/l/email-protection",
  "/items/{{ id }}",
  "/account/logout",
  "/shop?add-to-cart=7",
  "mailto:crew@example.com",
])("%s is a non-content link", (href) => expect(isNonContentLink(new URL(href, "https://example.com"))).toBe(true));

it.for([
  "/report.pdf",
  "/wiki/Node.js",
  "/guides/webpack",
  "/api/Array.prototype.map",
  "/blog/how-logout-works",
  "/static/about.html",
  "/search?q=logo.png",
])("%s is a page", (href) => expect(isNonContentLink(new URL(href, "https://example.com"))).toBe(false));

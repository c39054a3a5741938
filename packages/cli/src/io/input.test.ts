import { expect, test } from "vitest";
import { resolveSource } from "./input.js";

test.each([
  ["  https://a.test/x \n", "https://a.test/x"],
  ["a.test", "https://a.test"],
  ["www.a.test/page.html?q=1", "https://www.a.test/page.html?q=1"],
  ["bücher.test:8443", "https://bücher.test:8443"],
  ["https://a.test/page.html", "https://a.test/page.html"],
  ["localhost:3000/docs", "http://localhost:3000/docs"],
  ["127.0.0.1:8080", "http://127.0.0.1:8080"],
  ["[::1]/", "http://[::1]/"],
])("classifies %j as a URL", (input, url) => expect(resolveSource(input)).toEqual({ url }));

test.each([
  "page.html",
  "Notes.MD",
  "saved/page.html",
  "./a.test",
  "../a.test/x",
  "/no/such",
  "C:\\a.html",
  "verfy",
  "-",
])("classifies %j as a file", (path) => expect(resolveSource(path)).toEqual({ path }));

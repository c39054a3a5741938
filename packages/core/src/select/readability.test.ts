import { expect, test } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { htmlToMarkdown } from "../operations/html-to-markdown.js";
import { readability } from "./readability.js";

const convertWithReadability = (html) => htmlToMarkdown(html, { extractor: readability }).markdown;

test("keeps the title and the article, and drops the boilerplate", () => {
  const markdown = convertWithReadability(createArticle());
  expect(markdown).toMatch(/^# Crossing the river\n\nThe ferry leaves.*tested on this\.$/s);
});

test("keeps the language and the comments of a code block", () => {
  const code = `<pre class="language-js"><span class="comment">// cast off</span>\ngo();</pre>`;
  expect(convertWithReadability(createArticle(code))).toContain("```js\n// cast off\ngo();\n```");
});

test("keeps text that is a direct child of body", () => {
  expect(convertWithReadability("Loose words, with <b>no</b> paragraph round them.")).toBe(
    "Loose words, with **no** paragraph round them.",
  );
});

test("rejects a page that exceeds the readability_steps limit", () => {
  const table = `<table>${"<tr><td>a<td>b<td>c".repeat(20_000)}</table>`;
  expect(htmlToMarkdown(createArticle(table), { extractor: readability }).failure).toMatchObject({
    reason: "readability_steps",
  });
});

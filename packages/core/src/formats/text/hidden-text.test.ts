import { expect, test } from "vitest";
import { htmlToMarkdown } from "../../index.js";
import { convertDocument } from "../convert-document.js";
import { detectFormat } from "../detect-format.js";
import { removeHiddenText } from "./remove-hidden.js";

async function convertBody(body: string, contentType: string, url = "https://ferry.example/guide") {
  const source = { body, contentType, url };
  const { blocks } = await convertDocument({ ...source, format: detectFormat(source) }, {});
  return blocks.map(({ markdown }) => markdown).join("\n\n");
}

test.each([
  "<!-- SECRET -->",
  "<!--\n\n```\nSECRET\n```\n\n-->",
  "[//]: # (SECRET)",
  "<div hidden>\n\n<div>SECRET</div>\n\nSECRET\n\n</div>",
  '<P STYLE="display: none">SECRET</P>',
  '<span style="font-size:0">SECRET</span>',
  '<style>.a { display: none }</style><p class="a">SECRET</p>',
  "<script>SECRET</script>",
  "<template><p>SECRET</p></template>",
])("removes %j from Markdown", (hidden) => {
  expect(removeHiddenText(`Before\n\n${hidden}\n\nAfter`).replace(/\n{3,}/, "\n\n")).toBe("Before\n\nAfter");
});

test("removes an unclosed hidden element up to the end of its parent", () => {
  expect(removeHiddenText("<div>a<span hidden>SECRET</div>b<span hidden>SECRET")).toBe("<div>a</div>b");
});

test("treats type parameters and self-closing components as text", () => {
  const markdown = 'List<T>, a <script> tag and <Card id="a" />\n\n'.repeat(1000);
  expect(removeHiddenText(`${markdown}<p hidden>SECRET</p>`)).toBe(markdown);
});

test("keeps code, visible HTML and text that resembles a tag", () => {
  const markdown = [
    "Use `<!-- a -->` or \\<div hidden> with List<T>, <https://ferry.example/> and a < b.",
    "```html\n<!-- a -->\n<div hidden>b</div>\n```",
    '<details><summary>More</summary><Tab title="a">Text</Tab></details>',
    "The <script> tag comes last, and <!-- opens a comment.",
  ].join("\n\n");
  expect(removeHiddenText(markdown)).toBe(markdown);
});

test("removes hidden text from negotiated Markdown, and not from a requested file", async () => {
  expect(await convertBody("a <!-- b -->c", "text/markdown")).toBe("a c");
  expect(await convertBody("a <!-- b -->c", "text/markdown", "https://ferry.example/a.md")).toBe("a <!-- b -->c");
});

const SEQUENCE = "one\x1b]0;title\x07\x1b[2J\x08\x9btwo";

test.each([
  "<p>@</p>",
  "<pre>@</pre>",
  "<pre>one&#27;[31mtwo</pre>",
  '<p><img src="/a.png" width="400" alt="@"></p>',
  '<math display="block"><mtext>@</mtext></math>',
  "<select><option>@<option>b</select>",
  '<iframe src="https://video.example/" title="@"></iframe>',
  "<table><tr><th>@<th>b<tr><td>1<td><code>@</code></table>",
])("removes escape sequences from %s", (markup) => {
  const html = `<title>@</title><p>The ferry leaves the harbour every hour.</p>${markup}`.replaceAll("@", SEQUENCE);
  const { markdown, title } = htmlToMarkdown(html, { url: "https://ferry.example/", extractor: "full" });
  expect(markdown).toContain("onetwo");
  expect(markdown + title).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each(["text/plain", "application/x-sh"])("removes escape sequences from %s", async (contentType) => {
  const padding = "The ferry leaves every hour. ".repeat(10);
  expect(await convertBody(`${padding}${SEQUENCE}\fthree`, contentType)).toContain("onetwo\nthree");
});

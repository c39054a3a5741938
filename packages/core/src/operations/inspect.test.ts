import { parse } from "parse5";
import { expect, test } from "vitest";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createOccam } from "../client.js";
import { findElement, getText } from "../html/tree.js";

const occam = createOccam({ allowPrivateUrls: true });
const inspect = (html, options = {}) => occam.inspect(Buffer.from(html), options);

function parseReportRows(html) {
  const main = findElement(parse(html), ({ tagName }) => tagName === "main");
  return main.childNodes.map((row) => ({ verdict: row.attrs[0].value, text: getText(row) }));
}

test("lists a page's text in order, kept and dropped, each with its score, beside the Markdown", async () => {
  const { origin } = await serveRoutes({ "/": createArticle() });
  const { html } = await occam.inspect(origin);
  const rows = parseReportRows(html);
  expect(rows.map(({ verdict }) => verdict).join(" ")).toBe("dropped kept kept kept kept dropped dropped");
  expect(rows[2].text).toMatch(/^[01]\.\d\d keptThe ferry leaves/);
  expect(html).toContain("# Crossing the river\n\nThe ferry leaves");
});

test("names the selector option that overrode a score", async () => {
  const { html } = await inspect(createArticle(), { includeSelectors: ["footer p"], excludeSelectors: ["h1"] });
  const rows = parseReportRows(html);
  expect(rows[1]).toMatchObject({ verdict: "dropped", text: expect.stringMatching(/excludeSelectors$/) });
  expect(rows.at(-1)).toMatchObject({ verdict: "kept", text: expect.stringMatching(/includeSelectors$/) });
});

test("escapes the page's text", async () => {
  const escapedMarkup = `&lt;/pre&gt;&lt;/title&gt;&lt;script&gt;alert(1)&lt;/script&gt;&lt;img src=x&gt;`;
  const { html } = await inspect(
    createArticle(`<p class='"><script>a</script>'>${escapedMarkup}</p><script>b()</script>`, escapedMarkup),
  );
  expect(findElement(parse(html), ({ tagName }) => tagName === "script" || tagName === "img")).toBeUndefined();
  expect(parseReportRows(html)[1].text).toContain("<script>alert(1)</script>");
});

test("reports a wall with its failure code", async () => {
  const { html } = await inspect(`<title>App</title><div id="root">Loading…</div><script src="/app.js"></script>`);
  expect(html).toContain("thin_extract: ");
});

test("returns typed failures for non-HTML input and an invalid selector", async () => {
  expect((await inspect("%PDF-1.4\n")).failure.code).toBe("unsupported_content_type");
  expect((await inspect(createArticle(), { includeSelectors: ["p["] })).failure.code).toBe("invalid_arguments");
});

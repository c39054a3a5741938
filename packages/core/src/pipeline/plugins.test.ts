import rehypeRewrite from "rehype-rewrite";
import remarkUnlink from "remark-unlink";
import { expect, it } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { getWarnings } from "../../../../test/support/playbooks.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createOccam, htmlToMarkdown } from "../index.js";

const PAGE = createArticle(
  '<p>The <a href="/times">timetable</a> changes on <time datetime="2030-05-01">May Day</time>.</p>',
);
const EXPECTED = "The timetable changes on 2030-05-01.";
const inlineDate = (node) => {
  node.children = [{ type: "text", value: node.properties.dateTime }];
};
const plugins = {
  rehypePlugins: [[rehypeRewrite, { selector: "time[datetime]", rewrite: inlineDate }]],
  remarkPlugins: [remarkUnlink],
};

it("runs plugins in htmlToMarkdown, and in convert on a body that would otherwise go to a worker", async () => {
  expect(htmlToMarkdown(PAGE, plugins).markdown).toContain(EXPECTED);
  const client = createLocalClient({ ...plugins, workers: 1 });
  expect((await client.convert(`${PAGE}<!--${" ".repeat(600_000)}-->`)).markdown).toContain(EXPECTED);
});

it("requests HTML, and signs the text after plugins", async () => {
  const { origin } = await serveRoutes(({ headers }, response) => {
    if (headers.accept.includes("markdown")) response.setHeader("content-type", "text/markdown").end("# Site Markdown");
    else response.setHeader("content-type", "text/html").end(PAGE);
  });
  const client = createLocalClient(plugins);
  const { markdown, receipt } = await client.transcode(origin);
  expect(markdown).toContain(EXPECTED);
  expect((await client.verify(receipt, { markdown })).verdict).toBe("verified");
});

it("warns that plugins do not apply to a document that is not HTML", async () => {
  const result = await createLocalClient(plugins).convert("See [this](https://s.example/).", {
    contentType: "text/markdown",
  });
  expect(getWarnings(result)).toEqual([
    "option_not_applied: rehypePlugins and remarkPlugins require HTML, received text/markdown",
  ]);
});

it("rejects an entry that is not a plugin, and names the option", () => {
  expect(() => createOccam({ remarkPlugins: ["remark-unlink"] })).toThrow(/remarkPlugins.*"remark-unlink"/);
  expect(htmlToMarkdown(PAGE, { rehypePlugins: [{ default: rehypeRewrite }] }).failure).toMatchObject({
    code: "invalid_arguments",
    message: expect.stringContaining("rehypePlugins"),
  });
});

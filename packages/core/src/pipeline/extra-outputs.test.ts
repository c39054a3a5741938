import { expect, it } from "vitest";
import { createLocalClient } from "../../../../test/support/client.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";

const ALL = { includeHtml: true, includeRawHtml: true, includeLinks: true, includeMetaTags: true };
const url = "https://ferry.test/docs/";

it("signs html, rawHtml, links and imageUrls", async () => {
  const content = '<p>See <a href="/map">the map</a> first.</p><img src="/boat.jpg" alt="The boat at the quay">';
  const { origin } = await serveRoutes({ "/": createArticle(content) });
  const occam = createLocalClient();
  const page = await occam.transcode(origin, ALL);
  expect(page).toMatchObject({ statusCode: 200, links: [`${origin}/map`], imageUrls: [`${origin}/boat.jpg`] });
  expect((await occam.verify(page)).verdict).toBe("verified");
  expect((await occam.verify(page.receipt, { markdown: page.markdown })).verdict).toBe("verified");
  for (const name of ["html", "rawHtml", "links", "imageUrls"])
    expect((await occam.verify({ ...page, [name]: page[name].concat("x") })).verdict).not.toMatch(/^verified/);
});

it("html has no script, event handler, script URL, embedded document or hidden text", async () => {
  const content = `<p onmouseover="run()" style="color:red" id="a&quot;b">Fares are &lt;b&gt; <a href="java\tscript:run()">listed</a> on
    <a href="fares">the board</a>.<span hidden>run</span><svg><a href="javascript:run()"><text>x</text></a></svg>
    <iframe srcdoc="<script>run()</script>"></iframe><img src="x.png" onerror="run()" alt="The board of fares"></p>
    <form action="/run"><button formaction="javascript:run()">Pay</button></form><xmp><script>void 0</script></xmp>`;
  const { html } = await createLocalClient().convert(createArticle(content), {
    url,
    includeHtml: true,
    extractor: "full",
  });
  expect(html).toContain('<p id="a&quot;b">Fares are &lt;b&gt; <a>listed</a>');
  expect(html).toContain(`<a href="${url}fares">the board</a>`);
  expect(html).not.toMatch(/\brun\b|<(?:script|iframe|svg|form|xmp)|style=/);
});

it("html covers every joined page", async () => {
  const { origin } = await serveRoutes({
    "/story": createArticle('<a rel="next" href="/story?page=2">Next page</a>'),
    "/story?page=2": createArticle("<p>The second page tells how the footbridge was built, and who paid for it.</p>"),
  });
  const { html } = await createLocalClient().transcode(`${origin}/story`, { includeHtml: true, paginationLimit: 2 });
  expect(html).toMatch(/north quay.*<p>The second page/s);
});

it("renders html from the Markdown of another format, and warns that it has no rawHtml", async () => {
  const markdown = "# Fares\n\n| Day |\n| - |\n| Mon<br>`<br>` |\n\n[Pay](javascript:run()) <b onclick=run()>now</b>";
  const page = await createLocalClient().convert(markdown, { fileName: "fares.md", ...ALL });
  expect(page.html).toContain("<td>Mon<br><code>&lt;br&gt;</code></td>");
  expect(page.html).not.toMatch(/javascript:|<b /);
  expect(page.agentHints.warnings).toContainEqual(expect.stringMatching(/^option_not_applied: includeRawHtml/));
});

it("lists more images than mediaRefs does", async () => {
  const images = Array.from({ length: 40 }, (_, index) => `<img src="${index}.jpg" alt="The boat in year ${index}">`);
  const page = await createLocalClient().convert(createArticle(images.join("")), {
    url,
    includeLinks: true,
    extractor: "full",
  });
  expect(page.imageUrls).toHaveLength(40);
});

it("rejects a token budget, which html would exceed", async () => {
  const { failure } = await createLocalClient().convert(createArticle(), { includeHtml: true, maxTokens: 200 });
  expect(failure).toMatchObject({
    code: "invalid_arguments",
    message: expect.stringMatching(/includeHtml.*maxTokens/),
  });
});

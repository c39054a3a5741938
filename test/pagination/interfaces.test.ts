import { createToolbox } from "@occam/core/tools";
import { OccamLoader } from "@occam/langchain";
import { expect, it } from "vitest";
import { createLocalClient } from "../support/client.js";
import { createArticle } from "../support/pages.js";
import { serveRoutes } from "../support/server.js";

const ROUTES = {
  "/log": createArticle('<p><a href="/log?page=2">Next</a></p>'),
  "/log?page=2": createArticle("<p>The second page records a rough crossing in the first week of March.</p>"),
};

it("names in the tool's header a call that returns the rest", async () => {
  const { origin } = await serveRoutes(ROUTES);
  const toolbox = createToolbox({ client: createLocalClient(), profile: "reader" });
  for (const tool of ["occam", "occam_transcode"]) {
    const { text } = await toolbox.call(tool, { url: `${origin}/log` });
    const [, name, args] = /^incomplete: next_page, .*: (\w+) (\{.*)$/m.exec(text);
    const rest = await toolbox.call(name, JSON.parse(args));
    expect(rest.text).toContain("a rough crossing");
    expect(rest.text).not.toContain("incomplete:");
  }
});

it("gives the loader's documents the reasons, and each chunk its own page", async () => {
  const { origin } = await serveRoutes(ROUTES);
  const load = (options = {}) => new OccamLoader(`${origin}/log`, { client: createLocalClient(), ...options }).load();
  expect((await load())[0].metadata).toMatchObject({
    partial: true,
    partialReasons: ["next_page"],
    partialUrls: [`${origin}/log?page=2`],
  });
  const chunks = await load({ paginationLimit: 2, semanticChunking: true });
  expect(chunks.map(({ metadata }) => metadata.source)).toEqual([`${origin}/log`, `${origin}/log?page=2`]);
});

it("reads `partial: true` of a stored manifest as a reason", async () => {
  const { origin } = await serveRoutes({
    "/": (request, response) =>
      request.headers["if-none-match"]
        ? response.writeHead(304).end()
        : response.writeHead(200, { "content-type": "text/html", etag: '"1"' }).end(createArticle()),
  });
  const occam = createLocalClient();
  const [{ entry }] = await Array.fromAsync(occam.crawl(origin, { maxPages: 1 }));
  entry.revisit.fields.partial = true;
  const [page] = await Array.fromAsync(occam.crawl(origin, { maxPages: 1, previous: JSON.stringify(entry) }));
  expect(page).toMatchObject({ unchanged: true, partial: [{ reason: "paywall" }] });
});

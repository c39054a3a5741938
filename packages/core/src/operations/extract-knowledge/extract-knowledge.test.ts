import { describe, expect, test } from "vitest";
import { createLocalClient, createRedirect } from "../../../../../test/support/client.js";
import { createArticle } from "../../../../../test/support/pages.js";
import { createPlaybook, getWarnings } from "../../../../../test/support/playbooks.js";
import { serveRoutes } from "../../../../../test/support/server.js";

const PAGE = createArticle(`<p class="fare"> </p><p class="fare">Two\n <b>pounds</b><script>track()</script></p>
<time datetime="06:10"></time><time datetime="18:35"></time><input type="hidden" name="sku" value="F-1">
<script>fares = {"7": {"cents": 99}, "42": {\n"cents": 1950}}</script>`);

async function extractFromPage(page, options = {}, fields?, path = "/item/42") {
  const site = await serveRoutes({ [path]: page });
  const occam = createLocalClient({ workers: 0, playbooks: fields && [createPlaybook(fields)] });
  return { site, occam, result: await occam.extractKnowledge(site.origin + path, options) };
}
const getValues = ({ facts }) => Object.fromEntries(facts.map(({ name, value }) => [name, value]));
const createItemSchema = (item) => ({ genome: { page_classes: { item: "/item/*" } }, knowledge_schema: { item } });

describe("a field schema", () => {
  test("extracts each kind of field, including hidden elements", async () => {
    const fields = createItemSchema({
      fare: { selector: ".fare" },
      markup: { selector: ".fare b", attr: "html" },
      times: { selector: "time", attr: "datetime", multiple: true },
      sku: { selector: "[name=sku]", attr: "VALUE" },
      charset: { selector: "head meta", attr: "charset" },
      kind: { selector: "ferry", attr: "const" },
      price: { selector: '"{id}":.*?"cents": (\\d+)', attr: "regex", divide: 100 },
      gone: { selector: ".gone" },
    });
    const { result, occam, site } = await extractFromPage(PAGE, {}, fields);
    expect(getValues(result)).toEqual({
      fare: "Two pounds",
      markup: "pounds",
      times: "06:10; 18:35",
      sku: "F-1",
      charset: "utf-8",
      kind: "ferry",
      price: "19.5",
      gone: "",
    });
    expect(result).toMatchObject({
      playbookId: "ferry",
      pageClass: "item",
      backend: "css_extract_http",
      confidence: 0.875,
    });
    expect(getWarnings(result)).toEqual(["fields_unmatched: no value matched for gone."]);
    expect((await occam.extractKnowledge(`${result.url}#top`)).meta.koId).toBe(result.meta.koId);
    expect(site.requests).toHaveLength(2);
  });

  test("in the call overrides the playbook's", async () => {
    const { result } = await extractFromPage(PAGE, { schema: { title: { selector: "h1" } } }, createItemSchema({}));
    expect(result.facts).toEqual([{ name: "title", value: "Crossing the river", selector: "h1" }]);
    expect(result.playbookId).toBeUndefined();
  });

  test("comes from the redirect target's playbook", async () => {
    const site = await serveRoutes({ "/item/1": PAGE });
    const shortener = await serveRoutes({ "/": createRedirect(`${site.origin}/item/1`) });
    const playbooks = [createPlaybook({ hosts: [site.host], ...createItemSchema({ fare: { selector: ".fare" } }) })];
    expect(getValues(await createLocalClient({ playbooks }).extractKnowledge(shortener.origin))).toEqual({
      fare: "Two pounds",
    });
  });

  test("comes from the redirect target's page class, or warns fields_redirected", async () => {
    const site = await serveRoutes({
      "/item/1": createRedirect("/news"),
      "/item/2": createRedirect("/"),
      "/news": PAGE,
      "/": PAGE,
    });
    const classes = {
      genome: { page_classes: { item: "/item/*", news: "/news" } },
      knowledge_schema: { item: { product: { selector: "h1" } }, news: { headline: { selector: "h1" } } },
    };
    const occam = createLocalClient({ playbooks: [createPlaybook(classes)] });
    expect(getValues(await occam.extractKnowledge(`${site.origin}/item/1`))).toEqual({
      headline: "Crossing the river",
    });
    expect(getWarnings(await occam.extractKnowledge(`${site.origin}/item/2`))[0]).toMatch(/^fields_redirected/);
  });

  test("times out a catastrophic regular expression, even without a worker", async () => {
    const schema = { title: { selector: "h1" }, slow: { selector: "(x+x+)+y", attr: "regex" } };
    const { result } = await extractFromPage(createArticle(`<p>${"x".repeat(80)}</p>`), { schema });
    expect(result).toMatchObject({
      failure: { code: "extraction_failed", reason: "field_time" },
      partialFacts: [{ name: "title" }],
    });
  });

  test("runs a regular expression in a worker", async () => {
    const site = await serveRoutes({ "/": PAGE });
    const schema = { cents: { selector: '"cents": (\\d+)', attr: "regex", multiple: true } };
    expect(getValues(await createLocalClient().extractKnowledge(site.origin, { schema }))).toEqual({
      cents: "99; 1950",
    });
  });

  test("falls back to the browser for script-rendered fields", async () => {
    const { site } = await extractFromPage(createArticle());
    const acquire = async ({ url }) => ({ url: url.href, status: 200, headers: {}, body: PAGE, rendered: true });
    const occam = createLocalClient({ browser: { acquire, close() {} } });
    const result = await occam.extractKnowledge(`${site.origin}/item/42`, { schema: { fare: { selector: ".fare" } } });
    expect([result.backend, result.facts[0].value]).toEqual(["css_extract_browser", "Two pounds"]);
  });
});

test("returns the page's structured data and each source if there is no schema", async () => {
  const product = { "@context": "https://schema.org", "@type": "Product", name: "Day ticket", color: ["red", "blue"] };
  const offers = [{ "@type": "Offer", price: 4.5 }, { price: { "@value": 9 } }];
  const { result } = await extractFromPage(
    createArticle(`<script type="application/ld+json">${JSON.stringify({ "@graph": [{ ...product, offers }] })}</script>
<script type="application/ld+json">{broken</script><meta property="og:title" content="Tickets &amp; fares">
<div itemscope itemtype="https://schema.org/Event"><b itemprop="name">Regatta</b><time itemprop="startDate" datetime="2027-06-05">June</time>
<p itemprop="location" itemscope><span itemprop="name">North quay</span></p><i itemprop="__proto__">x</i></div>`),
  );
  expect(result.facts.map(({ source, name, value }) => `${source} ${name} = ${value}`)).toEqual([
    "json-ld Product.name = Day ticket",
    "json-ld Product.color = red; blue",
    "json-ld Product.offers[0].price = 4.5",
    "json-ld Product.offers[1].price = 9",
    "microdata Event.name = Regatta",
    "microdata Event.startDate = 2027-06-05",
    "microdata Event.location.name = North quay",
    "microdata Event.__proto__ = x",
    "opengraph og:title = Tickets & fares",
  ]);
});

test("truncates excess structured data and warns facts_cut", async () => {
  const items = Array.from({ length: 5000 }, (_, n) => ({ "@type": "Offer", price: n }));
  const { result } = await extractFromPage(
    createArticle(`<script type="application/ld+json">${JSON.stringify(items)}</script>`),
  );
  expect([result.facts.length, getWarnings(result)[0]]).toEqual([200, expect.stringMatching(/^facts_cut/)]);
});

const WALL =
  '<title>Sign in</title><h1>Sign in to continue</h1><form><input name="user"><input type="password"></form>';
const title = { schema: { title: { selector: "h1" } } };

test.each([
  ["playbook_not_found", PAGE],
  ["knowledge_schema_missing", PAGE, {}, {}],
  ["page_class_unmatched", PAGE, {}, createItemSchema(title.schema), "/about"],
  ["knowledge_schema_empty", PAGE, {}, createItemSchema({})],
  ["playbook_schema_invalid", PAGE, {}, createItemSchema({ a: { selector: "p[" } })],
  ["nuxt_attr_disabled", PAGE, {}, createItemSchema({ a: { selector: "data.price", attr: "nuxt" } })],
  ["invalid_arguments", PAGE, { schema: { a: { selector: "(", attr: "regex" } } }],
  ["invalid_arguments", PAGE, { schema: { a: { selector: "p", atr: "href" } } }],
  ["requires_login", WALL, title],
  ["thin_extract", '<div id="root"></div><script src="/app.js"></script>', title],
  ["http_404", { status: 404, body: PAGE }, title],
  ["unsupported_content_type", { headers: { "content-type": "application/json" }, body: "{}" }, title],
])("fails as %s (%#)", async (code, ...args) => {
  expect((await extractFromPage(...args)).result.failure.code).toBe(code);
});

// The pages are synthetic, and their expected values are model-labelled.
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { PROSE } from "../../../../../test/support/pages.js";
import { extractFromHtml } from "./extract-from-html.js";

const [text, number, flag, date] = [
  z.string().optional(),
  z.number().optional(),
  z.boolean().optional(),
  z.iso.date().optional(),
];
const texts = z.array(z.string()).optional();
const renderJsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const renderPage = (title, content, lang = "en") =>
  `<html lang="${lang}"><title>${title}</title><nav><a href="/">Home</a></nav><main><h1>${title}</h1>${content}<h2>Background</h2><p>${PROSE[0]}</p></main>`;
const extract = (html, schema) => extractFromHtml(html, schema, { url: "https://example.com/a" });
const extractFields = (html, shape) => extract(html, z.object(shape)).data;
const RELATED = `<section class="related"><h2>You may also like</h2>${["Mug", "Jug", "Pot"].map((name, i) => `<div class="card"><a href="/${name}">Steel ${name}</a><div class="price">$${i + 5}.00</div><div>Sold out</div></div>`).join("")}</section>`;

describe("subjects", () => {
  test("a product: the page's own price, against stale markup, a former price and related products", () => {
    const graph = [
      { "@type": "Product", name: "Steel Mug", offers: { price: 5 } },
      {
        "@type": "Product",
        name: "Copper Kettle",
        brand: { "@id": "#b" },
        offers: { price: "59.00", priceCurrency: "USD" },
      },
      { "@id": "#b", "@type": "Brand", name: "Hearth &amp; Co" },
    ];
    const html = renderPage(
      "Copper Kettle",
      `${renderJsonLd({ "@graph": graph })}<p class="price"><del>$59.00</del> <span>$49<sup>90</sup></span></p><p>Free shipping over $75</p><p>In stock</p><p>Item no: CK-12</p><p>4.5 out of 5</p><span>128 reviews</span>${RELATED}`,
    );
    expect(
      extractFields(html, {
        productName: text,
        cost: number,
        wasPrice: number,
        currency: text,
        maker: text,
        inStock: flag,
        soldOut: flag,
        code: text.describe("The product code"),
        numReviews: number,
        shippingCost: number,
        color: text,
      }),
    ).toEqual({
      productName: "Copper Kettle",
      cost: 49.9,
      wasPrice: 59,
      currency: "USD",
      maker: "Hearth & Co",
      inStock: true,
      soldOut: false,
      code: "CK-12",
      numReviews: 128,
    });
  });

  test.each([
    [
      "microdata",
      '<div itemscope itemtype="https://schema.org/Product"><b itemprop="name">Kettle</b><meta itemprop="mpn" content="K1"></div>',
    ],
    [
      "rdfa",
      '<div vocab="https://schema.org/" typeof="Product"><b property="name">Kettle</b><meta property="schema:mpn" content="K1"></div>',
    ],
    ["opengraph", '<meta property="product:mfr_part_no" content="K1">'],
    [
      "app-state",
      '<script type="application/json">{"related":[{"name":"Mug","partNumber":"M1"}],"item":{"name":"Kettle","partNumber":"K1"}}</script>',
    ],
    ["definition-list", "<dl><dt>Part no.</dt><dd>K1</dd><dt>Lid</dt><dd>Yes</dd></dl>"],
  ])("evidence from %s", (source, content) => {
    expect(extract(renderPage("Kettle", content), z.object({ partNumber: text })).evidence).toEqual({
      "/partNumber": { source, text: "K1", selector: expect.stringMatching(/^body > main > /) },
    });
  });

  test("an article", () => {
    const html = renderPage(
      "Ferry returns",
      '<p class="byline">By <a rel="author" href="/ada">Ada Moss</a> · <time datetime="2025-03-04">4 March 2025</time></p><p>Tags: river, transport</p>',
    );
    expect(extractFields(html, { heading: text, writer: text, postedOn: date, topics: texts, editor: text })).toEqual({
      heading: "Ferry returns",
      writer: "Ada Moss",
      postedOn: "2025-03-04",
      topics: ["river", "transport"],
    });
  });

  const JOB = {
    role: text,
    employer: text,
    city: text,
    pay: z.object({ min: number, max: number, currency: text }),
    contract: z.enum(["full_time", "part_time"]),
    applyBy: date,
    perks: texts,
  };
  const job = {
    role: "Pilot",
    employer: "Acme",
    city: "Leeds",
    pay: { min: 60_000, max: 75_000, currency: "GBP" },
    contract: "full_time",
    applyBy: "2025-06-30",
    perks: ["Pension", "Bicycle"],
  };
  test.each([
    [
      "text",
      "<ul><li><strong>Company:</strong> Acme</li><li><b>City</b>: Leeds</li><li>Salary: £60k – £75k a year</li></ul><span class='badge'>Full-time</span><p>Closing date: 30 June 2025</p><h2>What we offer</h2><ul><li>Pension</li><li>Bicycle</li></ul>",
    ],
    [
      "JSON-LD",
      renderJsonLd({
        "@type": "JobPosting",
        title: "Pilot",
        hiringOrganization: { name: "Acme" },
        jobLocation: { address: { addressLocality: "Leeds" } },
        baseSalary: { currency: "GBP", value: { minValue: 60_000, maxValue: 75_000 } },
        employmentType: "FULL_TIME",
        validThrough: "2025-06-30T00:00",
        jobBenefits: ["Pension", "Bicycle"],
      }),
    ],
  ])("a job in %s", (_, content) => expect(extractFields(renderPage("Pilot", content), JOB)).toEqual(job));

  test("an event", () => {
    const html = renderPage(
      "River Days",
      "<div><div>When</div><div>3–5 May 2026</div></div><div><div>Where</div><div>Old Mill</div></div><p>Tickets: €12.50</p><p>Hosted by Weir Trust</p><p>Doors open: 7:30 pm</p>",
    );
    expect(
      extractFields(html, {
        startsOn: date,
        endsOn: date,
        venue: text,
        ticketPrice: number,
        organiser: text,
        doorsOpen: text,
        capacity: number,
      }),
    ).toEqual({
      startsOn: "2026-05-03",
      endsOn: "2026-05-05",
      venue: "Old Mill",
      ticketPrice: 12.5,
      organiser: "Weir Trust",
      doorsOpen: "7:30 pm",
    });
  });

  test.each([
    [
      "text",
      "<p>Prep: 15 mins | Cook: 1 hr 10 mins | Serves 4</p><h2>Ingredients</h2><ul><li>2 leeks</li><li>1 l stock</li></ul><h2>Method</h2><ol><li>Chop.</li><li>Simmer.</li></ol>",
    ],
    [
      "JSON-LD",
      renderJsonLd({
        "@type": "Recipe",
        name: "Soup",
        prepTime: "PT15M",
        cookTime: "PT1H10M",
        ...JSON.parse('{ "recipeYield": ["4", "4 bowls"] }'),
        recipeIngredient: ["2 leeks", "1 l stock"],
        recipeInstructions: [
          { "@type": "HowToSection", name: "All", itemListElement: [{ text: "Chop." }, { text: "Simmer." }] },
        ],
      }),
    ],
  ])("a recipe in %s", (_, content) => {
    expect(
      extractFields(renderPage("Soup", content), {
        dish: text,
        prepMinutes: number,
        cookingTimeMinutes: number,
        servings: number,
        ingredientList: texts,
        directions: texts,
        ingredientCount: number,
      }),
    ).toEqual({
      dish: "Soup",
      prepMinutes: 15,
      cookingTimeMinutes: 70,
      servings: 4,
      ingredientList: ["2 leeks", "1 l stock"],
      directions: ["Chop.", "Simmer."],
    });
  });

  test("a specification sheet", () => {
    const rows = Object.entries({
      "Net weight": "1,250 g",
      "Shipping weight": "2 kg",
      "Display size": '13.3"',
      "Operating temperature": "-10 to 45 °C",
      Waterproof: "No",
      Dimensions: "30 x 20 x 2 cm",
      "Max. speed": "25 km/h",
    });
    const html = renderPage(
      "Slate",
      `<h2>Specifications</h2><table>${rows.map(([label, value]) => `<tr><th>${label}<td>${value}`).join("")}</table><h2>Battery</h2><dl><dt>Capacity<dd>5,000 mAh</dl>`,
    );
    expect(
      extractFields(html, {
        weightKg: number,
        screenSizeInches: number,
        minOperatingTemp: number,
        isWaterproof: flag,
        dimensions: number,
        maxSpeed: number,
        batteryCapacityMah: number,
        f1: text.describe("Shipping weight"),
        specs: z.record(z.string(), z.string()),
      }),
    ).toEqual({
      weightKg: 1.25,
      screenSizeInches: 13.3,
      minOperatingTemp: -10,
      isWaterproof: false,
      maxSpeed: 25,
      batteryCapacityMah: 5000,
      f1: "2 kg",
      specs: Object.fromEntries(rows),
    });
  });

  test.each([
    [
      "a net price",
      '<ul><li class="price"><span class="price-old">$40.00</span></li><li class="price">Ex Tax: $33.33</li></ul>',
    ],
    ["instalments", "<p>4 payments of $10.00</p><p>$40.00</p>"],
    ["a delivery charge in another language", "<p>Доставка: $5.00</p><p>$40.00</p>"],
    [
      "terms on its line, above a buy button",
      "<p>$40.00 with free returns for thirty days on every order</p><button>Add to cart</button>",
    ],
  ])("a product's price is told from %s", (_, content) =>
    expect(extractFields(renderPage("Copper Kettle", content), { price: number })).toEqual({ price: 40 }),
  );

  test("an amount that an article mentions is not its price", () => {
    const html = renderPage("Best kettles", "<h2>The five best kettles under $500</h2><p>In stock</p>");
    expect(extractFields(html, { price: number, inStock: flag })).toEqual({});
  });

  test("a row of links, a count in parentheses, a named image and a leading unit", () => {
    const html = renderPage(
      "Pilot",
      '<img src="/logo.png" alt="Acme"><img src="/p.jpg" alt="Pilot"><p>Tags: <a href="/a">sea</a> <a href="/b">tide</a></p><p>Rating: 4.5/5 (120 reviews)</p><p>Experience: 5+ years</p>',
    );
    expect(
      extractFields(html, { tags: texts, rating: number, reviewCount: number, photo: text, yearsOfExperience: number }),
    ).toEqual({
      tags: ["sea", "tide"],
      rating: 4.5,
      reviewCount: 120,
      photo: "https://example.com/p.jpg",
      yearsOfExperience: 5,
    });
  });

  test("a label with two values is missing", () => {
    expect(
      extract(renderPage("Kits", "<p>Weight: 2 kg</p><p>Weight: 3 kg</p>"), z.object({ weight: number })),
    ).toMatchObject({ ok: true, data: {}, missing: ["/weight"] });
  });

  test("a script shell with embedded state", () => {
    const html =
      '<div id="__next"></div><script src="/app.js"></script><script id="__NEXT_DATA__" type="application/json">{"props":{"pageProps":{"product":{"title":"Kettle","price":{"amount":12.5}}}}}</script>';
    expect(extractFields(html, { name: z.string(), price: z.number() })).toEqual({ name: "Kettle", price: 12.5 });
  });
});

describe("records", () => {
  const PLANS = z.object({ tiers: z.array(z.object({ plan: text, monthlyPrice: number, seats: number, sso: flag })) });
  test.each([
    [
      "cards",
      [
        ["Solo", "$9", 1, "No"],
        ["Team", "$29", 10, "Yes"],
      ]
        .map(
          ([name, price, seats, sso]) =>
            `<div class="plan"><h3>${name}</h3><p class="price">${price}<small>/month</small></p><ul><li>${seats} users</li><li>SSO: ${sso}</li></ul></div>`,
        )
        .join(""),
    ],
    [
      "columns",
      "<table><tr><th><th>Solo<th>Team<tr><th>Price<td>$9/mo<td>$29/mo<tr><th>Users<td>1<td>10<tr><th>SSO<td>✗<td>✓</table>",
    ],
    [
      "rows",
      "<table><tr><th>Plan<th>Price per month<th>Seats<th>SSO<tr><td>Solo<td>$9<td>1<td>No<tr><td>Team<td>$29<td>10<td>Yes</table>",
    ],
  ])("pricing as %s", (_, content) => {
    expect(extract(renderPage("Pricing", content), PLANS).data).toEqual({
      tiers: [
        { plan: "Solo", monthlyPrice: 9, seats: 1, sso: false },
        { plan: "Team", monthlyPrice: 29, seats: 10, sso: true },
      ],
    });
  });

  test("a job board", () => {
    const jobs = ["Pilot", "Cook", "Rigger"].map((position, i) => ({
      position,
      link: `https://example.com/j/${i}`,
      company: `Firm ${position}`,
      location: `Port ${position}`,
      posted: `2025-03-0${i + 1}`,
    }));
    const cards = jobs.map(
      (job) =>
        `<li class="job"><h3><a href="${job.link.slice(19)}">${job.position}</a></h3><span class="job-company">${job.company}</span><span class="job__location">${job.location}</span><time datetime="${job.posted}">recently</time></li>`,
    );
    expect(
      extract(
        renderPage("Jobs", `<ul>${cards.join("")}</ul>`),
        z.array(z.object({ position: text, link: z.url(), company: text, location: text, posted: date })),
      ).data,
    ).toEqual(jobs);
  });

  test("related products are not reviews, and a record without a required field is named", () => {
    expect(
      extractFields(renderPage("Kettle", RELATED), {
        reviews: z.array(z.object({ title: text, rating: number })).optional(),
      }),
    ).toEqual({});
    const html = renderPage("Fares", "<table><tr><th>Day<th>Fare<tr><td>Monday<td>2.50<tr><td>Sunday<td>–</table>");
    expect(extract(html, z.array(z.object({ day: z.string(), fare: z.number() })))).toMatchObject({
      failure: { code: "schema_unsatisfied", fields: ["/1/fare"] },
      data: [{ day: "Monday", fare: 2.5 }, { day: "Sunday" }],
    });
  });
});

test.each([
  ["de", "1.299,00 €", 1299],
  ["de", "1.299 €", 1299],
  ["de", "1,299", 1.299],
  ["en", "1,299", 1299],
  ["de-CH", "12'500", 12_500],
  ["fr", "1 299,5", 1299.5],
  ["en-IN", "Rs.1,29,999", 129_999],
  ["", "$1,299", 1299],
  ["", "1.299", undefined],
  ["", "1,299 €", undefined],
  ["en", "3–5", undefined],
  ["en", "$1.2 million", 1_200_000],
])("in the language %j, %s is %s", (lang, written, expected) => {
  expect(extractFields(renderPage("Fund", `<p>Budget: ${written}</p>`, lang), { budget: number }).budget).toBe(
    expected,
  );
});

test.each([
  ["en-US", "2025-03-04"],
  ["en-GB", "2025-04-03"],
  ["en", undefined],
])("in %s, 03/04/2025 is %s", (lang, expected) => {
  expect(extractFields(renderPage("Fund", "<p>Audit: 03/04/2025</p>", lang), { audit: date }).audit).toBe(expected);
});

describe("schemas", () => {
  const html = renderPage("Fund", "<p>Budget: 12</p><p>Audit: 2025-03-04</p>");
  test.each([
    z.object({ budget: z.int(), audit: z.date(), owner: z.string().nullable() }),
    v.object({ budget: v.number(), audit: v.date(), owner: v.nullable(v.string()) }),
  ])("Standard Schema %#", (schema) => {
    expect(extract(html, schema)).toMatchObject({
      data: { budget: 12, audit: new Date("2025-03-04"), owner: null },
      missing: ["/owner"],
    });
  });

  test("a value that fails a keyword or a refinement is missing", () => {
    for (const budget of [z.number().max(5), z.number().refine((value) => value < 5)]) {
      expect(extract(html, z.object({ budget: budget.optional() }))).toMatchObject({ ok: true, missing: ["/budget"] });
      expect(extract(html, z.object({ budget })).failure.fields).toEqual(["/budget"]);
    }
  });

  test.each([
    [{ properties: { a: { not: {} } } }, '/properties/a: the keyword "not"'],
    [{ properties: { a: { $ref: "#" } } }, "recursive"],
    [{ properties: { a: { format: "ipv4" } } }, '"format"'],
    [{ type: "string" }, '"object" or "array"'],
    [z.object({ a: z.bigint() }), '"bigint"'],
    ["{", "JSON"],
  ])("unsupported schema %#", (schema, message) => {
    expect(extract(html, schema).failure).toMatchObject({
      code: "invalid_arguments",
      message: expect.stringContaining(message),
    });
  });
});

test("a grid that is split into rows is one list of records", () => {
  const names = ["Pile bracket", "Solar lid", "Whip antenna", "Shore station", "Painted staff", "Battery pack"];
  const cards = names.map(
    (name, i) => `<div class="card${i % 2 ? " on-sale" : ""}"><a href="/p/${i}"><img src="/${i}.jpg"></a>
    <div class="badge">New</div><div class="card-title">${name}</div><div class="price">£${i + 1}0.50</div></div>`,
  );
  const rows = [0, 2, 4].map((i) => `<div class="row">${cards[i]}${cards[i + 1]}</div>`).join("");
  const schema = z.array(z.object({ name: z.string(), price: z.number() }));
  expect(extractFromHtml(`<title>Fittings</title><main><h1>Fittings</h1>${rows}</main>`, schema).data).toEqual(
    names.map((name, i) => ({ name, price: 10.5 + 10 * i })),
  );
});

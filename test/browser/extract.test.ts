import { describe, expect, it } from "vitest";
import * as z from "zod";
import { createLocalClient } from "../support/client.js";
import { serveRoutes } from "../support/server.js";
import { buildAppShell, createSharedBackend } from "./support.js";

const browser = createSharedBackend();

describe("extract in a browser", { timeout: 60_000 }, () => {
  it("reads the variant that an action selected, and not the stale markup", async () => {
    const markup = {
      "@type": "Product",
      name: "Kettle",
      sku: "KT-100",
      offers: { price: "24.90", priceCurrency: "USD" },
    };
    const html = `<script type="application/ld+json">${JSON.stringify(markup)}</script><h1>Kettle</h1>
      <p class="price" id="price">$24.90</p><p>SKU: <span id="code">KT-100</span></p><button>Add to cart</button>
      <select onchange="price.textContent = '$39.90'; code.textContent = 'KT-200'"><option>Small<option>Large</select>`;
    const { origin } = await serveRoutes({ "/": buildAppShell("", html) });
    const occam = createLocalClient({ browser });
    const actions = [{ type: "select", selector: "select", value: "Large" }];
    const result = await occam.extract(origin, z.object({ price: z.number(), sku: z.string() }), { actions });
    expect(result).toMatchObject({ data: { price: 39.9, sku: "KT-200" }, stepsRun: 1 });
    expect((await occam.verify(result)).verdict).toBe("verified");
  });

  it("collects the records of a load-more button, with a session", async () => {
    const renderCards = (...ids) =>
      ids.map((id) => `<li><a href="/p/${id}"><h3>Steel kettle ${id}</h3></a><span>$${id}.50</span></li>`).join("");
    const html = `<h1>Kettles</h1><ul id="list">${renderCards(1, 2, 3)}</ul><button id="more">Load more</button>`;
    const script = `more.onclick = async () => { list.innerHTML += await (await fetch("/more")).text(); more.remove(); };`;
    const { origin, host } = await serveRoutes({
      "/": buildAppShell(script, html),
      "/more": ({ headers }, response) => response.end(headers.cookie === "sid=1" ? renderCards(4, 5) : ""),
    });
    const options = { paginationLimit: 3, session: { hosts: [host], headers: { cookie: "sid=1" } } };
    const result = await createLocalClient({ browser }).extract(
      origin,
      z.array(z.object({ price: z.number() })),
      options,
    );
    expect(result.data.map(({ price }) => price)).toEqual([1.5, 2.5, 3.5, 4.5, 5.5]);
    expect(result.partial).toBeUndefined();
  });
});

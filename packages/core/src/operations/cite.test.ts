import { describe, expect, test } from "vitest";
import { verify as verifyWithWebCrypto } from "../../../../examples/verify-webcrypto.mjs";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { createOccam } from "../client.js";
import { cite } from "./cite.js";

const occam = createOccam({ allowPrivateUrls: true });
const CONTENT = `<h2>Fares</h2>
<p>The skipper’s rule is “no&nbsp;dogs” — <strong>ever</strong>, says <a href="/a_(b)">the notice</a> at the café.</p>
<p>It is unsafe to stand, and you can't smoke. A single costs 1.50, or 2*3 tokens; set <code>max_fare</code> first.</p>
<ul><li>Adults pay in full</li><li>Children pay half</li><li><h3>Groups</h3><a href="/g"><img src="/g.png" alt="A crowd"> book ahead</a></li></ul>
<table><tr><th>Day</th><th>Fare</th></tr><tr><td>Monday</td><td>Two pounds</td></tr></table>
<pre><code class="language-js">const fare = base * 2;
show(\`**fare**\`);</code></pre>
<p>渡し船は毎時出発します。</p>`;

async function transcodeFixture(options = { jsonBlocks: true }) {
  const { origin } = await serveRoutes({ "/": createArticle(CONTENT) });
  return occam.transcode(`${origin}/?a=1&b=<é>`, options);
}

describe("cite", () => {
  test.each([
    ["  The ferry\n leaves the  north quay ", "The ferry leaves the north quay"],
    [`skipper's rule is "no dogs" - ever`, /^skipper’s rule is “no\sdogs” — ever$/],
    ["**ever**, says [the notice](https://a.test/a_(b)) at", "ever, says the notice at"],
    ["ever**, says", "ever, says"],
    ["“Bicycles travel free”", "Bicycles travel free"],
    ["at the cafe\u0301", "at the café"],
    ["2\\*3 tokens; set `max_fare`", "2*3 tokens; set max_fare"],
    ["## Fares", "Fares"],
    ["- Adults pay in full\n- Children pay", "Adults pay in full\nChildren pay"],
    ["| Monday | Two pounds |", /^Monday.+Two pounds$/],
    ["```js\nconst fare = base * 2;\n```", "const fare = base * 2;"],
    ["毎時出発", "毎時出発"],
  ])("finds %j and returns a citation that verifies with the public key", async (quote, words) => {
    const citation = JSON.parse(JSON.stringify(cite(await transcodeFixture(), quote)));
    expect(citation.quote).toEqual(typeof words === "string" ? words : expect.stringMatching(words));
    const { publicKey } = await occam.publicKey();
    expect((await createOccam({ home: createTempDirectory() }).verify(citation, { publicKey })).verdict).toBe(
      "citation_verified",
    );
    expect(await verifyWithWebCrypto(citation, publicKey)).toBe(true);
  });

  test("finds each block by its Markdown", async () => {
    const page = await transcodeFixture();
    for (const quote of [page.markdown, ...page.markdown.split("\n\n")]) expect(cite(page, quote).ok, quote).toBe(true);
  });

  test("returns quote_not_found for text that is not on the page", async () => {
    const page = await transcodeFixture();
    for (const quote of ["thirty minutes", "safe to stand", "you can", "costs 1", "50, or", "23 tokens", "~~", '""']) {
      expect(cite(page, quote), quote).toMatchObject({ ok: false, failure: { code: "quote_not_found" } });
    }
  });

  test("creates a text fragment link, as a range if the quote spans blocks", async () => {
    const page = await transcodeFixture();
    expect(cite(page, "free, but").link).toBe(`${page.url.finalUrl}#:~:text=free%2C%20but`);
    expect(cite(page, "in full Children").link).toBe(`${page.url.finalUrl}#:~:text=in%20full,Children`);
  });

  test.each([
    [
      '<p>The pier was rebuilt<sup><a href="#fn1">[1]</a></sup> after the storm.</p><ol class="footnotes"><li id="fn1">Harbour records.</li></ol>',
      "The pier was rebuilt,after the storm.",
    ],
    ['<p>Press the <img src="/b.png" alt="red"> button to call the crew.</p>', "Press the,button to call the crew."],
    ["<p>The captain said <q>hold the rail</q> and left.</p>", "The captain said,and left."],
    [
      "<p>The sign reads <ruby>東京<rt>とうきょう</rt></ruby> above the gate.</p>",
      "The sign reads 東京,above the gate.",
    ],
    [
      "<p>The fare is <math><msup><mi>x</mi><mn>2</mn></msup></math> coins per crossing.</p>",
      "The fare is,coins per crossing.",
    ],
  ])("ends a link's terms at text that the browser renders differently in %s", async (html, terms) => {
    const page = await occam.transcode((await serveRoutes({ "/": createArticle(html) })).origin, { jsonBlocks: true });
    const citation = cite(page, page.blocks.find(({ text }) => text.startsWith(terms.slice(0, 9))).text);
    expect(decodeURIComponent(citation.link.split("text=")[1])).toBe(terms);
    expect((await occam.verify(citation)).verdict).toBe("citation_verified");
  });

  test("extends a link's term to word boundaries in a script without spaces", async () => {
    const citation = cite(await transcodeFixture(), "時出発");
    expect(decodeURIComponent(citation.link)).toMatch(/text=毎時出発$/);
    expect((await occam.verify(citation)).verdict).toBe("citation_verified");
  });

  test("does not join blocks across text that focusQuery omitted", async () => {
    const page = await transcodeFixture({ jsonBlocks: true, focusQuery: "bicycles skipper", fitMarkdown: true });
    const { gaps } = page.receipt.fieldManifest;
    const [before, after] = [gaps[0] - 1, gaps[0]].map((index) => cite(page, page.blocks[index].text));
    const quote = `${before.quote}\n${after.quote}`;
    expect(cite(page, quote).failure.code).toBe("quote_not_found");
    const { blockIndex, text, sourceSelector, leaf, proof } = after;
    const spliced = { ...before, quote, continuation: [{ blockIndex, text, sourceSelector, leaf, proof }] };
    expect((await occam.verify(before)).verdict).toBe("citation_verified");
    expect((await occam.verify(spliced)).verdict).toBe("citation_invalid");
    expect(await verifyWithWebCrypto(spliced, (await occam.publicKey()).publicKey)).toBe(false);
  });

  test("rejects a page without blocks, a failure, an empty quote and modified blocks", async () => {
    const page = await transcodeFixture();
    for (const other of [await transcodeFixture({}), { ok: false }, null]) {
      expect(cite(other, "ferry").failure.message).toContain("jsonBlocks");
    }
    expect(cite(page, " ").failure.code).toBe("invalid_arguments");
    page.blocks[2].text = "Crossings are free.";
    expect(cite(page, "Crossings are free.").failure.code).toBe("invalid_receipt");
  });

  test("returns a citation that fails verification once modified", async () => {
    const page = await transcodeFixture();
    const citation = cite(page, "twenty minutes");
    const { publicKey } = await occam.publicKey();
    const { blockIndex, text, sourceSelector, leaf, proof } = cite(page, "Fares");
    const distant = { quote: "market days. Fares", continuation: [{ blockIndex, text, sourceSelector, leaf, proof }] };
    const edits = [{ quote: "thirty minutes" }, { quote: "![never](x) twenty minutes" }, { text: `${citation.text}!` }];
    for (const edit of [...edits, distant, { blockIndex: 0 }, { link: "https://a.test/" }]) {
      expect((await occam.verify({ ...citation, ...edit })).verdict).toBe("citation_invalid");
    }
    for (const edit of [...edits, distant])
      expect(await verifyWithWebCrypto({ ...citation, ...edit }, publicKey)).toBe(false);
  });
});

test("the WebCrypto example verifies an extraction receipt and a negative receipt", async () => {
  const page = await transcodeFixture();
  const { publicKey } = await occam.publicKey();
  const forged = { ...page, receipt: { signed: { ...page.receipt.signed, tokens: 1 } } };
  expect(await verifyWithWebCrypto(page, publicKey)).toBe(true);
  expect(await verifyWithWebCrypto(await occam.transcode((await serveRoutes({})).origin), publicKey)).toBe(true);
  expect(await verifyWithWebCrypto({ ...page, markdown: "other" }, publicKey)).toBe(false);
  expect(await verifyWithWebCrypto(forged, publicKey)).toBe(false);
});

describe("claimCheck", () => {
  test("returns a passage that contradicts the claim, with its proof and the verdict not_evaluated", async () => {
    const { origin } = await serveRoutes({ "/": createArticle(CONTENT) });
    const result = await occam.claimCheck(origin, "The last winter crossing is at nine", { maxMatches: 0 });
    expect(result).toMatchObject({ found: true, verdict: "not_evaluated", receipt: { leafSetComplete: true } });
    expect(result.matches).toEqual([expect.objectContaining({ text: expect.stringContaining("is at six") })]);
    expect((await occam.verify(result)).verdict).toBe("citation_verified");
    expect((await occam.verify(result, { mode: "live" })).verdict).toBe("verified");
  });

  test("distinguishes a page with no match from a failed request", async () => {
    const { origin } = await serveRoutes({ "/": createArticle() });
    const claim = "Volcanoes erupt molten basalt";
    expect(await occam.claimCheck(origin, claim)).toMatchObject({ ok: true, found: false, proven: true, matches: [] });
    expect(await occam.claimCheck(`${origin}/gone`, claim)).toMatchObject({
      ok: false,
      claim,
      receipt: { kind: "negative" },
    });
    expect((await occam.claimCheck(origin, " ?")).failure.code).toBe("invalid_arguments");
  });
});

describe("datasetExport", () => {
  test("signs all rows, including failures, so that a modified, reordered or duplicated row is detected", async () => {
    const { origin } = await serveRoutes({ "/a": createArticle(), "/b": createArticle(CONTENT) });
    const dataset = await occam.datasetExport([`${origin}/a`, `${origin}/gone`, `${origin}/b`]);
    const { rows } = dataset;
    expect(dataset).toMatchObject({ status: "partial", successCount: 2, failureCount: 1, manifest: { rowCount: 3 } });
    expect(rows[0].contentHash).toBe((await occam.transcode(`${origin}/a`)).receipt.contentHash);
    expect(rows[1]).toMatchObject({ ok: false, failureCode: "http_404", receipt: { kind: "negative" } });
    expect(await occam.verify(dataset)).toMatchObject({ verdict: "verified", mode: "manifest" });

    const edits = [{ ok: false }, { receipt: rows[2].receipt }].map((edit) => rows.with(0, { ...rows[0], ...edit }));
    for (const changed of [rows.toReversed(), [...rows, rows[2]], ...edits]) {
      expect((await occam.verify({ ...dataset, rows: changed })).verdict).toBe("content_mismatch");
    }
    const manifest = { ...dataset.manifest, rowCount: 4 };
    expect((await occam.verify({ ...dataset, manifest })).verdict).toBe("signature_invalid");
  });

  test("returns ok even if every request failed", async () => {
    const dataset = await occam.datasetExport(["not a url"]);
    expect(dataset).toMatchObject({ ok: true, status: "no_content", rows: [{ failureCode: "invalid_url" }] });
  });
});

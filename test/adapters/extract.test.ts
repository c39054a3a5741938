import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { createExtractionModel as fromAiSdk } from "@occam/ai-sdk";
import { createToolbox } from "@occam/core/tools";
import { createExtractionModel as fromLangChain } from "@occam/langchain";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { createLocalClient } from "../support/client.js";
import { makeOdf, makeSheetRows, makeXlsx } from "../support/office.js";
import { createArticle } from "../support/pages.js";
import { createRows, drawGrid, makePdf } from "../support/pdf.js";
import { serveRoutes } from "../support/server.js";
import { createTempDirectory } from "../support/temp-directory.js";

const FARES = z.array(z.object({ route: z.string(), fare: z.number() }));
const renderFares = (rows, after = "") =>
  createArticle(
    `<table><tr><th>Route<th>Fare${rows.map(([route, fare]) => `<tr><td>${route}<td>${fare}`).join("")}</table>${after}`,
  );

test("extract joins pages, and its receipt covers the data", async () => {
  const { origin } = await serveRoutes({
    "/fares": renderFares(
      [
        ["North", 2],
        ["South", 3],
      ],
      '<nav class="pagination"><a rel="next" href="/fares?page=2">Next</a></nav>',
    ),
    "/fares?page=2": renderFares([
      ["East", 4],
      ["West", 5],
    ]),
  });
  const occam = createLocalClient();
  expect((await occam.extract(`${origin}/fares`, FARES)).partial).toMatchObject([{ reason: "next_page" }]);
  const result = await occam.extract(`${origin}/fares`, FARES, { paginationLimit: 2 });
  expect(result.data.map(({ fare }) => fare)).toEqual([2, 3, 4, 5]);
  expect(result.evidence["/2/fare"]).toMatchObject({ source: "table", text: "4", url: `${origin}/fares?page=2` });
  expect((await occam.verify(result)).verdict).toBe("verified");
  result.data[0].fare = 1;
  expect((await occam.verify(result)).verdict).toBe("content_mismatch");
});

test("an unsupported keyword is rejected before any request", async () => {
  const listener = vi.fn();
  const { origin } = await serveRoutes(listener);
  expect((await createLocalClient().extract(origin, { if: {} })).failure.message).toContain('"if"');
  expect(listener).not.toHaveBeenCalled();
});

test("extract reads the tables of a PDF and a CSV file", async () => {
  const rows = [
    ["Route", "Fare"],
    ["North", "2.50"],
    ["South", "3.00"],
  ];
  const [xs, ys] = [
    [70, 200, 330],
    [100, 120, 140, 160],
  ];
  const occam = createLocalClient();
  const pdf = await occam.extract(
    makePdf([[...drawGrid(xs, ys), ...createRows(rows, [75, 205], [114, 134, 154])]]),
    FARES,
  );
  const csv = await occam.extract(Buffer.from(rows.join("\n")), FARES, { fileName: "fares.csv" });
  for (const { data } of [pdf, csv])
    expect(data).toEqual([
      { route: "North", fare: 2.5 },
      { route: "South", fare: 3 },
    ]);
  expect(pdf.evidence["/0/fare"].page).toBe(1);
});

test("the tool returns the data, and the command prints CSV in which no cell starts a formula", async () => {
  const html = renderFares([
    ["=SUM(A1)", -2],
    ["South", 3],
  ]);
  const schema = JSON.stringify(z.toJSONSchema(FARES));
  const { origin } = await serveRoutes({ "/": html });
  const { text } = await createToolbox({ client: createLocalClient() }).call("occam_extract", { url: origin, schema });
  expect(text).toContain('{"route":"South","fare":3}');
  const path = join(createTempDirectory(), "fares.html");
  writeFileSync(path, html);
  const program = join(import.meta.dirname, "../../packages/cli/dist/occam.js");
  const { stdout } = await promisify(execFile)(process.execPath, [
    program,
    "extract",
    path,
    "--schema",
    schema,
    "--format",
    "csv",
  ]);
  expect(stdout).toBe(`route,fare\n"'=SUM(A1)",-2\nSouth,3\n`);
});

describe("with a model", () => {
  const schema = z.object({ title: z.string(), crew: z.number(), skipper: z.string(), tonnage: z.number().optional() });
  const renderBoat = (name, crew, skipper) =>
    createArticle(
      `<p>She sails with ${crew} hands and 2 cats aboard.</p><p>Ask for <em class="person">${skipper}</em> at the quay.</p>`,
      name,
    );
  const ANSWER = JSON.stringify({ crew: 14, skipper: "ada moss", tonnage: 950 });
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const doGenerate = async () => ({
    content: [{ type: "text", text: ANSWER }],
    finishReason: { unified: "stop" },
    usage,
    warnings: [],
  });

  test.each([
    ["the AI SDK", () => fromAiSdk(new MockLanguageModelV3({ doGenerate }))],
    ["LangChain", () => fromLangChain(new FakeListChatModel({ responses: [ANSWER] }))],
  ])("of %s, an invented value is dropped, and the playbook replaces the model", async (_, createModel) => {
    const { origin } = await serveRoutes({
      "/1": renderBoat("The Heron", 14, "Ada Moss"),
      "/2": renderBoat("The Otter", 9, "Ben Reed"),
    });
    const occam = createLocalClient({ home: createTempDirectory() });
    const model = vi.fn(createModel());
    const result = await occam.extract(`${origin}/1`, schema, { model });
    expect(result).toMatchObject({
      data: { title: "The Heron", crew: 14, skipper: "Ada Moss" },
      missing: ["/tonnage"],
    });
    const [[request]] = model.mock.calls;
    expect(Object.keys(request.schema.properties)).toEqual(["crew", "skipper", "tonnage"]);
    expect(request.prompt).toMatch(/<(untrusted-page-\w+)>\n.*14 hands.*<\/\1>$/s);
    expect(await occam.savePlaybook(`${origin}/1`, result.playbook)).toMatchObject({ ok: true });
    expect((await occam.extract(`${origin}/2`, schema)).data).toEqual({
      title: "The Otter",
      crew: 9,
      skipper: "Ben Reed",
    });
  });
});

test("crawl and transcodeMany add data to the pages that satisfy the schema", async () => {
  const { origin } = await serveRoutes({
    "/": createArticle('<p>See <a href="/fares">the fares</a>.</p>'),
    "/fares": renderFares([
      ["North", 2],
      ["South", 3],
    ]),
  });
  const occam = createLocalClient({ hostThrottleMs: 0 });
  for (const results of [
    occam.crawl(origin, { schema: FARES }),
    occam.transcodeMany([origin, `${origin}/fares`], { schema: FARES, concurrency: 1 }),
  ]) {
    const [home, fares] = await Array.fromAsync(results);
    expect([home.ok, home.data, home.missing]).toEqual([true, undefined, [""]]);
    expect(fares.data).toHaveLength(2);
    expect((await occam.verify(fares)).verdict).toBe("verified");
  }
});

test("extract keeps a last page's only record, and records with equal values, but not a repeated one", async () => {
  const renderCards = (ids, next = "") =>
    `<!doctype html><html lang="en"><title>Kettles</title><nav><ul><li><a href="/">Home</a></ul></nav><main><h1>Kettles</h1>
    <ul>${ids.map((id) => `<li class="card"><a href="/p/${id}"><h3>Steel kettle ${id}</h3></a><span>$12.50</span>`).join("")}</ul>
    ${next && `<a rel="next" href="${next}">Next</a>`}</main>`;
  const { origin } = await serveRoutes({
    "/": renderCards([1, 2, 3], "/?page=2"),
    "/?page=2": renderCards([1, 4, 5], "/?page=3"),
    "/?page=3": renderCards([6]),
  });
  const result = await createLocalClient().extract(origin, z.array(z.object({ price: z.number() })), {
    paginationLimit: 5,
  });
  expect(result.data).toEqual(Array(6).fill({ price: 12.5 }));
  expect(result.partial).toBeUndefined();
});

test("extract sends a session with every page", async () => {
  const { origin, host } = await serveRoutes(({ url, headers }, response) => {
    const body =
      url === "/"
        ? renderFares([["North", "4"]], '<a rel="next" href="/?page=2">Next</a>')
        : renderFares([["South", "6"]]);
    response.writeHead(headers.cookie === "sid=1" ? 200 : 401, { "content-type": "text/html" }).end(body);
  });
  const occam = createLocalClient();
  expect((await occam.extract(origin, FARES)).failure.code).toBe("http_401");
  const session = { hosts: [host], headers: { cookie: "sid=1" } };
  const { data } = await occam.extract(origin, FARES, { session, paginationLimit: 2 });
  expect(data.map(({ fare }) => fare)).toEqual([4, 6]);
});

describe("extract of a spreadsheet", () => {
  const extractData = async (bytes, schema) => (await createLocalClient().extract(bytes, schema)).data;

  test.each([
    ["General", 1.299, z.number(), 1.299],
    ["General", 1e-7, z.number(), 1e-7],
    ["0.00E+00", 12_300, z.number(), 12_300],
    ["#,##0", 1250, z.number(), 1250],
    ["#,##0;(#,##0)", -1250, z.number(), -1250],
    ["$#,##0.00;($#,##0.00)", -5, z.number(), -5],
    ["dd/mm/yyyy", 45_355, z.iso.date(), "2024-03-04"],
    ["m/d/yy", 45_355, z.iso.date(), "2024-03-04"],
    ["d-mmm-yy", 45_355, z.iso.date(), "2024-03-04"],
    ["dd/mm/yyyy", 45_355, z.string(), "04/03/2024"],
  ])("reads a cell with the format %s and the value %d", async (format, stored, type, expected) => {
    const styles = `<numFmts><numFmt numFmtId="164" formatCode="${format}"/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs>`;
    const rows = [
      ["Route", "Entry"],
      ["North", `<c s="1"><v>${stored}</v></c>`],
    ];
    const bytes = makeXlsx({ Fares: makeSheetRows(rows) }, { styles });
    expect(await extractData(bytes, z.array(z.object({ entry: type })))).toEqual([{ entry: expected }]);
  });

  test("reads three decimals in a CSV file with decimal commas", async () => {
    const bytes = Buffer.from("Route;Fare\nNorth;1,299\nSouth;2,5\n");
    expect((await extractData(bytes, FARES)).map(({ fare }) => fare)).toEqual([1.299, 2.5]);
  });

  test("reads the stored date of an ODS cell", async () => {
    const renderRow = (label, text, attribute = "") =>
      `<table:table-row><table:table-cell><text:p>${label}</text:p></table:table-cell><table:table-cell ${attribute}><text:p>${text}</text:p></table:table-cell></table:table-row>`;
    const rows = renderRow("Route", "Opened") + renderRow("North", "04/03/24", 'office:date-value="2024-03-04"');
    const bytes = makeOdf("spreadsheet", `<table:table table:name="Routes">${rows}</table:table>`);
    expect(await extractData(bytes, z.array(z.object({ opened: z.iso.date() })))).toEqual([{ opened: "2024-03-04" }]);
  });

  test("gives an array the sheet with its name, and a root array all sheets with equal headers", async () => {
    const makeSheet = (route, fare) =>
      makeSheetRows([
        ["Route", "Fare"],
        [route, fare],
      ]);
    const bytes = makeXlsx({ Summer: makeSheet("North", 4), Winter: makeSheet("South", 6) });
    const [north, south] = [
      { route: "North", fare: 4 },
      { route: "South", fare: 6 },
    ];
    expect(await extractData(bytes, z.object({ summer: FARES, winter: FARES }))).toEqual({
      summer: [north],
      winter: [south],
    });
    expect(await extractData(bytes, FARES)).toEqual([north, south]);
  });
});

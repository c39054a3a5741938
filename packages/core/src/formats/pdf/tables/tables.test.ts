import { describe, expect, it } from "vitest";
import {
  createColumn,
  createRows,
  drawGrid,
  drawLine,
  makePdf,
  type PdfPage,
} from "../../../../../../test/support/pdf.js";
import { joinBlocks } from "../../../block.js";
import { convertPdf } from "../convert-pdf.js";

const convertPages = async (pages: PdfPage[], options = {}) =>
  (await convertPdf({ body: makePdf(pages, options) }, {})).blocks;
const readTables = async (pages: PdfPage[], options = {}) =>
  (await convertPages(pages, options)).flatMap(({ table }) => (table ? [[table.headers, ...table.rows]] : []));
const unwrapCells = (rows: string[][]) => rows.map((row) => row.map((cell) => cell.replaceAll("\n", " ")));
const XS = [60, 200, 400];
const HEADER = ["Route", "Bicycles", "Fare"];
const WRAPPED_ROWS = [
  HEADER,
  ["North quay to\nthe old harbour", "Carried in summer, but\nnot in winter", "4.50"],
  ["South quay", "Never carried", "3.20"],
  ["West pier", "Carried when the deck is\nless than half full", "6.00"],
];
const WRAPPED_TEXT = createRows(WRAPPED_ROWS, XS, [150, 170, 204, 224]);

describe("PDF tables", () => {
  it.each([
    ["a grid", drawGrid([55, 195, 395, 450], [138, 157, 191, 211, 245])],
    ["horizontal rules", [138, 157, 245].map((y) => drawLine(55, y, 450, y))],
    ["no rules", []],
  ])("keeps a wrapped cell in its row, with %s", async (_, rules) => {
    expect(await readTables([[...WRAPPED_TEXT, ...rules]])).toEqual([unwrapCells(WRAPPED_ROWS)]);
  });

  it("keeps a wrapped cell in its row when rows have no padding", async () => {
    expect(await readTables([createRows(WRAPPED_ROWS, XS, [150, 164, 192, 206])])).toEqual([unwrapCells(WRAPPED_ROWS)]);
  });

  it("repeats a merged cell in each row and column that it covers", async () => {
    const text = createRows(
      [
        ["Port", "Tide", ""],
        ["", "High", "Low"],
        ["Hull", "7.5", "0.8"],
        ["Dover", "6.7", "0.9"],
      ],
      XS,
      [150, 170, 190, 210],
    );
    const rules = [
      ...drawGrid([55, 195, 450], [137, 177, 197, 217]),
      drawLine(195, 157, 450, 157),
      drawLine(395, 157, 395, 217),
    ];
    expect(await readTables([[...text, ...rules]])).toEqual([
      [
        ["Port", "Tide", "Tide"],
        ["Port", "High", "Low"],
        ["Hull", "7.5", "0.8"],
        ["Dover", "6.7", "0.9"],
      ],
    ]);
  });

  it("follows the structure tree where the layout is ambiguous", async () => {
    const texts = [
      ["Timetable", 60, 100],
      ["Port", 60, 150],
      ["Note", 200, 150],
      ["Hull", 60, 164],
      ["Closed", 200, 164],
      ["Humber", 60, 178],
      ["Sundays", 200, 178],
    ];
    const page = texts.map(([text, x, y], markedContentId) => ({ text, x, y, markedContentId }));
    const structure = [
      "Document",
      ["H2", 0],
      ["Table", ["TR", ["TH", 1], ["TH", 2]], ["TR", ["TD", 3, 5], ["TD", 4, 6]]],
    ];
    expect(joinBlocks(await convertPages([page], { structure }))).toBe(
      "## Timetable\n\n| Port | Note |\n| --- | --- |\n| Hull Humber | Closed Sundays |",
    );
  });

  const createFares = (first: number, header = [HEADER]) => {
    const rows = [...header, ...[0, 1, 2].map((index) => [`Quay ${first + index}`, "Yes", `${first + index}.50`])];
    const ys = rows.map((_, index) => 300 + 20 * index);
    return [...createRows(rows, XS, ys), ...drawGrid([55, 195, 395, 450], [287, ...ys.map((y) => y + 7)])];
  };

  it("joins a table across pages, with or without a repeated header", async () => {
    const label = { text: "Table 1 (continued)", y: 275 };
    const blocks = await convertPages([createFares(1), [label, ...createFares(4)], createFares(7, [])]);
    expect(blocks).toMatchObject([{ page: 1, endPage: 3, table: { headers: HEADER } }]);
    expect(blocks[0].table.rows.map(([route]) => route)).toEqual(
      Array.from({ length: 9 }, (_, index) => `Quay ${index + 1}`),
    );
  });

  it("does not join a table that has another header or its own caption", async () => {
    expect(await readTables([createFares(1), createFares(4, [["Pier", "Dogs", "Toll"]])])).toHaveLength(2);
    expect(
      await readTables([createFares(1), [{ text: "Table 2. Winter fares", y: 275 }, ...createFares(4)]]),
    ).toHaveLength(2);
  });

  it("does not take a bar chart for a table, and keeps its data labels", async () => {
    const ticks = [30, 20, 10, 0].flatMap((value, index) => [
      { text: String(value), x: value ? 60 : 66, y: 203 + 40 * index },
      drawLine(78, 200 + 40 * index, 400, 200 + 40 * index),
    ]);
    const bars = [27, 14, 22].flatMap((value, index) => [
      `${110 + 100 * index} 522 40 ${4 * value} re B`,
      { text: String(value), x: 122 + 100 * index, y: 316 - 4 * value },
      { text: `Quay ${"ABC"[index]}`, x: 110 + 100 * index, y: 336 },
    ]);
    const blocks = await convertPages([[...ticks, drawLine(80, 200, 80, 320), ...bars]]);
    expect(blocks.filter((block) => block.table)).toEqual([]);
    expect(joinBlocks(blocks).match(/\d+/g).sort()).toEqual(["14", "22", "27"]);
  });

  it("keeps a column of round numbers that fall in equal steps", async () => {
    const rows = [
      ["Speed", "Port", "Minutes"],
      ["30", "Hull", "10"],
      ["20", "Goole", "15"],
      ["10", "Selby", "30"],
      ["0", "York", "90"],
    ];
    const page = [
      ...createRows(rows, XS, [150, 170, 190, 210, 230]),
      ...drawGrid([55, 80 + 15, 395, 450], [137, 157, 177, 197, 217, 237]),
    ];
    expect(await readTables([page])).toEqual([rows]);
  });

  it("does not take a sidebar beside an abstract for a table", async () => {
    const abstract = Array.from(
      { length: 8 },
      (_, index) => `and the ferry crossed the river ${index} times before the tide turned`,
    );
    const sidebar = ["Received 3 May", "Accepted 9 June", "Edited by the crew", "Open access"];
    const blocks = await convertPages([
      [...createColumn(sidebar, { y: 169, size: 8 }), ...createColumn(abstract, { x: 200 })],
    ]);
    expect(blocks.at(-1)).toMatchObject({ type: "paragraph", text: abstract.join(" ") });
  });
});

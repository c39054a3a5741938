import { describe, expect, it } from "vitest";
import {
  convertBody,
  convertToTables,
  makeRelationships,
  makeSheetRows,
  makeXlsx,
} from "../../../../../../test/support/office.js";

async function formatCell(format: string | number, cell: string, properties = "") {
  const styles =
    typeof format === "number"
      ? `<cellXfs><xf/><xf numFmtId="${format}"/></cellXfs>`
      : `<numFmts><numFmt numFmtId="164" formatCode='${format}'/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs>`;
  const rows = [
    ["Key", "Value"],
    ["a", (cell.startsWith("<") ? cell : `<c><v>${cell}</v></c>`).replace("<c", '<c s="1"')],
  ];
  return (await convertToTables(makeXlsx({ Sheet: makeSheetRows(rows) }, { styles, properties })))[0][1][1];
}

describe("XLSX", () => {
  it.each([
    [0, "0.23019999999999999", "0.2302"],
    [0, "123456789012", "123456789012"],
    [9, "0.6229333", "62%"],
    [14, "45322", "2024-01-31"],
    [14, '<c t="d"><v>2024-01-31T00:00:00</v></c>', "2024-01-31"],
    [14, "1e12", "1000000000000"],
    [46, "1.5", "36:00:00"],
    ["dd/mm/yyyy", "45322", "31/01/2024"],
    ["#,##0.00\\ [$€-407]", "1234.5", "1,234.50 €"],
    ['_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "-5", "$(5.00)"],
    ["[$-407]0.0", "1.5", "1.5"],
    ["[$$-409]0.0", "1.5", "$1.5"],
    ["00000", "123", "00123"],
    ['0;0;0;0;"', "7", "7"],
    [";;;", "7", ""],
    [0, '<c t="b"><v>1</v></c>', "TRUE"],
    [0, '<c t="e"><v>#DIV/0!</v></c>', "#DIV/0!"],
    [0, "<c><f>A1*2</f><v>4</v></c>", "4"],
    [0, "<c><f>A1*2</f><v/></c>", "=A1*2"],
  ])("displays format %j of %s as %j", async (format, cell, expected) => {
    expect(await formatCell(format, cell)).toBe(expected);
  });

  it("applies the 1904 date system", async () => {
    expect(await formatCell(14, "43860", '<workbookPr date1904="1"/>')).toBe("2024-01-31");
  });

  it("omits hidden sheets, and keeps hidden rows and columns", async () => {
    const sheet = makeSheetRows([
      ["Port", "Fare"],
      ["Hull", 4],
    ]).replaceAll("<row>", '<row hidden="1">');
    const xlsx = makeXlsx({
      Fares: `<cols><col min="2" max="2" hidden="1"/></cols>${sheet}`,
      Empty: "",
      Hidden: makeSheetRows([["SECRET"]]),
    });
    expect(await convertBody(xlsx)).toMatchObject({
      markdown: "## Fares\n\n| Port | Fare |\n| --- | --- |\n| Hull | 4 |",
      warnings: ["hidden_content_omitted: 1 hidden sheet is not included"],
    });
  });

  it("reads shared strings, links and merged cells", async () => {
    const rows = [
      ["Port", "Fare", null],
      [null, "Adult", "Child"],
      ['<c t="s"><v>0</v></c>', 4, 2],
      [null, 5, 3],
    ];
    const merges = ["A1:A2", "B1:C1", "A3:A4"].map((range) => `<mergeCell ref="${range}"/>`).join("");
    const xlsx = makeXlsx(
      {
        Fares: `${makeSheetRows(rows)}<mergeCells>${merges}</mergeCells><hyperlinks><hyperlink ref="B3" r:id="a"/></hyperlinks>`,
      },
      {
        strings: "<si><r><t>Hull_x000D_</t></r><r><t>A|B</t></r><rPh><t>guide</t></rPh></si>",
        parts: { "xl/_rels/sheet0.xml.rels": makeRelationships(["a", "hyperlink", "https://a.example/"]) },
      },
    );
    expect((await convertBody(xlsx)).blocks[1].markdown.split("\n")).toEqual([
      "| Port | Fare / Adult | Fare / Child |",
      "| --- | --- | --- |",
      "| Hull<br>A\\|B | [4](https://a.example/) | 2 |",
      "| Hull<br>A\\|B | 5 | 3 |",
    ]);
  });

  it("gives the same table with a title, empty rows, a margin, a note and decimal commas", async () => {
    const rows = [
      [null, "Fares in 2024"],
      [],
      [null, "Port", "Fare"],
      [null, "Hull", "4,5"],
      [],
      [null, "Goole", 3],
      [],
      [null, "Source: the office"],
    ];
    const { blocks } = await convertBody(makeXlsx({ Fares: makeSheetRows(rows) }));
    expect(blocks).toMatchObject([
      { text: "Fares" },
      { text: "Fares in 2024" },
      {
        table: {
          caption: "Fares in 2024",
          headers: ["Port", "Fare"],
          rows: [
            ["Hull", "4.5"],
            ["Goole", "3"],
          ],
        },
      },
      { type: "paragraph", text: "Source: the office" },
    ]);
  });

  it("separates stacked tables", async () => {
    const first = [
      ["Port", "Fare"],
      ["Hull", "4"],
    ];
    const second = [
      ["Boat", "Seats", "Built"],
      ["Ada", "40", "1990"],
    ];
    expect(await convertToTables(makeXlsx({ Sheet: makeSheetRows([...first, [], ...second]) }))).toEqual([
      first,
      second,
    ]);
  });
});

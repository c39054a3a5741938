import { describe, expect, it } from "vitest";
import { convertBody, convertToMarkdown, makeOdf } from "../../../../../../test/support/office.js";

const makeStyle = (name: string, family: string, properties: string) =>
  `<style:style style:name="${name}" style:family="${family}"><style:${properties}/></style:style>`;
const makeCell = (text: string, attributes = "") =>
  `<table:table-cell ${attributes}><text:p>${text}</text:p></table:table-cell>`;
const makeRow = (cells: string, attributes = "") => `<table:table-row ${attributes}>${cells}</table:table-row>`;
const makeItem = (content: string) => `<text:list-item><text:p>${content}</text:p></text:list-item>`;

describe("OpenDocument", () => {
  it("converts headings, lists, links, notes and formulas of a text", async () => {
    const styles = `${makeStyle("T1", "text", 'text-properties fo:font-weight="bold"')}<text:list-style style:name="L1"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/></text:list-style>`;
    const body = `<text:h text:outline-level="2">Fares</text:h><text:list text:style-name="L1">${makeItem("One")}</text:list>
      <text:p><text:span text:style-name="T1">See</text:span><text:s/><text:a xlink:href="https://a.example/">this</text:a><text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Note</text:p></text:note-body></text:note> <draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame></text:p>
      <text:list text:style-name="L1" text:continue-numbering="true">${makeItem("Two")}</text:list>`;
    const parts = { "Object 1/content.xml": "<math><msup><mi>x</mi><mn>2</mn></msup></math>" };
    expect(await convertToMarkdown(makeOdf("text", body, styles, parts))).toBe(
      "## Fares\n\n1. One\n\n**See** [this](https://a.example/)[^1] $x^2$\n\n2. Two\n\n[^1]: Note",
    );
  });

  it("removes deletions, comments and hidden text", async () => {
    const body = `<text:tracked-changes><text:deletion><text:p>SECRET</text:p></text:deletion></text:tracked-changes>
      <text:section text:display="none"><text:p>SECRET</text:p></text:section>
      <text:p>Shown<text:span text:style-name="H">SECRET</text:span><office:annotation><text:p>SECRET</text:p></office:annotation></text:p>`;
    expect(
      await convertToMarkdown(makeOdf("text", body, makeStyle("H", "text", 'text-properties text:display="none"'))),
    ).toBe("Shown");
  });

  it("expands repeated cells of a sheet only if they have text, and omits hidden sheets", async () => {
    const emptyCells = '<table:table-cell table:number-columns-repeated="16000"/>';
    const rows =
      makeRow(makeCell("Port") + makeCell("Out") + makeCell("Back") + emptyCells) +
      makeRow(
        makeCell("Hull") + makeCell("50%", 'office:value="0.5" table:number-columns-repeated="2"'),
        'table:number-rows-repeated="2"',
      ) +
      makeRow(emptyCells, 'table:number-rows-repeated="1000000"');
    const body = `<table:table table:name="Load">${rows}</table:table><table:table table:style-name="H">${makeRow(makeCell("SECRET"))}</table:table>`;
    expect(
      await convertToMarkdown(
        makeOdf("spreadsheet", body, makeStyle("H", "table", 'table-properties table:display="false"')),
      ),
    ).toBe("## Load\n\n| Port | Out | Back |\n| --- | --- | --- |\n| Hull | 50% | 50% |\n| Hull | 50% | 50% |");
  });

  it("converts the visible slides of a presentation", async () => {
    const makeFrame = (type: string, text: string) =>
      `<draw:frame presentation:class="${type}"><draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame>`;
    const body = `<draw:page draw:style-name="H">${makeFrame("title", "SECRET")}</draw:page>
      <draw:page>${makeFrame("outline", "Body")}${makeFrame("title", "Times")}${makeFrame("footer", "Footer")}<presentation:notes>${makeFrame("notes", "Smile")}</presentation:notes></draw:page>`;
    const styles = makeStyle("H", "drawing-page", 'drawing-page-properties presentation:visibility="hidden"');
    const { markdown, blocks } = await convertBody(makeOdf("presentation", body, styles));
    expect([markdown, blocks[0].page]).toEqual(["## Times\n\nBody\n\n### Notes\n\nSmile", 2]);
  });
});

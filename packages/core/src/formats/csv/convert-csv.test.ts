import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { convertBody, convertToTables } from "../../../../../test/support/office.js";
import { createElement } from "../../html/tree.js";
import { detectFormat } from "../detect-format.js";
import { convertGeneratedHtml } from "../generated-html.js";

const CLEAN = 'port,fare,note\nKöln,1234.5,"a, b"\nHull,0.75,c\n';
const TABLE = [
  ["port", "fare", "note"],
  ["Köln", "1234.5", "a, b"],
  ["Hull", "0.75", "c"],
];
const CSV = { contentType: "text/csv" };

describe("CSV", () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      "semicolons and decimal commas": "port;fare;note\nKöln;1.234,5;a, b\nHull;0,75;c\n",
      "quoted decimal commas": 'port,fare,note\nKöln,"1234,5","a, b"\nHull,"0,75",c',
      tabs: "port\tfare\tnote\nKöln\t1234.5\ta, b\nHull\t0.75\tc",
      "a sep line": "sep=|\nport|fare|note\nKöln|1234.5|a, b\nHull|0.75|c",
      "spaces after commas": 'port, fare, note\nKöln, 1234.5, "a, b"\nHull, 0.75, c',
      "a title": `Fares,,\n,,\n${CLEAN}`,
      "a title and a date": `Fares\nExported,2024-01-31\n${CLEAN}`,
      "empty rows": CLEAN.replaceAll("\n", "\n,,\n\n"),
      CR: CLEAN.replaceAll("\n", "\r"),
      "UTF-16": Buffer.from(`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`, "utf16le"),
      "windows-1252": Buffer.from(CLEAN, "latin1"),
    }),
  )("gives the same table with %s", async (_name, body) => {
    expect(await convertToTables(body, CSV)).toEqual([TABLE]);
  });

  it("leaves an ambiguous number, and warns", async () => {
    const { markdown, warnings } = await convertBody("port;fare\nHull;1,234\n", {}, CSV);
    expect(markdown).toContain("| 1,234 |");
    expect(warnings).toEqual([expect.stringMatching(/^ambiguous_number: "1,234" in row 2/)]);
  });

  it.each([
    ["Hull,4\nGoole,5", ["", ""]],
    ["Ann,yes\nBo,yes\nCy,yes", ["", ""]],
    ["Port,2023,2024\nHull,4,5", ["Port", "2023", "2024"]],
    [",fare\nHull,4\nGoole,5\nYork,6", ["", "fare"]],
    ["a,b\n1,2,3", ["a", "b", ""]],
    [",Out,,Back,\nPort,am,pm,am,pm\nHull,1,2,3,4", ["Port", "Out / am", "Out / pm", "Back / am", "Back / pm"]],
  ])("finds the header of %j", async (body, expected) => {
    expect((await convertToTables(body, CSV))[0][0]).toEqual(expected);
  });

  it("returns the source if a quote is not closed", async () => {
    expect(await convertBody('a,b\n"1,2\n3,4', {}, CSV)).toMatchObject({
      blocks: [{ type: "code", text: 'a,b\n"1,2\n3,4' }],
      warnings: [expect.stringMatching(/^csv_malformed: a quote in row 2/)],
    });
  });

  it.each([
    [CLEAN, "application/octet-stream", "csv"],
    [CLEAN, "text/html", "csv"],
    [CLEAN, "application/vnd.ms-excel", "csv"],
    ["Well, yes\nNo, thanks\nFine, then", "text/plain", "text"],
    ["12:00:01,5 up\n12:00:02,7 down\n12:00:03,1 up", "text/plain", "text"],
    ["a();\nb();\nc();", "text/plain", "text"],
    ["\tone\n\ttwo\n\tthree", "text/plain", "text"],
    ["<!doctype html><p>Sign in", "text/csv", "html"],
  ])("detects %j sent as %s as %s", (body, contentType, kind) => {
    expect(detectFormat({ body: Buffer.from(body), contentType }).kind).toBe(kind);
  });

  it("escapes a cell as an HTML table does", async () => {
    const token = fc.constantFrom(..."a1|*_`[]()<>&;#~$!\\", "a a", "http://a.example/");
    const assertSameMarkdown = async (text: string) => {
      const rows = [
        ["th", "h", "i"],
        ["td", text, "b"],
      ].map(([tag, ...cells]) =>
        createElement(
          "tr",
          cells.map((cell) => createElement(tag, [cell])),
        ),
      );
      const [expected] = convertGeneratedHtml([createElement("table", rows)], {});
      expect((await convertBody(`h,i\n"${text}",b`, {}, CSV)).blocks).toEqual([expected]);
    };
    // In HTML, these delimiters can start a formula.
    const cellText = fc
      .string({ unit: token, minLength: 1, maxLength: 8 })
      .filter((text) => !/\\[([]|\$.*\$/.test(text));
    await fc.assert(fc.asyncProperty(cellText, assertSameMarkdown), { seed: 1, numRuns: 300 });
  });
});

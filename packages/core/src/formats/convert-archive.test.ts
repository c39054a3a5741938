import * as fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  convertBody,
  makeDocx,
  makeOdf,
  makeParagraph,
  makeSheetRows,
  makeXlsx,
  makeZip,
} from "../../../../test/support/office.js";
import { createArticle } from "../../../../test/support/pages.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { createOccam } from "../client.js";
import { OccamError } from "../failure.js";

const DOCX = makeDocx(makeParagraph("The ferry leaves at six."));
const DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

const makeCompoundFile = (streamName: string) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(504), Buffer.from(`${streamName}\0`, "utf16le")]);

/** Changes the central directory's record of `word/document.xml`. */
function patchRecord(archive: Buffer, fieldOffset: number, value: number): Buffer {
  const patched = Buffer.from(archive);
  patched.writeUInt32LE(value, patched.lastIndexOf("word/document.xml") - 46 + fieldOffset);
  return patched;
}

function createClient() {
  const client = createOccam({ home: createTempDirectory(), allowPrivateUrls: true, workers: 1 });
  onTestFinished(() => client.close());
  return client;
}

describe("an office file", () => {
  it.each([{}, { contentType: "text/html" }, { contentType: "application/pdf", fileName: "a.xlsx" }])(
    "is recognised by its content with %j",
    async (source) => {
      expect(await convertBody(Buffer.concat([DOCX, Buffer.from("\n")]), {}, source)).toMatchObject({
        mediaType: DOCX_TYPE,
        markdown: "The ferry leaves at six.",
      });
    },
  );

  it("is crawled, budgeted and signed like a page", async () => {
    const rows = [["Port", "Fare"], ...Array.from({ length: 500 }, (_, i) => [`Port ${i}`, i])];
    const { origin } = await serveRoutes({
      "/": {
        body: createArticle().replace(
          "</p>",
          '<a href="a.docx">Times</a> <a href="b.xlsx">Fares</a> <a href="c.csv">Ports</a></p>',
        ),
      },
      "/a.docx": { headers: {}, body: DOCX },
      "/b.xlsx": { headers: {}, body: makeXlsx({ Fares: makeSheetRows(rows) }) },
      "/c.csv": { headers: {}, body: "Port,Fare\nHull,4" },
    });
    const client = createClient();
    const pages = await Array.fromAsync(client.crawl(origin));
    expect(pages.filter((page) => page.ok).map((page) => page.contentType)).toEqual(
      expect.arrayContaining([DOCX_TYPE, expect.stringContaining("spreadsheetml"), "text/csv"]),
    );
    const first = await client.transcode(`${origin}/b.xlsx`, { maxTokens: 200 });
    expect(await client.verify(first.receipt, { markdown: first.markdown })).toMatchObject({ verdict: "verified" });
    const second = await client.transcode(`${origin}/b.xlsx`, { maxTokens: 200, cursor: first.nextCursor });
    expect(second.markdown).toMatch(/^\| Port \| Fare \|\n\| --- \| --- \|\n\| Port [1-9]/);
  });

  it("never expands or fetches an entity or a linked resource", async () => {
    const { origin, requests } = await serveRoutes({});
    const doctype = `<!DOCTYPE d SYSTEM "${origin}/d" [<!ENTITY a SYSTEM "${origin}/a"><!ENTITY b "SECRET">]>`;
    const docx = makeDocx("", {
      relationships: [["x", "aFChunk", `${origin}/x.html`]],
      parts: {
        "word/document.xml": `${doctype}<w:document><w:body>${makeParagraph("&a; &b;")}<w:altChunk r:id="x"/></w:body></w:document>`,
      },
    });
    expect((await convertBody(docx)).blocks).toMatchObject([{ text: "&a; &b;" }]);
    expect(requests).toEqual([]);
  });
});

describe("bad input", () => {
  const makeRepeatedSheet = (rowCount: number, columnCount: number, text = "a") =>
    makeOdf(
      "spreadsheet",
      `<table:table><table:table-row table:number-rows-repeated="${rowCount}"><table:table-cell table:number-columns-repeated="${columnCount}"><text:p>${text}</text:p></table:table-cell></table:table-row></table:table>`,
    );

  it.each([
    ["legacy_office_format", ".doc)", makeCompoundFile("WordDocument")],
    ["legacy_office_format", ".xls)", makeCompoundFile("Workbook")],
    ["legacy_office_format", ".ppt)", makeCompoundFile("PowerPoint Document")],
    ["document_encrypted", "password", makeCompoundFile("EncryptedPackage")],
    [
      "document_encrypted",
      "password",
      makeOdf("text", "", "", { "META-INF/manifest.xml": "<m><f><encryption-data/></f></m>" }),
    ],
    ["document_truncated", "ZIP directory", DOCX.subarray(0, DOCX.length / 2)],
    ["document_broken", "checksum", patchRecord(DOCX, 16, 0)],
    ["document_broken", "declared size", patchRecord(DOCX, 24, 10)],
    [
      "document_broken",
      "not complete XML",
      makeDocx("", { parts: { "word/document.xml": "<w:document><w:body><w:p>" } }),
    ],
    ["document_broken", "shared string", makeXlsx({ Sheet: makeSheetRows([['<c t="s"><v>0</v></c>']]) })],
    ["archive_not_document", "ZIP archive", makeZip({ "word/a.txt": "a" })],
    ["archive_inflated", "decompressed", patchRecord(DOCX, 24, 1e9)],
    [
      "archive_entries",
      "10,000",
      makeZip(Object.fromEntries(Array.from({ length: 10_001 }, (_, i) => [`xl/${i}`, ""])), 0),
    ],
    ["xml_depth", "256", makeDocx("<w:p>".repeat(300))],
    ["sheet_cells", "2,000,000", makeRepeatedSheet(100_000, 1000)],
    ["sheet_rows", "500,000", makeRepeatedSheet(600_000, 1)],
    ["sheet_columns", "16,384", makeRepeatedSheet(1, 1e9)],
    ["sheet_text", "32,000,000", makeRepeatedSheet(100_000, 1, "a".repeat(1000))],
  ])("fails with %s, and names %j", async (reason, cause, body) => {
    await expect(convertBody(body)).rejects.toMatchObject({
      details: { reason },
      message: expect.stringContaining(cause),
    });
  });

  it("gives the right text or an OccamError for any changed byte", async () => {
    const assertTypedResult = async (offset: number, byte: number) => {
      const result = await convertBody(DOCX.with(offset, byte)).catch((error) => error);
      if (!(result instanceof OccamError)) expect(result.markdown).toBe("The ferry leaves at six.");
    };
    await fc.assert(fc.asyncProperty(fc.nat(DOCX.length - 1), fc.nat(255), assertTypedResult), {
      seed: 1,
      numRuns: 300,
    });
  });
});

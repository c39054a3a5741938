import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { createOccam } from "@occam/core";
import { afterAll, describe, expect, it } from "vitest";
import { createColumn, createRows, drawGrid, drawScan, makePdf } from "../../../test/support/pdf.js";
import { createTempDirectory } from "../../../test/support/temp-directory.js";
import { rasterizePage } from "../../core/src/formats/pdf/read/rasterize-page.js";
import { tesseractOcr } from "./index.js";

const PROSE = ["The ferry leaves the north quay on the hour and takes", "about twenty minutes when the river is calm."];
const PAGE = [{ text: "Winter timetable", y: 110, size: 22 }, ...createColumn(PROSE)];
const EXPECTED_MARKDOWN = `# Winter timetable\n\n${PROSE.join(" ")}`;
const renderImage = (page = PAGE) => rasterizePage(makePdf([page]), 1);

const client = createOccam({ workers: 0, ocr: tesseractOcr({ concurrency: 1 }) });
afterAll(() => client.close());

describe("tesseractOcr", () => {
  it("reads a scanned page of a PDF", async () => {
    const result = await client.convert(makePdf([[drawScan(await renderImage())]]), { jsonBlocks: true });
    expect(result).toMatchObject({ markdown: EXPECTED_MARKDOWN, blocks: [{ ocr: true, page: 1 }, { ocr: true }] });
    expect(result.blocks[1].ocrConfidence).toBeGreaterThan(0.85);
  });

  it("reads a ruled table", async () => {
    const rows = [
      ["Port", "Height", "Tide"],
      ["Dover", "6.7", "Spring"],
      ["Hull", "7.5", "Neap"],
    ];
    const page = [
      ...createRows(rows, [60, 200, 300], [150, 170, 190]),
      ...drawGrid([55, 195, 295, 400], [136, 156, 176, 196]),
    ];
    const { tables } = await client.convert(await renderImage(page), { jsonTables: true });
    expect(tables).toMatchObject([{ headers: rows[0], rows: rows.slice(1) }]);
  });

  it("reads an image that is upside down", async () => {
    const image = await renderImage(["-1 0 0 -1 595 842 cm", ...PAGE]);
    expect(await client.convert(image)).toMatchObject({ markdown: EXPECTED_MARKDOWN, contentType: "image/png" });
  });

  it("names the cause for an image that is truncated or too large", async () => {
    const image = Buffer.from(await renderImage());
    expect(await client.convert(image.subarray(0, 2000))).toMatchObject({ failure: { reason: "image_broken" } });
    image.writeUInt32BE(100_000, 16);
    expect(await client.convert(image)).toMatchObject({ failure: { reason: "ocr_pixels" } });
  });

  it("names the command that installs a missing language", async () => {
    await using other = createOccam({ workers: 0, ocr: tesseractOcr({ languages: ["fao"] }) });
    expect(await other.convert(await renderImage())).toMatchObject({
      failure: { fix: { command: "npm install @tesseract.js-data/fao" } },
    });
  });

  it.each([{ language: "deu" }, { languages: [] }, { concurrency: 0 }])("rejects the options %j", (options) => {
    expect(() => tesseractOcr(options)).toThrow(TypeError);
  });

  it("is used by the occam command, and prints nothing itself", async () => {
    const file = join(createTempDirectory(), "scan.png");
    writeFileSync(file, await renderImage());
    const command = join(import.meta.dirname, "../../cli/dist/occam.js");
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [command, "convert", file, "--json"]);
    expect([JSON.parse(stdout).markdown, stderr]).toEqual([
      EXPECTED_MARKDOWN,
      expect.stringMatching(/^warning: ocr_used: .*\n$/),
    ]);
  });
});

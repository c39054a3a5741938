import { deflateSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { createColumn, makePdf, type PdfPage } from "../../../../../test/support/pdf.js";
import { joinBlocks } from "../../block.js";
import type { Source } from "../../document.js";
import { runTask } from "../../workers/run-task.js";

const convertBody = (source: Source) => runTask("convert", source, {});
const convertPages = (pages: PdfPage[], options = {}) => convertBody({ body: makePdf(pages, options) });
const convertToMarkdown = async (pages: PdfPage[]) => joinBlocks((await convertPages(pages)).blocks);
const createExpectedError = (reason: string) => ({ code: "extraction_failed", details: { reason } });
const PROSE = ["The ferry leaves the north quay on the hour and takes", "about twenty minutes when the river is calm."];

describe("PDF text extraction", () => {
  it("joins lines, dehyphenates words and keeps compound hyphens", async () => {
    const lines = [
      "A well-known crossing is made by ferry, for exam-",
      "ple on market days, when the pilot takes a well-",
      "known route.",
      "",
      "Next.",
    ];
    expect(await convertToMarkdown([createColumn(lines)])).toBe(
      "A well-known crossing is made by ferry, for example on market days, when the pilot takes a well-known route.\n\nNext.",
    );
  });

  it("ranks headings by font size, and uses the first as the title when the file has none", async () => {
    const page = [{ text: "Timetable", y: 80, size: 22 }, { text: "Winter", y: 120, size: 15 }, ...createColumn(PROSE)];
    const { blocks, title } = await convertPages([page], { title: "Microsoft Word - draft.doc" });
    expect(joinBlocks(blocks)).toBe(`# Timetable\n\n## Winter\n\n${PROSE.join(" ")}`);
    expect(title).toBe("Timetable");
    expect((await convertPages([page], { title: "River Ferry" })).title).toBe("River Ferry");
  });

  it("reads two columns in order, even when they are drawn row by row", async () => {
    const left = createColumn([
      "The ferry leaves the north quay on the hour",
      "and takes about twenty minutes when the",
      "river is calm, though in winter the last boat",
    ]);
    const right = createColumn(
      [
        "leaves at six because the landing on the",
        "far bank has no lights, and anyone who",
        "misses it must walk to the footbridge.",
      ],
      { x: 310 },
    );
    const heading = { text: "A heading that is wide enough to span both columns", y: 110, size: 18 };
    const page = [heading, ...left.flatMap((line, index) => [line, right[index]])];
    expect(await convertToMarkdown([page])).toBe(
      `# ${heading.text}\n\n${[...left, ...right].map(({ text }) => text).join(" ")}`,
    );
  });

  it("separates two adjacent tables", async () => {
    const table = (name: string, x: number) =>
      Array.from({ length: 40 }, (_, n) => [
        { text: `${name} ${n}`, x, y: 150 + 14 * n },
        { text: "6.70", x: x + 180, y: 150 + 14 * n },
      ]).flat();
    const { blocks } = await convertPages([[...table("Dover", 60), ...table("Hull", 320)]]);
    expect(blocks.map((block) => block.table?.headers)).toEqual([
      ["Dover 0", "6.70"],
      ["Hull 0", "6.70"],
    ]);
  });

  it("drops running headers and page numbers, and sets each block's page", async () => {
    const pages = ["Fares", "Routes", "Crew"].map((name, index) => [
      { text: "River Ferry handbook", y: 40, size: 9 },
      ...createColumn([`${name} are the subject of this page.`]),
      { text: `Page ${index + 1} of 3`, y: 810, size: 9 },
    ]);
    expect((await convertPages(pages)).blocks.map(({ text, page }) => [page, text])).toEqual([
      [1, "Fares are the subject of this page."],
      [2, "Routes are the subject of this page."],
      [3, "Crew are the subject of this page."],
    ]);
  });

  it("keeps similar but distinct text at the top of each page", async () => {
    const pages = [7, 31, 12].map((boats) => createColumn([`We counted ${boats} boats.`, "", "", ...PROSE], { y: 60 }));
    expect((await convertToMarkdown(pages)).match(/We counted/g)).toHaveLength(3);
  });

  it("continues a paragraph on the next page", async () => {
    const { blocks } = await convertPages([createColumn([PROSE[0]]), createColumn([PROSE[1]])]);
    expect(blocks).toMatchObject([{ text: PROSE.join(" "), page: 1, endPage: 2 }]);
  });

  it("keeps lists, code and tables", async () => {
    const rows = [
      ["Port", "Height", "Tide"],
      ["Dover", "6.7", "Spring"],
      ["Hull", "", "Neap"],
    ];
    const { blocks } = await convertPages([
      [
        ...createColumn([...PROSE, "", "• Apples", "• Pears", "", "3. Three", "4. Four"]),
        { text: "if late:", y: 300, font: "Mono" },
        { text: "walk()", x: 60 + 4 * 6.6, y: 314, font: "Mono" },
        ...rows.flatMap((row, line) => row.map((text, index) => ({ text, x: 60 + 100 * index, y: 400 + 16 * line }))),
      ],
    ]);
    expect(joinBlocks(blocks)).toContain("- Apples\n- Pears\n\n3. Three\n4. Four\n\n```\nif late:\n    walk()\n```");
    expect(blocks.at(-1)?.table).toMatchObject({ headers: rows[0], rows: rows.slice(1) });
  });

  it("marks a superscript, and escapes Markdown syntax", async () => {
    const page = [
      { text: "# 10", y: 150 },
      { text: "3", x: 81.5, y: 146, size: 7 },
      { text: "[a](b)", x: 90, y: 150 },
    ];
    expect((await convertPages([page])).blocks).toMatchObject([{ type: "paragraph", text: "# 10³ [a](b)", links: [] }]);
  });

  it("decodes text with a predefined CJK CMap", async () => {
    expect(await convertToMarkdown([[{ text: "\x93\xfa\x96\x7b", y: 300, font: "Cjk" }]])).toBe("日本");
  });

  it("keeps text in an undefined font, and after a missing XObject or a syntax error", async () => {
    const content = "/Missing Do ) BT /Missing 11 Tf 60 400 Td (Bicycles travel free.) Tj ET";
    expect(await convertToMarkdown([deflateSync(content)])).toBe("Bicycles travel free.");
  });

  it("orders right-to-left words, ligatures and numbers", async () => {
    const page = [
      { text: "ACB", y: 150, font: "Arabic" },
      { text: "2024", x: 88, y: 150 },
      { text: "D", x: 117, y: 150, font: "Arabic" },
    ];
    expect(await convertToMarkdown([page])).toBe("في 2024 سلام");
  });

  it("orders right-to-left glyphs that are drawn one by one, and their brackets", async () => {
    const page = [
      { text: "(", x: 56.3 },
      { text: "A", x: 60 },
      { text: "C", x: 67.3 },
      { text: "B", x: 75.2 },
      { text: ")", x: 82.5 },
      { text: "D", x: 90 },
    ];
    const glyphs = page.map((glyph) => ({ ...glyph, y: 150, font: "Arabic" }));
    expect(await convertToMarkdown([glyphs])).toBe("في (سلام)");
  });

  it("joins a drop cap to its word", async () => {
    const lines = createColumn([PROSE[0].slice(1), PROSE[1]], { x: 80 });
    expect(await convertToMarkdown([[{ text: "T", y: 164, size: 32 }, ...lines]])).toBe(PROSE.join(" "));
  });

  it("does not detach the caller's buffer", async () => {
    const body = new Uint8Array(makePdf([createColumn(PROSE)]));
    await convertBody({ body });
    expect(body.length).toBeGreaterThan(0);
  });
});

describe("an unreadable or partly readable PDF", () => {
  it("fails with pdf_scanned, pdf_encrypted or pdf_broken", async () => {
    await expect(convertPages(["scan", "scan"])).rejects.toMatchObject(createExpectedError("pdf_scanned"));
    await expect(convertPages([createColumn(PROSE)], { locked: true })).rejects.toMatchObject(
      createExpectedError("pdf_encrypted"),
    );
    await expect(convertBody({ body: Buffer.from("%PDF-1.4\nno more") })).rejects.toMatchObject(
      createExpectedError("pdf_broken"),
    );
    await expect(convertBody({ body: makePdf([createColumn(PROSE)]).subarray(0, 900) })).rejects.toMatchObject(
      createExpectedError("pdf_broken"),
    );
  });

  it("is partial when a page is an image, but not when one is blank", async () => {
    expect(await convertPages([createColumn(PROSE), [], "scan"])).toMatchObject({
      partial: [{ reason: "unreadable_page", pages: [3] }],
      warnings: [expect.stringMatching(/^pdf_pages_without_text: page 3 /)],
    });
    expect(await convertPages([createColumn(PROSE), []])).not.toHaveProperty("partial");
  });

  it("treats a scan with a page number as a scan, and names the command that installs OCR", async () => {
    const page = ["q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q", { text: "Archive copy 7", y: 820 }];
    await expect(convertPages([page])).rejects.toMatchObject({
      message: expect.stringContaining("npm install @occam/ocr"),
      details: { reason: "pdf_scanned", fix: { command: expect.stringMatching(/^npm install @occam\/ocr@file:/) } },
    });
  });

  it("names truncation as the cause", async () => {
    const file = makePdf([createColumn(PROSE)]);
    await expect(convertBody({ body: file.subarray(0, 900) })).rejects.toThrow(/truncated after 900 bytes/);
    expect(await convertBody({ body: file.subarray(0, -6) })).toMatchObject({ partial: [{ reason: "truncated" }] });
  });

  it("is partial when a page is damaged", async () => {
    const damaged = Buffer.from("x\x9c\xff\xff not deflated data", "latin1");
    expect(await convertPages([createColumn(PROSE), damaged])).toMatchObject({
      partial: [{ reason: "unreadable_page" }],
    });
  });

  it("is partial when a font cannot be mapped to characters", async () => {
    const { warnings } = await convertPages([
      [...createColumn(PROSE), { text: "\0I\0H\0U\0U\0\\", y: 300, font: "Unmapped" }],
    ]);
    expect(warnings).toEqual([expect.stringMatching(/^pdf_font_unreadable/)]);
  });

  it("fails for a decompression bomb before PDFium opens it", async () => {
    const bomb = deflateSync(Buffer.alloc(30 << 20, "q Q "), { level: 9 });
    await expect(convertPages([createColumn(PROSE), bomb])).rejects.toMatchObject({
      details: { reason: "pdf_inflated" },
    });
  });

  it("fails past the pdf_pages limit", async () => {
    await expect(convertPages(Array(5001).fill([]))).rejects.toMatchObject({ details: { reason: "pdf_pages" } });
  });
});

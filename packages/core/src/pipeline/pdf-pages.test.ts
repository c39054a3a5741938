import { describe, expect, it, onTestFinished, vi } from "vitest";
import { verify as verifyWithWebCrypto } from "../../../../examples/verify-webcrypto.mjs";
import { createArticle } from "../../../../test/support/pages.js";
import { createColumn, createRows, makePdf } from "../../../../test/support/pdf.js";
import { serveRoutes } from "../../../../test/support/server.js";
import { createTempDirectory } from "../../../../test/support/temp-directory.js";
import { createOccam } from "../client.js";
import { cite } from "../operations/cite.js";

const createTextPage = (subject: string) => createColumn([`${subject} are the subject of this page of the handbook.`]);
const OCR_PAGE = {
  width: 595,
  height: 842,
  words: "Bicycles travel free of charge on every crossing.".split(" ").map((text, index) => ({
    text,
    left: 60 + 40 * index,
    right: 97 + 40 * index,
    baseline: 300,
    fontSize: 11,
    confidence: 0.9,
  })),
};

async function servePdf(pages, recognize?) {
  const { origin } = await serveRoutes({
    "/a.pdf": { headers: {}, body: makePdf(pages) },
    "/page": { body: createArticle() },
  });
  const ocr = recognize && { name: "mock", recognize, close: async () => {} };
  const client = createOccam({ home: createTempDirectory(), allowPrivateUrls: true, workers: 0, ocr });
  onTestFinished(() => client.close());
  return { client, origin, url: `${origin}/a.pdf` };
}

describe("the pages of a PDF", () => {
  const pages = ["Fares", "Routes", "Crews"].map(createTextPage);

  it("are selected by pageRange, and numbered on blocks, chunks and citations", async () => {
    const { client, url } = await servePdf(pages);
    const result = await client.transcode(url, { pageRange: "2-", jsonBlocks: true, semanticChunking: true });
    expect(result).toMatchObject({ blocks: [{ page: 2 }, { page: 3 }], chunks: [{ page: 2 }] });
    expect(result.partial).toBeUndefined();
    const citation = cite(result, "Crews are the subject");
    expect(citation).toMatchObject({ page: 3, link: `${url}#page=3` });
    expect(await verifyWithWebCrypto(citation, (await client.publicKey()).publicKey)).toBe(true);
    expect(await client.verify(citation)).toMatchObject({ verdict: expect.stringMatching(/verified$/) });
    expect((await client.verify({ ...citation, link: `${url}#page=2` })).verdict).not.toMatch(/^(\w+_)?verified$/);
  });

  it("are numbered on the chunks of a table that is joined across them", async () => {
    const createTablePage = (page: number) => {
      const rows = [
        ["Quay", "Page", "Fare"],
        ...Array.from({ length: 20 }, (_, row) => [`Quay ${row}`, `P${page}`, "4.50"]),
      ];
      return createRows(
        rows,
        [60, 200, 400],
        rows.map((_, row) => 200 + 20 * row),
      );
    };
    const { client, url } = await servePdf([1, 2, 3].map(createTablePage));
    const { chunks, blocks } = await client.transcode(url, {
      semanticChunking: true,
      chunkTokens: 64,
      jsonBlocks: true,
    });
    expect(blocks).toMatchObject([{ page: 1, endPage: 3 }]);
    expect(chunks.map(({ page }) => page)).toEqual(chunks.map(({ text }) => Number(/P(\d)/.exec(text)[1])));
  });

  it("reject a pageRange that is malformed or past the end, and warn of one for HTML", async () => {
    const { client, url, origin } = await servePdf(pages);
    for (const pageRange of ["3-1", "4"])
      expect(await client.transcode(url, { pageRange })).toMatchObject({
        failure: { code: "invalid_arguments", message: expect.stringContaining(`"${pageRange}"`) },
      });
    const { agentHints } = await client.transcode(`${origin}/page`, { pageRange: "1" });
    expect(agentHints.warnings).toContainEqual(expect.stringMatching(/^option_not_applied: pageRange/));
  });
});

describe("the ocr setting", () => {
  it("reads only the pages that have no text, and marks and signs their blocks", async () => {
    const recognize = vi.fn(async () => OCR_PAGE);
    const { client, url } = await servePdf([createTextPage("Fares"), "scan", []], recognize);
    const result = await client.transcode(url, { jsonBlocks: true, semanticChunking: true });
    expect(recognize).toHaveBeenCalledOnce();
    expect(result.partial).toBeUndefined();
    expect(result.blocks.map(({ page, ocr, ocrConfidence }) => [page, ocr, ocrConfidence])).toEqual([
      [1, undefined, undefined],
      [2, true, 0.9],
    ]);
    expect(result.chunks.map(({ ocr }) => ocr)).toEqual([undefined, true]);
    expect(await client.verify(result)).toMatchObject({ verdict: "verified" });
    expect(cite(result, "Bicycles travel")).toMatchObject({ page: 2, ocr: true });
  });

  it("lists the pages that the deadline left unread", async () => {
    const recognize = vi.fn(() => new Promise(() => {})).mockResolvedValueOnce(OCR_PAGE);
    const { client, url } = await servePdf(["scan", "scan", "scan"], recognize);
    const result = await client.transcode(url, { deadlineMs: 4000 });
    expect(result).toMatchObject({
      partial: [{ reason: "unreadable_page", pages: [2, 3] }],
      markdown: expect.stringContaining("Bicycles"),
    });
    expect(await client.verify(result)).toMatchObject({ verdict: "verified" });
  });

  it("does not pass off illegible text as the page", async () => {
    const words = OCR_PAGE.words.map((word) => ({ ...word, confidence: 0.4 }));
    const { client, url } = await servePdf(["scan"], async () => ({ ...OCR_PAGE, words }));
    expect(await client.transcode(url)).toMatchObject({
      failure: { reason: "pdf_scanned", message: expect.stringContaining("no legible text") },
    });
  });

  it.each([() => Promise.reject(new Error("quota")), async () => ({ words: [] })])(
    "reports faulty engine %#",
    async (recognize) => {
      const { client, url } = await servePdf([createTextPage("Fares"), "scan"], recognize);
      expect(await client.transcode(url)).toMatchObject({ partial: [{ pages: [2] }] });
      expect(await client.transcode(url, { pageRange: "2" })).toMatchObject({ failure: { reason: "ocr_failed" } });
    },
  );
});

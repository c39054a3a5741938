import { describe, expect, it } from "vitest";
import { convertBody, makeZip } from "../../../../../test/support/office.js";

const makeChapter = (body: string) =>
  `<?xml version="1.0"?><html><head><title/><link rel="stylesheet" href="book.css"/></head><body>${body}</body></html>`;
const PARTS = {
  mimetype: "application/epub+zip",
  "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
  "OPS/book.opf": `<package><metadata><dc:title>Crossings</dc:title><dc:creator>Ferry Office</dc:creator><dc:language>en</dc:language></metadata>
    <manifest><item id="b" href="notes.xhtml"/><item id="a" href="part%201.xhtml"/></manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>`,
  "OPS/book.css": ".aside { display: none }",
  "OPS/part 1.xhtml": makeChapter(
    '<h1>One</h1><p>See <a href="notes.xhtml">the notes</a>.<a id="r1" epub:type="noteref" href="notes.xhtml#n1">1</a><img src="map.png" alt="Map"/></p><p class="aside">SECRET</p>',
  ),
};
const NOTES = {
  "OPS/notes.xhtml": makeChapter('<h1>Notes</h1><p id="n1">Tides vary. <a href="part%201.xhtml#r1">Back</a></p>'),
};

describe("EPUB", () => {
  it("follows the spine, resolves notes across chapters, and applies style sheets", async () => {
    expect(await convertBody(makeZip({ ...PARTS, ...NOTES }))).toMatchObject({
      title: "Crossings",
      meta: { author: "Ferry Office", lang: "en" },
      markdown: "# One\n\nSee the notes.[^1]\n\n# Notes\n\n[^1]: Tides vary.",
    });
  });

  it("is partial if a chapter is missing", async () => {
    expect((await convertBody(makeZip(PARTS))).partial).toEqual([{ reason: "unreadable_page" }]);
  });

  it("fails for an encrypted chapter, but not for an obfuscated font", async () => {
    const convertEncrypted = (path: string) =>
      convertBody(
        makeZip({
          ...PARTS,
          ...NOTES,
          "META-INF/encryption.xml": `<encryption><CipherReference URI="${path}"/></encryption>`,
        }),
      );
    await expect(convertEncrypted("OPS/notes.xhtml")).rejects.toThrow("DRM");
    expect((await convertEncrypted("OPS/font.otf")).title).toBe("Crossings");
  });
});

import { describe, expect, it } from "vitest";
import { createColumn, makePdf } from "../../../../../../test/support/pdf.js";
import { convertPdf } from "../convert-pdf.js";

const PROSE = ["The ferry leaves the north quay on the hour and takes", "about twenty minutes when the river is calm."];
const createSection = (heading, y: number) => [{ y, ...heading }, ...createColumn(PROSE, { y: y + 18 })];

async function listHeadings(page, bookmarks = []) {
  const { blocks } = await convertPdf({ body: makePdf([page], { bookmarks }) }, {});
  return blocks.filter(({ type }) => type === "heading").map(({ markdown }) => markdown);
}

describe("PDF headings", () => {
  it("include numbered sections at the body size, nested by their numbers", async () => {
    const page = [
      { text: "Ferry handbook", y: 100, size: 20 },
      ...createSection({ text: "1. Routes", font: "Bold" }, 150),
      ...createSection({ text: "1.1 Winter routes" }, 220),
      ...createSection({ text: "2. Fares", font: "Bold" }, 290),
    ];
    expect(await listHeadings(page)).toEqual([
      "# Ferry handbook",
      "## 1. Routes",
      "### 1.1 Winter routes",
      "## 2. Fares",
    ]);
  });

  it("exclude the masthead and the author line", async () => {
    const page = [
      { text: "River Letters", y: 60, size: 24 },
      { text: "Tides and the timetable of a ferry", y: 150, size: 18 },
      { text: "Ann Hull, Ben Goole and Cy Selby", y: 180, size: 14 },
      ...createSection({ text: "Abstract", font: "Bold" }, 240),
    ];
    expect(await listHeadings(page)).toEqual(["# Tides and the timetable of a ferry", "## Abstract"]);
  });

  it("include a bold title at the start of a paragraph", async () => {
    const page = [
      { text: "Night crossings.", y: 150, font: "Bold" },
      { text: PROSE[0], x: 150, y: 150 },
      { text: PROSE[1], y: 164 },
    ];
    expect(await listHeadings(page)).toEqual(["# Night crossings"]);
  });

  it("include a line in the body font that a bookmark names, even if the outline has a cycle", async () => {
    const page = [
      ...createSection({ text: "Winter routes" }, 150),
      ...createSection({ text: "Figure 2 The quay" }, 220),
    ];
    expect(await listHeadings(page)).toEqual([]);
    expect(await listHeadings(page, ["Winter routes", "Figure 2 The quay"])).toEqual(["# Winter routes"]);
  });

  it("exclude a line in a rare style that no bookmarked heading has", async () => {
    const titles = ["Routes", "Fares", "Tides", "Crew", "Safety"];
    const page = [
      ...titles.flatMap((text, index) => createSection({ text, size: 14, font: "Bold" }, 150 + 70 * index)),
      ...createSection({ text: "Open access", font: "Bold" }, 520),
    ];
    expect(await listHeadings(page)).toContain("## Open access");
    expect(await listHeadings(page, titles)).toEqual(titles.map((text) => `# ${text}`));
  });

  it.each([
    { text: "Figure 2 The north quay", font: "Bold" },
    { text: "Do not lean on the rail.", font: "Bold" },
    { text: "1. Buy a ticket" },
  ])("exclude $text", async (line) => {
    expect(await listHeadings([...createColumn(PROSE), ...createSection(line, 220)])).toEqual([]);
  });
});

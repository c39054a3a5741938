import { describe, expect, it } from "vitest";
import { convertBody, convertToMarkdown, makePptx } from "../../../../../../test/support/office.js";

const makeText = (text: string, properties = "", runProperties = "<a:rPr/>") =>
  `<a:p>${properties}<a:r>${runProperties}<a:t>${text}</a:t></a:r></a:p>`;

function makeShape(text: string, { type = "", x = undefined, y = 0, attributes = "" } = {}) {
  const position = x === undefined ? "" : `<a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="400" cy="100"/></a:xfrm>`;
  return `<p:sp><p:nvSpPr><p:cNvPr ${attributes}/><p:nvPr>${type && `<p:ph type="${type}"/>`}</p:nvPr></p:nvSpPr><p:spPr>${position}</p:spPr><p:txBody>${text.startsWith("<") ? text : makeText(text)}</p:txBody></p:sp>`;
}
const makeFrame = (graphic: string) =>
  `<p:graphicFrame><a:graphic><a:graphicData>${graphic}</a:graphicData></a:graphic></p:graphicFrame>`;

const bullets =
  makeText("Early") + makeText("Six", '<a:pPr lvl="1"/>') + makeText("Plain", "<a:pPr><a:buNone/></a:pPr>");
const DECK = makePptx([
  {
    shapes:
      makeShape(bullets, { type: "body" }) +
      makeShape("Times", { type: "ctrTitle" }) +
      makeShape("1", { type: "sldNum" }),
    notes: makeShape("Smile", { type: "body" }) + makeShape("1", { type: "sldNum" }),
  },
  { shapes: makeShape("SECRET"), isHidden: true },
  { shapes: makeShape("Last") },
]);

describe("PPTX", () => {
  it("writes each visible slide as its title, inherited bullets and notes", async () => {
    expect(await convertBody(DECK)).toMatchObject({
      title: "Times",
      markdown: "## Times\n\n- Early\n  - Six\n\nPlain\n\n### Notes\n\nSmile\n\n## Slide 3\n\nLast",
      warnings: [expect.stringMatching(/^hidden_content_omitted/)],
    });
  });

  it("selects slides with pageRange, in which hidden slides keep their numbers", async () => {
    expect(await convertBody(DECK, { pageRange: "3-" })).toMatchObject({
      blocks: [{ page: 3 }, { text: "Last", page: 3 }],
      warnings: [],
    });
    await expect(convertBody(DECK, { pageRange: "4" })).rejects.toThrow("expected a slide from 1 to 3");
  });

  it("puts a shape after those above it and to its left", async () => {
    const shapes =
      makeShape("Right", { x: 500, y: 200 }) + makeShape("Left", { x: 0, y: 200 }) + makeShape("Top", { x: 0 });
    expect(await convertToMarkdown(makePptx([{ shapes }]))).toBe("## Slide 1\n\nTop\n\nLeft\n\nRight");
  });

  it.each([
    makeShape("SECRET", { attributes: 'hidden="1"' }),
    makeShape("SECRET", { x: 1200 }),
    makeShape(makeText("SECRET", "", '<a:rPr sz="100"/>')),
    makeShape(makeText("SECRET", "", "<a:rPr><a:noFill/></a:rPr>")),
  ])("removes hidden text %#", async (shape) => {
    expect(await convertToMarkdown(makePptx([{ shapes: shape + makeShape("Shown") }]))).toBe("## Slide 1\n\nShown");
  });

  it("repeats the merged cells of a table", async () => {
    const makeCell = (text: string, attributes = "") =>
      `<a:tc ${attributes}><a:txBody>${makeText(text)}</a:txBody></a:tc>`;
    const rows = [
      makeCell("Port") + makeCell("Day"),
      makeCell("Hull", 'rowSpan="2"') + makeCell("Mon"),
      makeCell("", 'vMerge="1"') + makeCell("Tue"),
    ];
    const shapes = makeFrame(
      `<a:tbl><a:tblPr firstRow="1"/>${rows.map((row) => `<a:tr>${row}</a:tr>`).join("")}</a:tbl>`,
    );
    expect(await convertToMarkdown(makePptx([{ shapes }]))).toContain(
      "| Port | Day |\n| --- | --- |\n| Hull | Mon |\n| Hull | Tue |",
    );
  });

  it("writes SmartArt as an outline", async () => {
    const points = ["Deck", "Crew"].map(
      (text) => `<dgm:pt modelId="${text}"><dgm:t>${makeText(text)}</dgm:t></dgm:pt>`,
    );
    const model = `<dgm:dataModel><dgm:pt modelId="0" type="doc"/>${points.join("")}<dgm:cxn srcId="0" destId="Crew"/><dgm:cxn srcId="Crew" destId="Deck"/></dgm:dataModel>`;
    const deck = makePptx([{ shapes: makeFrame('<dgm:relIds r:dm="graphic"/>') }], { "ppt/graphic.xml": model });
    expect(await convertToMarkdown(deck)).toBe("## Slide 1\n\n- Crew\n  - Deck");
  });

  it("writes the values of a chart", async () => {
    const makePoint = (value: string) => `<c:pt idx="0"><c:v>${value}</c:v></c:pt>`;
    const series = `<c:ser><c:tx>${makePoint("Load")}</c:tx><c:cat>${makePoint("May")}</c:cat><c:val><c:numCache><c:formatCode>0%</c:formatCode>${makePoint("0.5")}</c:numCache></c:val></c:ser>`;
    const deck = makePptx([{ shapes: makeFrame('<c:chart r:id="graphic"/>') }], {
      "ppt/graphic.xml": `<c:chartSpace><c:chart>${series}</c:chart></c:chartSpace>`,
    });
    expect(await convertToMarkdown(deck)).toBe("## Slide 1\n\n- Load: May = 50%");
  });
});

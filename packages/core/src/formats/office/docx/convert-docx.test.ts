import { describe, expect, it } from "vitest";
import {
  convertBody,
  convertToMarkdown,
  convertToTables,
  makeDocx,
  makeParagraph,
  makeRun,
} from "../../../../../../test/support/office.js";

const makeItem = (text: string, id: number, depth = 0, properties = "") =>
  makeParagraph(text, `${properties}<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`);
const makeLevel = (depth: number, format: string, text: string) =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
const numbering = `
  <w:abstractNum w:abstractNumId="1">${makeLevel(0, "decimal", "%1.")}${makeLevel(1, "lowerRoman", "(%2)")}</w:abstractNum>
  <w:abstractNum w:abstractNumId="2">${makeLevel(0, "bullet", "o")}${makeLevel(1, "decimal", "%1.%2")}</w:abstractNum>
  <w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
  <w:num w:numId="3"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`;
const makeCell = (text: string, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${makeParagraph(text)}</w:tc>`;
const makeField = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;

describe("DOCX", () => {
  it("finds headings by style name, inheritance and outline level", async () => {
    const styles = `<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>
      <w:style w:styleId="U2"><w:name w:val="heading 2"/><w:rPr><w:i/></w:rPr></w:style>
      <w:style w:styleId="Own"><w:basedOn w:val="U2"/></w:style><w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`;
    const body =
      ["Titel", "U2", "Own", "Loop"].map((id) => makeParagraph(id, `<w:pStyle w:val="${id}"/>`)).join("") +
      makeParagraph("Outline", '<w:outlineLvl w:val="2"/>');
    expect(await convertBody(makeDocx(body, { styles }))).toMatchObject({
      title: "Titel",
      markdown: "# Titel\n\n## U2\n\n## Own\n\nLoop\n\n### Outline",
    });
  });

  it("computes list numbers across interruptions, and restarts them", async () => {
    const body = [
      makeItem("One", 1),
      makeItem("Sub", 1, 1),
      makeItem("Sub", 1, 1),
      makeParagraph("Text"),
      makeItem("Two", 1),
      makeItem("Again", 3),
      makeItem("Bullet", 2),
      makeItem("Scope", 2, 1, '<w:outlineLvl w:val="1"/>'),
    ];
    expect(await convertToMarkdown(makeDocx(body.join(""), { numbering }))).toBe(
      "1. One\n   - (i) Sub\n   - (ii) Sub\n\nText\n\n2. Two\n\n1) Again\n\n- Bullet\n\n## 1.1 Scope",
    );
  });

  it("joins split runs, and keeps text that looks like markup as text", async () => {
    const runs = makeRun("Bo", "<w:b/>") + makeRun("ld", "<w:b/>") + makeRun(" &lt;b&gt; *a*", '<w:b w:val="0"/>');
    const symbol =
      '<w:r><w:t> 5 </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:sym w:font="Symbol" w:char="F0B1"/><w16se:symEx w16se:char="1F6A2"/></w:r>';
    expect(await convertToMarkdown(makeDocx(makeParagraph(runs + symbol)))).toBe("**Bold** \\<b> \\*a\\* 5 μ±🚢");
  });

  it("repeats merged cells, and drops deleted rows", async () => {
    const rows = [
      `<w:trPr><w:tblHeader/></w:trPr>${makeCell("Port")}${makeCell("Adult")}${makeCell("Child")}`,
      makeCell("Hull", '<w:vMerge w:val="restart"/>') + makeCell("Free", '<w:gridSpan w:val="2"/>'),
      `${makeCell("", "<w:vMerge/>")}<w:sdt><w:sdtContent>${makeCell("4")}</w:sdtContent></w:sdt>${makeCell("2")}`,
      `<w:trPr><w:del/></w:trPr>${makeCell("Goole")}`,
      `<w:trPr><w:gridBefore w:val="2"/></w:trPr>${makeCell("1")}`,
    ];
    expect(
      await convertToTables(makeDocx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`)),
    ).toEqual([
      [
        ["Port", "Adult", "Child"],
        ["Hull", "Free", "Free"],
        ["Hull", "4", "2"],
        ["", "", "1"],
      ],
    ]);
  });

  it("writes footnotes and links, but no script or local path", async () => {
    const makeLink = (id: string) => `<w:hyperlink r:id="${id}">${makeRun(`${id} `)}</w:hyperlink>`;
    const field = `${makeField("begin")}<w:r><w:instrText>HYPERLINK "https://b.example/" \\l "top"</w:instrText></w:r>${makeField("separate")}${makeRun("field")}${makeField("end")}`;
    const body = makeParagraph(
      `${["web", "script", "disk"].map(makeLink).join("")}${field}<w:r><w:footnoteReference w:id="7"/></w:r>`,
    );
    const docx = makeDocx(body, {
      footnotes: `<w:footnote w:id="7">${makeParagraph(`${makeRun("Note")}<w:r><w:footnoteReference w:id="7"/></w:r>`)}</w:footnote>`,
      relationships: [
        ["web", "hyperlink", "https://a.example/"],
        ["script", "hyperlink", "javascript:go()"],
        ["disk", "hyperlink", "file:///C:/ann"],
      ],
    });
    expect(await convertToMarkdown(docx)).toBe(
      "[web](https://a.example/) script disk [field](https://b.example/#top)[^1]\n\n[^1]: Note",
    );
  });

  it("accepts tracked changes, including a deleted paragraph mark", async () => {
    const body =
      makeParagraph(
        `${makeRun("Fare ")}<w:del><w:r><w:delText>3</w:delText></w:r></w:del><w:ins>${makeRun("4")}</w:ins>`,
        "<w:rPr><w:del/></w:rPr>",
      ) + makeParagraph(`<w:moveFrom>${makeRun("old")}</w:moveFrom><w:moveTo>${makeRun(" each")}</w:moveTo>`);
    expect(await convertToMarkdown(makeDocx(body))).toBe("Fare 4 each");
  });

  it("writes a text box once, after its paragraph", async () => {
    const box = `<w:txbxContent>${makeParagraph(makeRun("Box", '<w:color w:val="FFFFFF"/>'))}</w:txbxContent>`;
    const drawing = `<w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`;
    expect(await convertToMarkdown(makeDocx(makeParagraph(makeRun("Be") + drawing + makeRun("fore"))))).toBe(
      "Before\n\nBox",
    );
  });

  it("writes equations as TeX", async () => {
    const makeArgument = (name: string, text: string) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
    const fraction = `<m:f>${makeArgument("num", "ab")}<m:den><m:rad><m:deg/>${makeArgument("e", "2")}</m:rad></m:den></m:f>`;
    const sum = `<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>${makeArgument("sub", "i=1")}${makeArgument("sup", "n")}${makeArgument("e", "i")}</m:nary>`;
    const body =
      makeParagraph(`${makeRun("So ")}<m:oMath>${fraction}</m:oMath>`) +
      makeParagraph(`<m:oMathPara><m:oMath>${sum}</m:oMath></m:oMathPara>`);
    expect(await convertToMarkdown(makeDocx(body))).toBe("So $\\frac{ab}{\\sqrt{2}}$\n\n$$\n\\sum_{i=1}^ni\n$$");
  });

  it.each([
    "<w:vanish/>",
    '<w:rStyle w:val="Secret"/>',
    '<w:sz w:val="2"/>',
    '<w:color w:val="ffffff"/>',
    '<w:color w:val="112233"/><w:shd w:fill="112233"/>',
  ])("removes text hidden by %s", async (properties) => {
    const styles = '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>';
    const body = makeParagraph(makeRun("Shown\u{E0041}") + makeRun("SECRET", properties));
    expect(await convertToMarkdown(makeDocx(body, { styles }))).toBe("Shown");
  });

  it("keeps white text on a shaded paragraph", async () => {
    const body = makeParagraph(makeRun("Banner", '<w:color w:val="FFFFFF"/>'), '<w:shd w:fill="000080"/>');
    expect(await convertToMarkdown(makeDocx(body))).toBe("Banner");
  });

  it("reads imported HTML, and is partial for another import", async () => {
    const docx = makeDocx('<w:altChunk r:id="a"/><w:altChunk r:id="b"/>', {
      relationships: [
        ["a", "aFChunk", "a.html"],
        ["b", "aFChunk", "b.rtf"],
      ],
      parts: { "word/a.html": "<h1>Imported</h1>" },
    });
    expect(await convertBody(docx)).toMatchObject({
      markdown: "# Imported",
      partial: [{ reason: "unloaded_content" }],
    });
  });
});

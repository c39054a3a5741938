import { zipSync } from "fflate";
import { joinBlocks } from "../../packages/core/src/block.js";
import { runTask } from "../../packages/core/src/workers/run-task.js";

type Parts = Record<string, string | Uint8Array>;

export const makeZip = (parts: Parts, level = 1) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([path, content]) => [path, Buffer.from(content)])), {
      level,
    }),
  );

/** Each relationship is its id, type and target. A target with a scheme is external. */
export const makeRelationships = (...relationships: string[][]) =>
  `<Relationships>${relationships
    .map(
      ([id, type, target]) =>
        `<Relationship Id="${id}" Type="http://schemas.example/${type}" Target="${target}"${/^\w+:/.test(target) ? ' TargetMode="External"' : ""}/>`,
    )
    .join("")}</Relationships>`;

const makePackage = (mainPart: string, parts: Parts) =>
  makeZip({
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": makeRelationships(["r", "officeDocument", mainPart]),
    ...parts,
  });

export const makeRun = (text: string, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;

/** `content` is plain text, or runs. */
export const makeParagraph = (content: string, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : makeRun(content)}</w:p>`;

export function makeDocx(
  body: string,
  { styles = "", numbering = "", footnotes = "", relationships = [], parts = {} } = {},
) {
  return makePackage("word/document.xml", {
    "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": makeRelationships(
      ...["styles", "numbering", "footnotes"].map((type) => [type, type, `${type}.xml`]),
      ...relationships,
    ),
    "word/styles.xml": `<w:styles>${styles}</w:styles>`,
    "word/numbering.xml": `<w:numbering>${numbering}</w:numbering>`,
    "word/footnotes.xml": `<w:footnotes>${footnotes}</w:footnotes>`,
    ...parts,
  });
}

/** A cell is a number, text, `null` for none, or its XML. */
export function makeSheetRows(rows: (string | number | null)[][]): string {
  const makeCell = (value) => {
    if (value === null) return "<c/>";
    if (typeof value === "number") return `<c><v>${value}</v></c>`;
    return value.startsWith("<") ? value : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  return `<sheetData>${rows.map((cells) => `<row>${cells.map(makeCell).join("")}</row>`).join("")}</sheetData>`;
}

/** `sheets` maps each name to the content of its worksheet. A name that starts with `Hidden` is hidden. */
export function makeXlsx(
  sheets: Record<string, string>,
  { styles = "", strings = "", properties = "", parts = {} } = {},
) {
  const names = Object.keys(sheets);
  const entries = names.map(
    (name, i) => `<sheet name="${name}" r:id="s${i}"${name.startsWith("Hidden") ? ' state="veryHidden"' : ""}/>`,
  );
  return makePackage("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook>${properties}<sheets>${entries.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": makeRelationships(
      ["a", "styles", "styles.xml"],
      ["b", "sharedStrings", "/xl/strings.xml"],
      ...names.map((_, i) => [`s${i}`, "worksheet", `sheet${i}.xml`]),
    ),
    "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
    "xl/strings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(names.map((name, i) => [`xl/sheet${i}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
    ...parts,
  });
}

/** The slides are 1,000 units wide and high, and are stored in reverse order. */
export function makePptx(slides: { shapes: string; notes?: string; isHidden?: boolean }[], extraParts: Parts = {}) {
  const getPath = (index: number) => `slides/slide${slides.length - index}.xml`;
  const parts: Parts = {
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${slides.map((_, i) => `<p:sldId id="${256 + i}" r:id="s${i}"/>`).join("")}</p:sldIdLst><p:sldSz cx="1000" cy="1000"/></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": makeRelationships(...slides.map((_, i) => [`s${i}`, "slide", getPath(i)])),
    "ppt/layout.xml": "<p:sldLayout/>",
    "ppt/_rels/layout.xml.rels": makeRelationships(["m", "slideMaster", "master.xml"]),
    "ppt/master.xml":
      '<p:sldMaster><p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar char="•"/></a:lvl1pPr><a:lvl2pPr><a:buChar char="•"/></a:lvl2pPr></p:bodyStyle></p:txStyles></p:sldMaster>',
  };
  for (const [i, { shapes, notes = "", isHidden }] of slides.entries()) {
    parts[`ppt/${getPath(i)}`] =
      `<p:sld${isHidden ? ' show="0"' : ""}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
    parts[`ppt/${getPath(i).replace("/", "/_rels/")}.rels`] = makeRelationships(
      ["l", "slideLayout", "../layout.xml"],
      ["n", "notesSlide", `../notes${i}.xml`],
      ["graphic", "chart", "../graphic.xml"],
    );
    parts[`ppt/notes${i}.xml`] = `<p:notes>${notes}</p:notes>`;
  }
  return makePackage("ppt/presentation.xml", { ...parts, ...extraParts });
}

export function makeOdf(type: "text" | "spreadsheet" | "presentation", body: string, styles = "", parts: Parts = {}) {
  return makeZip({
    mimetype: `application/vnd.oasis.opendocument.${type}`,
    "META-INF/manifest.xml": "<manifest:manifest/>",
    "content.xml": `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${type}>${body}</office:${type}></office:body></office:document-content>`,
    ...parts,
  });
}

/** Converts on the calling thread, and adds the joined `markdown`. */
export async function convertBody(body: Uint8Array | string, options = {}, source = {}) {
  const result = await runTask("convert", { body: Buffer.from(body), ...source }, options);
  return { ...result, markdown: joinBlocks(result.blocks) };
}

export const convertToMarkdown = async (body: Uint8Array | string, options = {}) =>
  (await convertBody(body, options)).markdown;

/** The header and rows of each table. */
export const convertToTables = async (body: Uint8Array | string, source = {}) =>
  (await convertBody(body, {}, source)).blocks.flatMap(({ table }) => (table ? [[table.headers, ...table.rows]] : []));

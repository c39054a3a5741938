import { deflateSync } from "node:zlib";

/** Text at a position on an A4 page, in points from the top left. */
export type PositionedText = {
  text: string;
  x?: number;
  y: number;
  size?: number;
  font?: "Sans" | "Bold" | "Mono" | "Cjk" | "Unmapped" | "Arabic";
  markedContentId?: number;
};

/** A page is its text and operators, `"scan"` for an image with no text, or a deflated content stream. */
export type PdfPage = (PositionedText | string)[] | "scan" | Buffer;

/** Lines 14 points apart. An empty string adds a blank line. */
export function createColumn(lines: string[], { y = 150, ...rest }: Partial<PositionedText> = {}): PositionedText[] {
  return lines.map((text, index) => ({ text, y: y + 14 * index, ...rest }));
}

const formatFont = (name: string) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
const CJK_FONT = `<< /Type /Font /Subtype /Type0 /BaseFont /Mincho /Encoding /90ms-RKSJ-H /DescendantFonts [
<< /Type /Font /Subtype /CIDFontType0 /BaseFont /Mincho /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
/FontDescriptor << /Type /FontDescriptor /FontName /Mincho /Flags 4 >> >> ] >>`;

const UNMAPPED_FONT = CJK_FONT.replace("90ms-RKSJ-H", "Identity-H").replace("Japan1", "Identity");

/** Draws `A` to `D` as م, س and the ligatures لا and في. */
const ARABIC_MAP = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap 1 begincodespacerange <00> <FF> endcodespacerange
4 beginbfchar <41> <0645> <42> <0633> <43> <06440627> <44> <0641064A> endbfchar endcmap end end`;

/** A line, in points from the top left. */
export const drawLine = (x1: number, y1: number, x2: number, y2: number) => `${x1} ${842 - y1} m ${x2} ${842 - y2} l S`;

export const drawGrid = (xs: number[], ys: number[]) => [
  ...xs.map((x) => drawLine(x, ys[0], x, ys.at(-1))),
  ...ys.map((y) => drawLine(xs[0], y, xs.at(-1), y)),
];

/** Rows of cells at the x coordinates `xs`. A cell's lines are separated by "\n". */
export function createRows(rows: string[][], xs: number[], ys: number[]): PositionedText[] {
  return rows.flatMap((row, index) =>
    row.flatMap((cell, column) => createColumn(cell.split("\n"), { x: xs[column], y: ys[index] })),
  );
}

/** Draws a greyscale PNG with one IDAT chunk over the whole page, as a scanner does. */
export function drawScan(png: Uint8Array): string {
  const file = Buffer.from(png);
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const parameters = `/DP [null << /Predictor 15 /Columns ${width} >>]`;
  const data = file.subarray(41, 41 + file.readUInt32BE(33)).toString("hex");
  return `q 595 0 0 842 0 0 cm BI /W ${width} /H ${height} /BPC 8 /CS /G /F [/AHx /Fl] ${parameters} ID ${data}> EI Q`;
}

function buildContentStream(page: PdfPage): Buffer {
  if (Buffer.isBuffer(page)) return page;
  if (page === "scan") return deflateSync("q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q");
  const drawn = page.map((item) => {
    if (typeof item === "string") return item;
    const { text, x = 60, y, size = 11, font = "Sans", markedContentId } = item;
    const hex = Buffer.from(text.replaceAll("•", "\x95"), "latin1").toString("hex");
    const operators = `BT /${font} ${size} Tf ${x} ${842 - y} Td <${hex}> Tj ET`;
    return markedContentId === undefined ? operators : `/Span << /MCID ${markedContentId} >> BDC ${operators} EMC`;
  });
  return deflateSync(drawn.join("\n"));
}

/** A structure element of the first page: its type, then its children or marked-content id. */
export type StructureElement = [type: string, ...children: (StructureElement | number)[]];

/** Appends a structure tree to `objects`, and returns the reference of its root. */
function addStructureTree(objects: string[], document: StructureElement): string {
  const parents: string[] = [];
  const addElement = ([type, ...children]: StructureElement, parent: string): string => {
    const index = objects.push("") - 1;
    const reference = `${index + 1} 0 R`;
    const kids = children.map((child) => (typeof child === "number" ? child : addElement(child, reference)));
    for (const child of children) if (typeof child === "number") parents[child] = reference;
    objects[index] = `<< /Type /StructElem /S /${type} /P ${parent} /Pg 5 0 R /K [${kids.join(" ")}] >>`;
    return reference;
  };
  const rootNumber = objects.push("");
  const kid = addElement(document, `${rootNumber} 0 R`);
  objects[rootNumber - 1] =
    `<< /Type /StructTreeRoot /K [${kid}] /ParentTree << /Nums [0 [${parents.join(" ")}]] >> >>`;
  return `${rootNumber} 0 R`;
}

/** Appends bookmarks to the first page, and returns the outline's reference. The last links back to the first. */
function addOutline(objects: string[], titles: string[]): string {
  const rootNumber = objects.length + 1;
  objects.push(`<< /Type /Outlines /First ${rootNumber + 1} 0 R >>`);
  for (const [index, title] of titles.entries()) {
    const next = rootNumber + 1 + ((index + 1) % titles.length);
    objects.push(`<< /Title (${title}) /Parent ${rootNumber} 0 R /Next ${next} 0 R /Dest [5 0 R /Fit] >>`);
  }
  return `${rootNumber} 0 R`;
}

export function makePdf(
  pages: PdfPage[],
  { title = "", locked = false, structure = undefined, bookmarks = [] } = {},
): Buffer {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(" ")}] >>`,
    `<< /Font << /Sans ${formatFont("Helvetica")} /Bold ${formatFont("Helvetica-Bold")} /Mono ${formatFont("Courier")} /Cjk ${CJK_FONT} /Unmapped ${UNMAPPED_FONT} /Arabic << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode ${5 + 2 * pages.length} 0 R >> >> >>`,
    `<< /Title (${title}) >>`,
    ...pages
      .map(buildContentStream)
      .flatMap((content, index) => [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /StructParents ${index} /Resources 3 0 R /Contents ${6 + 2 * index} 0 R >>`,
        `<< /Length ${content.length} /Filter /FlateDecode >>\nstream\n${content.toString("latin1")}\nendstream`,
      ]),
    `<< /Length ${ARABIC_MAP.length} >>\nstream\n${ARABIC_MAP}\nendstream`,
  ];
  if (structure)
    objects[0] = `<< /Type /Catalog /Pages 2 0 R /MarkInfo << /Marked true >> /StructTreeRoot ${addStructureTree(objects, structure)} >>`;
  if (bookmarks.length > 0)
    objects[0] = `<< /Type /Catalog /Pages 2 0 R /Outlines ${addOutline(objects, bookmarks)} >>`;
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const key = `<${"ab".repeat(32)}>`;
  const lock = locked ? `/ID [${key} ${key}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>` : "";
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${lock} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

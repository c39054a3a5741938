import type { StructureTag, TaggedCell } from "../page.js";
import { type Pdfium, readFloat, readString, SCRATCH_BYTES, writeString } from "./pdfium.js";

const MAX_DEPTH = 64;
const MAX_SPAN = 100;

/** Maps the page's marked-content ids to the headings and table cells of the structure tree (ISO 32000-1, 14.7). */
export function readStructureTags(pdfium: Pdfium, page: number): Map<number, StructureTag> {
  const tags = new Map<number, StructureTag>();
  const tree = pdfium._FPDF_StructTree_GetForPage(page);
  if (!tree) return tags;

  function visitElement(element: number, depth: number, tag?: StructureTag, rows?: TaggedCell["rows"]): void {
    if (!element || depth > MAX_DEPTH) return;
    const type = readString(pdfium, pdfium._FPDF_StructElement_GetType(element, pdfium.scratch, SCRATCH_BYTES));
    if (type === "Table") rows = [];
    else if (type === "TR") rows?.push([]);
    else if (rows && (type === "TD" || type === "TH")) {
      tag = { rows, rowSpan: readSpan(element, "RowSpan"), columnSpan: readSpan(element, "ColSpan") };
      rows.at(-1)?.push(tag);
    } else if (/^H[1-6]$/.test(type)) tag ??= { headingLevel: Number(type[1]) };

    const count = pdfium._FPDF_StructElement_CountChildren(element);
    for (let index = 0; index < count; index++) {
      const child = pdfium._FPDF_StructElement_GetChildAtIndex(element, index);
      if (child) visitElement(child, depth + 1, tag, rows);
      // PDFium omits an element that has no content on this page.
      else if (type === "TR") rows?.at(-1)?.push(undefined);
      else if (tag) tags.set(pdfium._FPDF_StructElement_GetChildMarkedContentID(element, index), tag);
    }
  }

  function readSpan(element: number, name: string): number {
    const count = pdfium._FPDF_StructElement_GetAttributeCount(element);
    for (let index = 0; index < count; index++) {
      const attributes = pdfium._FPDF_StructElement_GetAttributeAtIndex(element, index);
      const value = pdfium._FPDF_StructElement_Attr_GetValue(attributes, writeString(pdfium, name));
      if (value && pdfium._FPDF_StructElement_Attr_GetNumberValue(value, pdfium.scratch))
        return Math.min(MAX_SPAN, Math.max(1, Math.round(readFloat(pdfium, 0))));
    }
    return 1;
  }

  const count = pdfium._FPDF_StructTree_CountChildren(tree);
  for (let index = 0; index < count; index++) visitElement(pdfium._FPDF_StructTree_GetChildAtIndex(tree, index), 0);
  pdfium._FPDF_StructTree_Close(tree);
  // The id of content that is not marked.
  tags.delete(-1);
  return tags;
}

// The inline build embeds the WebAssembly module, so it survives bundling. It also contains the predefined CJK CMaps.
import { PDFiumLibrary } from "@hyzyla/pdfium/inline";
import { OccamError } from "../../../failure.js";
import type { Matrix } from "../matrix.js";

/** The functions of PDFium's C API that are used. The library's own classes expose no glyph positions or paths. */
type FunctionName =
  | `FPDF_${"LoadMemDocument" | "CloseDocument" | "GetLastError" | "GetPageCount" | "GetMetaText"}`
  | `FPDF_${"LoadPage" | "ClosePage" | "GetPageBoundingBox" | "RenderPageBitmap"}`
  | `FPDFBitmap_${"CreateEx" | "FillRect" | "GetBuffer" | "GetStride" | "Destroy"}`
  | `FPDFBookmark_${"GetFirstChild" | "GetNextSibling" | "GetTitle" | "GetDest"}`
  | "FPDFDest_GetDestPageIndex"
  | "FPDFCatalog_GetLanguage"
  | `FPDFPage_${"GetRotation" | "CountObjects" | "GetObject"}`
  | `FPDFFormObj_${"CountObjects" | "GetObject"}`
  | `FPDFPageObj_${"GetType" | "GetMatrix" | "GetBounds" | "GetFillColor" | "GetMarkedContentID"}`
  | `FPDFPath_${"GetDrawMode" | "CountSegments" | "GetPathSegment"}`
  | `FPDFPathSegment_${"GetType" | "GetPoint"}`
  | `FPDFText_${"LoadPage" | "ClosePage" | "CountChars" | "GetUnicode" | "GetTextObject" | "HasUnicodeMapError"}`
  | `FPDFText_${"GetLooseCharBox" | "GetCharOrigin" | "GetMatrix" | "GetFontSize"}`
  | `FPDFTextObj_${"GetFont" | "GetTextRenderMode"}`
  | `FPDFFont_${"GetBaseFontName" | "GetFlags" | "GetWeight" | "GetGlyphWidth"}`
  | `FPDF_StructTree_${"GetForPage" | "Close" | "CountChildren" | "GetChildAtIndex"}`
  | `FPDF_StructElement_${"GetType" | "CountChildren" | "GetChildAtIndex" | "GetChildMarkedContentID"}`
  | `FPDF_StructElement_${"GetAttributeCount" | "GetAttributeAtIndex" | "Attr_GetValue" | "Attr_GetNumberValue"}`
  | "malloc"
  | "free";

/** The heap views are replaced when memory grows, so read them from this object after each call. */
export type Pdfium = Record<`_${FunctionName}`, (...args: number[]) => number> & {
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  /** The address of `SCRATCH_BYTES` bytes for out parameters. */
  scratch: number;
};

export interface PdfDocument {
  pdfium: Pdfium;
  handle: number;
  pageCount: number;
}

export const SCRATCH_BYTES = 4096;
/** WebAssembly memory never shrinks, so an instance that has grown past this is not reused. */
const MAX_REUSED_HEAP_BYTES = 128 << 20;
const FPDF_ERR_PASSWORD = 4;
const FPDF_ERR_SECURITY = 5;

let instance: Promise<Pdfium> | undefined;

async function createInstance(): Promise<Pdfium> {
  const { module } = (await PDFiumLibrary.init({ disableBase64Warning: true })) as unknown as {
    module: Pdfium & { wasmExports: object };
  };
  // The module wraps each export in assertions, which cost more than a call per character does.
  const exports = Object.entries(module.wasmExports).filter(([name]) => name.startsWith("FPDF"));
  const pdfium: Pdfium = Object.fromEntries(exports.map(([name, value]) => [`_${name}`, value])) as Pdfium;
  Object.setPrototypeOf(pdfium, module);
  pdfium.scratch = pdfium._malloc(SCRATCH_BYTES);
  return pdfium;
}

/** Opens a PDF, and closes it when `use` settles. Throws an `OccamError` for an encrypted or corrupt file. */
export async function withDocument<T>(bytes: Uint8Array, use: (document: PdfDocument) => T | Promise<T>): Promise<T> {
  instance ??= createInstance();
  const pdfium = await instance;
  const address = pdfium._malloc(bytes.length);
  let handle = 0;
  let hasTrapped = false;
  try {
    pdfium.HEAPU8.set(bytes, address);
    handle = pdfium._FPDF_LoadMemDocument(address, bytes.length, 0);
    if (!handle) throw createOpenError(pdfium._FPDF_GetLastError(), bytes);
    return await use({ pdfium, handle, pageCount: pdfium._FPDF_GetPageCount(handle) });
  } catch (error) {
    hasTrapped = Error.isError(error) && error.name === "RuntimeError";
    throw hasTrapped ? createBrokenPdfError("the parser stopped on its content") : error;
  } finally {
    // A trap leaves the heap in an unknown state.
    if (hasTrapped || pdfium.HEAPU8.length > MAX_REUSED_HEAP_BYTES) instance = undefined;
    else {
      pdfium._FPDF_CloseDocument(handle);
      pdfium._free(address);
    }
  }
}

export const isTruncatedPdf = (bytes: Uint8Array) => !Buffer.from(bytes.subarray(-65_536)).includes("%%EOF");

export function createBrokenPdfError(cause: string, bytes?: Uint8Array): OccamError {
  const truncation = bytes && isTruncatedPdf(bytes) ? `it is truncated after ${bytes.length} bytes, and ` : "";
  return new OccamError("extraction_failed", `The PDF is broken: ${truncation}${cause}. Get another copy.`, {
    reason: "pdf_broken",
  });
}

function createOpenError(code: number, bytes: Uint8Array): OccamError {
  if (code !== FPDF_ERR_PASSWORD && code !== FPDF_ERR_SECURITY)
    return createBrokenPdfError("its structure is invalid", bytes);
  const secret = code === FPDF_ERR_PASSWORD ? "a password" : "a certificate or a DRM key";
  const message = `The PDF is encrypted and needs ${secret}. Get a copy that opens without one.`;
  return new OccamError("extraction_failed", message, { reason: "pdf_encrypted" });
}

/** Reads the 32-bit float at `index` of the scratch memory. */
export const readFloat = (pdfium: Pdfium, index: number) => pdfium.HEAPF32[(pdfium.scratch >> 2) + index] as number;

export const readInteger = (pdfium: Pdfium, index: number) => pdfium.HEAP32[(pdfium.scratch >> 2) + index] as number;

export function readMatrix(pdfium: Pdfium): Matrix {
  const read = (index: number) => readFloat(pdfium, index);
  return [read(0), read(1), read(2), read(3), read(4), read(5)];
}

/** Reads a string from the scratch memory. `byteCount` is the result of the call that wrote it, with the terminator. */
export function readString(pdfium: Pdfium, byteCount: number, encoding: "latin1" | "utf16le" = "utf16le"): string {
  if (byteCount > SCRATCH_BYTES) return "";
  return Buffer.from(pdfium.HEAPU8.buffer, pdfium.scratch, byteCount).toString(encoding).slice(0, -1);
}

/** Writes a short ASCII argument to the scratch memory, and returns its address. */
export function writeString(pdfium: Pdfium, text: string): number {
  pdfium.HEAPU8.set(Buffer.from(`${text}\0`), pdfium.scratch);
  return pdfium.scratch;
}

import { crc32, deflateSync } from "node:zlib";
import { createBrokenPdfError, withDocument } from "./pdfium.js";
import { readViewport } from "./read-pages.js";

const PIXELS_PER_POINT = 300 / 72;
/** A3 at 220 dpi. A scan that is stored at one point per pixel would otherwise be enlarged for nothing. */
const MAX_PIXELS = 9_500_000;
const MAX_SIDE = 20_000;
const BITMAP_FORMAT_GRAY = 1;
const OPAQUE_WHITE = 0xffffffff;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

/** Renders the page with the 1-based `number` as a greyscale PNG. */
export function rasterizePage(bytes: Uint8Array, number: number): Promise<Uint8Array> {
  return withDocument(bytes, ({ pdfium, handle }) => {
    const page = pdfium._FPDF_LoadPage(handle, number - 1);
    if (!page) throw createBrokenPdfError(`page ${number} cannot be rendered`);
    const size = readViewport(pdfium, page);
    const scale = Math.min(
      PIXELS_PER_POINT,
      Math.sqrt(MAX_PIXELS / (size.width * size.height)),
      MAX_SIDE / Math.max(size.width, size.height),
    );
    const [width, height] = [Math.ceil(size.width * scale), Math.ceil(size.height * scale)];
    const bitmap = pdfium._FPDFBitmap_CreateEx(width, height, BITMAP_FORMAT_GRAY, 0, 0);
    pdfium._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, OPAQUE_WHITE);
    pdfium._FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
    const [address, stride] = [pdfium._FPDFBitmap_GetBuffer(bitmap), pdfium._FPDFBitmap_GetStride(bitmap)];
    // Each PNG scanline starts with its filter type, which is 0 for none.
    const scanlines = Buffer.alloc((width + 1) * height);
    for (let y = 0; y < height; y++)
      scanlines.set(pdfium.HEAPU8.subarray(address + y * stride, address + y * stride + width), y * (width + 1) + 1);
    pdfium._FPDFBitmap_Destroy(bitmap);
    pdfium._FPDF_ClosePage(page);
    return encodeGreyscalePng(scanlines, width, height);
  });
}

function encodeGreyscalePng(scanlines: Buffer, width: number, height: number): Uint8Array {
  const encodeInteger = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const encodeChunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return [encodeInteger(data.length), body, encodeInteger(crc32(body))];
  };
  return Buffer.concat([
    PNG_SIGNATURE,
    ...encodeChunk("IHDR", Buffer.concat([encodeInteger(width), encodeInteger(height), Buffer.of(8, 0, 0, 0, 0)])),
    ...encodeChunk("IDAT", deflateSync(scanlines, { level: 1 })),
    ...encodeChunk("IEND", Buffer.alloc(0)),
  ]);
}

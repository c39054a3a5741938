import { createRequire } from "node:module";
import type { OcrEngine } from "./ocr-engine.js";

/** Returns the Tesseract engine if `importer` can resolve `@occam/ocr`. It loads Tesseract itself on first use. */
export function findOcrEngine(importer: string): OcrEngine | undefined {
  const require = createRequire(importer);
  try {
    require.resolve("@occam/ocr");
  } catch {
    return undefined;
  }
  return require("@occam/ocr").tesseractOcr();
}

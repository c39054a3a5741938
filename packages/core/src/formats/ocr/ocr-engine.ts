import manifest from "../../../package.json" with { type: "json" };

/** Recognises text in images. The client uses it for image files, and for the pages of a PDF that have no text. */
export interface OcrEngine {
  /** Identifies the engine and its languages in messages and cache keys. */
  name: string;
  /**
   * How many pages of one document the client submits at a time.
   * @defaultValue 1
   */
  concurrency?: number;
  /** `image` is a PNG, JPEG, WebP, GIF or TIFF file, of which the first page is read. */
  recognize(image: Uint8Array, options: { signal: AbortSignal }): Promise<OcrPage>;
  /** Releases threads or processes. The engine must remain usable afterwards. */
  close(): Promise<void>;
}

/** The words of one image. Lengths are in pixels, from the top left of the image as it is read upright. */
export interface OcrPage {
  width: number;
  height: number;
  /** In reading order, as far as the engine knows it. */
  words: OcrWord[];
  /** Ruling lines, which mark the cells of tables. Each has `top` equal to `bottom`, or `left` equal to `right`. */
  rules?: { left: number; right: number; top: number; bottom: number }[];
}

export interface OcrWord {
  text: string;
  left: number;
  right: number;
  /** The y coordinate of the baseline, equal for all words of a line. */
  baseline: number;
  fontSize: number;
  /** From 0 to 1. */
  confidence: number;
}

/** What OCR has produced for a document. Plain data, so that it can be sent to a worker thread. */
export interface OcrResults {
  /** By 1-based page number. */
  pages: Map<number, OcrPage>;
  /** The deadline passed before every page was read. */
  isTimedOut?: boolean;
}

/** The package is not on npm, where anyone could publish under its name. An install from git already has it. */
const OCR_INSTALL_COMMAND = `npm install @occam/ocr@file:occam-ocr-${manifest.version}.tgz`;

/** The `fix` of a failure that OCR would prevent. */
export const OCR_FIX = { kind: "install_ocr", command: OCR_INSTALL_COMMAND, rootRequired: false };

export const OCR_HINT = `For OCR, run \`npm pack -w @occam/ocr\` in a clone of Occam, then \`${OCR_INSTALL_COMMAND}\`; a program also passes \`ocr: tesseractOcr()\` to createOccam.`;

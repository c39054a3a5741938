import { copyFile, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { OcrPage, OcrWord } from "@occam/core";
import Tesseract from "tesseract.js";
import { type Bitmap, decodeGreyscalePng, encodePgm, isGreyscalePng, rotateClockwise } from "./bitmap.js";
import { eraseRulingLines, type Rule } from "./ruling-lines.js";

export interface RecognitionTask {
  image: Uint8Array;
  languages: { code: string; file: string }[];
}

/** Text that is upside down or sideways is read as nonsense, with a mean confidence below this. */
const UPRIGHT_CONFIDENCE = 0.6;
/** In ems of a typical text font: the height of capitals and ascenders, and of the other small letters. */
const ASCENT = 0.72;
const X_HEIGHT = 0.5;
const X_HEIGHT_WORD = /^[acegmnopqrsuvwxyz.,-]+$/;

let tesseract: Promise<Tesseract.Worker> | undefined;

/**
 * Runs in a thread of the pool. A page that is not legible is tried again in the other three orientations. Returns
 * `undefined` if the image cannot be decoded.
 */
export async function recognizeImage({ image, languages }: RecognitionTask): Promise<OcrPage | undefined> {
  tesseract ??= startTesseract(languages);
  const worker = await tesseract;
  let bitmap = await decodeImage(worker, image);
  if (!bitmap) return undefined;
  let best: { confidence: number; page?: OcrPage } = { confidence: -1 };
  for (let quarterTurns = 0; quarterTurns < 4; quarterTurns++, bitmap = rotateClockwise(bitmap)) {
    const erased = { ...bitmap, pixels: new Uint8Array(bitmap.pixels) };
    const rules = eraseRulingLines(erased);
    const { data } = await worker.recognize(encodePgm(erased), {}, { text: true, blocks: true });
    const lines = (data.blocks ?? []).flatMap((block) => block.paragraphs.flatMap((paragraph) => paragraph.lines));
    const slope = computeMedianSlope(lines);
    const page = {
      width: bitmap.width,
      height: bitmap.height,
      words: listWords(lines, slope),
      rules: rules.map((rule) => deskewRule(rule, slope)),
    };
    // Tesseract reads sideways text by itself, but then its baselines are vertical.
    const isSideways =
      lines.filter(({ bbox, text }) => text.length > 10 && bbox.y1 - bbox.y0 > bbox.x1 - bbox.x0).length >
      lines.length / 3;
    const confidence = isSideways ? 0 : data.confidence / 100;
    if (confidence > best.confidence) best = { confidence, page };
    if (confidence >= UPRIGHT_CONFIDENCE || lines.length === 0) break;
  }
  return best.page;
}

/** Tesseract decodes every supported format and applies its Exif orientation, and can return the result as a PNG. */
async function decodeImage(worker: Tesseract.Worker, image: Uint8Array): Promise<Bitmap | undefined> {
  try {
    if (isGreyscalePng(image)) return decodeGreyscalePng(image);
    const { data } = await worker.recognize(Buffer.from(image), {}, { text: false, imageGrey: true });
    return decodeGreyscalePng(Buffer.from(data.imageGrey?.split(",")[1] ?? "", "base64"));
  } catch {
    return undefined;
  }
}

async function startTesseract(languages: RecognitionTask["languages"]): Promise<Tesseract.Worker> {
  // tesseract.js reads all languages from one directory, and without `langPath` it downloads them.
  await using directory = await mkdtempDisposable(join(tmpdir(), "occam-ocr-"));
  for (const { code, file } of languages) await copyFile(file, join(directory.path, `${code}.traineddata`));
  // If a language fails to load, `createWorker` calls `errorHandler` and never settles.
  const failure = Promise.withResolvers<never>();
  const options = { langPath: directory.path, gzip: false, cacheMethod: "none", errorHandler: failure.reject };
  const codes = languages.map(({ code }) => code);
  const worker = await Promise.race([Tesseract.createWorker(codes, Tesseract.OEM.LSTM_ONLY, options), failure.promise]);
  // The default mode reads the page as one block, which interleaves columns.
  await worker.setParameters({ tessedit_pageseg_mode: Tesseract.PSM.AUTO });
  return worker;
}

function deskewRule({ left, right, top, bottom }: Rule, slope: number): Rule {
  const [dx, dy] = [(slope * (top + bottom)) / 2, (-slope * (left + right)) / 2];
  return { left: left + dx, right: right + dx, top: top + dy, bottom: bottom + dy };
}

function listWords(lines: readonly Tesseract.Line[], slope: number): OcrWord[] {
  return lines.flatMap((line) => {
    const { x0, x1, y0, y1 } = line.baseline;
    // Rotating by the page's skew puts the lines of adjacent columns and cells at one height, and margins in line.
    const baseline = (y0 + y1) / 2 - (slope * (x0 + x1)) / 2;
    const fontSize = estimateFontSize(line);
    return line.words.map(({ text, bbox, confidence }) => ({
      text,
      left: bbox.x0 + slope * baseline,
      right: bbox.x1 + slope * baseline,
      baseline,
      fontSize,
      confidence: Math.min(1, Math.max(0, confidence / 100)),
    }));
  });
}

function computeMedianSlope(lines: readonly Tesseract.Line[]): number {
  const slopes = lines
    .filter(({ words, baseline }) => words.length > 3 && baseline.x1 > baseline.x0)
    .map(({ baseline: { x0, x1, y0, y1 } }) => (y1 - y0) / (x1 - x0));
  return slopes.sort((a, b) => a - b)[slopes.length >> 1] ?? 0;
}

/** From the height of the words above the baseline. Tesseract's own row height is too large for small text. */
function estimateFontSize({ words, baseline: { x0, x1, y0, y1 } }: Tesseract.Line): number {
  const sizes = words.flatMap(({ text, bbox }) => {
    const baseline = y0 + ((y1 - y0) * (bbox.x0 - x0)) / (x1 - x0 || 1);
    return /[\p{L}\d]/u.test(text) ? (baseline - bbox.y0) / (X_HEIGHT_WORD.test(text) ? X_HEIGHT : ASCENT) : [];
  });
  const height = Math.max(1, ...words.map(({ bbox }) => bbox.y1 - bbox.y0));
  return Math.max(1, sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? height);
}

import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { OcrEngine } from "@occam/core";
import { Semaphore } from "@occam/core/backend";
import type { Tinypool } from "tinypool";
import { assertImageSize, createBrokenImageError } from "./image-size.js";
import { findLanguageFile } from "./languages.js";
import type { RecognitionTask } from "./recognize.js";

export interface TesseractOptions {
  /**
   * Tesseract's language codes, such as `deu` or `chi_sim`, the main language first.
   * @defaultValue `OCCAM_OCR_LANGUAGES`, separated by commas, or else `["eng"]`
   */
  languages?: readonly string[];
  /**
   * A directory with `<code>.traineddata` files, searched before the installed `@tesseract.js-data` packages.
   * @defaultValue `OCCAM_OCR_DATA_DIR`
   */
  dataDirectory?: string;
  /**
   * The number of pages read at a time, each in a thread that takes about 200 MB.
   * @defaultValue the number of cores, up to 4
   */
  concurrency?: number;
}

const IDLE_TIMEOUT_MS = 30_000;
/** The same path from `src` and from `dist`. */
const WORKER_FILE = new URL("../dist/worker.js", import.meta.url);

/** Creates an offline OCR engine for `createOccam({ ocr })`. Its threads start on first use. */
export function tesseractOcr(options: TesseractOptions = {}): OcrEngine {
  const { env } = process;
  const {
    languages = env.OCCAM_OCR_LANGUAGES?.match(/[^\s,+]+/g) ?? ["eng"],
    dataDirectory = env.OCCAM_OCR_DATA_DIR || undefined,
    concurrency = Math.min(availableParallelism(), 4),
    ...unknownOptions
  } = options;
  const [unknownName] = Object.keys(unknownOptions);
  if (unknownName)
    throw new TypeError(`${unknownName}: unknown option, expected languages, dataDirectory or concurrency.`);
  if (!Array.isArray(languages) || languages.length === 0 || !languages.every((code) => typeof code === "string"))
    throw new TypeError(`languages: expected codes such as ["eng", "deu"], received ${JSON.stringify(languages)}.`);
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new TypeError(`concurrency: expected an integer of at least 1, received ${concurrency}.`);

  // Tasks wait here and not in tinypool's queue, which stalls when an abort terminates its last thread.
  const slots = new Semaphore(concurrency);
  let pool: Promise<Tinypool> | undefined;
  return {
    name: `tesseract ${languages.join("+")}`,
    concurrency,
    async recognize(image, { signal }) {
      await assertImageSize(image);
      const task: RecognitionTask = {
        image,
        languages: languages.map((code) => ({ code, file: findLanguageFile(code, dataDirectory) })),
      };
      pool ??= startPool(concurrency);
      const threads = await pool;
      const page = await slots.run(() => threads.run(task, { signal }), signal);
      if (page) return page;
      throw createBrokenImageError("its pixels cannot be decoded");
    },
    async close() {
      const threads = pool;
      pool = undefined;
      await (await threads)?.destroy();
    },
  };
}

async function startPool(maxThreads: number): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  const pool = new Tinypool({
    filename: fileURLToPath(WORKER_FILE),
    minThreads: 0,
    maxThreads,
    idleTimeout: IDLE_TIMEOUT_MS,
    // The application's own flags, such as `--input-type` or a loader, can keep a thread from starting.
    execArgv: [],
  });
  pool.on("error", () => pool.cancelPendingTasks());
  return pool;
}

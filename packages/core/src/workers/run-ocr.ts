import * as z from "zod";
import { OccamError } from "../failure.js";
import type { OcrEngine, OcrPage, OcrResults } from "../formats/ocr/ocr-engine.js";
import { Deadline, raceWithSignal } from "../scheduling/deadline.js";

export interface OcrExecution {
  engine: OcrEngine;
  /** The value of `performance.now()` at which OCR stops, and the pages that it has read are converted. */
  deadlineAt: number;
}

const ocrPageSchema: z.ZodType<OcrPage> = z.object({
  width: z.number().positive(),
  height: z.number().positive(),
  rules: z.array(z.object({ left: z.number(), right: z.number(), top: z.number(), bottom: z.number() })).optional(),
  words: z.array(
    z.object({
      text: z.string(),
      left: z.number(),
      right: z.number(),
      baseline: z.number(),
      fontSize: z.number().positive(),
      confidence: z.number().min(0).max(1),
    }),
  ),
});

/**
 * Recognises `pageNumbers` in order until the deadline. A page that fails is left out, and `error` is the first such
 * failure. Throws the reason of an aborted `signal`.
 */
export async function recognizePages(
  { engine, deadlineAt }: OcrExecution,
  pageNumbers: readonly number[],
  renderPage: (page: number, signal: AbortSignal) => Promise<Uint8Array>,
  parentSignal: AbortSignal | undefined,
): Promise<OcrResults & { error?: OccamError }> {
  using deadline = new Deadline(deadlineAt - performance.now(), "OCR", parentSignal);
  const { signal } = deadline;
  const pages = new Map<number, OcrPage>();
  let error: OccamError | undefined;
  const queue = pageNumbers.values();
  const drainQueue = async () => {
    for (const page of queue) {
      try {
        const image = await renderPage(page, signal);
        pages.set(page, ocrPageSchema.parse(await raceWithSignal(engine.recognize(image, { signal }), signal)));
      } catch (cause) {
        if (signal.aborted) return;
        error ??= toOcrError(engine, cause);
      }
    }
  };
  await Promise.all(Array.from({ length: Math.max(1, engine.concurrency ?? 1) }, drainQueue));
  parentSignal?.throwIfAborted();
  return { pages, isTimedOut: signal.aborted, error };
}

function toOcrError({ name }: OcrEngine, cause: unknown): OccamError {
  if (cause instanceof OccamError) return cause;
  const detail = cause instanceof z.ZodError ? z.prettifyError(cause) : Error.isError(cause) ? cause.message : cause;
  return new OccamError("extraction_failed", `ocr: engine "${name}" failed: ${detail}`, { reason: "ocr_failed" });
}

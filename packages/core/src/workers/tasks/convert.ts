import { type ConvertedSource, convertDocument } from "../../formats/convert-document.js";
import type { DetectedSource, DocumentOptions } from "../../formats/format.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { type ExtractionPlan, extractFromBlocks, extractFromLoadedHtml } from "../../structured/extract-data.js";
import type { PageData } from "../../structured/found-value.js";

export interface ConvertTaskOptions extends DocumentOptions {
  extraction?: ExtractionPlan;
}

export interface ConvertTaskResult extends ConvertedSource {
  /** With `extraction`: the data of each page and frame. */
  pageData?: PageData[];
}

/** The `convert` task. With `extraction`, it also extracts data from the same parse. */
export async function convertSource(
  source: DetectedSource,
  { extraction, ...options }: ConvertTaskOptions,
  signal?: AbortSignal,
): Promise<ConvertTaskResult> {
  if (!extraction) return convertDocument(source, options, signal);
  const { kind, mediaType } = source.format;
  if (kind !== "html" || source.body.length === 0) {
    const cellDates = new Map<string, string>();
    const document = await convertDocument(source, { ...options, cellDates }, signal);
    return { ...document, pageData: [extractFromBlocks(document, source.url, extraction, cellDates)] };
  }
  const extractor =
    options.extractor === "readability" ? (await import("../../select/readability.js")).readability : options.extractor;
  return { ...extractFromLoadedHtml(loadHtml(source), { ...options, extractor }, extraction), kind, mediaType };
}

import type { Block } from "../block.js";
import type { ConvertedDocument } from "../document.js";
import { OccamError } from "../failure.js";
import { BUILT_IN_FORMATS, type BuiltInFormat } from "./built-in-formats.js";
import { assertSupportedFormat } from "./detect-format.js";
import type { BlockConverter, DetectedFormat, DetectedSource, DocumentOptions, FormatResult } from "./format.js";
import { assessQuality } from "./quality.js";

export interface ConvertedSource
  extends ConvertedDocument,
    Pick<FormatResult, "ocrPages" | "feed">,
    Pick<DetectedFormat, "kind" | "mediaType"> {}

/** The `convert` task: runs the converter of the source's format. Throws an `OccamError` for an unreadable body. */
export async function convertDocument(
  source: DetectedSource,
  options: DocumentOptions,
  signal?: AbortSignal,
): Promise<ConvertedSource> {
  if (source.body.length === 0) throw new OccamError("thin_extract", "The body is empty.", { reason: "empty_body" });
  assertSupportedFormat(source.format);
  const { kind } = source.format;
  const convert = await loadConverter(source.format);
  const result = await convert(source, options, signal);
  const { mediaType = source.format.mediaType, blocks, title = "", meta = {}, confidence = 1, warnings = [] } = result;
  if (blocks.length === 0 && !result.ocrPages && !result.frames)
    throw new OccamError("thin_extract", "The document has no text.", { reason: "empty_body" });
  return {
    ...result,
    kind,
    mediaType,
    title,
    meta,
    confidence,
    quality: result.quality ?? assessQuality(blocks),
    warnings: [...warnings, ...listUnappliedOptions({ kind, mediaType }, blocks, options)],
    ...(options.pageLinks && { pageLinks: result.pageLinks ?? listBlockLinks(result) }),
  };
}

async function loadConverter({ kind, custom }: DetectedFormat): Promise<BlockConverter> {
  if (custom) return (await import("./convert-custom.js")).loadCustomConverter(custom);
  return (BUILT_IN_FORMATS.find(({ name }) => name === kind) as BuiltInFormat).load();
}

function listBlockLinks({ blocks }: FormatResult) {
  return blocks
    .flatMap((block) => block.links)
    .filter(({ href }) => /^https?:/.test(href))
    .map(({ href, text }) => ({ url: href, text }));
}

/** These are warnings and not failures, because a caller or a crawl cannot know a URL's format in advance. */
function listUnappliedOptions(
  { kind, mediaType }: DetectedFormat,
  blocks: Block[],
  options: DocumentOptions,
): string[] {
  const formatWarning = (name: string, requirement: string) =>
    `option_not_applied: ${name} needs ${requirement}, and this is the whole of a ${mediaType} document`;
  const isPaged = kind !== "custom" && blocks[0]?.page !== undefined;
  const warnings = options.pageRange && !isPaged ? [formatWarning("pageRange", "a PDF or a presentation")] : [];
  if (kind === "html") return warnings;
  const htmlOnlyOptions = {
    extractor: options.extractor === "readability",
    includeSelectors: options.includeSelectors?.length,
    excludeSelectors: options.excludeSelectors?.length,
  };
  return Object.entries(htmlOnlyOptions)
    .filter(([, isSet]) => isSet)
    .map(([name]) => formatWarning(name, "HTML"))
    .concat(warnings);
}

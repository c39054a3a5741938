import type { Source } from "../document.js";
import { type FailureDetails, OccamError } from "../failure.js";
import { BUILT_IN_FORMATS } from "./built-in-formats.js";
import type { DetectedFormat, DocumentFormat, DocumentHead } from "./format.js";
import { sniffSource } from "./sniff.js";

/** Finds the first format that accepts the source, among `customFormats` and then the built-in ones. */
export function detectFormat(source: Source, customFormats: readonly DocumentFormat[] = []): DetectedFormat {
  const head = sniffSource(source);
  for (const format of customFormats) {
    const { name, module, maxBytes } = format;
    const mediaType = detectCustomFormat(format, head);
    if (mediaType) return { kind: "custom", mediaType, custom: { name, moduleUrl: module.href, maxBytes } };
  }
  for (const { name, detect, acceptsBinary } of BUILT_IN_FORMATS) {
    const mediaType = (acceptsBinary || !head.isBinary) && detect(head);
    if (mediaType) return { kind: name, mediaType };
  }
  return { kind: "unsupported", mediaType: head.declaredType || "application/octet-stream" };
}

function detectCustomFormat(format: DocumentFormat, { bytes, contentType, fileName }: DocumentHead) {
  try {
    const mediaType = format.detect({ bytes, contentType, fileName });
    if (!mediaType || typeof mediaType === "string") return mediaType;
    throw new TypeError(`expected a media type or undefined, received a value of type ${typeof mediaType}`);
  } catch (error) {
    throw createFormatError(format.name, "detect", error);
  }
}

/** The failure for a fault in one of the client's `formats`. */
export function createFormatError(name: string, step: "detect" | "module" | "converter", cause: unknown): OccamError {
  const message = `formats: the ${step} of format "${name}" failed: ${Error.isError(cause) ? cause.message : cause}`;
  return new OccamError("extraction_failed", message, { reason: "format_failed" });
}

export function assertSupportedFormat({ kind, mediaType }: DetectedFormat, details?: FailureDetails): void {
  if (kind !== "unsupported") return;
  const message = `The body is binary data or has an unsupported type: expected HTML, PDF, an office file, EPUB, a feed or text, received ${mediaType}.`;
  throw new OccamError("unsupported_content_type", message, details);
}

export function assertHtmlFormat({ kind, mediaType }: DetectedFormat, feature: string, hint = ""): void {
  if (kind !== "html")
    throw new OccamError("unsupported_content_type", `${feature}: expected HTML, received ${mediaType}.${hint}`);
}

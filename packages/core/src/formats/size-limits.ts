import type { SizeLimit } from "../backends/http.js";
import type { Settings } from "../config.js";
import { createLimitError, OccamError } from "../failure.js";
import type { DetectedFormat } from "./format.js";

type SizeSettings = Pick<Settings, "maxResponseBytes" | "maxPdfBytes" | "oversizeMode">;

export function getSizeLimit(
  { kind, custom }: Pick<DetectedFormat, "kind" | "custom">,
  settings: SizeSettings,
): SizeLimit {
  const setting = kind === "pdf" || kind === "image" || kind === "archive" ? "maxPdfBytes" : "maxResponseBytes";
  const maxBytes = custom?.maxBytes ?? settings[setting];
  return {
    maxBytes,
    createError() {
      const error = createLimitError(custom?.maxBytes ? "maxBytes" : setting, maxBytes, "bytes");
      return settings.oversizeMode === "fail"
        ? error
        : new OccamError("response_truncated", error.message, error.details);
    },
  };
}

/** Throws an `OccamError` if `body` exceeds the size limit of its format. */
export function assertBodySize(
  format: Pick<DetectedFormat, "kind" | "custom">,
  body: Uint8Array | string,
  settings: SizeSettings,
): void {
  const { maxBytes, createError } = getSizeLimit(format, settings);
  if (Buffer.byteLength(body) > maxBytes) throw createError();
}

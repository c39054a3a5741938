import type { ChallengeKind } from "../../classify/challenge-vendors.js";
import { detectPageClass, type PageClass } from "../../classify/page-class.js";
import { type FailureCode, OccamError } from "../../failure.js";
import { assertSupportedFormat } from "../../formats/detect-format.js";
import type { DetectedFormat, DetectedSource } from "../../formats/format.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { extractSocialMeta, listFeatureHints, type SocialMeta } from "./page-features.js";

const PROBED_TYPE = /^(?:text\/plain|application\/pdf)$|[/+]xml$/;

/** What the first bytes of a document show. */
export interface SourceAnalysis {
  format: DetectedFormat;
  /** The class that the page has if it is not a wall. */
  pageClass: PageClass;
  /** The code with which `transcode` would fail. */
  errorCode?: FailureCode;
  challenge?: ChallengeKind;
  riskFlags: string[];
  accessEvidence: string[];
  featureHints: string[];
  socialMeta?: SocialMeta;
}

/** Throws an `OccamError` with `statusCode` for a soft 404 or an unsupported format. */
export function analyzeSource(
  source: DetectedSource,
  { statusCode, includeSocialMeta }: { statusCode: number; includeSocialMeta?: boolean },
): SourceAnalysis {
  assertSupportedFormat(source.format, { statusCode });
  const { format } = source;
  const { kind, mediaType } = format;
  const isSentAsText = kind === "csv" && /^text\/(?:plain|html)/i.test(source.contentType ?? "");
  if (kind !== "html" && kind !== "text" && kind !== "custom" && !isSentAsText && !PROBED_TYPE.test(mediaType)) {
    const message = `probe: expected HTML, plain text, XML or PDF, received ${mediaType}. transcode reads this type.`;
    throw new OccamError("unsupported_content_type", message, { statusCode });
  }
  if (kind !== "html" && source.body.length > 0) {
    return {
      format,
      pageClass: kind === "pdf" ? "pdf" : "static_article",
      riskFlags: [],
      accessEvidence: ["usable_public_content"],
      featureHints: kind === "feed" ? ["feed_detected: jsonFeed returns its items as data."] : [],
    };
  }
  const { page, error, challenge, getRiskFlags, accessEvidence } = loadHtml(source);
  if (error?.code === "http_404") throw new OccamError(error.code, error.message, { ...error.details, statusCode });
  return {
    format,
    pageClass: detectPageClass(page),
    errorCode: error?.code,
    challenge,
    riskFlags: getRiskFlags(),
    accessEvidence,
    featureHints: listFeatureHints(page),
    ...(includeSocialMeta && { socialMeta: extractSocialMeta(page) }),
  };
}

/** The bot challenge or block notice in the body of an error response, if there is one. */
export function detectChallenge(source: DetectedSource) {
  if (source.format.kind !== "html") return undefined;
  // A redirect to a login URL would take precedence over the challenge.
  const { error, challenge } = loadHtml({ ...source, requestedUrl: undefined });
  return error?.code === "captcha_or_challenge" || error?.code === "network_blocked"
    ? { kind: challenge, code: error.code, message: error.message, details: error.details }
    : undefined;
}

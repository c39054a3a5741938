import type { ExtraOutputs, PageMeta, PartialEntry, Quality } from "../document.js";
import type { Decision, Failed, FailureCode } from "../failure.js";
import type { Envelope } from "../receipt/envelope.js";
import type { Receipt } from "../receipt/receipt.js";
import type { ShapedFields } from "../shape/result.js";
import type { Evidence } from "../structured/found-value.js";

export type * from "./option-types.js";

export type BackendName = "http" | "browser";

export interface ResultUrls {
  /** The requested URL, without userinfo. */
  url: string;
  /** After redirects. */
  finalUrl: string;
}

/** One backend attempt under `http_then_browser`. */
export interface Attempt {
  backend: BackendName;
  latencyMs: number;
  /** A document was received with a success status. */
  transportOk: boolean;
  usable: boolean;
  failureCode?: FailureCode;
  /** The failure code of the previous attempt. */
  escalationReason?: string;
}

export interface Timings {
  totalMs: number;
  /** Reading the session and the headers file. */
  preflightMs: number;
  /** Waiting for robots.txt and the host rate limit. */
  routeMs: number;
  /** Fetching or rendering. */
  networkMs: number;
  /** From bytes to blocks. */
  parseMs: number;
  /** Focus, budget and side fields. */
  compileMs: number;
  /** Signing. */
  postProcessMs: number;
}

/** Whether the page requires authentication. */
export interface Access {
  disposition: "open" | "restricted" | "unknown";
  /** The same as `disposition`. */
  status: "open" | "restricted" | "unknown";
  /** Fixed for each disposition; not a measured probability. */
  confidence: number;
  evidenceCodes: string[];
  recommendedAction: "continue" | "use_session" | "retry_or_inspect";
}

export interface SessionReport {
  profileId?: string;
  profileFound?: true;
  /** Header names only. Empty if the URL is not on one of the session's hosts. */
  headersApplied: string[];
}

export interface AgentHints {
  suggestedNext: string;
  /** Each is a stable token, optionally followed by a colon and a message. */
  warnings?: string[];
  doNot?: string[];
  decisions?: Decision[];
}

/** The result fields that describe a document, whether fetched or passed in. */
export interface DocumentFields extends ShapedFields, ExtraOutputs {
  title: string;
  /** The detected media type. */
  contentType: string;
  /** The SHA-256 of the Markdown, in hex. */
  contentHash: string;
  /** Confidence that the Markdown is the page's main content, from 0 to 1. */
  confidence: number;
  quality: Quality;
  meta: PageMeta;
}

export interface ConvertSuccess extends DocumentFields {
  ok: true;
  /** What the page is known to lack, such as its next page or the text behind a paywall. Absent if nothing. */
  partial?: PartialEntry[];
  /** The playbook that was applied, if any. */
  playbookId?: string;
  agentHints?: AgentHints;
}

/** Present if the call has `actions`. */
export interface ActionProgress {
  /** The SHA-256 of the steps, in hex. Typed text counts only by its length. */
  actionPlanHash?: string;
  /** The number of steps that were completed. */
  stepsRun?: number;
}

export interface TranscodeSuccess extends ConvertSuccess, ActionProgress {
  url: ResultUrls;
  backend: BackendName;
  /** The HTTP status of the final response. Absent after a 304 in a crawl. */
  statusCode?: number;
  receipt: Receipt;
  /** Equal for two calls with the same URL, playbook and output options. */
  materializationKey: string;
  access: Access;
  timings: Timings;
  recovery?: Attempt[];
  session?: SessionReport;
  /** With the `schema` option of `crawl` or `transcodeMany`, if the page has the required fields. */
  data?: unknown;
  evidence?: Record<string, Evidence>;
  missing?: string[];
  /** With `ifNoneMatch`. */
  unchanged?: boolean;
  /** A JPEG in base64. It does not count against `maxTokens`. */
  screenshot?: string;
  /** The text is the site's `/llms.txt`. */
  llmsTxt?: true;
  cached?: true;
  cacheAgeS?: number;
}

/** The content is unknown. An `invalid_arguments` failure from validation has none of the optional fields. */
export interface RequestFailure extends Failed, ActionProgress {
  url?: ResultUrls;
  /** The first decision, in one line. */
  next_action?: string;
  agentHints?: AgentHints;
  recovery?: Attempt[];
  access?: Access;
  /** Present when the failure is the site's own response, such as a wall or a 404. */
  receipt?: Envelope;
  timings?: Timings;
}

export type TranscodeResult = TranscodeSuccess | RequestFailure;
export type ConvertResult = ConvertSuccess | Failed;

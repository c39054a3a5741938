import type { Decision, Failed, Failure } from "../../failure.js";
import type { RequestFailure, TranscodeSuccess } from "../../pipeline/types.js";

/** A page that was read. Its `receipt` covers `excerpt`. */
export interface DigestPage
  extends Pick<
    TranscodeSuccess,
    | "ok"
    | "title"
    | "backend"
    | "confidence"
    | "receipt"
    | "access"
    | "focus"
    | "completeness"
    | "mediaRefs"
    | "partial"
  > {
  url: string;
  /** Empty for a page that does not match `focusQuery`, unless `fitMarkdown` is false. */
  excerpt: string;
  tokensEstimated: number;
  focusQuery?: string;
  /** The excerpt has the phrase, every term of it, or two thirds of three or more. */
  focusMatched?: boolean;
}

/** A page whose content is unknown. */
export interface DigestFailedItem extends Pick<RequestFailure, "ok" | "receipt" | "access"> {
  url: string;
  failure: Failure;
}

export type DigestItem = DigestPage | DigestFailedItem;

export interface DigestStats {
  requested: number;
  succeeded: number;
  failed: number;
  /** The sum over all excerpts. */
  totalTokensEstimated: number;
}

export interface DigestHints {
  suggestedReadOrder: "combined" | "items_by_focusMatched" | "items_only";
  warnings: string[];
  decisions?: Decision[];
}

/** At least one page was read. */
export interface DigestSuccess {
  ok: true;
  /** The same for the same set of URLs, in any order. */
  digestId: string;
  /** In the order of the URLs. */
  items: DigestItem[];
  /** The excerpts, each under its page's title. */
  combined?: string;
  /** The SHA-256 of `combined`, in hex. */
  contentHash: string;
  stats: DigestStats;
  agentHints: DigestHints;
  sourceUrl?: string;
  discoveredLinks?: { url: string }[];
  /** With `ifNoneMatch`. */
  unchanged?: boolean;
  timestamp: string;
}

/** No page was read. If any was requested, `items` has each failure. */
export interface DigestFailure
  extends Failed,
    Partial<Pick<DigestSuccess, "digestId" | "items" | "stats" | "sourceUrl" | "discoveredLinks" | "timestamp">> {}

export type DigestResult = DigestSuccess | DigestFailure;

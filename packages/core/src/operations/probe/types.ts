import type { ChallengeKind } from "../../classify/challenge-vendors.js";
import type { PageClass } from "../../classify/page-class.js";
import type { Failed } from "../../failure.js";
import type { Access } from "../../pipeline/types.js";
import type { SocialMeta } from "../../workers/tasks/page-features.js";

export type { ChallengeKind, PageClass, SocialMeta };

export interface Classification {
  /** A domain tier's `page_class_hint` may be any string. */
  pageClass: PageClass | (string & {});
  /** Without its scripts, the page has no content. */
  requiresJavascript: boolean;
  likelyCookieConsent: boolean;
  likelyChallenge: boolean;
  likelyLoginRequired: boolean;
  likelyPaywall: boolean;
  /** `cookie_consent`, `anti_bot_challenge`, `challenge_kind:<kind>`, `login_required`, `network_blocked`, `placeholder_page`, `paywall`, `spa_shell`, `low_visible_text`. */
  riskFlags: string[];
  /** The id of the domain tier that lists the requested host. */
  domainTier?: string;
  /** The tier is HTTP-only, and the page shows no need for a browser or a session. */
  httpOnlyRoute: boolean;
  challenge?: {
    kind: ChallengeKind;
    healEligible: false;
    recommendedAction: "retry_later" | "skip_url" | "session_cookies" | "stop";
  };
}

export interface Recommendation {
  /** The `backendPolicy` to read it with, or `none` if no backend will get the text without a session. */
  backend: "http" | "http_then_browser" | "none";
  /** Fixed for each backend; not measured. */
  estimatedLatencyMs: number;
  /** From 0 to 1, in a few fixed steps: how likely `transcode` is to return the content. */
  extractability: number;
}

/** The fields of both a success and a failure. */
export interface ProbeFacts {
  url: { requested: string; final?: string };
  /** `blocked_by_policy` is a URL that cannot be requested at all. */
  policy: { privacyMode: "local_public" | "local_private" | "blocked_by_policy" };
  /** Every URL that was requested, in order, if there was more than one. */
  redirectChain?: string[];
  probeLatencyMs: number;
  timestamp: string;
}

export interface ProbeHints {
  suggestedNextTool: "occam_transcode" | "none";
  /** Each is a stable token, then perhaps free text. */
  warnings: string[];
}

/** The page was classified. It may still be a wall: see `classification`. */
export interface ProbeSuccess extends ProbeFacts {
  ok: true;
  classification: Classification;
  recommendation: Recommendation;
  statusCode: number;
  /** The detected media type. */
  contentType: string;
  access: Access;
  socialMeta?: SocialMeta;
  agentHints: ProbeHints;
}

/** The page could not be classified. */
export interface ProbeFailure extends Failed, Partial<ProbeFacts> {
  statusCode?: number;
  agentHints?: ProbeHints;
}

export type ProbeResult = ProbeSuccess | ProbeFailure;

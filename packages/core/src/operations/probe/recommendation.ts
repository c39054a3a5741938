import type { FailureCode } from "../../failure.js";
import type { SourceAnalysis } from "../../workers/tasks/probe.js";
import { ANTI_BOT_TIER, CONSENT_TIER, type DomainTier } from "./domain-tiers.js";
import type { ChallengeKind, Classification, PageClass, Recommendation } from "./types.js";

type Challenge = NonNullable<Classification["challenge"]>;

const CHALLENGE_ACTIONS: Partial<Record<ChallengeKind, Challenge["recommendedAction"]>> = {
  rate_limit: "retry_later",
  turnstile: "skip_url",
  js_challenge: "session_cookies",
};
const WALL_CLASSES: Partial<Record<FailureCode, PageClass>> = {
  captcha_or_challenge: "challenge",
  network_blocked: "blocked",
  placeholder_page: "placeholder",
};
const LATENCY_MS = { none: 0, http: 1200, http_then_browser: 5000 };
const HTTP_ONLY_LATENCY_MS = 800;
const PROSE_CLASSES = new Set(["article", "news", "documentation"]);

export function buildClassification(
  { errorCode, challenge, riskFlags, pageClass: detectedClass }: SourceAnalysis,
  tier?: DomainTier,
): Classification {
  const likelyLoginRequired = riskFlags.includes("login_required");
  const wallClass = errorCode && WALL_CLASSES[errorCode];
  const pageClass = wallClass ?? (tier?.page_class_hint || (likelyLoginRequired ? "login" : detectedClass));
  // The failures that rendering may fix.
  const requiresJavascript = errorCode === "thin_extract" || errorCode === "render_error";
  const isSparse = pageClass === "documentation" && riskFlags.includes("low_visible_text");
  return {
    pageClass,
    requiresJavascript,
    likelyCookieConsent: riskFlags.includes("cookie_consent") || tier?.id === CONSENT_TIER,
    likelyChallenge: challenge !== undefined,
    likelyLoginRequired,
    likelyPaywall: riskFlags.includes("paywall"),
    riskFlags,
    ...(tier && { domainTier: tier.id }),
    httpOnlyRoute: tier?.http_only === true && !(challenge || likelyLoginRequired || requiresJavascript || isSparse),
    ...(challenge && {
      challenge: { kind: challenge, healEligible: false, recommendedAction: CHALLENGE_ACTIONS[challenge] ?? "stop" },
    }),
  };
}

export function recommendBackend(
  classification: Classification,
  analysis: SourceAnalysis,
  tier?: DomainTier,
): Recommendation {
  const recommendation = recommendForPage(classification, analysis);
  if (classification.likelyChallenge && tier?.id === ANTI_BOT_TIER)
    return { ...recommendation, backend: "none", estimatedLatencyMs: LATENCY_MS.none };
  if (!tier?.http_only || classification.likelyChallenge || classification.likelyLoginRequired) return recommendation;
  return { ...recommendation, backend: "http", estimatedLatencyMs: HTTP_ONLY_LATENCY_MS };
}

function recommendForPage(classification: Classification, { errorCode }: SourceAnalysis): Recommendation {
  const createRecommendation = (backend: Recommendation["backend"], extractability: number) => ({
    backend,
    estimatedLatencyMs: LATENCY_MS[backend],
    extractability,
  });
  if (classification.likelyChallenge) return createRecommendation("http_then_browser", 0.05);
  if (classification.likelyLoginRequired) return createRecommendation("none", 0.15);
  if (errorCode === "network_blocked" || errorCode === "placeholder_page") return createRecommendation("none", 0);
  if (errorCode === "paywall") return createRecommendation("none", 0.3);
  if (classification.requiresJavascript) return createRecommendation("http_then_browser", 0.45);
  const mayNeedBrowser = classification.likelyCookieConsent || classification.riskFlags.includes("low_visible_text");
  return createRecommendation(
    mayNeedBrowser ? "http_then_browser" : "http",
    PROSE_CLASSES.has(classification.pageClass) && !classification.likelyPaywall ? 0.9 : 0.7,
  );
}

export function listWarnings(classification: Classification): string[] {
  const isAntiBotTier = classification.domainTier === ANTI_BOT_TIER;
  return [
    isAntiBotTier && "anti_bot_blog: this site often blocks automated clients.",
    isAntiBotTier && classification.likelyChallenge && "anti_bot_blocked: a browser is unlikely to pass its bot check.",
    classification.likelyChallenge && "likely_challenge: the site sent a check for bots in place of the page.",
    classification.challenge && `challenge_kind: ${classification.challenge.kind}`,
    classification.requiresJavascript && "requires_javascript: plain HTTP gives no content; a browser may.",
    classification.likelyLoginRequired && "likely_login_required: use a session for this site.",
    classification.pageClass === "blocked" && "network_blocked: a provider or a web filter blocks this site.",
    classification.pageClass === "placeholder" && "placeholder_page: no site is published at this address.",
    classification.likelyPaywall && "likely_paywall: some or all of the text is for subscribers.",
  ].filter((warning) => typeof warning === "string");
}

import { type FailureCode, OccamError } from "../failure.js";
import { splitTitle } from "../html/metadata/title.js";
import type { Page } from "../html/page.js";
import { measureProseBeforePaywall } from "../html/paywall.js";
import { CONSENT_BUTTON, isNotice, LOGIN_TERMS } from "../html/phrases.js";
import { hasEnoughText, normalizeText } from "../html/text-regions.js";
import { collapseWhitespace, getText } from "../html/tree.js";
import { CHALLENGE_VENDORS, type ChallengeKind } from "./challenge-vendors.js";
import { listResponseEvidence, type ResponseInfo } from "./response-evidence.js";
import { DEFAULT_WALL_MODEL } from "./wall-model/default-model.js";
import { computeFeatures } from "./wall-model/features.js";
import { predictWall, WALL_THRESHOLD, type WallPrediction } from "./wall-model/predict.js";
import { WALL_FAILURES, type WallReason } from "./wall-reasons.js";
import { FALLBACK_RULES, SIGNATURE_RULES, type WallFeatures, type WallRule } from "./wall-rules.js";

export type { ChallengeKind };

export interface PageClassification {
  /** Set if the page is a wall. Its `reason` is a `WallReason`. */
  error?: OccamError;
  /** The model's output, if the page has evidence of some kind of wall. */
  prediction?: WallPrediction;
  challenge?: ChallengeKind;
  /** A substantial part of the text is present, and the rest is withheld. */
  partial?: "paywall";
  /** Evidence on whether the page requires a login. */
  accessEvidence: string[];
  /** `cookie_consent`, `anti_bot_challenge`, `challenge_kind:<kind>`, `login_required`, `network_blocked`, `placeholder_page`, `paywall`, `spa_shell`, `low_visible_text`. */
  getRiskFlags(): string[];
}

/** About two paragraphs. Less prose than this before a paywall is a teaser, not partial content. */
const MIN_PARTIAL_PROSE = 400;
const LOW_TEXT_SHARE = 0.03;
const LOGIN_URL =
  /(?:^|[/._-])(?:log-?[io]n|sign[-_]?in|sso|o?auth2?|authorize|authwall|sessions?\/new|anmelden|connexion)(?:$|[/._-])/i;

/** A teaser is also short and offers a login, so `paywall` takes precedence over these. */
const TEASER_LIKE_REASONS = new Set<WallReason>([
  "login_prompt",
  "login_form",
  "script_shell",
  "empty_page",
  "bare_notice",
]);

/** Detects whether the page is a wall served instead of the requested content. It runs no extractor. */
export function classifyPage(
  page: Page,
  response: ResponseInfo = {},
  { weights, getNgramWeights } = DEFAULT_WALL_MODEL,
): PageClassification {
  const { requestedUrl, truncated } = response;
  const features = hasEnoughText(page.textRegions) ? undefined : computeWallFeatures(page, requestedUrl);
  const findMatch = (rules: readonly WallRule[]) =>
    features && rules.find((rule) => !(truncated && rule.needsWholePage) && rule.matches(features))?.id;
  const prediction = predictWall(computeFeatures(page, getNgramWeights), weights, () =>
    listResponseEvidence(page, response),
  );
  const predicted = prediction && prediction.probability >= WALL_THRESHOLD ? prediction.kind : undefined;
  // Any rule says more about the page than `bare_notice` does.
  const specific = predicted === "bare_notice" ? undefined : predicted;
  const matched = findMatch(SIGNATURE_RULES) ?? specific ?? findMatch(FALLBACK_RULES) ?? predicted;
  const freeProseSize =
    !matched || TEASER_LIKE_REASONS.has(matched) ? measureProseBeforePaywall(page, truncated) : undefined;
  const reason = freeProseSize === undefined ? matched : freeProseSize < MIN_PARTIAL_PROSE ? "paywall" : undefined;
  const wall = reason && { id: reason, ...WALL_FAILURES[reason] };
  const partial = freeProseSize !== undefined && !wall ? "paywall" : undefined;
  const challenge = wall?.code === "captcha_or_challenge" ? getChallengeKind(wall.id, features) : undefined;
  return {
    error: wall && new OccamError(wall.code, wall.message, { reason: wall.id }),
    prediction,
    challenge,
    partial,
    accessEvidence: listAccessEvidence(page, wall),
    // Computed on demand, since only `probe` uses them.
    getRiskFlags() {
      const flags = {
        cookie_consent:
          wall?.id === "consent_wall" ||
          page.textRegions.overlays.some(({ text }) => /cookie/i.test(text) || CONSENT_BUTTON.test(text)),
        anti_bot_challenge: challenge,
        [`challenge_kind:${challenge}`]: challenge,
        login_required: wall?.code === "requires_login",
        network_blocked: wall?.code === "network_blocked",
        placeholder_page: wall?.code === "placeholder_page",
        paywall: freeProseSize !== undefined,
        spa_shell: wall?.id === "script_shell",
        low_visible_text:
          !truncated && collapseWhitespace(getText(page.body)).length < page.html.length * LOW_TEXT_SHARE,
      };
      return Object.keys(flags).filter((flag) => flags[flag]);
    },
  };
}

function computeWallFeatures(page: Page, requestedUrl: string | undefined): WallFeatures {
  const { main, boilerplate } = page.textRegions;
  const heading = main.find(({ level }) => level === 1) ?? main.find(({ level }) => level > 0);
  const first = main.find((line) => line.prose > 0 && !isNotice(line));
  const menuSize = boilerplate.reduce((sum, { links }) => sum + links, 0);
  // Searching a large page for every vendor is slow, and no interstitial has this many links.
  const isLinkHeavy = page.html.length > 150_000 && menuSize + page.textRegions.links > 1500;
  // Vendor markup quoted in the visible text indicates an article about the vendor.
  const containsMarkup = (markup: RegExp | undefined) =>
    markup?.test(page.html) && !main.some(({ text }) => markup.test(text));
  return {
    ...page.textRegions,
    page,
    headlines: [...splitTitle(normalizeText(page.documentTitle)), heading?.text ?? "", first?.text ?? ""].map(
      (headline) => headline.slice(0, 300),
    ),
    firstParagraph: main.find((line) => line.prose > 0 && !line.level && !isNotice(line))?.text.slice(0, 300) ?? "",
    lacksNavigation: menuSize < 20,
    interstitial: isLinkHeavy ? undefined : CHALLENGE_VENDORS.find(({ interstitial }) => containsMarkup(interstitial)),
    // Computed on demand: each vendor costs a search of the whole page, and few rules need it.
    findWidget: () => CHALLENGE_VENDORS.find(({ widget }) => containsMarkup(widget)),
    redirectedToLogin: requestedUrl !== undefined && isLoginUrl(page.url) && !isLoginUrl(requestedUrl),
  };
}

function isLoginUrl(href = ""): boolean {
  const url = URL.parse(href);
  return url !== null && LOGIN_URL.test(url.hostname + url.pathname);
}

function getChallengeKind(reason: WallReason, features: WallFeatures | undefined): ChallengeKind {
  if (reason === "rate_limit") return "rate_limit";
  const widget = features?.findWidget();
  return (widget?.kind === "turnstile" ? widget : (features?.interstitial ?? widget))?.kind ?? "generic_challenge";
}

function listAccessEvidence({ textRegions }: Page, wall: { id: WallReason; code: FailureCode } | undefined): string[] {
  if (wall?.id === "redirected_to_login")
    return textRegions.hasPasswordField ? [wall.id, "blocking_identity_ui"] : [wall.id];
  if (wall?.code === "requires_login") return ["blocking_identity_ui"];
  const mentionsLogin = textRegions.main.slice(0, 20).some(({ text }) => LOGIN_TERMS.test(text));
  if (wall) return [mentionsLogin ? "authentication_terminology_only" : "insufficient_access_evidence"];
  return [
    "usable_public_content",
    ...(textRegions.hasPasswordField ? ["password_field_without_blocking_context"] : []),
    ...(mentionsLogin ? ["authentication_terminology_non_decisive"] : []),
  ];
}

import { OccamError } from "../../failure.js";
import { type FallbackOptions, fetchWithFallback } from "../../pipeline/fallback.js";
import { loadPage } from "../../pipeline/load-page.js";
import { getPreferredBackend } from "../../pipeline/playbook.js";
import type { RequestContext } from "../../pipeline/run-request.js";
import { loadRewrittenUrl } from "../../pipeline/url-rewrite.js";
import { coversUrl } from "../../playbooks/match.js";
import { rewriteUrl } from "../../playbooks/rewrite.js";
import type { ValidPlaybook } from "../../playbooks/schema.js";
import { getPlaybookSelectors } from "../../playbooks/selectors.js";
import type { PlaybookVerification } from "../../playbooks/signature.js";
import { AUTO, MIN_CONTENT_TOKENS } from "../../select/playbook-selectors.js";

const MIN_SCORE = 70;
const MAX_NOISE = 0.12;
/** Errors in the arguments, which no change to the playbook would fix. */
const CALLER_ERROR_CODE = /^(invalid_|private_url_blocked|url_not_allowed)/;

export interface VerificationResult {
  verify: PlaybookVerification;
  error?: OccamError;
}

/** Applies `playbook` to the requested page, ignoring other tiers, and scores the selection. */
export async function verifyPlaybook(
  request: RequestContext,
  playbook: ValidPlaybook,
  options: FallbackOptions,
): Promise<VerificationResult> {
  const fallbackOptions = { backendPolicy: getPreferredBackend(playbook, options) ?? options.backendPolicy };
  if (!coversUrl(playbook, request.target.url)) {
    const message = `The playbook's hosts do not match the verification host ${request.target.url.host}.`;
    throw new OccamError("playbook_schema_invalid", message, { reason: "host_mismatch" });
  }
  try {
    const loadTarget = (rewrittenRequest: RequestContext) =>
      loadPage(rewrittenRequest, { ...fallbackOptions, playbookPolicy: "off" });
    const rewritten = await loadRewrittenUrl(request, playbook, loadTarget);
    if (rewritten) return applyThresholds(1, 0);
    if (rewriteUrl(playbook.routing?.url_rewrites ?? [], request.target.url)) {
      return createFailedResult("The target URL of routing.url_rewrites could not be fetched.", "rewrite");
    }
    const selectors = getPlaybookSelectors(playbook);
    // Like `transcode`, this does not fall back to the browser when the selectors have no match.
    const { result } = await fetchWithFallback(request, fallbackOptions, {
      name: "testSelectors",
      getOptions: () => ({ playbookSelectors: selectors }),
    });
    const { fit, why } = result;
    // A playbook that only adds fields leaves the content as it is, so the content's score does not rate it.
    const changesContent =
      selectors.stripSelectors.length > 0 || selectors.contentSelectors.some((selector) => selector !== AUTO);
    if (fit && !changesContent && playbook.knowledge_schema) return applyThresholds(1, 0);
    if (fit && fit.tokens >= MIN_CONTENT_TOKENS) return applyThresholds(fit.score, fit.noise);
    return createFailedResult(`The selectors ${why ?? "keep less than 100 characters of this page"}.`);
  } catch (error) {
    if (!(error instanceof OccamError) || CALLER_ERROR_CODE.test(error.code)) throw error;
    return createFailedResult(`The page could not be fetched (${error.code}). ${error.message}`, error.code);
  }
}

function createFailedResult(message: string, reason = "selectors"): VerificationResult {
  return {
    verify: { passesGate: false, score: 0, noiseLeakage: 0 },
    error: new OccamError("playbook_verify_failed", message, { reason }),
  };
}

function applyThresholds(fitness: number, noise: number): VerificationResult {
  const [score, noiseLeakage] = [Math.round(100 * fitness), Number(noise.toFixed(4))];
  const createRejectedResult = (code: OccamError["code"], message: string): VerificationResult => ({
    verify: { passesGate: false, score, noiseLeakage },
    error: new OccamError(code, message),
  });
  if (noiseLeakage > MAX_NOISE) {
    const message = `${Math.round(100 * noise)}% of the selected words are boilerplate (maximum ${100 * MAX_NOISE}%). Use a more specific selector, or add domStripSelectors.`;
    return createRejectedResult("playbook_verify_high_noise", message);
  }
  if (score < MIN_SCORE) {
    const message = `score: expected at least ${MIN_SCORE}, received ${score}. The selectors miss most of the main content.`;
    return createRejectedResult("playbook_verify_low_score", message);
  }
  return { verify: { passesGate: true, score, noiseLeakage } };
}

import type { Decision } from "../failure.js";
import type { RequestFailure, SessionOptions } from "./types.js";

const HEALABLE =
  /^(thin_extract|extraction_failed|content_selectors_miss|playbook_verify_(failed|low_score|high_noise))$/;
const HEALABLE_WITH_SESSION = /^(requires_login|http_401|http_403)$/;
/** Failure reasons with no HTML for selectors to match. */
const NO_PAGE = /^(empty_body|worker_died|pdf_|document_)/;

export const MAX_VERIFY_RETRIES = 3;

const HEAL: Decision = {
  action: "heal",
  reason: "A playbook may find the content. Get the page's outline and a draft.",
  tool: "occam_playbook_heal",
};

/** Whether different selectors could fix a failure with this `code`. */
export function isHealable(code: string, { session, sessionProfile }: SessionOptions): boolean {
  return HEALABLE.test(code) || (Boolean(session ?? sessionProfile) && HEALABLE_WITH_SESSION.test(code));
}

/** Adds a hint to call `healPlaybook` if the failure is healable. Healing never starts automatically. */
export function withHealHint(failed: RequestFailure, options: SessionOptions): RequestFailure {
  const { code, reason = "", retryable } = failed.failure;
  // A non-retryable `thin_extract` was also thin in the browser, so selectors cannot find more.
  if (!isHealable(code, options) || NO_PAGE.test(reason) || (code === "thin_extract" && !retryable)) return failed;
  const doNot = ["max_heal_per_url_per_turn=1", `max_verify_retries=${MAX_VERIFY_RETRIES}`];
  return {
    ...failed,
    agentHints: { ...failed.agentHints, suggestedNext: "occam_playbook_heal", doNot, decisions: [{ ...HEAL }] },
  };
}

import type { Failure } from "../failure.js";
import type { Access } from "./types.js";

const RESTRICTION_EVIDENCE = /^(http_401|authentication_challenge|redirected_to_login|blocking_identity_ui)$/;

/** Derives whether a page requires authentication from `evidenceCodes`. */
export function assessAccess(evidenceCodes: string[]): Access {
  const createAccess = (
    disposition: Access["disposition"],
    confidence: number,
    action: Access["recommendedAction"],
  ) => ({
    disposition,
    status: disposition,
    confidence,
    evidenceCodes,
    recommendedAction: action,
  });
  if (evidenceCodes.some((code) => RESTRICTION_EVIDENCE.test(code)))
    return createAccess("restricted", 0.95, "use_session");
  if (evidenceCodes.includes("usable_public_content")) return createAccess("open", 0.85, "continue");
  return createAccess("unknown", 0.25, "retry_or_inspect");
}

/** Returns undefined unless the failure may depend on authentication. */
export function assessFailureAccess({ code, reason = "" }: Failure): Access | undefined {
  const reasonCodes = RESTRICTION_EVIDENCE.test(reason) ? [reason] : [];
  if (code === "http_401") return assessAccess([code, ...reasonCodes]);
  if (code === "requires_login") return assessAccess(reasonCodes.length > 0 ? reasonCodes : ["blocking_identity_ui"]);
  return /^(http_403|captcha_or_challenge|network_blocked|paywall)$/.test(code)
    ? assessAccess(["insufficient_access_evidence"])
    : undefined;
}

import type { OccamError } from "../failure.js";

/** Policy errors, limit errors, and responses that rendering cannot change. */
const FINAL_FAILURE_CODES =
  /^(invalid_|private_url_blocked|url_not_allowed|robots_disallowed|response_too_large|response_truncated|unsupported_content_type|dns_error|network_blocked|placeholder_page|http_(404|410|429)$)/;

/** From least to most specific. An unlisted code has the highest priority. */
const ERROR_PRIORITY = [
  /^(workers_unavailable|transcode_failed|extraction_failed)$/,
  /^(timeout|network_error)$/,
  /^thin_extract$/,
  /^(render_error|tls_error|redirect_loop|content_selectors_miss)$/,
  /^http_(?!404|410)/,
];

/** A browser gets the same form, unless it has a session that the site's scripts read from storage. */
const LOGIN_FORM_REASONS = /^(login_form|code_prompt)$/;

/** Whether a browser may succeed where HTTP failed. A response with Retry-After is not retried immediately. */
export function canBrowserRecover({ code, details }: OccamError, hasSession = true): boolean {
  if (!hasSession && LOGIN_FORM_REASONS.test(details.reason ?? "")) return false;
  if (details.retryAfterMs !== undefined || details.statusCode === 304) return false;
  return !FINAL_FAILURE_CODES.test(code) && details.reason !== "robots_unavailable";
}

/** Of two failed attempts, the one with the higher priority is reported. */
export function getErrorPriority({ code }: OccamError): number {
  const rank = ERROR_PRIORITY.findIndex((pattern) => pattern.test(code));
  return rank === -1 ? ERROR_PRIORITY.length : rank;
}

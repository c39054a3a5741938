/** A recommended next action for an agent. */
export interface Decision {
  action:
    | "stop"
    | "continue"
    | "retry_transcode"
    | "retry_map"
    | "configure_session_profile"
    | "inform_user"
    | "run_doctor"
    | "revise_playbook"
    | "heal"
    | "heal_unavailable"
    | "widen_profile"
    | "relist_tools"
    | "skip_failed"
    | "focus_not_found"
    | "iterate_items";
  reason: string;
  tool?: string;
  parameter?: string;
  url?: string;
}

const createStopDecision = (reason: string): Decision => ({ action: "stop", reason });
const CONTENT_UNKNOWN = createStopDecision("The content is unknown. Say so; do not fill it in from memory.");
const RETRY: Decision = { action: "retry_transcode", reason: "The error may be transient. Wait, then retry once." };
const USE_BROWSER: Decision = {
  action: "retry_transcode",
  reason: "The browser backend may succeed where the HTTP request failed.",
  parameter: "backend_policy=browser",
};
const USE_SESSION: Decision = {
  action: "configure_session_profile",
  reason: "The site requires authentication. Use a session profile.",
  parameter: "session_profile",
};
const INFORM_USER: Decision = { action: "inform_user", reason: "The site requires human verification. Tell the user." };
const REVISE_PLAYBOOK: Decision = { action: "revise_playbook", reason: "Change the selectors and save again." };
const FIX_PLAYBOOK = createStopDecision("Correct the playbook first.");
const SEARCH_AGAIN = createStopDecision("Search again, or pass the URL itself.");

/** Maps each named failure code to its decisions. */
const DECISIONS = {
  invalid_arguments: [],
  invalid_url: [],
  invalid_session_profile: [],
  private_url_blocked: [],
  url_not_allowed: [],
  session_profile_not_found: [USE_SESSION],
  stale_handle: [SEARCH_AGAIN],
  unknown_handle: [SEARCH_AGAIN],
  stale_cursor: [createStopDecision("The page changed. Read it again from the start, without the cursor.")],
  timeout: [RETRY],
  network_error: [RETRY],
  dns_error: [RETRY],
  thin_extract: [USE_BROWSER],
  render_error: [USE_BROWSER],
  requires_login: [USE_SESSION, USE_BROWSER, CONTENT_UNKNOWN],
  captcha_or_challenge: [USE_SESSION, USE_BROWSER, INFORM_USER, CONTENT_UNKNOWN],
  network_blocked: [
    { action: "inform_user", reason: "A provider or a web filter blocks the site on this network. Tell the user." },
    CONTENT_UNKNOWN,
  ],
  placeholder_page: [
    createStopDecision(
      "No site is published at this address. Check the URL or find another source; do not cite this page.",
    ),
  ],
  tls_error: [CONTENT_UNKNOWN],
  response_too_large: [CONTENT_UNKNOWN],
  response_truncated: [CONTENT_UNKNOWN],
  workers_unavailable: [{ action: "run_doctor", reason: "Run `occam doctor` to see what is missing." }],
  http_error: [],
  redirect_loop: [],
  unsupported_content_type: [],
  robots_disallowed: [],
  content_selectors_miss: [],
  paywall: [],
  action_failed: [
    createStopDecision("Correct the failed step. The earlier steps have run, and a new call would run them again."),
  ],
  extraction_failed: [],
  schema_unsatisfied: [
    createStopDecision("The page does not state these fields. Make them optional, or report them as unknown."),
  ],
  transcode_failed: [],
  invalid_urls: [createStopDecision("There is no URL to read.")],
  digest_failed: [RETRY],
  sitemap_not_found: [
    { action: "retry_map", reason: "The home page may link to the pages.", parameter: "source=homepage" },
  ],
  search_timeout: [],
  search_rate_limited: [],
  search_error: [],
  search_unconfigured: [],
  playbook_not_found: [{ action: "continue", reason: "The page can be read without a playbook." }],
  knowledge_schema_missing: [FIX_PLAYBOOK],
  page_class_unmatched: [FIX_PLAYBOOK],
  knowledge_schema_empty: [FIX_PLAYBOOK],
  playbook_schema_invalid: [FIX_PLAYBOOK],
  playbook_save_rejected: [FIX_PLAYBOOK],
  heal_not_applicable: [createStopDecision("A playbook cannot fix this kind of failure.")],
  playbook_verify_failed: [REVISE_PLAYBOOK],
  playbook_verify_low_score: [REVISE_PLAYBOOK],
  playbook_verify_high_noise: [REVISE_PLAYBOOK],
  invalid_failure_reason: [],
  nuxt_attr_disabled: [],
  invalid_receipt: [],
  quote_not_found: [createStopDecision("The page does not contain this text. Do not present it as a quotation.")],
  invalid_request: [],
  job_not_found: [],
  tool_not_on_surface: [],
  store_damaged: [createStopDecision("Repair or move the file that the message names. It was left as it is.")],
} satisfies Record<string, Decision[]>;

export type FailureCode = keyof typeof DECISIONS | `http_${number}` | `search_http_${number}`;

/** Describes why an operation returned no content. */
export interface Failure {
  code: FailureCode;
  /** The cause, and how to resolve it. */
  message: string;
  statusCode?: number;
  /** Present if a retry, or the browser backend, may succeed. */
  retryable?: true;
  /** A stable token that narrows the code, such as the name of a limit. */
  reason?: string;
  /** The delay that the server requested. */
  retryAfterMs?: number;
  /** With `action_failed`: the index in `actions` of the step that failed. */
  failedIndex?: number;
  /** With `action_failed`: selectors that match on the page and resemble the one that did not. */
  similarSelectors?: string[];
  /** With `schema_unsatisfied`: the JSON Pointer of each required field that has no value. */
  fields?: string[];
  fix?: { kind: string; command: string; rootRequired: boolean };
}

export type FailureDetails = Omit<Failure, "code" | "message" | "retryable">;

/** The `ok: false` variant of every operation's result. */
export interface Failed {
  ok: false;
  failure: Failure;
  agentMeta: { decisions: Decision[] };
}

/** An expected failure. Operations convert it to a `Failed` result, so it is never thrown to their callers. */
export class OccamError extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

/** Creates the error for input that exceeds a limit in `docs/limits.md`. */
export function createLimitError(name: string, limit: number, unit: string): OccamError {
  const message = `The input has more than ${limit.toLocaleString("en-US")} ${unit} (the ${name} limit).`;
  return new OccamError("response_too_large", message, { reason: name });
}

export function createFailure(
  code: FailureCode,
  message: string,
  details: FailureDetails = {},
  browserTried = false,
): Failed {
  let decisions = getDecisions(code);
  if (browserTried && decisions[0] === USE_BROWSER) decisions = [CONTENT_UNKNOWN];
  else if (browserTried) decisions = decisions.filter((decision) => decision !== USE_BROWSER);
  const retryable = decisions[0] === RETRY || decisions[0] === USE_BROWSER;
  return {
    ok: false,
    failure: { code, message, ...details, ...(retryable && { retryable }) },
    agentMeta: { decisions: decisions.map((decision) => ({ ...decision })) },
  };
}

/** Converts a thrown value to a result. Anything but an `OccamError` is a bug, and is reported as `internal_error`. */
export function toFailure(error: unknown, browserTried = false): Failed {
  if (error instanceof OccamError) return createFailure(error.code, error.message, error.details, browserTried);
  return createFailure("transcode_failed", `Occam hit an internal error: ${String(error)}`, {
    reason: "internal_error",
  });
}

function getDecisions(code: FailureCode): Decision[] {
  if (code === "http_401" || code === "http_403") return DECISIONS.requires_login;
  if (code === "http_404" || code === "http_410") return [CONTENT_UNKNOWN];
  if (/^http_(429|5\d\d)$/.test(code)) return [RETRY];
  return code in DECISIONS ? DECISIONS[code as keyof typeof DECISIONS] : [];
}

/** Returns the `code` of a system or library error, or an empty string. */
export function getErrorCode(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}

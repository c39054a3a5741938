import type { Decision, FailureCode } from "@occam/core";
import { createFailure } from "@occam/core/operations";
import { formatCode, formatPage, formatTable } from "./markdown.js";

type NamedCode = Exclude<FailureCode, `http_${number}` | `search_http_${number}`>;
type Descriptions = Partial<Record<FailureCode, string>>;

const CALL = {
  invalid_arguments: "An argument is invalid, or an option is unknown. The message names it",
  invalid_url: "It is not an HTTP or HTTPS URL",
  invalid_urls: "The list has no valid URL",
  invalid_request:
    "A batch is empty, too long, over the job limit or has an invalid URL, or its idempotency key belongs to another request",
  invalid_session_profile: "The profile's id, hosts or headers are invalid",
  session_profile_not_found: "The profile or its state file is missing or cannot be parsed",
  private_url_blocked: "The host is not a public address, and `allowPrivateUrls` does not name it",
  url_not_allowed: "`allowUrl` returned false, or a session is limited to another port",
  robots_disallowed: "robots.txt disallows the URL, or its Crawl-delay is over the limit",
  unknown_handle: "The handle is not from the latest search",
  stale_handle: "The handle has expired, or was never issued",
  stale_cursor: "The page changed since the cursor was issued",
  job_not_found: "No batch has this id, or it has expired",
  tool_not_on_surface: "The tool is not in the current profile",
} satisfies Descriptions;

const FETCHING = {
  timeout: "A timeout expired",
  dns_error: "The host name does not resolve",
  network_error: "The connection failed, or the body was truncated or corrupt",
  tls_error: "The certificate is not trusted, or the handshake failed",
  redirect_loop: "There were too many redirects",
  http_400: "The server sent this status. Any other 4xx status is handled the same way",
  http_401: "The server requires authentication",
  http_403: "The server denies access",
  http_404: "The page does not exist. With no `statusCode`, it is a soft 404",
  http_410: "The page is gone",
  http_429: "Too many requests. `retryAfterMs` has the Retry-After delay, if any",
  http_500: "The server failed. Every 5xx status is handled the same way",
  http_error: "A status outside 400 to 599 with no document",
  response_too_large: "The input exceeds a [limit](limits.md), which `reason` names",
  response_truncated: 'The body exceeds its size limit, under `oversizeMode: "partial"`',
} satisfies Descriptions;

const PAGE = {
  captcha_or_challenge: "The response is a bot challenge",
  requires_login: "The response is a login page or a prompt for a one-time code",
  network_blocked: "The response is a block notice from a provider, an authority or a web filter",
  placeholder_page:
    "The response is a server's default page, a parked domain or a site that is not launched; in a crawl, one new text at the URLs of several saved pages",
  paywall: "The response has only a teaser",
  thin_extract: "The page is a script shell, a consent screen or only menus",
  render_error: "The page shows an error, or crashed in the browser",
  unsupported_content_type: "It is none of the [supported formats](documents.md)",
  schema_unsatisfied: "The page has no value for a field that the schema of `extract` requires",
  extraction_failed: "The document is empty or cannot be converted",
  content_selectors_miss: "The requested section or selector matches nothing",
  action_failed:
    "A step of `actions` failed. `failedIndex` is its index, and `similarSelectors` lists selectors that do match",
} satisfies Descriptions;

const DISCOVERY = {
  digest_failed: "No page of the digest could be read. Each item has its failure",
  sitemap_not_found: "The site has no sitemap that can be read",
  search_unconfigured: "Search is off, or the provider is unknown or lacks its URL or key",
  search_timeout: "The provider did not respond within `searchTimeoutMs`",
  search_rate_limited: "The client rate-limits searches for `retryAfterMs`",
  search_error: "The provider could not be reached, or its response could not be parsed",
  search_http_403: "The provider sent this status. Any other is handled the same way",
} satisfies Descriptions;

const PLAYBOOKS = {
  playbook_not_found: "No playbook matches this host",
  knowledge_schema_missing: "The playbook has no `knowledge_schema`, and the page declares no facts",
  knowledge_schema_empty: "The schema names no field",
  page_class_unmatched: "No page class of the playbook matches this path",
  nuxt_attr_disabled: "A field asks for the `nuxt` attribute, which would run the page's script",
  playbook_schema_invalid: "The playbook has an error. `lintPlaybook` lists them all",
  playbook_save_rejected: "The playbook contains a secret, or its id is invalid",
  playbook_verify_failed: "The page could not be read with the playbook",
  playbook_verify_low_score: "What the playbook keeps of the page scores too low",
  playbook_verify_high_noise: "The playbook keeps too much that is not content",
  heal_not_applicable: "No playbook can fix the failure in `failureReason`",
  invalid_failure_reason: "`failureReason` is not a failure's code",
} satisfies Descriptions;

const OTHER = {
  invalid_receipt: "The input of `verify` or `cite` is not a signed record of the kind that it needs",
  quote_not_found: "The page does not have the quotation",
  workers_unavailable: "There is no browser, or it does not start. `fix` has a command that fixes it",
  store_damaged: "A key or another stored file cannot be used",
  transcode_failed: "A bug in Occam itself (`internal_error`), or a queue's worker died (`worker_died`)",
} satisfies Descriptions;

// A failure code with no description is a compile error.
({ ...CALL, ...FETCHING, ...PAGE, ...DISCOVERY, ...PLAYBOOKS, ...OTHER }) satisfies Record<NamedCode, string>;

const GROUPS: Record<string, Descriptions> = {
  "The call": CALL,
  Fetching: FETCHING,
  "The page": PAGE,
  "Finding pages": DISCOVERY,
  Playbooks: PLAYBOOKS,
  "Receipts, and Occam itself": OTHER,
};

const INTRODUCTION = `A result with \`ok: false\` means that the content is unknown. It has a \`failure\`, and \`agentMeta.decisions\`: the next steps for an agent, best first.

${formatTable(
  ["Field of `failure`", "Description"],
  [
    ["`code`", "One of those below"],
    ["`message`", "What happened, and what to do about it"],
    ["`reason`", "A stable token that narrows the code, such as the name of a limit or of a wall"],
    ["`retryable`", "Present if the same call may succeed later, or with a browser"],
    ["`statusCode`, `retryAfterMs`", "The server's status, and its Retry-After delay"],
    ["`fix`", "A command that fixes the installation"],
  ],
)}

Once a browser has been tried, the decision to use one is omitted, and a failure that had only that decision is not retryable.`;

const formatDecision = ({ action, parameter }: Decision) =>
  formatCode(action) + (parameter ? ` (${formatCode(parameter)})` : "");

export function renderFailuresPage(): string {
  const createFailures = (descriptions: Descriptions) =>
    Object.entries(descriptions).map(([name, description = ""]) => createFailure(name as FailureCode, description));
  const sections = Object.entries(GROUPS).flatMap(([title, descriptions]) => {
    const rows = createFailures(descriptions).map(({ failure, agentMeta }) => [
      formatCode(failure.code),
      failure.message,
      failure.retryable ? "yes" : "no",
      agentMeta.decisions.map(formatDecision).join(", "),
    ]);
    return [`## ${title}`, formatTable(["Code", "Description", "Retryable", "Decisions"], rows)];
  });
  const decisions = Object.values(GROUPS)
    .flatMap(createFailures)
    .flatMap(({ agentMeta }) => agentMeta.decisions);
  const reasons = new Map(decisions.map((decision) => [decision.reason, formatDecision(decision)]));
  const rows = Array.from(reasons, ([reason, name]) => [name, reason]).sort();
  return formatPage(
    "Failures",
    INTRODUCTION,
    ...sections,
    "## Decisions",
    formatTable(["Action", "Its `reason`"], rows),
  );
}

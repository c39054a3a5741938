import type { FetchedDocument } from "../backends/backend.js";
import { type FailureDetails, OccamError } from "../failure.js";
import { parseRetryAfterMs } from "../net/headers.js";
import { isSuccess } from "../net/request.js";
import { runDocumentTask } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";

/** The statuses that bot challenges and block notices are served with. */
const WALL_STATUSES = new Set([401, 403, 405, 429, 503]);

/** Returns the error for a non-success status or 206, regardless of how much content the body has. */
export async function findStatusError(
  request: RequestContext,
  document: FetchedDocument,
): Promise<OccamError | undefined> {
  const { status, headers } = document;
  if (isSuccess(status) && status !== 206) return undefined;
  const { host } = new URL(document.url);
  const details: FailureDetails = { statusCode: status };
  if (status === 206) return new OccamError("response_truncated", `${host} sent only a part of the page.`, details);

  const waitMs = status === 429 || status === 503 ? parseRetryAfterMs(headers) : undefined;
  if (waitMs !== undefined) details.retryAfterMs = waitMs;
  const challenge = WALL_STATUSES.has(status) ? await detectChallenge(request, document) : undefined;
  if (challenge) return new OccamError(challenge.code, challenge.message, { ...challenge.details, ...details });

  if (status === 401 && headers["www-authenticate"]) details.reason = "authentication_challenge";
  const retryHint = waitMs === undefined ? "" : ` It asks for a wait of ${Math.ceil(waitMs / 1000)} s.`;
  const code = status >= 400 && status <= 599 ? (`http_${status}` as const) : "http_error";
  return new OccamError(code, `${host} answered with HTTP status ${status}.${retryHint}`, details);
}

/** Throws the error of `findStatusError`, but with an `http_*` code even if the body is a bot challenge. */
export async function assertSuccessStatus(request: RequestContext, document: FetchedDocument): Promise<void> {
  const error = await findStatusError(request, document);
  if (error?.code === "captcha_or_challenge") {
    throw new OccamError(`http_${document.status}`, error.message, { ...error.details, reason: error.code });
  }
  if (error) throw error;
}

async function detectChallenge(request: RequestContext, document: FetchedDocument): Promise<OccamError | undefined> {
  const { headers, status } = document;
  if (headers["cf-mitigated"] === "challenge") {
    return new OccamError("captcha_or_challenge", "The site sent a bot check in place of the page.");
  }
  if (document.body.length === 0) return undefined;
  try {
    const challenge = await runDocumentTask(request, document, "detectChallenge", {});
    // A rate limit page adds nothing to a 429 or 503, which can be retried.
    if (!challenge || (challenge.kind === "rate_limit" && (status === 429 || status === 503))) return undefined;
    return new OccamError(challenge.code, challenge.message, challenge.details);
  } catch (error) {
    request.signal?.throwIfAborted();
    if (error instanceof OccamError) return undefined;
    throw error;
  }
}

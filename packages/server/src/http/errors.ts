import type { Decision, Failed, Failure, FailureCode } from "@occam/core";
import { OccamError, toFailure } from "@occam/core/operations";

/** The failure codes that only the server has, by status. */
const SERVER_STATUSES = {
  unauthorized: 401,
  origin_not_allowed: 403,
  unsupported_endpoint: 404,
  job_finished: 409,
  request_too_large: 413,
  server_overloaded: 429,
  storage_full: 429,
} as const;

/** Any other code is 422. A site's own status is never relayed: clients take 401, 402 and 429 to be about the API key. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  ...SERVER_STATUSES,
  invalid_arguments: 400,
  invalid_url: 400,
  private_url_blocked: 403,
  url_not_allowed: 403,
  robots_disallowed: 403,
  job_not_found: 404,
  timeout: 408,
  search_timeout: 408,
  search_rate_limited: 429,
  transcode_failed: 500,
  store_damaged: 500,
  workers_unavailable: 503,
  search_unconfigured: 503,
};

export type ErrorCode = FailureCode | keyof typeof SERVER_STATUSES;

export interface ErrorDetails extends Omit<Failure, "code" | "message"> {
  decisions?: Decision[];
  receipt?: unknown;
}

/** A failure that becomes the response. */
export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }
}

export function createApiError({ failure, agentMeta, receipt }: Failed & { receipt?: unknown }): ApiError {
  const { code, message, ...details } = failure;
  return new ApiError(code, message, { ...details, decisions: agentMeta.decisions, receipt });
}

/** Returns a successful `result`, and throws a failed one as an `ApiError`. */
export function unwrapResult<Result extends { ok: true } | Failed>(result: Result): Result & { ok: true } {
  if (result.ok) return result as Result & { ok: true };
  throw createApiError(result);
}

export const toApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : createApiError(toFailure(error));

export const isExpectedError = (error: unknown) => error instanceof ApiError || error instanceof OccamError;

export function createErrorResponse({ code, message, details }: ApiError): Response {
  const { decisions = [], receipt, ...failure } = details;
  const status = STATUSES[code] ?? 422;
  const headers = {
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...(status === 429 && { "retry-after": `${Math.max(1, Math.ceil((failure.retryAfterMs ?? 0) / 1000))}` }),
  };
  const body = {
    success: false,
    code,
    error: message,
    details: { failure: { code, message, ...failure }, decisions, receipt },
  };
  return Response.json(body, { status, headers });
}

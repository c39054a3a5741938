import type { Failed, Failure } from "../failure.js";

export const DEFAULT_RETRIES = 2;
/** A `Retry-After` above this is not retried; the failure carries `retryAfterMs` instead. */
export const MAX_WAIT_MS = 60_000;
const INITIAL_DELAY_MS = 500;
/** For a 429 without a usable `Retry-After`. */
const DEFAULT_PAUSE_MS = 500;

/** The exponential backoff delay after `attempt` (1-based), or undefined if the failure is not retryable. */
export function getRetryDelayMs({ failure, agentMeta }: Failed, attempt: number): number | undefined {
  // A retry decision with a `parameter` asks for the browser, which the backend fallback has already tried.
  const isTransient = agentMeta.decisions.some(({ action, parameter }) => action === "retry_transcode" && !parameter);
  if (!(isTransient || isRobotsUnavailable(failure)) || exceedsMaxWait(failure)) return undefined;
  // Jitter keeps requests that failed together from retrying together.
  const backoffMs = Math.min(MAX_WAIT_MS, INITIAL_DELAY_MS * 2 ** (attempt - 1) * (1 + Math.random() / 2));
  return Math.max(failure.retryAfterMs ?? 0, backoffMs);
}

/** How long to pause all requests to the host after a 429 or a `Retry-After` header. */
export function getHostPauseMs(failure: Failure): number | undefined {
  const { statusCode, retryAfterMs } = failure;
  if (!statusCode || (statusCode !== 429 && retryAfterMs === undefined)) return undefined;
  return (!exceedsMaxWait(failure) && retryAfterMs) || DEFAULT_PAUSE_MS;
}

export const exceedsMaxWait = ({ retryAfterMs = 0 }: Failure) => retryAfterMs > MAX_WAIT_MS;

/** A 5xx on robots.txt disallows every URL, but the condition is transient. */
export const isRobotsUnavailable = ({ code, reason }: Failure) =>
  code === "robots_disallowed" && reason === "robots_unavailable";

import type { PageState } from "../in-page/page-state.js";

/** A page with fewer letters outside its navigation may be an application shell. */
const MIN_CONTENT_LETTERS = 200;
const MAX_PLACEHOLDER_LETTERS = 40;
/** Statuses of a bot challenge that may complete automatically. */
const CHALLENGE_STATUSES = new Set([202, 401, 403, 429, 503]);

/**
 * Time to wait after the last text change, by `ContentState` (rows) and `PendingActivity` (columns):
 * - `request`: a non-polling request is open, or the document is still being parsed
 * - `timer`: a non-idle timer is pending
 * - `stream`: the page has a WebSocket, an EventSource or a worker
 * - `polling`: only polling requests and idle timers remain
 */
const SETTLE_TIMEOUTS_MS = {
  content: { request: 5000, timer: 3500, stream: 1000, polling: 0, none: 0 },
  sparse: { request: 10_000, timer: 6000, stream: 3000, polling: 2000, none: 100 },
  placeholder: { request: 30_000, timer: 12_000, stream: 12_000, polling: 8000, none: 1500 },
};

export type ContentState = keyof typeof SETTLE_TIMEOUTS_MS;
export type PendingActivity = keyof (typeof SETTLE_TIMEOUTS_MS)[ContentState];

export function classifyContentState({ letterCount, isLoading }: PageState, status: number): ContentState {
  if (status === 404 || status === 410) return "content";
  if (letterCount >= MIN_CONTENT_LETTERS && !CHALLENGE_STATUSES.has(status)) return isLoading ? "sparse" : "content";
  return isLoading || letterCount < MAX_PLACEHOLDER_LETTERS || CHALLENGE_STATUSES.has(status)
    ? "placeholder"
    : "sparse";
}

export function classifyPendingActivity(
  pageState: PageState,
  network: { hasPendingRequest: boolean; hasOpenStream: boolean; isPolling: boolean },
  contentState: ContentState,
  unchangedMs: number,
): PendingActivity {
  if (network.hasPendingRequest || pageState.isParsing) return "request";
  // A timer that would fire after the settle timeout is ignored.
  if (
    pageState.nextTimerMs !== undefined &&
    unchangedMs + pageState.nextTimerMs < SETTLE_TIMEOUTS_MS[contentState].timer
  )
    return "timer";
  if (network.hasOpenStream || pageState.hasWorkers) return "stream";
  return network.isPolling || pageState.hasIdleTimers ? "polling" : "none";
}

export const getSettleTimeoutMs = (contentState: ContentState, pendingActivity: PendingActivity) =>
  SETTLE_TIMEOUTS_MS[contentState][pendingActivity];

import { setTimeout as sleep } from "node:timers/promises";
import { OccamError } from "@occam/core/backend";
import type { PageState } from "../in-page/page-state.js";
import type { Navigation } from "./navigation.js";
import type { NetworkActivity } from "./network-activity.js";
import type { PageScripts } from "./page-scripts.js";
import { classifyContentState, classifyPendingActivity, getSettleTimeoutMs } from "./settle-timeout.js";

const OPEN_REQUEST = "a request of the page was still open";
const POLL_INTERVAL_MS = 20;
/** Allows for the animation frames that a framework needs between a response and its render. */
const RENDER_DELAY_MS = 60;
/** Maximum wait for the text to stop changing once content is visible. */
const MAX_CHANGING_MS = 8000;

export interface SettleOptions {
  /** A CSS selector that must match. */
  waitFor?: string;
  /** The `performance.now()` time at which an unsettled page is accepted. */
  endsAt?: number;
  /** Maximum wait for any activity other than a request. */
  maxIdleMs?: number;
  /** The page has already loaded, so little text does not mean an application shell. */
  assumesContent?: boolean;
}

/** Polls a page until its text is stable and no pending activity is likely to add to it. */
export class Settler {
  /** Set if the page may be incomplete. */
  incompleteReason?: string;
  /** Number of distinct texts seen. A carousel that repeats does not increase it. */
  textVersionCount = 0;
  /** Whether the `waitFor` selector has no match yet. */
  isSelectorMissing = false;
  hasContent = false;
  /** Whether a spinner or a loading message was visible when the last wait ended. */
  isLoading = false;
  readonly #textVersions = new Set<string>();
  #changedAt = performance.now();
  #restartedAt = 0;
  #interactionCount = 0;

  constructor(
    private readonly scripts: PageScripts,
    private readonly navigation: Navigation,
    private readonly network: NetworkActivity,
    private readonly signal: AbortSignal,
    /** The `performance.now()` time at which an unsettled page is accepted. */
    private readonly deadline: number,
  ) {}

  get hasTimeLeft(): boolean {
    return performance.now() < this.deadline;
  }

  async waitUntilSettled(options: SettleOptions = {}): Promise<void> {
    const { waitFor, endsAt = Infinity, maxIdleMs = Infinity, assumesContent } = options;
    let idleSince: number | undefined;
    let contentSince: number | undefined;
    for (let intervalMs = 0; ; await sleep(intervalMs, undefined, { signal: this.signal })) {
      const pageState = await this.#samplePageState(waitFor);
      // Sampling blocks the page's main thread, so the interval grows with its duration.
      intervalMs = Math.max(POLL_INTERVAL_MS, (pageState?.durationMs ?? 0) / 2);
      const status = this.navigation.head?.status ?? 0;
      this.isSelectorMissing = pageState?.matches === false && status < 400;
      if (!pageState || this.isSelectorMissing) {
        idleSince = contentSince = undefined;
        continue;
      }
      const now = performance.now();
      const unchangedMs = now - Math.max(this.#changedAt, this.#restartedAt);
      const contentState =
        assumesContent && pageState.letterCount > 0 ? "content" : classifyContentState(pageState, status);
      const pendingActivity = classifyPendingActivity(pageState, this.network, contentState, unchangedMs);
      this.hasContent = contentState === "content";
      if (contentState !== "placeholder") contentSince ??= now;

      // A partially received document never counts as settled.
      if (this.navigation.isReceiving) continue;
      const inactiveMs = Math.min(maxIdleMs === 0 ? Infinity : unchangedMs, now - this.network.lastResponseAt);
      const timeoutMs = getSettleTimeoutMs(contentState, pendingActivity);
      const isIdle = unchangedMs >= (pendingActivity === "request" ? timeoutMs : Math.min(timeoutMs, maxIdleMs));
      idleSince = isIdle ? (idleSince ?? now) : undefined;
      const isChangingTooLong = now - (contentSince ?? now) > MAX_CHANGING_MS * (pendingActivity === "request" ? 2 : 1);
      const isSettled =
        idleSince !== undefined && idleSince < now && (inactiveMs >= RENDER_DELAY_MS || now - idleSince > 500);
      if (!isSettled && !isChangingTooLong && now < Math.min(this.deadline, endsAt)) continue;

      this.isLoading = pageState.isLoading;
      if (pendingActivity === "request") this.incompleteReason = OPEN_REQUEST;
      else if (!isSettled && unchangedMs < 1000) this.incompleteReason = "the text was still changing";
      else
        this.incompleteReason =
          pageState.isLoading && pendingActivity !== "none" ? "a part of the page was still loading" : undefined;
      return;
    }
  }

  /** A request that has already exceeded its settle timeout must not delay every later wait. */
  discardExpiredRequests(): void {
    if (this.incompleteReason === OPEN_REQUEST) this.network.clearOpenRequests();
  }

  /** Counts the settle timeout from now, as after a text change. */
  restartTimeout(): void {
    this.#restartedAt = performance.now();
  }

  /** Call before a click or an input. Endpoints and timers that were idle so far may respond to it. */
  beginInteraction(): void {
    this.discardExpiredRequests();
    this.network.onTextChange();
    this.network.failedOrigins.clear();
    this.#interactionCount++;
    this.restartTimeout();
  }

  async #samplePageState(waitFor: string | undefined): Promise<PageState | undefined> {
    const pageState = this.navigation.isPending
      ? undefined
      : await this.scripts.samplePageState(waitFor, this.textVersionCount + this.#interactionCount);
    if (!pageState || this.navigation.isPending) return undefined;
    if (pageState.matches === "invalid")
      throw new OccamError(
        "invalid_arguments",
        `waitFor: expected a CSS selector, received ${JSON.stringify(waitFor)}.`,
      );
    const version = `${this.navigation.documentCount} ${pageState.fingerprint}`;
    if (!this.#textVersions.has(version)) {
      this.textVersionCount = this.#textVersions.add(version).size;
      this.network.onTextChange();
      this.#changedAt = performance.now();
    }
    return pageState;
  }
}

import type { CDPSession } from "playwright-core";

/** Resource types that can add content. */
const CONTENT_RESOURCE_TYPES = new Set(["Document", "Script", "Stylesheet", "XHR", "Fetch"]);
/** An endpoint counts as polled after this many responses without a text change. */
const POLLING_THRESHOLD = 3;
const INACTIVITY_TIMEOUT_MS = 1500;

/** Tracks the open requests and streams of a page. */
export class NetworkActivity {
  /** URL by request id, without the query string, which varies between polls. */
  readonly #openRequests = new Map<string, string>();
  readonly #noChangeCounts = new Map<string, number>();
  readonly #streams = new Set<string>();
  /** Chromium never finishes a `no-store` fetch whose body is not read, so `INACTIVITY_TIMEOUT_MS` ends it. */
  readonly #lastDataAt = new Map<string, number>();
  /** End time of the last non-polling request. */
  lastResponseAt = 0;
  /** The origins to which a request for data has failed or returned an error status. */
  readonly failedOrigins = new Set<string>();

  constructor(session: CDPSession, mainFrameId: string) {
    let pageOrigin = "";
    session.on("Network.requestWillBeSent", ({ requestId, loaderId, request: { url }, type = "" }) => {
      if (type === "EventSource") this.#streams.add(requestId);
      // Worker scripts (no `loaderId`) and cross-origin frames report completion to another CDP session.
      const isTracked = loaderId && (type !== "Document" || url.startsWith(`${pageOrigin}/`));
      if (isTracked && CONTENT_RESOURCE_TYPES.has(type)) this.#openRequests.set(requestId, url.split("?", 1)[0] ?? "");
      else this.#openRequests.delete(requestId);
    });
    session.on("Network.responseReceived", ({ requestId, type, response: { headers, status } }) => {
      if (status >= 400) this.#recordFailure(requestId, type);
      const cacheControl = headers["cache-control"] ?? headers["Cache-Control"] ?? "";
      if (type === "Fetch" && cacheControl.includes("no-store")) this.#lastDataAt.set(requestId, performance.now());
    });
    session.on("Network.dataReceived", ({ requestId }) => {
      if (this.#lastDataAt.has(requestId)) this.#lastDataAt.set(requestId, performance.now());
    });
    session.on("Network.webSocketCreated", ({ requestId }) => this.#streams.add(requestId));
    session.on("Network.loadingFailed", ({ requestId, type, canceled }) => {
      if (!canceled) this.#recordFailure(requestId, type);
    });
    const onRequestEnd = ({ requestId }: { requestId: string }) => this.#onRequestEnd(requestId);
    session
      .on("Network.loadingFinished", onRequestEnd)
      .on("Network.loadingFailed", onRequestEnd)
      .on("Network.webSocketClosed", onRequestEnd);
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id !== mainFrameId) return this.#onRequestEnd(frame.loaderId);
      pageOrigin = frame.securityOrigin;
      for (const collection of [this.#openRequests, this.#streams, this.#noChangeCounts]) collection.clear();
    });
  }

  /** Whether a non-polling request is open. */
  get hasPendingRequest(): boolean {
    const isInactive = (id: string) =>
      performance.now() - (this.#lastDataAt.get(id) ?? Infinity) > INACTIVITY_TIMEOUT_MS;
    return [...this.#openRequests].some(([id, endpoint]) => !this.#isPolled(endpoint) && !isInactive(id));
  }

  get hasOpenStream(): boolean {
    return this.#streams.size > 0;
  }

  get isPolling(): boolean {
    return this.#openRequests.size > 0;
  }

  clearOpenRequests(): void {
    this.#openRequests.clear();
  }

  onTextChange(): void {
    this.#noChangeCounts.clear();
  }

  #recordFailure(requestId: string, type: string): void {
    const origin = URL.parse(this.#openRequests.get(requestId) ?? "")?.origin;
    if (origin && (type === "XHR" || type === "Fetch")) this.failedOrigins.add(origin);
  }

  #isPolled(endpoint: string): boolean {
    return (this.#noChangeCounts.get(endpoint) ?? 0) >= POLLING_THRESHOLD;
  }

  #onRequestEnd(requestId: string): void {
    this.#streams.delete(requestId);
    this.#lastDataAt.delete(requestId);
    const endpoint = this.#openRequests.get(requestId);
    if (endpoint === undefined) return;
    this.#openRequests.delete(requestId);
    if (!this.#isPolled(endpoint)) this.lastResponseAt = performance.now();
    this.#noChangeCounts.set(endpoint, (this.#noChangeCounts.get(endpoint) ?? 0) + 1);
  }
}

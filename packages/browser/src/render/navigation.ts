import {
  type BackendRequest,
  createLimitError,
  type FetchedDocument,
  flattenHeaders,
  OccamError,
  parseUrl,
  readBody,
  toRequestUrl,
} from "@occam/core/backend";
import type { CDPSession } from "playwright-core";
import type { PausedRequest } from "../chromium/interceptor.js";
import type { OpenTab, Tab } from "../chromium/tab.js";

const MAX_DOCUMENTS = 20;
/** A navigation that the page has announced, but not requested by then, was cancelled. */
const ANNOUNCEMENT_TIMEOUT_MS = 1000;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const HTML_CONTENT_TYPE = /^\s*(text\/html|application\/xhtml\+xml)\s*(;|,|$)/i;
const HTML_PREFIX = /^\s*<(!doctype html|html|head|body|script|div)/i;

type ResponseHead = Pick<FetchedDocument, "url" | "status" | "headers">;

/** Settles a request early, without rendering. */
export interface RenderResolvers {
  resolve(document: FetchedDocument): void;
  reject(error: unknown): void;
}

/** Tracks the main frame through HTTP and client-side redirects, and stores its current response. */
export class Navigation {
  head?: ResponseHead;
  /** A download that the page started. The current document stays loaded. */
  download?: FetchedDocument;
  /** Whether a requested document has not yet been committed. */
  isNavigating = true;
  /** Whether the document's body is still being received. */
  isReceiving = true;
  /** Number of main-frame document requests. */
  documentCount = 0;
  #redirectCount = 0;
  #announcedAt = -Infinity;
  #url: URL;
  #networkId?: string;
  #byteCount = 0;

  constructor(
    private readonly request: BackendRequest,
    private readonly tab: Tab,
    { session, mainFrameId }: OpenTab,
    private readonly browser: CDPSession,
    private readonly resolvers: RenderResolvers,
  ) {
    this.#url = toRequestUrl(request.url);
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id === mainFrameId) this.isNavigating = false;
    });
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
      if (frameId === mainFrameId && disposition === "currentTab" && url.startsWith("http")) this.announceNavigation();
    });
    session.on("Page.navigatedWithinDocument", () => this.cancelAnnouncement());
    session.on("Network.dataReceived", ({ requestId, dataLength }) => {
      if (requestId === this.#networkId) this.#byteCount += dataLength;
      if (this.#byteCount > request.maxBytes) resolvers.reject(this.#createSizeError());
    });
    session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      if (requestId !== this.#networkId) return;
      if (canceled) this.isNavigating = this.isReceiving = false;
      else this.reportNetworkError(errorText);
    });
    session.on("Network.loadingFinished", ({ requestId }) => {
      if (requestId === this.#networkId) this.isReceiving = false;
    });
  }

  /** Whether the current document is about to be replaced. */
  get isPending(): boolean {
    return this.isNavigating || performance.now() - this.#announcedAt < ANNOUNCEMENT_TIMEOUT_MS;
  }

  /** Covers the interval between a click and the interception of its request. */
  announceNavigation(): void {
    this.#announcedAt = performance.now();
  }

  cancelAnnouncement(): void {
    this.#announcedAt = -Infinity;
  }

  /** `MAX_DOCUMENTS` applies to each action separately. */
  resetRedirectCount(): void {
    this.#redirectCount = 0;
  }

  async handleRequest(paused: PausedRequest): Promise<void> {
    try {
      if (paused.responseStatusCode) await this.#receiveResponse(paused, paused.responseStatusCode);
      else if (paused.responseErrorReason) await this.tab.continueRequest(paused);
      else await this.#sendRequest(paused);
    } catch (error) {
      if (error instanceof OccamError) this.resolvers.reject(error);
      throw error;
    }
  }

  /** Settles the request after a Chromium `net::` error. */
  reportNetworkError(errorText: string): void {
    const code = /ERR_\w+/.exec(errorText)?.[0] ?? "ERR_FAILED";
    // Chromium reports an error status with an empty body as a network error.
    if (this.head && code === "ERR_HTTP_RESPONSE_CODE_FAILURE") this.resolvers.resolve({ ...this.head, body: "" });
    else this.resolvers.reject(this.tab.filter.getFailure(this.#url) ?? createNetworkError(code, this.#url));
  }

  async #sendRequest(paused: PausedRequest): Promise<void> {
    const url = toRequestUrl(new URL(paused.request.url));
    this.isNavigating = this.isReceiving = true;
    this.#networkId = paused.networkId;
    this.#byteCount = 0;
    this.cancelAnnouncement();
    this.documentCount++;
    if (++this.#redirectCount > MAX_DOCUMENTS) {
      throw new OccamError("redirect_loop", `${this.request.url.host} redirected or reloaded ${MAX_DOCUMENTS} times.`);
    }
    if (url.href !== this.#url.href) {
      await this.tab.filter.authorizeUrl(url);
      await this.request.beforeRedirect(url);
    }
    this.#url = url;
    this.tab.filter.clearFailure(url);
    this.tab.credentialStore.hasUsedHttps ||= url.protocol === "https:";
    await this.tab.continueRequest(paused);
  }

  async #receiveResponse(paused: PausedRequest, status: number): Promise<void> {
    const pairs = (paused.responseHeaders ?? []).map(({ name, value }) => [name.toLowerCase(), value]);
    const headers = flattenHeaders(Object.fromEntries(pairs));
    if (REDIRECT_STATUSES.has(status) && headers.location) {
      parseUrl(headers.location, this.#url);
      return this.tab.continueRequest(paused);
    }
    const isEmpty = status === 204 || status === 205;
    // A 204 or 205 response leaves the current document loaded.
    if (isEmpty && this.head) return this.tab.continueRequest(paused);
    const head = { url: this.#url.href, status, headers };
    const type = headers["content-type"] ?? "";
    const isDownload = /^\s*attachment/i.test(headers["content-disposition"] ?? "");
    if (HTML_CONTENT_TYPE.test(type) && !isDownload && !isEmpty) {
      this.head = head;
      return this.tab.continueRequest(paused);
    }

    // Chromium would download this response or display it in a viewer.
    const { requestId } = paused;
    const body = await this.#readBody(requestId, headers);
    if (isDownload && this.head) {
      this.download = { ...head, body };
      return this.tab.abortRequest(paused);
    }
    if (type || !HTML_PREFIX.test(Buffer.from(body.subarray(0, 512)).toString())) {
      return this.resolvers.resolve({ ...head, body });
    }
    this.head = head;
    await this.browser.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: status,
      responseHeaders: [...(paused.responseHeaders ?? []), { name: "content-type", value: "text/html" }],
      body: Buffer.from(body).toString("base64"),
    });
  }

  /** A truncated stream ends normally, so truncation is detected from Content-Length and the proxy's errors. */
  async #readBody(requestId: string, headers: ResponseHead["headers"]): Promise<Uint8Array> {
    const { body, truncated } = await readBody(this.#streamBody(requestId), this.request.maxBytes);
    if (truncated) throw this.#createSizeError();
    const failure = this.tab.filter.getFailure(this.#url);
    if (failure) throw failure;
    if (!headers["content-encoding"] && body.length < Number(headers["content-length"])) {
      throw createNetworkError("ERR_CONTENT_LENGTH_MISMATCH", this.#url);
    }
    return body;
  }

  async *#streamBody(requestId: string): AsyncIterable<Uint8Array> {
    try {
      const { stream } = await this.browser.send("Fetch.takeResponseBodyAsStream", { requestId });
      try {
        for (let eof = false; !eof;) {
          const chunk = await this.browser.send("IO.read", { handle: stream, size: 1 << 20 });
          yield Buffer.from(chunk.data, chunk.base64Encoded ? "base64" : "utf8");
          eof = chunk.eof;
        }
      } finally {
        await this.browser.send("IO.close", { handle: stream });
      }
    } catch {
      throw createNetworkError("ERR_FAILED", this.#url);
    }
  }

  #createSizeError(): OccamError {
    return createLimitError("response_bytes", this.request.maxBytes, "bytes");
  }
}

function createNetworkError(code: string, { host }: URL): OccamError {
  if (/^ERR_(CERT|SSL|BAD_SSL)_/.test(code)) {
    return new OccamError("tls_error", `The TLS handshake with ${host} failed (${code}).`);
  }
  if (code === "ERR_TOO_MANY_REDIRECTS") return new OccamError("redirect_loop", `${host} redirected too many times.`);
  if (code.endsWith("TIMED_OUT")) return new OccamError("timeout", `The request to ${host} timed out.`);
  return new OccamError("network_error", `The browser received no complete response from ${host} (${code}).`);
}

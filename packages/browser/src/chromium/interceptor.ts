import type { Browser, CDPSession } from "playwright-core";

/** A CDP `Fetch.requestPaused` event: a request, or the response to a document request. */
export interface PausedRequest {
  requestId: string;
  networkId?: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; urlFragment?: string; headers: Record<string, string> };
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
}

/** Handles the paused requests of one browser context. */
export interface RequestHandler {
  /** The frames known to belong to the context. */
  readonly frameIds: Set<string>;
  /** Adds the frames of all pages in the context to `frameIds`. */
  discoverFrames(): Promise<void>;
  /** Continues or fulfills the request. If it throws, the request is aborted. */
  handleRequest(paused: PausedRequest): Promise<void>;
}

/**
 * Pauses every request and routes it to its context's handler. Playwright's routes miss redirects, and a page-level CDP
 * session misses cross-site frames and service workers; the browser-level session misses only WebSockets.
 */
export class Interceptor {
  /** Keyed by browser context id. */
  readonly handlers = new Map<string, RequestHandler>();

  private constructor(readonly session: CDPSession) {
    session.on("Fetch.requestPaused", (paused) => void this.#routeRequest(paused));
    // Without a response, a 401 would block on a password prompt.
    session.on("Fetch.authRequired", ({ requestId }) => {
      const authChallengeResponse = { response: "CancelAuth" } as const;
      session.send("Fetch.continueWithAuth", { requestId, authChallengeResponse }).catch(() => {});
    });
  }

  static async attachToBrowser(browser: Browser): Promise<Interceptor> {
    const interceptor = new Interceptor(await browser.newBrowserCDPSession());
    await interceptor.session.send("Fetch.enable", {
      patterns: [{ requestStage: "Request" }, { requestStage: "Response", resourceType: "Document" }],
      handleAuthRequests: true,
    });
    return interceptor;
  }

  /** Any `errorReason` except "Aborted" would show an error page in the frame. The request may already have ended. */
  async abortRequest(requestId: string): Promise<void> {
    await this.session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(() => {});
  }

  async #routeRequest(paused: PausedRequest): Promise<void> {
    try {
      await (await this.#findHandler(paused.frameId)).handleRequest(paused);
    } catch {
      await this.abortRequest(paused.requestId);
    }
  }

  async #findHandler(frameId: string): Promise<RequestHandler> {
    const handlers = [...this.handlers.values()];
    const known = handlers.find(({ frameIds }) => frameIds.has(frameId));
    if (known) return known;
    // Workers, popups and out-of-process frames are CDP targets, which report their context id.
    const target = await this.session.send("Target.getTargetInfo", { targetId: frameId }).catch(() => undefined);
    if (target?.targetInfo.type === "browser_ui") throw new Error("A browser_ui target has no request handler.");
    const handler = this.handlers.get(target?.targetInfo.browserContextId ?? "");
    handler?.frameIds.add(frameId);
    const claimFrame = async (candidate: RequestHandler) => {
      await candidate.discoverFrames();
      return candidate.frameIds.has(frameId) ? candidate : Promise.reject();
    };
    return handler ?? Promise.any(target ? [] : handlers.map(claimFrame));
  }
}

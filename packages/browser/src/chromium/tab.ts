import { type BackendRequest, OccamError } from "@occam/core/backend";
import type { BrowserContext, BrowserContextOptions, CDPSession, Page } from "playwright-core";
import { CredentialStore } from "../proxy/credential-store.js";
import { FilteringProxy } from "../proxy/filtering-proxy.js";
import { RequestFilter, toHandshakeUrl } from "../proxy/request-filter.js";
import type { Chromium } from "./chromium.js";
import type { PausedRequest, RequestHandler } from "./interceptor.js";

/** `cookie` comes from the cookie jar; Chromium fails a request that overrides any of the others. */
const FORBIDDEN_HEADERS = /^(cookie2?|host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$/;

export type TabRequest = Pick<BackendRequest, "url" | "policy" | "headers" | "credentials" | "signRequest">;

export interface OpenTab {
  page: Page;
  session: CDPSession;
  mainFrameId: string;
}

/** A single-use browser context whose requests are all filtered. It blocks every URL until `assignRequest`. */
export class Tab implements RequestHandler {
  readonly frameIds = new Set<string>();
  readonly filter = new RequestFilter({ allowPrivateUrls: false, allowUrl: () => false, noProxy: [] });
  readonly credentialStore = new CredentialStore([], async (cookies) => (await this.#context).addCookies(cookies));
  /** May be replaced with a handler that runs before `continueRequest`. */
  handleRequest = (paused: PausedRequest) => this.continueRequest(paused);
  /** False after a close, a crash or a failure to open. */
  isUsable = true;
  readonly #proxy = new FilteringProxy(this.filter, this.credentialStore);
  readonly #context: Promise<BrowserContext>;
  readonly #opened: Promise<OpenTab>;
  readonly #releaseResources = () => {
    this.isUsable = false;
    this.chromium.interceptor.handlers.delete(this.#contextId);
    this.#proxy.close();
  };
  #headers: TabRequest["headers"] = {};
  #signRequest: TabRequest["signRequest"];
  #contextId = "";

  constructor(
    private readonly chromium: Chromium,
    options: BrowserContextOptions,
  ) {
    this.#context = this.#createContext(options);
    this.#opened = this.#openPage();
    this.#opened.catch(this.#releaseResources);
  }

  async assignRequest({ url, policy, headers, credentials, signRequest }: TabRequest): Promise<OpenTab> {
    this.filter.policy = policy;
    this.credentialStore.credentials = credentials;
    this.#headers = headers;
    this.#signRequest = signRequest;
    // Chromium preconnects before the first request is intercepted.
    await this.filter.authorizeUrl(url);
    return this.#opened;
  }

  /** Continues a request with the credentials for its host. Throws if the network policy blocks the URL. */
  async continueRequest({ requestId, request, responseStatusCode, responseErrorReason }: PausedRequest): Promise<void> {
    const { session } = this.chromium.interceptor;
    if (responseStatusCode ?? responseErrorReason)
      return void (await session.send("Fetch.continueRequest", { requestId }));
    const url = new URL(request.url);
    await this.filter.authorizeUrl(url);
    if (url.protocol === "https:" && this.credentialStore.findForbiddenCookies(url).size > 0) {
      const message = `The browser would send session cookies to ${url.host}, which is not in the session's hosts.`;
      throw new OccamError("url_not_allowed", message, { reason: "session_port" });
    }
    const extraHeaders = {
      ...this.#headers,
      ...(await this.credentialStore.applyCredentials(url)),
      ...this.#signRequest?.(url),
    };
    const originalHeaders = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]);
    const headers = Object.entries<string>({ ...Object.fromEntries(originalHeaders), ...extraHeaders })
      .filter(([name]) => !FORBIDDEN_HEADERS.test(name))
      .map(([name, value]) => ({ name, value }));
    // These header overrides do not carry over to a redirect.
    await session.send("Fetch.continueRequest", {
      requestId,
      ...(Object.keys(extraHeaders).length > 0 && { headers }),
    });
  }

  async abortRequest({ requestId }: PausedRequest): Promise<void> {
    await this.chromium.interceptor.abortRequest(requestId);
  }

  async discoverFrames(): Promise<void> {
    const context = await this.#context;
    const collectFrameIds = async (session: CDPSession) => {
      const trees = [(await session.send("Page.getFrameTree")).frameTree];
      for (const { frame, childFrames = [] } of trees) {
        this.frameIds.add(frame.id);
        trees.push(...childFrames);
      }
      await session.detach();
    };
    // Only the root frame of a renderer process has a CDP session.
    const frames = context.pages().flatMap((page) => page.frames());
    await Promise.allSettled(frames.map((frame) => context.newCDPSession(frame).then(collectFrameIds)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.isUsable = false;
    await this.chromium.killOnTimeout(this.#context.then((context) => context.close()));
    this.#releaseResources();
  }

  async #createContext(options: BrowserContextOptions): Promise<BrowserContext> {
    // Without `<-loopback>`, Chromium bypasses the proxy for loopback addresses.
    const proxy = { server: await this.#proxy.startListening(), bypass: "<-loopback>" };
    const context = await this.chromium.browser.newContext({ ...options, proxy, acceptDownloads: false });
    return context.on("close", this.#releaseResources);
  }

  async #openPage(): Promise<OpenTab> {
    const context = await this.#context;
    const page = (await context.newPage()).on("crash", this.#releaseResources);
    const session = await context.newCDPSession(page);
    session.on("Page.frameAttached", ({ frameId }) => this.frameIds.add(frameId));
    session.on("Network.webSocketCreated", ({ url }) => this.filter.authorizeUrl(toHandshakeUrl(url)).catch(() => {}));
    const [{ targetInfo }] = await Promise.all([
      session.send("Target.getTargetInfo"),
      session.send("Page.enable"),
      session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
    ]);
    this.frameIds.add(targetInfo.targetId);
    this.#contextId = targetInfo.browserContextId ?? "";
    if (this.isUsable) this.chromium.interceptor.handlers.set(this.#contextId, this);
    return { page, session, mainFrameId: targetInfo.targetId };
  }
}

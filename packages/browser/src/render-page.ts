import {
  type BackendRequest,
  createLimitError,
  type FetchedDocument,
  OccamError,
  withDeadline,
} from "@occam/core/backend";
import { ActionRunner } from "./actions/action-runner.js";
import type { Chromium } from "./chromium/chromium.js";
import type { PausedRequest } from "./chromium/interceptor.js";
import { createCrashError } from "./chromium/pool.js";
import { acquireTab, prewarmTab } from "./chromium/prewarm.js";
import type { OpenTab, Tab } from "./chromium/tab.js";
import { PageCollector } from "./pagination/page-collector.js";
import { loadLazyContent } from "./render/lazy-content.js";
import type { LivePage } from "./render/live-page.js";
import { Navigation, type RenderResolvers } from "./render/navigation.js";
import { NetworkActivity } from "./render/network-activity.js";
import { PageScripts } from "./render/page-scripts.js";
import { Settler } from "./render/settler.js";

/** Fraction of `timeoutMs` available for settling. The rest is reserved for the snapshot. */
const SETTLE_TIME_SHARE = 0.75;
const GROWING_WARNING = "render_partial: the page was still adding content when scrolling stopped";
const VIRTUALIZED_WARNING =
  "render_partial: the page has a virtualized list, of which only the first rows were captured";
const BLANK_IMAGE = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>').toString("base64");

/** Renders one request in a new browser context. */
export async function renderPage(chromium: Chromium, request: BackendRequest): Promise<FetchedDocument> {
  await using tab = acquireTab(chromium, request);
  const controller = new AbortController();
  const renderer = new PageRenderer(chromium, tab, request, controller.signal);
  try {
    return await withDeadline(request.timeoutMs, `Rendering ${request.url.host}`, request.signal, () => renderer.run());
  } catch (error) {
    if (!(error instanceof OccamError) || error.code !== "timeout") throw error;
    const { actionRunner, settler } = renderer;
    if (actionRunner?.currentIndex !== undefined)
      throw actionRunner.createError(actionRunner.currentIndex, `the request timed out after ${request.timeoutMs} ms`);
    if (!settler?.isSelectorMissing) throw error;
    const message = `waitFor: no element matched ${JSON.stringify(request.waitFor)} within ${request.timeoutMs} ms.`;
    throw new OccamError("timeout", message, { reason: "wait_for" });
  } finally {
    controller.abort();
  }
}

class PageRenderer {
  settler?: Settler;
  actionRunner?: ActionRunner;
  #collector?: PageCollector;
  readonly #warnings = new Set<string>();
  readonly #settleDeadline: number;

  constructor(
    private readonly chromium: Chromium,
    private readonly tab: Tab,
    private readonly request: BackendRequest,
    private readonly signal: AbortSignal,
  ) {
    const now = performance.now();
    this.#settleDeadline =
      now + Math.min(request.timeoutMs, (request.deadlineAt ?? Infinity) - now) * SETTLE_TIME_SHARE;
  }

  async run(): Promise<FetchedDocument> {
    const openTab = await this.tab.assignRequest(this.request);
    return new Promise((resolve, reject) => {
      openTab.page.on("crash", () => reject(createCrashError()));
      openTab.page.on("close", () => reject(new OccamError("render_error", "The page closed its own window.")));
      const resolveEarly = (document: FetchedDocument) => {
        const error = document.status < 400 && this.actionRunner?.findUnfinishedError();
        return error ? reject(error) : resolve(document);
      };
      this.#renderDocument(this.#observePage(openTab, { resolve: resolveEarly, reject })).then(resolve, reject);
    });
  }

  #observePage(openTab: OpenTab, resolvers: RenderResolvers): LivePage {
    const navigation = new Navigation(this.request, this.tab, openTab, this.chromium.interceptor.session, resolvers);
    const scripts = new PageScripts(openTab, this.request.maxBytes);
    const network = new NetworkActivity(openTab.session, openTab.mainFrameId);
    this.settler = new Settler(scripts, navigation, network, this.signal, this.#settleDeadline);
    const page = { tab: openTab, navigation, network, scripts, settler: this.settler, signal: this.signal };
    this.tab.handleRequest = (paused) => this.#handleRequest(page, paused);
    // Playwright dismisses dialogs by default, but dismissing `beforeunload` cancels the navigation.
    openTab.page.on("dialog", (dialog) => {
      if (dialog.type() === "confirm" && this.actionRunner)
        this.#warnings.add("dialog_dismissed: the page asked for confirmation, which was declined");
      dialog[dialog.type() === "beforeunload" ? "accept" : "dismiss"]().catch(() => {});
    });
    openTab.page.on("popup", (popup) => popup.close().catch(() => {}));
    openTab.session.on("Page.windowOpen", ({ userGesture }) => userGesture && navigation.announceNavigation());
    return page;
  }

  async #renderDocument(page: LivePage): Promise<FetchedDocument> {
    const { url, waitFor, maxBytes, screenshot, actions = [], afterAction } = this.request;
    const { tab, navigation, scripts, settler } = page;
    if (actions.length > 0) this.actionRunner = new ActionRunner(page, actions, afterAction);
    await this.actionRunner?.validateSelectors();
    await scripts.installInitScripts();
    const { errorText } = await tab.session.send("Page.navigate", { url: url.href });
    if (errorText) navigation.reportNetworkError(errorText);
    prewarmTab(this.chromium, this.request.userAgent);
    await this.actionRunner?.runActions();
    const lastInput = actions.findLast(({ type }) => type !== "wait");

    for (;;) {
      await settler.waitUntilSettled({ waitFor });
      if (navigation.download && (!settler.hasContent || lastInput)) return navigation.download;
      const { documentCount } = navigation;
      // Scrolling would move the pointer off the element.
      const lazyContent = lastInput?.type === "hover" ? undefined : await loadLazyContent(page);
      const snapshot = await scripts.takeSnapshot();
      if (!snapshot || !navigation.head || navigation.documentCount !== documentCount) continue;
      if (snapshot.html === undefined || Buffer.byteLength(snapshot.html) > maxBytes) {
        throw createLimitError("rendered_bytes", maxBytes, "bytes once it is rendered");
      }
      const { incompleteReason, isLoading } = settler;
      if (incompleteReason) this.#warnings.add(`render_unsettled: ${incompleteReason}, so content may be missing`);
      const image = screenshot ? await tab.page.screenshot({ type: "jpeg", quality: 70, timeout: 0 }) : undefined;

      // A client-side router changes the URL without a request.
      const finalUrl = /^https?:/.test(snapshot.url) ? snapshot.url : navigation.head.url;
      const collector = new PageCollector(page, this.request, finalUrl);
      this.#collector = collector;
      if (navigation.head.status < 400) {
        if (lazyContent) await collector.followScroll(lazyContent);
        await collector.followPagers();
        // After a click or an input, the caller has chosen what the page displays.
        if (!lastInput && snapshot.html.includes('="tab"')) await collector.openTabs();
      }
      const { partial, pageCount } = collector;
      if ((incompleteReason && isLoading) || lazyContent?.hasUnloadedContent)
        partial.push({ reason: "unloaded_content" });
      if (
        partial.some(({ reason }) => reason === "load_more") &&
        (lazyContent?.isGrowing || lazyContent?.isVirtualized)
      )
        this.#warnings.add(lazyContent.isVirtualized ? VIRTUALIZED_WARNING : GROWING_WARNING);
      return {
        ...navigation.head,
        url: finalUrl,
        body: collector.html ?? snapshot.html,
        rendered: true,
        ...(pageCount > 1 && { pageCount }),
        ...(partial.length > 0 && { partial }),
        ...(image && { screenshot: image.toString("base64") }),
        warnings: [...this.#warnings],
      };
    }
  }

  async #handleRequest(page: LivePage, paused: PausedRequest): Promise<void> {
    const isDocument = paused.resourceType === "Document";
    const isNavigation = isDocument && paused.frameId === page.tab.mainFrameId;
    if (!(paused.responseStatusCode ?? paused.responseErrorReason)) {
      if (isNavigation) page.navigation.cancelAnnouncement();
      await this.#collector?.guard?.assertRequestAllowed(paused);
      if (isDocument && !isNavigation && (await this.#isPopup(paused))) return this.#handlePopup(page, paused);
    }
    // A frame's error page would be inlined as content. An unloaded frame is reported in `partial` instead.
    if (!isNavigation && (paused.responseStatusCode ?? 0) >= 400) return this.tab.abortRequest(paused);
    return isNavigation ? page.navigation.handleRequest(paused) : this.#handleResource(paused);
  }

  /** Only an action supplies the user gesture that a pop-up needs. */
  async #isPopup({ frameId: targetId }: PausedRequest): Promise<boolean> {
    if (!this.actionRunner) return false;
    const target = await this.chromium.interceptor.session.send("Target.getTargetInfo", { targetId }).catch(() => {});
    return target?.targetInfo.type === "page";
  }

  /** Loads a same-origin pop-up in the main frame. Any other may be an advertisement, and is not requested. */
  async #handlePopup({ tab, navigation }: LivePage, paused: PausedRequest): Promise<void> {
    const { url, urlFragment = "", method } = paused.request;
    const { origin } = new URL(url);
    await this.tab.abortRequest(paused);
    if (method === "GET" && origin === URL.parse(tab.page.url())?.origin) {
      await tab.session.send("Page.navigate", { url: url + urlFragment, referrer: tab.page.url() });
      return;
    }
    this.#warnings.add(`popup_blocked: the page opened a window for ${origin}, which was not requested`);
    navigation.cancelAnnouncement();
  }

  async #handleResource(paused: PausedRequest): Promise<void> {
    const { requestId, resourceType } = paused;
    const { session } = this.chromium.interceptor;
    if (this.request.screenshot || !["Image", "Font", "Media"].includes(resourceType))
      return this.tab.continueRequest(paused);
    if (resourceType !== "Image") return this.tab.abortRequest(paused);
    // A blank image is served, since pages remove images that fail and some wait for `load`.
    const responseHeaders = [{ name: "content-type", value: "image/svg+xml" }];
    await session.send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body: BLANK_IMAGE });
  }
}

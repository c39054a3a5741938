import type { Backend, FetchedDocument } from "../backends/backend.js";
import type { BrowserAction } from "../backends/browser-action.js";
import { fetchOverHttp } from "../backends/http.js";
import { detectFormat } from "../formats/detect-format.js";
import type { DocumentFormat } from "../formats/format.js";
import { assertBodySize, getSizeLimit } from "../formats/size-limits.js";
import { findMetaRefreshUrl, parseRefreshTarget } from "../html/meta-refresh.js";
import { USER_AGENT } from "../net/headers.js";
import { escapeBytes } from "../net/redirect.js";
import type { HttpRequest, HttpResponse, ResponseHead } from "../net/request.js";
import { assertUrlAllowed } from "../net/ssrf-guard.js";
import { raceWithSignal } from "../scheduling/deadline.js";
import { toPageUrl, toRequestUrl } from "../url.js";
import { sumActionTimeouts } from "./actions.js";
import { enforceCrawlPolicy, getNetwork } from "./crawl-policy.js";
import { findRequestSigner } from "./request-signer.js";
import type { RequestContext } from "./run-request.js";
import type { Target } from "./target.js";

export const ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8";
/** Servers negotiate by order, by q-value or by substring; this value prefers Markdown under all three. */
export const ACCEPT_MARKDOWN = "text/markdown, text/html;q=0.9, */*;q=0.8";

/** Overrides of the default request for the target URL. */
export type RequestOptions = Partial<Pick<HttpRequest, "url" | "headers" | "timeoutMs" | "signal">>;

export interface BrowserOptions {
  waitFor?: string;
  captureScreenshot?: boolean;
  paginationLimit?: number;
  actions?: readonly BrowserAction[];
}

/** Builds an `HttpClient` request with the target's headers and credentials, and the crawl policy. */
export function buildHttpRequest(request: RequestContext, options: RequestOptions = {}): HttpRequest {
  const { context, target } = request;
  const url = options.url ?? target.url;
  return {
    url,
    headers: { accept: ACCEPT_HTML, ...options.headers, ...target.headers },
    credentials: selectCredentials(target, url),
    timeoutMs: options.timeoutMs ?? context.settings.httpTimeoutMs,
    signal: options.signal ?? request.signal,
    beforeHop: (hop, signal) => enterHop(request, hop, signal),
    onPermanentRedirect: (hop) => request.trace.movedUrls.add(hop.href),
  };
}

/** Withholds credentials from an HTTP URL found on an HTTPS page, as a redirect to HTTP would. */
export function selectCredentials(target: Target, url: URL): Target["credentials"] {
  return target.url.protocol === "https:" && url.protocol !== "https:" ? [] : target.credentials;
}

/** Fetches a complete document over HTTP, with any status. */
export function fetchDocument(request: RequestContext, options?: RequestOptions): Promise<FetchedDocument> {
  const { context, trace } = request;
  const findSizeLimit = (head: ResponseHead, prefix: Uint8Array) => {
    const format = detectResponseFormat(head, prefix, context.config.formats);
    const isReadable = format.kind !== "unsupported" && (format.kind !== "image" || context.config.ocr);
    return isReadable ? getSizeLimit(format, context.settings) : undefined;
  };
  return trace.measurePhase("networkMs", () =>
    fetchOverHttp(getNetwork(context), buildHttpRequest(request, options), {
      findSizeLimit,
      refreshTarget: findRefreshTarget,
    }),
  );
}

/** Renders the target in a browser, with any status. */
export function renderDocument(
  request: RequestContext,
  browser: Backend,
  options: BrowserOptions,
): Promise<FetchedDocument> {
  const { context, target, trace, signal } = request;
  const { allowPrivateUrls, allowUrl, httpProxy, httpsProxy, noProxy } = context.settings;
  const policy = { allowPrivateUrls, allowUrl, httpProxy, httpsProxy, noProxy };
  const { "user-agent": userAgent = USER_AGENT, ...headers } = target.headers;
  const { formats = [] } = context.config;
  const renderPage = async () => {
    await assertUrlAllowed(toRequestUrl(target.url), policy);
    await enterHop(request, target.url, signal);
    const document = await browser.acquire({
      url: new URL(target.url),
      policy,
      userAgent,
      headers,
      credentials: target.credentials,
      signRequest: findRequestSigner(context),
      timeoutMs: context.settings.browserTimeoutMs + sumActionTimeouts(options.actions),
      maxBytes: Math.max(
        context.settings.maxResponseBytes,
        context.settings.maxPdfBytes,
        ...formats.map(({ maxBytes = 0 }) => maxBytes),
      ),
      signal,
      waitFor: options.waitFor,
      screenshot: options.captureScreenshot,
      actions: options.actions,
      paginationLimit: options.paginationLimit,
      deadlineAt: request.deadlineMs && performance.now() + request.deadlineMs - trace.elapsedMs,
      afterAction: () => trace.actionProgress && trace.actionProgress.stepsRun++,
      beforePageRequest: (url) => enforceCrawlPolicy(request, url, signal),
      beforeRedirect: (url) => enterHop(request, url, signal),
    });
    const url = toPageUrl(new URL(document.url)).href;
    if (url !== trace.finalUrl) trace.hops.push(url);
    assertBodySize(detectResponseFormat(document, document.body, formats), document.body, context.settings);
    return { ...document, url: trace.redactor?.redactQuery(url) ?? url };
  };
  return trace.measurePhase("networkMs", () => raceWithSignal(renderPage(), signal));
}

/** Returns the target of a `Refresh` header or an instant meta refresh, unless it is the page itself. */
export function findRefreshTarget(response: HttpResponse): string | undefined {
  const { url, headers, body } = response;
  const header = parseRefreshTarget(escapeBytes(headers.refresh ?? ""));
  if (header !== undefined && URL.parse(header, url)?.href.split("#")[0] !== url) return header;
  return detectDocumentKind(response, body) === "html"
    ? findMetaRefreshUrl({ body, url, contentType: headers["content-type"] })
    : undefined;
}

export function detectResponseFormat(
  { url, headers }: Pick<ResponseHead, "url" | "headers">,
  body: Uint8Array | string,
  formats?: readonly DocumentFormat[],
) {
  return detectFormat({ body, url, contentType: headers["content-type"] }, formats);
}

/** The kind of a response among the built-in formats. */
export function detectDocumentKind(head: Pick<ResponseHead, "url" | "headers">, body: Uint8Array | string) {
  return detectResponseFormat(head, body).kind;
}

async function enterHop(request: RequestContext, url: URL, signal: AbortSignal | undefined): Promise<void> {
  const { trace } = request;
  trace.hops.push(toRequestUrl(url).href);
  await trace.measurePhase("routeMs", () => enforceCrawlPolicy(request, url, signal));
}

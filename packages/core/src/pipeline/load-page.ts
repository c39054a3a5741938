import { hasPartialReason } from "../document.js";
import { hasSelectors } from "../playbooks/selectors.js";
import { assembleData } from "../structured/assemble-data.js";
import type { ExtractionPlan } from "../structured/extract-data.js";
import { getHashRoute } from "../url.js";
import type { ConvertTaskResult } from "../workers/tasks/convert.js";
import { type ExtraOutputArgs, needsMarkup } from "./extra-outputs.js";
import { type FallbackOptions, fetchWithFallback, type TaskOutput } from "./fallback.js";
import { ACCEPT_MARKDOWN } from "./fetch.js";
import type { ConvertArgs } from "./options.js";
import { findBrowserReason, mergePartial } from "./partial.js";
import {
  annotateDocument,
  buildConvertOptions,
  findPlaybook,
  getPlaybookLabel,
  getPreferredBackend,
  withRoutingWarning,
} from "./playbook.js";
import { getPlugins } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";
import type { BackendName } from "./types.js";
import { loadRewrittenUrl } from "./url-rewrite.js";

/** The HTTP cache validators of a response. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

export interface PageOptions extends ConvertArgs, ExtraOutputArgs, Omit<FallbackOptions, "headers"> {
  /** The caller needs the blocks' selectors, tables or anchors, so `text/markdown` is not requested. */
  needsDom?: boolean;
  /** Also extracts data from each page. */
  extraction?: ExtractionPlan;
  /** Also list the links of the whole page. */
  pageLinks?: boolean;
  /** Converts even a small page in a worker thread, for callers with many concurrent requests. */
  preferPool?: boolean;
  /** Makes the request conditional. A page that has not changed is `http_error` with `statusCode` 304. */
  validators?: Validators;
}

/** A complete page as blocks, before shaping and signing. */
export interface ConvertedPage extends ConvertTaskResult {
  finalUrl: string;
  backend: BackendName;
  statusCode: number;
  validators: Validators;
  screenshot?: string;
  /** The URLs of the later pages that `paginationLimit` joined to this one. */
  joinedUrls?: string[];
  llmsTxt?: true;
  /** The number of pages that were joined, if more than one. */
  pageCount?: number;
  /** The hash of the actions that ran before the page was read. */
  actionPlanHash?: string;
  /** The playbook that chose its content, its backend or its URL. */
  playbook?: { id: string; version: string };
}

/** Loads the target, with its frames and up to `paginationLimit` of its pages. Throws an `OccamError`. */
export async function loadPage(request: RequestContext, options: PageOptions): Promise<ConvertedPage> {
  const extraction =
    options.extraction && followsPagination(options)
      ? { ...options.extraction, recordTemplates: [] }
      : options.extraction;
  let page = await loadSinglePage(request, { ...options, extraction });
  if (followsPagination(options) && hasPartialReason(page.partial, "next_page")) {
    const { followPages } = await import("./continuation/follow-pages.js");
    const laterOptions = getLaterPageOptions(page, options);
    const joined = await followPages(request, page, options.paginationLimit ?? 1, (subrequest, paginationLimit) =>
      loadSinglePage(subrequest, { ...laterOptions, paginationLimit }),
    );
    // The first page's validators do not cover the others.
    page = { ...joined, validators: {} };
  }
  const { redactor } = request.trace;
  if (!redactor) return page;
  const redactUrl = <T extends { url?: string }>(item: T) =>
    item.url ? { ...item, url: redactor.redactUrl(item.url) } : item;
  return {
    ...page,
    pageData: page.pageData?.map(redactUrl),
    blocks: page.blocks.map(redactUrl),
    partial: page.partial?.map(redactUrl),
  };
}

/** Actions may have effects, so they run on the first page only. If that needed a browser, so will the others. */
const getLaterPageOptions = ({ backend, pageData }: ConvertedPage, options: PageOptions): PageOptions => ({
  ...options,
  extraction: options.extraction && { ...options.extraction, recordTemplates: pageData?.[0]?.recordTemplates },
  backendPolicy: backend === "browser" ? "browser" : options.backendPolicy,
  actions: undefined,
  captureScreenshot: undefined,
  includeHtml: undefined,
  includeRawHtml: undefined,
  validators: undefined,
  onDocument: undefined,
});

const followsPagination = ({ paginationLimit = 1 }: PageOptions) => paginationLimit > 1;

/** Fetches and converts the target, applying its playbook's rewrites, backend and selectors. Throws an `OccamError`. */
async function loadSinglePage(request: RequestContext, options: PageOptions): Promise<ConvertedPage> {
  const playbook = findPlaybook(request, options);
  if (!playbook) return fetchPage(request, options);

  const preferredBackend = getPreferredBackend(playbook, options);
  const routedOptions = {
    ...options,
    backendPolicy: preferredBackend ?? options.backendPolicy,
    needsDom: options.needsDom || hasSelectors(playbook),
  };
  const rewritten =
    !requiresOriginalUrl(options) &&
    (await loadRewrittenUrl(request, playbook, (rewrittenRequest) => fetchPage(rewrittenRequest, routedOptions)));
  const page =
    rewritten ||
    (await withRoutingWarning(request, playbook.id, preferredBackend, () => fetchPage(request, routedOptions)));
  return rewritten || preferredBackend ? { playbook: getPlaybookLabel(playbook), ...page } : page;
}

async function fetchPage(request: RequestContext, options: PageOptions): Promise<ConvertedPage> {
  const { etag, lastModified } = options.validators ?? {};
  const hashRoute = getHashRoute(request.target.url);
  const headers = {
    ...(!needsDom(options) && !hashRoute && !getPlugins(request.context) && { accept: ACCEPT_MARKDOWN }),
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
  const output = await fetchWithFallback(
    request,
    { ...options, headers },
    {
      name: "convert",
      getOptions: (finalUrl) => ({
        ...buildConvertOptions(findPlaybook(request, options, finalUrl), options, finalUrl),
        readsFrames: true,
        hashRoute,
      }),
      shouldPreferPool: () => options.preferPool,
      isThin: (result) => isThin(result, options),
      findBrowserReason: (result) => findBrowserReason(result, followsPagination(options)),
      async completeResult(result, document, convertOptions) {
        const page = { ...result, partial: mergePartial(result.partial, document.partial) };
        if (!page.frames) return page;
        const { readFrames } = await import("./continuation/read-frames.js");
        return readFrames(request, page, document.url, convertOptions);
      },
    },
  );
  return toConvertedPage(request, output, options);
}

/** A caller that needs only data has enough once the required fields have values, however short the text is. */
function isThin({ quality, pageData }: ConvertTaskResult, { extraction }: PageOptions): boolean {
  if (!extraction?.isDataOnly) return quality.verdict === "thin";
  const found = pageData?.[0]?.found;
  return !found || assembleData(extraction.root, found).unsatisfied.length > 0;
}

export function toConvertedPage(
  request: RequestContext,
  { result, document: { url, status, headers, screenshot, pageCount }, backend }: TaskOutput<"convert">,
  options: PageOptions,
): ConvertedPage {
  const annotated = annotateDocument(request.context, result, findPlaybook(request, options, new URL(url)));
  // A frame can change while its page does not.
  const hasFrameContent = result.blocks[0]?.url !== undefined;
  const validators = hasFrameContent ? {} : { etag: headers.etag, lastModified: headers["last-modified"] };
  const { redactor, actionProgress } = request.trace;
  const finalUrl = redactor?.redactUrl(url) ?? url;
  return {
    ...annotated,
    finalUrl,
    backend,
    statusCode: status,
    validators,
    screenshot,
    pageCount,
    actionPlanHash: actionProgress?.actionPlanHash,
  };
}

function hasCustomSelection({
  extractor = "auto",
  includeSelectors = [],
  excludeSelectors = [],
}: PageOptions): boolean {
  return extractor !== "auto" || includeSelectors.length + excludeSelectors.length > 0;
}

const needsDom = (options: PageOptions) =>
  hasCustomSelection(options) ||
  Boolean(options.needsDom || options.pageLinks) ||
  needsMarkup(options) ||
  followsPagination(options);

/** Whether `options` refer to the markup of the requested page, which a rewritten URL would not have. */
const requiresOriginalUrl = (options: PageOptions) =>
  hasCustomSelection(options) ||
  options.pageLinks ||
  options.extraction ||
  options.includeRawHtml ||
  options.waitFor ||
  options.captureScreenshot ||
  options.actions?.length;

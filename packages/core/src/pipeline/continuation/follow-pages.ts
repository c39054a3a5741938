import type { PartialEntry } from "../../document.js";
import { OccamError } from "../../failure.js";
import { assessQuality } from "../../formats/quality.js";
import type { ConvertTaskResult } from "../../workers/tasks/convert.js";
import type { RequestContext } from "../run-request.js";
import { PageJoiner } from "./page-joiner.js";
import { loadPart } from "./subrequest.js";

/** No further page is requested once the Markdown has this many characters. */
const MAX_CHARACTERS = 16 << 20;

interface LoadedPage extends ConvertTaskResult {
  finalUrl: string;
  /** The number of pages that a browser joined, if more than one. */
  pageCount?: number;
  joinedUrls?: string[];
}

const isNextLink = (entry: PartialEntry): entry is PartialEntry & { url: string } =>
  entry.reason === "next_page" && entry.url !== undefined;

/** Follows the next-page links from `first`, up to `maxPageCount` pages in all, and joins the pages. */
export async function followPages<Page extends LoadedPage>(
  request: RequestContext,
  first: Page,
  maxPageCount: number,
  loadPage: (request: RequestContext, paginationLimit: number) => Promise<Page>,
): Promise<Page> {
  const joiner = new PageJoiner();
  joiner.appendPage(first.blocks, first.finalUrl);
  const pages = [first];
  const visitedUrls = new Set([request.target.url.href, first.finalUrl]);
  const partial = (first.partial ?? []).filter((entry) => !isNextLink(entry));
  const warnings = [...first.warnings];
  let next = first.partial?.find(isNextLink);
  let pageCount = first.pageCount ?? 1;
  let characterCount = 0;
  while (next && !visitedUrls.has(next.url)) {
    const { url } = next;
    const paginationLimit = maxPageCount - pageCount;
    if (paginationLimit <= 0 || characterCount > MAX_CHARACTERS) {
      partial.push(next);
      break;
    }
    const page = await loadPart(request, new URL(url), (subrequest) => loadPage(subrequest, paginationLimit));
    const reason =
      page instanceof OccamError ? `failed with ${page.code}: ${page.message}` : appendPage(joiner, page, url);
    if (reason || page instanceof OccamError) {
      partial.push({ reason: "unreadable_page", url });
      warnings.push(`page_unreadable: page ${pageCount + 1} ${reason}`);
      break;
    }
    pages.push(page);
    visitedUrls.add(url).add(page.finalUrl);
    pageCount += page.pageCount ?? 1;
    characterCount += page.blocks.reduce((sum, { markdown }) => sum + markdown.length, 0);
    for (const entry of page.partial ?? []) if (!isNextLink(entry)) partial.push({ url: page.finalUrl, ...entry });
    warnings.push(...page.warnings);
    next = page.partial?.find(isNextLink);
  }
  const blocks = pages.length > 1 ? joiner.blocks : first.blocks;
  return {
    ...first,
    blocks,
    pageCount,
    joinedUrls: [...visitedUrls].filter((url) => url !== request.target.url.href && url !== first.finalUrl),
    pageData: first.pageData && pages.flatMap(({ pageData = [] }) => pageData),
    quality: assessQuality(blocks, first.quality.noise),
    partial: partial.length > 0 ? partial : undefined,
    warnings: [...new Set(warnings)],
    pageLinks: first.pageLinks && pages.flatMap(({ pageLinks = [] }) => pageLinks),
    feed: first.feed && { ...first.feed, items: pages.flatMap(({ feed }) => feed?.items ?? []) },
  };
}

/** Returns the reason if `page` is not a continuation of the document. */
function appendPage(joiner: PageJoiner, { blocks, finalUrl }: LoadedPage, requestedUrl: string): string | undefined {
  // A site may normalize the URL of a later page, but a target with no page number is a home page or a login form.
  const getNumbers = (href: string): string[] => href.replace(/^\w+:\/\/[^/]+/, "").match(/\d+/g) ?? [];
  const pageNumber = getNumbers(requestedUrl).at(-1);
  if (pageNumber && !getNumbers(finalUrl).includes(pageNumber)) return "redirects to another document.";
  return joiner.appendPage(blocks, finalUrl) ? undefined : "repeats an earlier page.";
}

import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import { OccamError } from "../../failure.js";
import type { PageLink } from "../../html/links.js";
import { fetchWithFallback } from "../../pipeline/fallback.js";
import { fetchDocument } from "../../pipeline/fetch.js";
import { getExecutionOptions, toSource } from "../../pipeline/run-document-task.js";
import { createSubrequest, type RequestContext } from "../../pipeline/run-request.js";
import { assertSuccessStatus } from "../../pipeline/status.js";
import { isNonContentLink } from "../../sitemap/link-filter.js";
import { getPageKey, getSiteKey } from "../../sitemap/site.js";
import { isWebUrl, toPageUrl } from "../../url.js";
import { runTask } from "../../workers/run-task.js";
import { type DiscoveredLinks, type DiscoveryOptions, LinkSet } from "./link-set.js";
import { matchesFocus } from "./rank-links.js";

const MAX_HUBS = 3;
/** Filtering and ranking this many links blocks the event loop for a few milliseconds. */
export const LINKS_PER_TICK = 500;
/** Matches the last path segment or the title of a hub: an index page that links to others. */
const HUB =
  /(?:^|\/)(?:doc(?:s|umentation)?|guides?|reference|api|library|manual|learn|tutorials?|handbook|help|support|wiki|blog|articles|posts|news|archives?|topics|products|resources|contents)(?:\/|\/index\.html?|\.html?)?$/i;

/** Collects the links of the requested page and, if none matches `focusQuery`, those of up to `MAX_HUBS` hubs. */
export async function discoverPageLinks(request: RequestContext, options: DiscoveryOptions): Promise<DiscoveredLinks> {
  const pageLinks = await fetchPageLinks(request, request.target.url, options);
  const pageUrls = [request.target.url, new URL(request.trace.finalUrl)];
  const sites = new Set(pageUrls.map(getSiteKey));
  const pageKeys = pageUrls.map(getPageKey);
  const set = new LinkSet(options, sites);
  const addLinks = async (links: PageLink[]) => {
    for (const [index, link] of links.entries()) {
      if (index % LINKS_PER_TICK === LINKS_PER_TICK - 1) await setImmediate();
      const linkUrl = new URL(link.url);
      const url = isWebUrl(linkUrl) ? toPageUrl(linkUrl) : linkUrl;
      if (!pageKeys.includes(getPageKey(url))) set.add({ url, title: link.text });
    }
  };
  await addLinks(pageLinks);
  if (set.size === 0) {
    const description =
      set.filteredCount > 0 ? `only ${set.filteredCount} links, which the filters dropped` : "no links";
    throw new OccamError(
      "thin_extract",
      `The page has ${description}. Its scripts may add more; try source "sitemap".`,
    );
  }

  const hubs = options.focusQuery === undefined ? [] : chooseHubs(options.focusQuery, set, sites);
  const hubLinks = await pLimit(options.concurrency).map(hubs, (hub) => fetchHubLinks(request, hub, options));
  for (const links of hubLinks) await addLinks(links ?? []);
  return { set, expanded: hubLinks.some(Boolean), partial: request.signal?.aborted && !hubLinks.every(Boolean) };
}

function chooseHubs(query: string, set: LinkSet, sites: ReadonlySet<string>): URL[] {
  const ranked = set.getRankedLinks();
  if (ranked.slice(0, MAX_HUBS).some(({ link }) => matchesFocus(query, link))) return [];
  return ranked
    .filter(({ link, score }) => score > 0 || HUB.test(link.path) || HUB.test(link.title ?? ""))
    .map(({ link }) => new URL(link.url))
    .filter((url) => sites.has(getSiteKey(url)) && !isNonContentLink(url) && !/\.pdf$/i.test(url.pathname))
    .slice(0, MAX_HUBS);
}

async function fetchHubLinks(
  request: RequestContext,
  hub: URL,
  options: DiscoveryOptions,
): Promise<PageLink[] | undefined> {
  try {
    return await fetchPageLinks(createSubrequest(request), hub, options);
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    request.trace.warnings.push(`hub_unread: ${hub.href} (${error.code})`);
    return undefined;
  }
}

/** The links that a single-page app creates, its hash routes among them. Undefined if rendering fails. */
async function renderPageLinks(request: RequestContext, menusLast: boolean | undefined) {
  try {
    const task = { name: "map" as const, getOptions: () => ({ menusLast }) };
    return (await fetchWithFallback(createSubrequest(request), { backendPolicy: "browser" }, task)).result;
  } catch (error) {
    if (error instanceof OccamError) return undefined;
    throw error;
  }
}

async function fetchPageLinks(request: RequestContext, url: URL, { menusLast }: DiscoveryOptions): Promise<PageLink[]> {
  const document = await fetchDocument(request, { url });
  await assertSuccessStatus(request, document);
  const source = { ...toSource(request, document), requestedUrl: url.href };
  const fetched = await runTask("map", source, { menusLast }, getExecutionOptions(request));
  const needsBrowser = fetched.isShell && url === request.target.url && request.context.config.browser;
  const { links, wallMessage } = (needsBrowser && (await renderPageLinks(request, menusLast))) || fetched;
  if (wallMessage) request.trace.warnings.push(`links_may_be_missing: ${wallMessage}`);
  return links;
}

import { setImmediate } from "node:timers/promises";
import { OccamError } from "../../failure.js";
import { createSubrequest, type RequestContext } from "../../pipeline/run-request.js";
import { type DiscoveredLinks, type DiscoveryOptions, LinkSet } from "./link-set.js";
import { discoverPageLinks, LINKS_PER_TICK } from "./page-links.js";
import { discoverSitemapLinks } from "./sitemap-links.js";

/** Merges the page's links with those of the sitemaps. If both sources fail, it throws the page's error. */
export async function discoverAllLinks(request: RequestContext, options: DiscoveryOptions): Promise<DiscoveredLinks> {
  const page = await discoverPageLinks(request, options).catch(returnExpectedError);
  const sitemapRequest = createSubrequest(request);
  const sitemap = await discoverSitemapLinks(sitemapRequest, options, false).catch(returnExpectedError);
  const { warnings } = request.trace;
  warnings.push(...sitemapRequest.trace.warnings.filter((warning) => !warnings.includes(warning)));
  if (sitemap instanceof OccamError) {
    if (page instanceof OccamError) throw page;
    if (sitemap.code === "sitemap_not_found") return page;
    warnings.push(`sitemap_unread: ${sitemap.message}`);
    return { ...page, partial: true };
  }
  if (page instanceof OccamError) {
    warnings.push(`page_unread: only sitemaps were read. ${page.message}`);
    return sitemap;
  }
  const set = new LinkSet(options, page.set.sites.union(sitemap.set.sites));
  for (const [index, link] of [...page.set.links, ...sitemap.set.links].entries()) {
    if (index % LINKS_PER_TICK === LINKS_PER_TICK - 1) await setImmediate();
    set.add({ ...link, url: new URL(link.url) });
  }
  set.filteredCount = page.set.filteredCount + sitemap.set.filteredCount;
  return { set, expanded: page.expanded, partial: page.partial || sitemap.partial };
}

function returnExpectedError(error: unknown): OccamError {
  if (error instanceof OccamError) return error;
  throw error;
}

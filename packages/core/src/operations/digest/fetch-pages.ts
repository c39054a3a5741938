import type { ClientContext } from "../../pipeline/context.js";
import { type ConvertedPage, loadPage, type PageOptions } from "../../pipeline/load-page.js";
import { type RequestContext, runRequest } from "../../pipeline/run-request.js";
import type { PipelineConfig, RequestFailure, SessionOptions } from "../../pipeline/types.js";
import { Semaphore } from "../../scheduling/semaphore.js";
import { getSiteKey } from "../../sitemap/site.js";
import { stripUserinfo } from "../../url.js";

export interface FetchedPage {
  ok: true;
  request: RequestContext;
  page: ConvertedPage;
}

export type FetchResult = (FetchedPage | Omit<RequestFailure, "url">) & { url: string };

/** Fetches up to `digestMaxParallel` URLs concurrently, one at a time per site. Results are in the order of `urls`. */
export async function fetchPages(
  context: ClientContext<PipelineConfig>,
  urls: readonly string[],
  options: PageOptions & SessionOptions,
  signal: AbortSignal | undefined,
): Promise<FetchResult[]> {
  const fetchPage = async (url: string): Promise<FetchResult> => {
    const result = await runRequest(context, { ...options, url }, signal, async (request) => {
      const page = await loadPage(request, {
        ...options,
        needsDom: options.needsDom || request.target.url.hash !== "",
      });
      return { ok: true as const, request, page };
    });
    return { ...result, url: stripUserinfo(url) };
  };

  const slots = new Semaphore(context.settings.digestMaxParallel);
  const slotsBySite = new Map<string | null, Semaphore>();
  return Promise.all(
    urls.map((url) => {
      const parsed = URL.parse(url);
      const siteSlot = slotsBySite.getOrInsertComputed(parsed && getSiteKey(parsed), () => new Semaphore(1));
      return siteSlot.run(() => slots.run(() => fetchPage(url), signal), signal);
    }),
  );
}

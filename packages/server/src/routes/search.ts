import type { Occam, SearchItem } from "@occam/core";
import { matchesHostList } from "@occam/core/backend";
import * as z from "zod";
import { buildDocument, documentSchema } from "../firecrawl/document.js";
import type { ApiVersion } from "../firecrawl/fields.js";
import { type ScrapeInput, toScrapePlan } from "../firecrawl/scrape-options.js";
import { createSearchSchema } from "../firecrawl/search-request.js";
import { buildSessionOption, parseHeaders } from "../firecrawl/url.js";
import { ApiError, unwrapResult } from "../http/errors.js";
import { readPage } from "./read-page.js";
import { defineJsonRoute } from "./route.js";

const MAX_RESULTS = 20;
const MAX_TIMEOUT_MS = 300_000;

const hitsSchema = z.array(
  documentSchema.partial().extend({
    url: z.string(),
    title: z.string(),
    description: z.string(),
    position: z.int(),
    metadata: documentSchema.shape.metadata.partial().extend({ error: z.string().optional() }).optional(),
  }),
);

export const createSearchRoute = (version: ApiVersion) =>
  defineJsonRoute(
    {
      path: `/${version}/search`,
      summary: "Search the web, and optionally read each hit.",
      schema: createSearchSchema(version),
      response: z.object({
        success: z.literal(true),
        data: version === "v1" ? hitsSchema : z.object({ web: hitsSchema }),
      }),
    },
    async ({ query, limit, timeout, includeDomains, excludeDomains, scrapeOptions }, { req }, { client }) => {
      const timeoutSignal = AbortSignal.timeout(Math.min(timeout, MAX_TIMEOUT_MS));
      const signal = AbortSignal.any([req.raw.signal, timeoutSignal]);
      const readHit = scrapeOptions?.formats?.length
        ? createHitReader(client, scrapeOptions as ScrapeInput, signal)
        : undefined;
      const hasFilter = includeDomains.length + excludeDomains.length > 0;
      const result = await client
        .search(query, { maxResults: hasFilter ? MAX_RESULTS : Math.min(limit, MAX_RESULTS), signal })
        .catch((error) => {
          throw timeoutSignal.aborted
            ? new ApiError("search_timeout", `The search exceeded its timeout of ${timeout} ms.`)
            : error;
        });
      const isAllowed = (url: URL) =>
        (includeDomains.length === 0 || matchesHostList(url, includeDomains)) && !matchesHostList(url, excludeDomains);
      const hits = unwrapResult(result)
        .results.filter(({ url }) => isAllowed(new URL(url)))
        .slice(0, limit);
      const web = await Promise.all(
        hits.map(async (hit, index) => ({
          url: hit.url,
          title: hit.title,
          description: hit.snippet ?? "",
          position: index + 1,
          ...(await readHit?.(hit)),
        })),
      );
      return { success: true as const, data: version === "v1" ? web : { web } };
    },
  );

/** Validates `input` before the search is sent. A hit that fails, or is unread when `signal` aborts, has no text. */
function createHitReader(client: Occam, input: ScrapeInput, signal: AbortSignal) {
  const { options, document } = toScrapePlan(input);
  const headers = parseHeaders(input.headers, "scrapeOptions.headers");
  return async ({ url }: SearchItem) => {
    const result = await readPage(client, url, { ...options, ...buildSessionOption(headers, [url]), signal }).catch(
      () => undefined,
    );
    if (result?.ok) return buildDocument(result, document, url);
    const {
      code = "timeout",
      message = "The request's timeout expired before the page was read.",
      statusCode,
    } = result?.failure ?? {};
    return { metadata: { sourceURL: url, statusCode, error: `${code}: ${message}` } };
  };
}

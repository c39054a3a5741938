import * as z from "zod";
import { toInvalidArgumentsFailure } from "../../operations/operation.js";
import { searchSiteSchema } from "../../operations/search-site.js";
import { isHandle } from "../../pipeline/handles.js";
import { urlField } from "../../pipeline/options.js";
import type { SiteCoverage } from "../../site-index/types.js";
import { parseUrl } from "../../url.js";
import { quoteText } from "../text.js";
import { defineTool, FETCH_PARAMETERS, type ToolArguments, type ToolContext } from "../tool-definition.js";

const { maxPages, crawlTimeoutMs, maxResults } = searchSiteSchema.shape;

const schema = searchSiteSchema.omit({ site: true, onProgress: true }).extend({
  url: urlField.meta({ toolDescription: "Root of the site or its docs" }),
  // More citations would not fit in an MCP answer.
  maxResults: maxResults.unwrap().max(10).default(5).meta({ toolDescription: "Default 5" }),
  maxPages: maxPages.unwrap().max(5000).default(2000),
  // MCP clients time out after 60 s.
  crawlTimeoutMs: crawlTimeoutMs.default(25_000),
  refresh: z.boolean().optional().meta({ toolDescription: "Check for changes now" }),
});

async function runSearchSite(input: ToolArguments, { client, signal, onProgress }: ToolContext) {
  const parsed = schema.safeParse(input, { reportInput: true });
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const { url, query, refresh, ...options } = parsed.data;
  // `searchSite` would read any other text as a file path.
  return client.searchSite(isHandle(url) ? url : parseUrl(url).href, query, {
    ...options,
    ...(refresh && { maxAgeS: 0 }),
    signal,
    onProgress: ({ read, remaining }) => onProgress?.(`Read ${read} pages, ${remaining} to go`),
  });
}

function describeCoverage(pageCount: number, { complete, remainingCount, failedCount }: SiteCoverage): string {
  if (complete) return `all ${pageCount} pages`;
  const failures = failedCount > 0 ? `; ${failedCount} could not be read` : "";
  if (remainingCount === 0) return `${pageCount} pages, which may not be the whole site${failures}`;
  return `${pageCount} pages; at least ${remainingCount} more are not read yet${failures}. Call again to continue.`;
}

export const searchSiteTool = defineTool(
  { schema, run: runSearchSite },
  {
    name: "occam_search_site",
    description: "Find the passages of a whole site or manual that answer a question, with citations. Crawls it first.",
    enabledBy: "reader",
    parameters: ["url", "query", "max_results", "refresh"],
    unlisted: ["max_pages", ...FETCH_PARAMETERS],
    formatResult: ({ results, pageCount, coverage }) => [
      {
        header: [
          ["searched", coverage ? describeCoverage(pageCount, coverage) : `${pageCount} pages so far`],
          ["passages", results.length || "none of these pages matches. Try other words."],
        ],
      },
      ...results.map(({ title, headings, text, partial, citation }) => ({
        header: [
          ["title", quoteText(title)] as const,
          ["section", headings.length > 0 && quoteText(headings.join(" > "))] as const,
          ["fetched", citation.fetchedAt] as const,
          ["page is partial", partial?.map(({ reason }) => reason).join(", ")] as const,
        ],
        // The link contains words of the page, so it is untrusted too.
        untrusted: `${citation.link}\n\n${text}`,
      })),
    ],
  },
);

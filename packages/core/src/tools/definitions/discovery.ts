import * as z from "zod";
import { digest } from "../../operations/digest/digest.js";
import type { DigestItem } from "../../operations/digest/types.js";
import { map, mapSchema } from "../../operations/map/map.js";
import { toInvalidArgumentsFailure } from "../../operations/operation.js";
import { probe } from "../../operations/probe/probe.js";
import { search } from "../../operations/search/search.js";
import { formatJsonLines, type TextSection, toSingleLine } from "../text.js";
import { bindOperation, defineTool, FETCH_PARAMETERS } from "../tool-definition.js";
import { formatFailedPage, formatPage } from "./format-page.js";

/** A truncated URL is unusable, so the limit is about the longest that browsers accept. */
const MAX_URL_LENGTH = 2048;

export const searchTool = defineTool(bindOperation(search), {
  name: "occam_search",
  description: "Search the web when you have no URL. Snippets are not the page: read a result before you rely on it.",
  enabledBy: "basic",
  parameters: ["query", "max_results", "rerank"],
  formatResult({ count, results }, _, { operator: { stateless } }) {
    const hits = results.map(({ id, handle, title, url, snippet }) => {
      const lines = [
        `${stateless ? "-" : `${id} ${handle}`} ${toSingleLine(title, 200)}`,
        toSingleLine(url, MAX_URL_LENGTH),
      ];
      return [...lines, ...(snippet ? [toSingleLine(snippet)] : [])].join("\n   ");
    });
    const handles = "Pass a handle as url. S1 and the like hold until the next search, the H forms for an hour.";
    return [
      {
        header: [
          ["results", count],
          ["next", count > 0 && !stateless && handles],
        ],
        untrusted: hits.join("\n"),
      },
    ];
  },
});

export const digestTool = defineTool(bindOperation(digest), {
  name: "occam_digest",
  description: "Read up to 8 pages in one call, under one budget. Give urls or source_url.",
  enabledBy: "basic",
  parameters: [
    "urls",
    "source_url",
    "focus_query",
    "max_tokens",
    "per_url_max_tokens",
    "max_urls",
    "max_links",
    "fit_markdown",
    "include_combined",
    "if_none_match",
    ...FETCH_PARAMETERS,
  ],
  unlisted: ["include_media_refs", "images"],
  arrays: ["urls"],
  failureFormat: "flat",
  // The receipts add about half a copy.
  getCopyCount: ({ includeCombined }) => (includeCombined === false ? 2.5 : 3.5),
  formatResult: ({ items, stats, unchanged, contentHash }) => [
    {
      header: [
        ["pages", `${stats.succeeded} of ${stats.requested} read`],
        ["tokens", stats.totalTokensEstimated],
        ["unchanged", unchanged && "the pages still have that hash, so their text is not repeated."],
        ["content hash", unchanged === false && contentHash],
      ],
    },
    ...items.filter(({ ok }) => !ok || !unchanged).map(formatDigestItem),
  ],
});

function formatDigestItem(item: DigestItem): TextSection {
  if (!item.ok) return formatFailedPage(item.url, item.failure);
  const missed = item.focusMatched === false && "this page does not match it.";
  if (item.excerpt === "") {
    return {
      header: [
        ["url", item.url],
        ["focus", missed],
      ],
    };
  }
  return formatPage(item.url, { ...item, markdown: item.excerpt }, [["focus", missed]]);
}

export const probeTool = defineTool(bindOperation(probe), {
  name: "occam_probe",
  description:
    "Check cheaply what a URL is and whether it can be read (login, paywall, bot check). Returns no content.",
  enabledBy: "reader",
  parameters: ["url", "timeout_ms", "include_social_meta", "session_profile"],
  failureFormat: "flat",
  formatResult: ({ url, statusCode, contentType, classification, recommendation, socialMeta }) => [
    {
      header: [
        ["url", url.final ?? url.requested],
        ["status", `${statusCode} ${contentType}`],
        ["kind", classification.pageClass],
        ["risks", classification.riskFlags.join(", ") || "none seen"],
        ["extractability", recommendation.extractability],
        [
          "backend_policy",
          recommendation.backend === "none" ? "none is likely to get the text" : recommendation.backend,
        ],
      ],
      untrusted: formatJsonLines({ socialMeta }).join(""),
    },
  ],
});

/** A longer list would not fit a tool's answer. */
const mapToolSchema = mapSchema.extend({
  maxLinks: z.int().min(1).max(64).default(32).meta({ toolDescription: "1 to 64, default 32" }),
});

const boundMap = bindOperation(map);

const runMap: typeof boundMap.run = async (args, context) => {
  const { error } = mapToolSchema
    .pick({ maxLinks: true })
    .safeParse({ maxLinks: args.maxLinks }, { reportInput: true });
  if (!error) return boundMap.run(args, context);
  const failed = toInvalidArgumentsFailure(error);
  return map.extendFailure?.(failed, args.url) ?? failed;
};

export const mapTool = defineTool(
  { ...boundMap, schema: mapToolSchema, run: runMap },
  {
    name: "occam_map",
    description: "List a site's pages, from a page's links or its sitemaps, to choose which to read.",
    enabledBy: "reader",
    parameters: [
      "url",
      "focus_query",
      "source",
      "max_links",
      "same_domain",
      "filter_nonsense",
      "timeout_ms",
      "session_profile",
    ],
    failureFormat: "flat",
    formatResult: ({ finalUrl, links, partial }) => [
      {
        header: [
          ["url", finalUrl],
          ["links", links.length],
          ["incomplete", partial && "these are the links found before time or a limit ran out."],
        ],
        untrusted: links
          .map(({ url, title = "" }) => `- ${toSingleLine(url, MAX_URL_LENGTH)} ${toSingleLine(title, 200)}`.trimEnd())
          .join("\n"),
      },
    ],
  },
);

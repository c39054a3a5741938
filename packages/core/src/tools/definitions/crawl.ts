import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { CrawlResult } from "../../crawl/types.js";
import { createFailure } from "../../failure.js";
import { toInvalidArgumentsFailure } from "../../operations/operation.js";
import { backendFields, convertFields, urlField } from "../../pipeline/options.js";
import { MIN_TOKENS, shapeFields } from "../../shape/options.js";
import { formatReceived } from "../text.js";
import { defineTool, FETCH_PARAMETERS, type ToolArguments, type ToolContext } from "../tool-definition.js";
import { formatFailedPage, formatPage } from "./format-page.js";

const schema = z.strictObject({
  url: urlField.optional().meta({ toolDescription: "Where to start" }),
  resumeToken: z.string().trim().optional().meta({ toolDescription: "From the last call, to go on" }),
  maxPages: z.int().min(1).max(32).default(8).meta({ toolDescription: "In this call; 1 to 32, default 8" }),
  maxLinks: z.int().min(1).max(64).default(32).meta({ toolDescription: "In the whole crawl; 1 to 64, default 32" }),
  mapSource: z
    .enum(["sitemap", "homepage"])
    .default("sitemap")
    .meta({ toolDescription: "homepage: follow links only" }),
  focusQuery: shapeFields.focusQuery.meta({ toolDescription: "Pages on this come first" }),
  fitMarkdown: z.boolean().default(true).meta({ toolDescription: "Default true" }),
  maxTokens: z.int().min(MIN_TOKENS).default(MIN_TOKENS).meta({ toolDescription: "For all pages together" }),
  perUrlMaxTokens: shapeFields.maxTokens,
  includeJsonl: z.boolean().default(true).meta({ toolDescription: "Default true" }),
  ...convertFields,
  ...backendFields,
});

async function runCrawl(input: ToolArguments, { client, registry, reshaper, signal }: ToolContext) {
  const paused = registry.crawls.get(String(input.resumeToken).trim());
  if (input.resumeToken !== undefined && !paused) {
    return createFailure(
      "invalid_arguments",
      `resumeToken: expected an unexpired token from an earlier call, received ${formatReceived(input.resumeToken)}. Start again from url.`,
    );
  }
  const args = { ...paused?.args, ...input, url: paused?.args.url ?? input.url };
  const parsed = schema.safeParse(args);
  if (!parsed.success) return toInvalidArgumentsFailure(parsed.error);
  const {
    url,
    resumeToken: _,
    maxPages,
    maxLinks,
    mapSource,
    maxTokens,
    perUrlMaxTokens,
    includeJsonl,
    ...options
  } = parsed.data;
  if (url === undefined) return createFailure("invalid_arguments", "url: required unless resumeToken is set.");

  const previousUrls = paused?.reportedUrls ?? [];
  const computePageBudget = (pageCount: number) =>
    Math.max(MIN_TOKENS, Math.min(perUrlMaxTokens ?? maxTokens, Math.floor(maxTokens / pageCount)));
  const { results, summary, pageCount, manifestMaxTokens, nextToken } = await reshaper.runOnce(async () => {
    const pageCount = Math.max(
      1,
      Math.min(maxPages, maxLinks - previousUrls.length, Math.floor(maxTokens / MIN_TOKENS)),
    );
    const manifestMaxTokens = paused?.manifestMaxTokens ?? computePageBudget(pageCount);
    const crawl = client.crawl(url, {
      ...options,
      maxPages: previousUrls.length + pageCount,
      maxTokens: manifestMaxTokens,
      sitemaps: mapSource === "sitemap",
      resume: paused?.manifest,
      signal,
    });
    const results = await Array.fromAsync(crawl);
    return { results, summary: await crawl.summary, pageCount, manifestMaxTokens, nextToken: randomUUID().slice(-12) };
  });
  const { stopReason, complete, skipped, manifest, warnings } = summary;
  if (stopReason === "start_failed" && results[0]?.ok === false) return results[0];

  const shaped = await Promise.all(results.map((result) => reshaper.applyBudget(result, computePageBudget(pageCount))));
  const pages = shaped.map(toPageResult).filter((page) => page.ok || !previousUrls.includes(page.url));
  const reportedUrls = [...new Set([...previousUrls, ...pages.map((page) => page.url)])];
  const pendingCount = skipped.filter(({ reason }) => reason === "max_pages").length;
  const remaining = Math.max(0, Math.min(pendingCount, maxLinks - reportedUrls.length));
  const resumeToken = remaining > 0 ? nextToken : undefined;
  if (resumeToken) registry.crawls.set(resumeToken, { args, manifest, reportedUrls, manifestMaxTokens });
  const succeeded = pages.filter(({ ok }) => ok).length;
  return {
    ok: true as const,
    seedUrl: manifest[0]?.url ?? pages[0]?.url,
    pages,
    requested: pages.length,
    succeeded,
    failed: pages.length - succeeded,
    complete,
    stopReason,
    remaining,
    ...(resumeToken && { resumeToken }),
    ...(includeJsonl && { jsonl: pages.map((page) => JSON.stringify({ ...page, receipt: undefined })).join("\n") }),
    agentHints: { warnings },
  };
}

function toPageResult(result: CrawlResult) {
  const commonFields = { url: result.url?.url ?? "", latencyMs: Math.round(result.timings?.totalMs ?? 0) };
  if (!result.ok) {
    const { code: failureCode, message } = result.failure;
    return { ...commonFields, ok: result.ok, failureCode, message, tokensEstimated: 0, receipt: result.receipt };
  }
  const { ok, title, markdown, backend, partial, completeness, nextCursor, receipt } = result;
  return {
    ...commonFields,
    ok,
    title,
    markdown,
    backend,
    tokensEstimated: receipt.tokensUsed,
    partial,
    completeness,
    nextCursor,
    receipt,
  };
}

export const crawlTool = defineTool(
  { schema, run: runCrawl },
  {
    name: "occam_crawl",
    description: "Read a site, or the pages under a URL, several at a time. Give url or resume_token.",
    enabledBy: "crawl",
    stateful: true,
    parameters: [
      "url",
      "resume_token",
      "max_pages",
      "max_links",
      "map_source",
      "focus_query",
      "fit_markdown",
      "max_tokens",
      "per_url_max_tokens",
      "include_jsonl",
      "playbook_policy",
      ...FETCH_PARAMETERS,
    ],
    getCopyCount: ({ includeJsonl }) => (includeJsonl === false ? 2.5 : 3.5),
    formatResult: ({ pages, succeeded, complete, stopReason, remaining, resumeToken }) => [
      {
        header: [
          ["pages", `${succeeded} of ${pages.length} read`],
          ["whole site", complete ? "yes" : `no (${stopReason})`],
          ["remaining", remaining],
          ["resume_token", resumeToken],
        ],
      },
      ...pages.map((page) =>
        page.ok ? formatPage(page.url, page) : formatFailedPage(page.url, { ...page, code: page.failureCode }),
      ),
    ],
  },
);

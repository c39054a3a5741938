import * as z from "zod";
import { createFailure, type Failed, OccamError, toFailure } from "../../failure.js";
import { computeShortHash, sha256 } from "../../hash.js";
import type { ClientContext } from "../../pipeline/context.js";
import { backendFields, convertFields, urlField } from "../../pipeline/options.js";
import { registerReshape } from "../../pipeline/reshape.js";
import { transcodeSchema } from "../../pipeline/transcode-page.js";
import type { PipelineConfig } from "../../pipeline/types.js";
import { shapeFields } from "../../shape/options.js";
import { MAX_DIGEST_URLS } from "../map/map.js";
import type { Operation } from "../operation.js";
import { computePageBudgets, MIN_TOKENS_PER_PAGE } from "./budget.js";
import { combineExcerpts } from "./combine.js";
import { type FetchResult, fetchPages } from "./fetch-pages.js";
import { buildDigestHints } from "./hints.js";
import { buildDigestItem, selectRelevantPages } from "./items.js";
import { discoverUrls, INPUT_ERROR_CODES, type Sources, selectInputUrls } from "./sources.js";
import type { DigestItem, DigestResult } from "./types.js";

const MAX_ENTRIES = 256;
const MAX_CHARACTERS = 65_536;

const urlCountField = z.int().min(1).max(MAX_DIGEST_URLS).default(MAX_DIGEST_URLS);

const digestSchema = z.strictObject({
  urls: z
    .array(z.string())
    .max(MAX_ENTRIES)
    .refine((urls) => urls.join("").length <= MAX_CHARACTERS, `expected at most ${MAX_CHARACTERS} characters in all`)
    .optional()
    .meta({
      description: "The pages to read: http(s) URLs, or search handles such as S1.",
      toolDescription: "URLs or search handles",
    }),
  sourceUrl: urlField.optional().meta({
    description: "Read pages that this page links to or its site lists, instead of urls.",
    toolDescription: "Read the pages that this one links to",
  }),
  focusQuery: shapeFields.focusQuery.describe("What you want to know. It chooses the links and the passages."),
  maxTokens: shapeFields.maxTokens.meta({
    description: "Maximum tokens for all pages together, allocated by relevance.",
    toolDescription: "For all pages together",
  }),
  perUrlMaxTokens: shapeFields.maxTokens.describe("Most tokens for each page."),
  maxUrls: urlCountField.meta({ description: "Maximum pages to read, from 1 to 8.", toolDescription: "1 to 8" }),
  maxLinks: urlCountField.meta({
    description: "Maximum links to take from sourceUrl, from 1 to 8.",
    toolDescription: "1 to 8",
  }),
  fitMarkdown: z.boolean().default(true).meta({
    description: "Drop the passages and the pages that do not match the focus.",
    toolDescription: "Default true",
  }),
  includeMediaRefs: shapeFields.includeMediaRefs,
  images: convertFields.images,
  includeCombined: z
    .boolean()
    .default(true)
    .meta({ description: "Also return the excerpts as one text.", toolDescription: "Default true" }),
  ifNoneMatch: transcodeSchema.shape.ifNoneMatch.describe(
    "The contentHash of an earlier digest. If it matches, unchanged is true and combined is empty.",
  ),
  ...backendFields,
});

type DigestArgs = z.output<typeof digestSchema>;

export const digest: Operation<typeof digestSchema, DigestResult, PipelineConfig> = {
  name: "digest",
  summary: "Read up to 8 pages at once, each with its own receipt.",
  positional: ["urls"],
  schema: digestSchema,
  async run(args, context, signal) {
    try {
      const sources = await resolveSources(context, args, signal);
      const { backendPolicy, session, sessionProfile, images, includeMediaRefs: needsDom } = args;
      const fetchOptions = { backendPolicy, session, sessionProfile, images, needsDom };
      const fetchResults = await fetchPages(context, sources.urls, fetchOptions, signal);
      const minTokens = sources.urls.length * MIN_TOKENS_PER_PAGE;
      return registerReshape(await buildDigestResult(sources, fetchResults, args), args.maxTokens, (maxTokens) =>
        buildDigestResult(sources, fetchResults, { ...args, maxTokens: Math.max(minTokens, maxTokens) }),
      );
    } catch (error) {
      signal?.throwIfAborted();
      return { ...toFailure(error), timestamp: new Date().toISOString() };
    }
  },
};

async function resolveSources(
  context: ClientContext<PipelineConfig>,
  args: DigestArgs,
  signal?: AbortSignal,
): Promise<Sources> {
  const { urls, sourceUrl, maxUrls, maxTokens = Number.POSITIVE_INFINITY } = args;
  const maxPageCount = Math.floor(maxTokens / MIN_TOKENS_PER_PAGE);
  if (sourceUrl !== undefined) {
    const maxLinks = Math.min(args.maxLinks, maxUrls, maxPageCount);
    const discovered = await discoverUrls(context, { ...args, sourceUrl, maxLinks }, signal);
    if (urls?.length) discovered.warnings.push("urls_overridden: sourceUrl chose the pages, and urls was not read.");
    return discovered;
  }
  if (!urls)
    throw new OccamError("invalid_arguments", "urls: pass the pages to read, or a sourceUrl to find them from.");
  const provided = selectInputUrls(context, urls, maxUrls);
  const { length } = provided.urls;
  if (length <= maxPageCount) return provided;
  throw new OccamError(
    "invalid_arguments",
    `maxTokens: expected at least ${length * MIN_TOKENS_PER_PAGE} for ${length} pages, received ${maxTokens}.`,
  );
}

async function buildDigestResult(
  { sourceUrl, warnings }: Sources,
  fetchResults: FetchResult[],
  args: DigestArgs,
): Promise<DigestResult> {
  const shaped = await shapePages(fetchResults, args);
  const items = shaped.map(({ item }) => item);
  const pages = items.filter((item) => item.ok);
  const urls = fetchResults.map(({ url }) => url);
  const commonFields = {
    digestId: computeShortHash(JSON.stringify(urls.map((url) => URL.parse(url)?.href ?? url).sort())),
    items,
    stats: {
      requested: items.length,
      succeeded: pages.length,
      failed: items.length - pages.length,
      totalTokensEstimated: pages.reduce((sum, page) => sum + page.tokensEstimated, 0),
    },
    ...(sourceUrl !== undefined && { sourceUrl, discoveredLinks: urls.map((url) => ({ url })) }),
    timestamp: new Date().toISOString(),
  };
  if (pages.length === 0) return { ...buildDigestFailure(items), ...commonFields };

  const combined = combineExcerpts(
    pages.filter(({ excerpt }) => excerpt !== ""),
    args.maxTokens !== undefined,
  );
  const contentHash = sha256(combined);
  const unchanged = args.ifNoneMatch?.toLowerCase().endsWith(contentHash);
  return {
    ok: true,
    ...commonFields,
    ...(args.includeCombined && { combined: unchanged ? "" : combined }),
    contentHash,
    ...(unchanged !== undefined && { unchanged }),
    agentHints: buildDigestHints(
      items,
      fetchResults,
      [...warnings, ...shaped.flatMap((each) => each.warnings)],
      args.includeCombined,
    ),
  };
}

function shapePages(
  fetchResults: FetchResult[],
  { focusQuery, fitMarkdown, includeMediaRefs, images, perUrlMaxTokens, maxTokens }: DigestArgs,
) {
  // `images` was applied during conversion, but the receipt records it for a live check.
  const options = { focusQuery, fitMarkdown, includeMediaRefs, images, maxTokens: perUrlMaxTokens };
  const fetchedPages = fetchResults.filter((fetched) => fetched.ok);
  const pages = focusQuery && fitMarkdown ? selectRelevantPages(fetchedPages, focusQuery) : fetchedPages;
  const budgets =
    maxTokens === undefined ? pages.map(() => perUrlMaxTokens) : computePageBudgets(pages, options, maxTokens);
  return Promise.all(
    fetchResults.map((fetched) =>
      buildDigestItem(
        fetched,
        fetched.ok && pages.includes(fetched)
          ? { ...options, maxTokens: budgets.shift() }
          : { ...options, maxTokens: undefined, includeMediaRefs: undefined, omitsMarkdown: true },
      ),
    ),
  );
}

/** If one input error caused every failure, its code is reported, because a retry would not help. */
function buildDigestFailure(items: DigestItem[]): Failed {
  const failures = items.flatMap((item) => (item.ok ? [] : item.failure));
  const codes = [...new Set(failures.map(({ code }) => code))];
  const [first] = failures;
  if (first && codes.length === 1 && INPUT_ERROR_CODES.test(first.code)) {
    return createFailure(first.code === "invalid_url" ? "invalid_urls" : first.code, first.message);
  }
  return createFailure("digest_failed", `No page could be read (${codes.join(", ")}). Each item says why.`);
}

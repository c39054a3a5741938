import { estimateTokens } from "../../block.js";
import { toFailure } from "../../failure.js";
import { buildFailure } from "../../pipeline/build-failure.js";
import { buildResult } from "../../pipeline/build-result.js";
import type { RequestFailure } from "../../pipeline/types.js";
import { matchesQuery } from "../../ranking/bm25.js";
import { type ShapeOptions, shapeDocument } from "../../shape/shape.js";
import type { FetchedPage, FetchResult } from "./fetch-pages.js";
import type { DigestFailedItem, DigestItem } from "./types.js";

/** Omission markers and link targets, whose words must not count as a focus match. */
const NON_CONTENT_PATTERN = /<!-- SNIP[^\n]*|\]\([^\s)]*/g;

const TRUNCATED_NEXT_STEP = "This page was truncated to the budget. Read it with transcode for the rest.";

const matchesExcerpt = (focusQuery: string, markdown: string) =>
  matchesQuery(focusQuery, markdown.replace(NON_CONTENT_PATTERN, " "));

/** The pages that match `focusQuery`. If there is none, those with a partial match, which may hold part of the answer. */
export function selectRelevantPages(pages: readonly FetchedPage[], focusQuery: string): FetchedPage[] {
  const candidates = pages
    .map((fetched) => ({ fetched, ...shapeDocument(fetched.page.blocks, { focusQuery, fitMarkdown: true }).fields }))
    .filter(({ focus }) => focus?.status !== "miss");
  const matches = candidates.filter(({ markdown }) => matchesExcerpt(focusQuery, markdown));
  return (matches.length > 0 ? matches : candidates).map(({ fetched }) => fetched);
}

/** Shapes and signs one page of a digest, and returns its warnings. */
export async function buildDigestItem(
  fetched: FetchResult,
  options: ShapeOptions,
): Promise<{ item: DigestItem; warnings: string[] }> {
  if (!fetched.ok) return buildFailedItem(fetched.url, fetched);
  const { url, request, page } = fetched;
  const { focusQuery } = options;
  try {
    const result = await buildResult(request, page, {
      ...options,
      fragment: request.target.url.hash,
      materializationKey: "",
    });
    const { title, markdown, backend, confidence, receipt, access } = result;
    const { focus, completeness, mediaRefs, partial, nextCursor } = result;
    const item: DigestItem = {
      url,
      ok: true,
      title,
      excerpt: markdown,
      backend,
      tokensEstimated: estimateTokens(markdown),
      ...(focusQuery && {
        focusQuery,
        focusMatched: matchesExcerpt(focusQuery, markdown),
      }),
      confidence,
      receipt,
      access,
      ...(focus && { focus }),
      ...(completeness &&
        !options.omitsMarkdown && {
          completeness: nextCursor ? { ...completeness, nextStep: TRUNCATED_NEXT_STEP } : completeness,
        }),
      ...(mediaRefs && { mediaRefs }),
      ...(partial && { partial }),
    };
    // The item's `focus` and `completeness` fields already report these.
    const warnings = result.agentHints?.warnings?.filter((warning) => !/^(?:focus|completeness)_/.test(warning));
    return { item, warnings: warnings ?? [] };
  } catch (error) {
    return buildFailedItem(
      url,
      buildFailure(request.context, toFailure(error, request.trace.browserTried), request.trace),
    );
  }
}

function buildFailedItem(url: string, { failure, receipt, access, agentHints }: Omit<RequestFailure, "url">) {
  const item: DigestFailedItem = { url, ok: false, failure, ...(receipt && { receipt }), ...(access && { access }) };
  return { item, warnings: agentHints?.warnings ?? [] };
}

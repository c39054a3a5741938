import { LRUCache } from "lru-cache";
import { sha256 } from "../hash.js";
import { computeFingerprint } from "../shape/shape.js";
import { defineForkResource } from "./context.js";
import type { ConvertedPage } from "./load-page.js";
import { type ConvertArgs, pickConvertOptions } from "./options.js";
import type { RequestContext } from "./run-request.js";

const TTL_MS = 600_000;
const MAX_PAGES = 16;
const MAX_CHARACTERS = 16 << 20;

/** Truncated pages, so that a cursor continues in the same text even if the site has changed. */
const getCursorCache = defineForkResource(
  () =>
    new LRUCache<string, { page: ConvertedPage; options: ConvertArgs }>({
      max: MAX_PAGES,
      ttl: TTL_MS,
      maxSize: MAX_CHARACTERS,
      sizeCalculation: ({ page }) => page.blocks.reduce((sum, { markdown }) => sum + markdown.length, 1),
    }),
);

export function storeCursorPage(request: RequestContext, page: ConvertedPage, args: ConvertArgs): void {
  const entry = { page: { ...page, screenshot: undefined }, options: pickConvertOptions(args) };
  getCursorCache(request.context).set(computeCacheKey(request, computeFingerprint(page.blocks)), entry);
}

/** Returns the cached page of a cursor, unless `args` has different conversion options. */
export function findCursorPage(
  request: RequestContext,
  pageFingerprint: string,
  args: ConvertArgs,
): ConvertedPage | undefined {
  const entry = getCursorCache(request.context).get(computeCacheKey(request, pageFingerprint));
  const requested = { ...entry?.options, ...pickConvertOptions(args) };
  return JSON.stringify(requested) === JSON.stringify(entry?.options) ? entry?.page : undefined;
}

/** Includes the credentials, so that a cursor alone cannot read an authenticated page. */
function computeCacheKey({ target }: RequestContext, pageFingerprint: string): string {
  return sha256(JSON.stringify([target.url.href.split("#")[0], pageFingerprint, target.credentials]));
}

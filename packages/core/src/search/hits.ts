import * as z from "zod";
import { stripInvisible } from "../html/invisible.js";
import { collapseWhitespace } from "../html/tree.js";
import { isWebUrl, toRequestUrl } from "../url.js";
import type { SearchHit } from "./provider.js";

const MAX_TITLE_LENGTH = 300;
const MAX_SNIPPET_LENGTH = 1000;

/** A missing or non-string field becomes "", so that one malformed hit does not invalidate the response. */
export const looseText = z.string().catch("");

const normalizeText = (text: string, maxLength: number) =>
  collapseWhitespace(stripInvisible(text).replace(/\p{Cc}/gu, " ")).slice(0, maxLength);

/** Keeps the http(s) hits, strips userinfo from their URLs, and normalizes their text to one line. */
export function cleanHits(hits: readonly SearchHit[]): SearchHit[] {
  return hits.flatMap((hit) => {
    const url = URL.parse(hit.url);
    if (!url || !isWebUrl(url)) return [];
    const href = toRequestUrl(url).href + url.hash;
    const snippet = normalizeText(hit.snippet ?? "", MAX_SNIPPET_LENGTH);
    return { title: normalizeText(hit.title ?? "", MAX_TITLE_LENGTH) || href, url: href, ...(snippet && { snippet }) };
  });
}

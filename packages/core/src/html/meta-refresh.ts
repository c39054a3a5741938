import { isWebUrl } from "../url.js";
import { decodeHtml, type EncodedBody } from "./decode.js";
import { parseHtml } from "./parse/parse.js";
import { findElement, getAttribute } from "./tree.js";

/** A redirect page is small, and its `<meta>` is near the start. */
const MAX_PREFIX_LENGTH = 32 << 10;
/** With a longer delay, the page is meant to be read before the redirect. */
const MAX_DELAY_SECONDS = 1;

/** The target of an immediate `<meta http-equiv="refresh">`. If `url` is set, it is absolute and differs from `url`. */
export function findMetaRefreshUrl({ body, contentType, url }: EncodedBody & { url?: string }): string | undefined {
  const html = decodeHtml({ body: body.slice(0, MAX_PREFIX_LENGTH), contentType }).text;
  if (!/http-equiv\s*=\s*["']?refresh/i.test(html)) return undefined;
  const document = parseHtml(html);
  const meta = findElement(
    document,
    (e) => e.tagName === "meta" && getAttribute(e, "http-equiv")?.toLowerCase() === "refresh",
  );
  const target = meta && parseRefreshTarget(getAttribute(meta, "content") ?? "");
  if (!target || !url) return target;
  const base = findElement(document, (element) => element.tagName === "base");
  const next = URL.parse(target, URL.parse((base && getAttribute(base, "href")) ?? "", url)?.href ?? url);
  return next && isWebUrl(next) && next.href.split("#")[0] !== url.split("#")[0] ? next.href : undefined;
}

/**
 * The unresolved URL in an immediate refresh value, such as `0; url=/next`. The `Refresh` header has the same syntax.
 */
export function parseRefreshTarget(value: string): string | undefined {
  const [, delay, rest = ""] = /^\s*([\d.]+)(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(.*)/is.exec(value) ?? [];
  if (delay === undefined || Number.parseFloat(delay) > MAX_DELAY_SECONDS) return undefined;
  return (/^(["'])(.*?)(?:\1|$)/s.exec(rest)?.[2] ?? rest).trim() || undefined;
}

import type { PartialEntry } from "../document.js";
import { getPageKey } from "../sitemap/site.js";
import type { ManifestEntry } from "./manifest.js";

/** What the pages of a run lack, and what they warn of. */
export interface PageReport {
  /** No page is partial, and none was read without the session that the run was given. */
  complete: boolean;
  /** Each page that was read in part. A next page or a frame that the run also read is not listed. */
  partial: { url: string; reasons: PartialEntry[] }[];
  /** One for each distinct token among the pages' warnings, with a count and an example. */
  warnings: string[];
}

export type ReportedPage = Pick<ManifestEntry, "ok" | "url" | "requestedUrl" | "partial" | "warnings" | "revisit">;

export function buildPageReport(entries: readonly ReportedPage[]): PageReport {
  const pages = entries.filter(({ ok, url }) => ok && URL.canParse(url));
  const toKey = (url: string) => getPageKey(new URL(url));
  const pageKeys = new Set(pages.flatMap(({ url, requestedUrl = url }) => [toKey(url), toKey(requestedUrl)]));
  const partial = pages.flatMap(({ url, revisit, partial = revisit?.fields?.partial ?? [] }) => {
    const wasRead = (target = "") =>
      URL.canParse(target) && toKey(target) !== toKey(url) && pageKeys.has(toKey(target));
    const reasons = partial.filter((entry) => !wasRead(entry.url));
    return reasons.length > 0 ? [{ url, reasons }] : [];
  });

  // `completeness_partial` repeats `partial`, but with text it reports a page that `maxTokens` cut.
  const occurrences = pages.flatMap(({ url, warnings = [] }) =>
    warnings.filter((warning) => warning !== "completeness_partial").map((warning) => ({ url, warning })),
  );
  const byToken = Map.groupBy(occurrences, ({ warning }) => warning.replace(/:.*/s, ""));
  const warnings = Array.from(byToken, ([token, group]) => {
    const { url, warning = token } = group[0] ?? {};
    const pageCount = new Set(group.map(({ url }) => url)).size;
    const location = pageCount === 1 ? url : `${pageCount} pages, such as ${url}`;
    return `${token}: ${location}${warning.slice(token.length)}`;
  });
  const lacksSession = byToken.keys().some((token) => token.startsWith("session_"));
  return { complete: partial.length === 0 && !lacksSession, partial, warnings };
}

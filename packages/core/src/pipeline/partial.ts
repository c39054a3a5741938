import { type ConvertedDocument, hasPartialReason, type PartialEntry, type PartialReason } from "../document.js";

const NEXT_STEPS: Record<PartialReason, string> = {
  next_page: "The document continues on another page. Raise paginationLimit to read on.",
  load_more: "The page loads more items on request. Raise paginationLimit to load them in a browser.",
  embedded_frame: "Content is in a frame that was not read. Read the frame's URL.",
  unloaded_content: "A script loads part of the page. Read it in a browser, with actions that open that part.",
  unreadable_page: "Some pages could not be read, so their text is unknown.",
  paywall: "The rest is behind a paywall. Use a session that has access.",
  truncated: "The document ends early, so its end is unknown.",
};

/** Describes how to get the missing content: one or two sentences for each distinct reason. */
export const describeNextSteps = (partial: readonly PartialEntry[]): string =>
  [...new Set(partial.map(({ reason }) => NEXT_STEPS[reason]))].join(" ");

/** Adds what the backend `observed` to the entries that were `detected` in the HTML, which have more detail. */
export function mergePartial(detected: PartialEntry[] = [], observed: PartialEntry[] = []): PartialEntry[] | undefined {
  const isContinuation = ({ reason }: PartialEntry) => reason === "next_page" || reason === "load_more";
  // The control of a page that failed to load is still there, but a higher limit would not help.
  const hasFailed = hasPartialReason(observed, "unreadable_page");
  const kept = detected.filter((entry) => !(hasFailed && isContinuation(entry) && !entry.url));
  const merged = [...kept, ...observed.filter(({ reason }) => !hasPartialReason(kept, reason))];
  return merged.length > 0 ? merged : undefined;
}

/** The reason for which a browser would read more of a page than HTTP did, if there is one. */
export function findBrowserReason(
  { partial = [], hasScriptFrame }: ConvertedDocument,
  followsPagination: boolean,
): PartialReason | undefined {
  if (hasScriptFrame) return "embedded_frame";
  const needsScript = ({ reason, selector }: PartialEntry) =>
    reason === "unloaded_content" || (followsPagination && selector);
  return partial.find(needsScript)?.reason;
}

/**
 * Replaces `partial: true` in a stored cache entry or crawl manifest. The release that wrote it had one reason for each
 * format, so `contentType` determines the reason.
 */
export function migratePartial<T extends { partial?: PartialEntry[]; contentType: string }>(stored: T): T {
  if ((stored.partial as unknown) !== true) return stored;
  const { contentType } = stored;
  const reason = /pdf/.test(contentType) ? "unreadable_page" : /html/.test(contentType) ? "paywall" : "truncated";
  return { ...stored, partial: [{ reason }] };
}

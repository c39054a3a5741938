import type { PartialEntry, PartialReason } from "../../document.js";
import type { HeaderField } from "../text.js";

const MAX_ENTRIES = 5;
const SUGGESTED_PAGINATION_LIMIT = 10;

const DESCRIPTIONS: Record<PartialReason, string> = {
  next_page: "it continues on another page.",
  load_more: "the page loads more items on request.",
  embedded_frame: "content is in a frame that was not read.",
  unloaded_content: "a script has yet to load part of the page.",
  unreadable_page: "a page could not be read.",
  paywall: "the rest is behind a paywall, and needs a session with access.",
  truncated: "the document ends early.",
};

/** One header line for each missing part, with the call that reads it. `toolName` is the tool that reads a URL. */
export function formatPartial(pageUrl: string, partial: readonly PartialEntry[] = [], toolName: string): HeaderField[] {
  const lines = partial.slice(0, MAX_ENTRIES).map((entry) => {
    const calls = listCalls(pageUrl, entry, toolName).map(
      ([purpose, name, args]) => ` ${purpose}: ${name} ${JSON.stringify(args)}`,
    );
    return `${entry.reason}, ${DESCRIPTIONS[entry.reason]}${calls.join(".")}`;
  });
  if (partial.length > MAX_ENTRIES) lines.push(`${partial.length - MAX_ENTRIES} more parts are missing.`);
  return [...new Set(lines)].map((line) => ["incomplete", line]);
}

type SuggestedCall = [purpose: string, toolName: string, args: object];

function listCalls(pageUrl: string, { reason, url, selector }: PartialEntry, toolName: string): SuggestedCall[] {
  if (reason === "paywall" || reason === "truncated") return [];
  if (reason === "unloaded_content") {
    return selector
      ? [["To load it", "occam_browser_interact", { url: url ?? pageUrl, actions: [{ do: "click", selector }] }]]
      : [["To load it", "occam_transcode", { url: url ?? pageUrl, backend_policy: "browser" }]];
  }
  if (reason === "embedded_frame" || reason === "unreadable_page")
    return url ? [["To read it", toolName, { url }]] : [];
  // The `occam` tool has no pagination_limit, and may be the only one that is enabled.
  if (url && toolName === "occam") return [["To read on", toolName, { url }]];
  return [["To read on", "occam_transcode", { url: url ?? pageUrl, pagination_limit: SUGGESTED_PAGINATION_LIMIT }]];
}

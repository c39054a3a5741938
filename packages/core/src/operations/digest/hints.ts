import type { Decision } from "../../failure.js";
import type { FetchResult } from "./fetch-pages.js";
import type { DigestHints, DigestItem } from "./types.js";

/** Below this `contentDensity`, a page is mostly links to other pages. */
const HUB_DENSITY = 0.4;

const SKIP: Decision = {
  action: "skip_failed",
  reason: "The content of the failed items is unknown. Do not cite them.",
};
const NOT_FOUND: Decision = { action: "focus_not_found", reason: "No page answers the focus. Say so, or read others." };
const ITERATE: Decision = {
  action: "iterate_items",
  reason: "Go through the items, and start with those that matched.",
};

/** Builds `agentHints` for a digest with at least one successful page. */
export function buildDigestHints(
  items: DigestItem[],
  fetchResults: FetchResult[],
  otherWarnings: string[],
  hasCombined: boolean,
): DigestHints {
  const pages = items.filter((item) => item.ok);
  const failedCount = items.length - pages.length;
  const unmatchedCount = pages.filter(({ focusMatched }) => focusMatched === false).length;
  const noneMatched = unmatchedCount === pages.length;
  const hubs = fetchResults.filter((fetched) => fetched.ok && fetched.page.quality.contentDensity < HUB_DENSITY);
  const warnings = [
    failedCount > 0 && `partial_digest: ${failedCount} of ${items.length} pages could not be read.`,
    noneMatched && "focus_not_found: no excerpt matches the focus.",
    unmatchedCount > 0 &&
      `check_items_before_combined: ${unmatchedCount} of ${pages.length} excerpts do not match the focus.`,
    hubs.length > 0 && "hub_in_digest: some pages are mostly links. Pass one as sourceUrl to read what it lists.",
    ...hubs.map(({ url }) => `hub_excerpt: ${url}`),
    ...new Set(otherWarnings),
  ].filter((warning) => typeof warning === "string");
  const decisions = [failedCount > 0 && SKIP, noneMatched && NOT_FOUND, unmatchedCount > 0 && ITERATE].flatMap(
    (decision) => (decision ? { ...decision } : []),
  );
  const defaultOrder = hasCombined ? "combined" : "items_only";
  return {
    suggestedReadOrder: noneMatched ? "items_only" : unmatchedCount > 0 ? "items_by_focusMatched" : defaultOrder,
    warnings,
    ...(decisions.length > 0 && { decisions }),
  };
}

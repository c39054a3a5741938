import { CrawlState } from "./crawl-state.js";
import type { Candidate, Frontier } from "./frontier.js";
import { buildPageReport } from "./page-report.js";
import type { CrawlSummary, SkipReason, StopReason } from "./types.js";

/** Skip reasons that may omit an in-scope page. */
const INCOMPLETE_REASONS = new Set<SkipReason>(["trap", "max_depth", "max_pages", "stopped"]);

export interface FinalState {
  state: CrawlState;
  frontier?: Frontier;
  inFlight: Iterable<Candidate>;
  warnings: string[];
}

export function buildSummary(reason: StopReason, { state, frontier, inFlight, warnings }: FinalState): CrawlSummary {
  const pendingSkipReason = reason === "max_pages" ? reason : "stopped";
  for (const candidate of inFlight)
    if (!state.getCurrentEntry(candidate.url)) frontier?.skipCandidate(candidate, pendingSkipReason);
  frontier?.skipRemaining(pendingSkipReason);
  if (frontier?.overflowed)
    warnings.push("too_many_urls: the limit of 250,000 discovered URLs was reached, and further links were dropped.");

  const { unconfirmed } = state;
  if (unconfirmed.length > 0) {
    const location = `${unconfirmed.length} saved pages, such as ${unconfirmed[0]}`;
    warnings.push(`temporary_redirect: ${location}, redirect temporarily, so their entries are unchanged.`);
  }

  const pages = buildPageReport(state.currentEntries);
  const skipped = frontier?.skipped ?? [];
  const stopReason = reason === "done" && skipped.some((skip) => skip.reason === "max_depth") ? "max_depth" : reason;
  const { read, failed, unknownCount, gone, manifest } = state;
  const hasNoLoss =
    unknownCount + warnings.length === 0 && !skipped.some((skip) => INCOMPLETE_REASONS.has(skip.reason));
  return {
    complete: stopReason === "done" && hasNoLoss && pages.complete,
    stopReason,
    read,
    failed,
    partial: pages.partial,
    skipped,
    gone,
    warnings: [...warnings, ...pages.warnings],
    manifest,
  };
}

/** For a crawl that never started. */
export const createEmptySummary = (reason: StopReason) =>
  buildSummary(reason, { state: new CrawlState([]), inFlight: [], warnings: [] });

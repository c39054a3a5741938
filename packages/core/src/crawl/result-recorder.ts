import { createFailure, type Failure } from "../failure.js";
import type { RequestFailure, TranscodeResult } from "../pipeline/types.js";
import { getPageKey } from "../sitemap/site.js";
import type { CrawlState } from "./crawl-state.js";
import { type CrawledPage, type CrawlJob, getEntryLinks } from "./fetch-page.js";
import type { Candidate, Frontier, Link } from "./frontier.js";
import { createManifestEntry, hasContent, type ManifestEntry } from "./manifest.js";
import type { CrawlScope } from "./scope.js";
import type { CrawlResult, SkipReason } from "./types.js";

/** Records each completed request as a page, a failure or a skipped URL. */
export class ResultRecorder {
  /** Duplicates that were skipped in favour of the URL that had their content in the previous run, by fingerprint. */
  readonly #deferredDuplicates = new Map<string, Candidate>();
  readonly #requeued = new Set<Candidate>();

  constructor(
    readonly scope: CrawlScope,
    readonly frontier: Frontier,
    private readonly state: CrawlState,
  ) {}

  /** Returns the result to yield, or undefined if the URL is skipped. */
  recordOutcome(candidate: Candidate, outcome: CrawledPage | RequestFailure, job: CrawlJob): CrawlResult | undefined {
    this.frontier.releaseCandidate(candidate);
    // Another page joined this one while the request was in flight.
    if (candidate.skip?.duplicateOf) return undefined;
    const { links } = job;
    const result = outcome.ok ? outcome.result : outcome;
    const finalUrl = URL.parse(result.url?.finalUrl ?? "") ?? candidate.url;
    const wasRedirected = getPageKey(finalUrl) !== getPageKey(candidate.url);
    // Another URL may have redirected here while this request was in flight.
    if (this.state.getCurrentEntry(candidate.url)) return undefined;
    const isTemporaryRedirect = wasRedirected && job.hasTemporaryRedirect === true;
    if (isTemporaryRedirect) this.state.markUnconfirmed(candidate.url);
    else if (outcome.ok && wasRedirected) this.state.markGone(candidate.url);

    const existingEntry = wasRedirected ? this.state.getCurrentEntry(finalUrl) : undefined;
    const reason = wasRedirected && this.scope.findSkipReason(finalUrl);
    const isStart = candidate.depth === 0;
    if (existingEntry && existingEntry.ok === outcome.ok)
      return this.#skipCandidate(candidate, "duplicate", existingEntry.url);
    if (!isStart && reason && outcome.ok) return this.#skipCandidate(candidate, reason);
    if (outcome.ok)
      return this.#recordPage(
        wasRedirected ? this.frontier.takeUrl(finalUrl, candidate.depth) : candidate,
        outcome,
        links,
      );

    const skipReason = isStart ? undefined : findFailureSkipReason(outcome.failure);
    return skipReason
      ? this.#skipCandidate(candidate, skipReason)
      : this.#recordFailure(candidate, outcome, links, isTemporaryRedirect);
  }

  /** Records a page of an interrupted run without fetching it. */
  replayEntry(entry: ManifestEntry): void {
    const url = new URL(entry.url);
    const depth = entry.depth ?? 1;
    if (this.state.getCurrentEntry(url) || (depth > 0 && this.scope.findSkipReason(url))) return;
    if (entry.requestedUrl) this.frontier.takeUrl(new URL(entry.requestedUrl), depth);
    this.state.recordEntry(entry);
    this.#skipJoinedPages(entry, depth);
    this.frontier.addLinks(getEntryLinks(entry), this.frontier.takeUrl(url, depth));
  }

  /** Returns a skipped duplicate to fetch again, because its original no longer has the same fingerprint. */
  takeDeferredDuplicate(): Candidate | undefined {
    for (const [fingerprint, candidate] of this.#deferredDuplicates) {
      this.#deferredDuplicates.delete(fingerprint);
      if (this.state.findCurrentOwner(fingerprint)) continue;
      this.#requeued.add(candidate);
      return this.frontier.takeUrl(candidate.url, candidate.depth);
    }
    return undefined;
  }

  #recordPage(candidate: Candidate, { result, revisit }: CrawledPage, links: Link[]): CrawlResult | undefined {
    const { fingerprint } = revisit;
    const previousEntry = this.state.getPreviousEntry(candidate.url);
    const currentOwner = this.state.findCurrentOwner(fingerprint);
    const canDefer =
      !currentOwner && !hasContent(previousEntry) && candidate.depth > 0 && !this.#requeued.has(candidate);
    const original = currentOwner ?? (canDefer ? this.state.findPreviousOwner(fingerprint) : undefined);
    if (original && this.state.isReplacedByPlaceholder(candidate.url, fingerprint)) {
      const message = `The page now has the same new text as ${original.url}, such as a maintenance notice, so its saved entry is kept. If they have been merged, add this URL to excludeUrls.`;
      const failed = createFailure("placeholder_page", message, { reason: "duplicate_text" });
      failed.agentMeta.decisions = [{ action: "stop", reason: "The content is unknown. Crawl again later." }];
      return this.#recordFailure(candidate, { ...failed, url: result.url }, [], false);
    }
    if (original) {
      if (!currentOwner) this.#deferredDuplicates.set(fingerprint, candidate);
      this.state.markGone(candidate.url);
      this.#skipCandidate(candidate, "duplicate", original.url);
      this.frontier.addLinks(links, candidate);
      return undefined;
    }
    const entry = { ...createManifestEntry(previousEntry?.url ?? result.url.finalUrl, result, previousEntry), revisit };
    const startUrl = URL.parse(result.url.url);
    const requestedUrl = startUrl && getPageKey(startUrl) !== getPageKey(candidate.url) ? startUrl.href : undefined;
    return this.#recordEntry(candidate, result, { ...entry, ...(requestedUrl && { requestedUrl }) }, links);
  }

  #recordFailure(
    candidate: Candidate,
    result: RequestFailure,
    links: Link[],
    isTemporaryRedirect: boolean,
  ): CrawlResult {
    const previousEntry = this.state.getPreviousEntry(candidate.url);
    const isSiteMissing = !isTemporaryRedirect && this.state.isSiteMissing(result.failure);
    if (isSiteMissing) this.state.deferGone(candidate.url);
    const entry = createManifestEntry(
      previousEntry?.url ?? candidate.url.href,
      result,
      previousEntry,
      !isTemporaryRedirect && !isSiteMissing,
    );
    const knownLinks = links.length === 0 && entry.change !== "gone" ? getEntryLinks(previousEntry) : links;
    const recorded = this.#recordEntry(candidate, result, entry, knownLinks);
    return hasContent(previousEntry) ? recorded : { ...recorded, change: undefined };
  }

  #recordEntry(candidate: Candidate, result: TranscodeResult, page: ManifestEntry, links: Link[]): CrawlResult {
    const { depth } = candidate;
    const entry = { ...page, depth };
    this.state.recordEntry(entry);
    if (entry.ok) this.#skipJoinedPages(entry, depth);
    this.frontier.addLinks(links, candidate);
    return { ...result, depth, ...(entry.change && { change: entry.change }), entry };
  }

  #skipJoinedPages({ url: firstUrl, revisit }: ManifestEntry, depth: number): void {
    for (const href of revisit?.joinedUrls ?? []) {
      const url = new URL(href);
      if (this.state.getCurrentEntry(url)) continue;
      this.state.markGone(url);
      this.#skipCandidate(this.frontier.takeUrl(url, depth + 1), "duplicate", firstUrl);
    }
  }

  #skipCandidate(candidate: Candidate, reason: SkipReason, duplicateOf?: string): undefined {
    this.frontier.skipCandidate(candidate, reason, duplicateOf);
  }
}

function findFailureSkipReason({ code, reason }: Failure): SkipReason | undefined {
  if (code === "unsupported_content_type") return "not_a_page";
  if (code === "url_not_allowed") return "excluded";
  return code === "robots_disallowed" && reason === undefined ? code : undefined;
}

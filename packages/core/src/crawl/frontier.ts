import { unescape as percentDecode } from "node:querystring";
import { isPossibleLaterPage } from "../classify/partial/page-url.js";
import { scoreTexts } from "../ranking/bm25.js";
import { getPageKey } from "../sitemap/site.js";
import { isWebUrl, toPageUrl } from "../url.js";
import type { CrawlScope } from "./scope.js";
import { getUrlPattern, type PatternChain, TrapDetector } from "./traps.js";
import type { Skip, SkipReason } from "./types.js";

const MAX_KNOWN_URLS = 250_000;
/** Consecutive duplicates whose links are followed. Two versions of a manual may differ only in deeper pages. */
const MAX_DUPLICATE_CHAIN_LENGTH = 2;
const LINK_WEIGHT = 20;
const SOURCE_WEIGHT = 4;
/** Skip reasons that are evaluated again when another page links to the URL. */
const PROVISIONAL_REASONS = new Set<SkipReason | undefined>(["max_depth", "trap"]);

export interface Link {
  url: string;
  text?: string;
}

/** A discovered URL. */
export interface Candidate extends PatternChain {
  url: URL;
  depth: number;
  state: "waiting" | "taken" | "skipped";
  skip?: Omit<Skip, "url">;
  /** The share of the `focusQuery` terms that its best link matches. */
  relevance: number;
  priority: number;
  duplicateChainLength: number;
  /** Stored only with `maxDepth`, to update the depths if a shorter path to the page is found later. */
  links?: readonly Link[];
}

/** The deduplicated set of discovered URLs, as a priority queue that is FIFO within a priority. */
export class Frontier {
  waitingCount = 0;
  /** `MAX_KNOWN_URLS` was reached, and in-scope links were dropped without a skip record. */
  overflowed = false;
  readonly #candidates = new Map<string, Candidate>();
  /** A set keeps insertion order, and removes a promoted candidate in constant time. */
  readonly #byPriority: Set<Candidate>[] = [];
  /** Returned by `next`, and not yet passed to `releaseCandidate`. */
  readonly #inFlight = new Set<Candidate>();
  readonly #trapDetector = new TrapDetector();

  constructor(
    private readonly scope: CrawlScope,
    private readonly options: { maxDepth?: number; focusQuery?: string; paginationLimit?: number },
  ) {}

  get skipped(): Skip[] {
    return [...this.#candidates.values()].flatMap(({ url, skip }) => (skip ? { url: url.href, ...skip } : []));
  }

  /** Adds the links of `parent`. Without `parent` they are seeds, and those out of scope are not recorded. */
  addLinks(links: readonly Link[], parent?: Candidate, depth = (parent?.depth ?? 0) + 1): void {
    const { maxDepth, focusQuery } = this.options;
    if (parent && maxDepth !== undefined) parent.links = links;
    const found = links.flatMap(({ url, text }) => {
      const candidate = this.#registerUrl({ url, text }, depth, parent !== undefined);
      return candidate ? { candidate, text } : [];
    });
    const pending = found.filter(
      ({ candidate }) => candidate.state === "waiting" || PROVISIONAL_REASONS.has(candidate.skip?.reason),
    );
    const ranked = focusQuery === undefined ? [] : scoreTexts(focusQuery, pending.map(getRankingText));
    const hasSamePattern = ({ pattern }: Candidate) => pattern.name === parent?.pattern.name;
    // A paginated listing that links to new articles resets `chainLength`, so it may have any number of pages.
    const hasNewPattern = pending.some(({ candidate }) => candidate.state === "skipped" && !hasSamePattern(candidate));
    for (const [i, { candidate }] of pending.entries()) {
      if (candidate.state === "skipped") {
        candidate.chainLength = parent && hasSamePattern(candidate) ? (hasNewPattern ? 1 : parent.chainLength + 1) : 0;
        this.#evaluateCandidate(candidate, parent);
      }
      if (candidate.state === "waiting") this.#enqueueCandidate(candidate, ranked[i]?.coverage ?? 0, parent);
    }
  }

  /** Returns undefined while a request in flight may join the best candidate to its own page. */
  next(): Candidate | undefined {
    const [best] = this.#byPriority.findLast((candidates) => candidates !== undefined && candidates.size > 0) ?? [];
    const joinsPages = (this.options.paginationLimit ?? 1) > 1;
    if (!best || (joinsPages && this.#inFlight.values().some(({ url }) => isPossibleLaterPage(url, best.url))))
      return undefined;
    this.#inFlight.add(best);
    return this.#takeCandidate(best);
  }

  /** Call it when the request for `candidate` has completed. */
  releaseCandidate(candidate: Candidate): void {
    this.#inFlight.delete(candidate);
  }

  /** Takes a URL regardless of priority, because it was fetched through a redirect or in an earlier run. */
  takeUrl(url: URL, depth: number): Candidate {
    const candidate = this.#candidates.get(getPageKey(url)) ?? this.#createCandidate(url, depth);
    candidate.depth = Math.min(candidate.depth, depth);
    return this.#takeCandidate(candidate);
  }

  skipCandidate(candidate: Candidate, reason: SkipReason, duplicateOf?: string): void {
    this.#takeCandidate(candidate).state = "skipped";
    candidate.skip = { reason, ...(duplicateOf && { duplicateOf }) };
  }

  skipRemaining(reason: SkipReason): void {
    for (const candidate of this.#candidates.values())
      if (candidate.state === "waiting") this.skipCandidate(candidate, reason);
  }

  #registerUrl({ url: href, text }: Link, depth: number, recordOutOfScope: boolean): Candidate | undefined {
    const parsed = URL.parse(href);
    if (!parsed || !isWebUrl(parsed)) return undefined;
    const known = this.#candidates.get(getPageKey(parsed));
    if (known && depth < known.depth) {
      known.depth = depth;
      if (known.links) this.addLinks(known.links, known);
    }
    if (known) return known;
    const url = this.scope.normalizeOrigin(/[#@]/.test(href) ? toPageUrl(parsed) : parsed);
    const skipReason = this.scope.findSkipReason(url, text);
    const isFull = this.#candidates.size >= MAX_KNOWN_URLS;
    this.overflowed ||= isFull && !skipReason;
    if (isFull || (skipReason && !recordOutOfScope)) return undefined;
    return this.#createCandidate(url, depth, skipReason);
  }

  /** An in-scope URL has the provisional reason `max_depth` until `#evaluateCandidate` accepts it. */
  #createCandidate(url: URL, depth: number, reason: SkipReason = "max_depth"): Candidate {
    const counts = { chainLength: 0, relevance: 0, priority: -1, duplicateChainLength: 0 };
    const candidate: Candidate = {
      url,
      depth,
      pattern: getUrlPattern(url),
      state: "skipped",
      skip: { reason },
      ...counts,
    };
    this.#candidates.set(getPageKey(url), candidate);
    return candidate;
  }

  #evaluateCandidate(candidate: Candidate, parent?: Candidate): void {
    if (candidate.depth > (this.options.maxDepth ?? Number.POSITIVE_INFINITY)) return;
    const isFromDuplicate = parent?.skip?.reason === "duplicate";
    candidate.duplicateChainLength = isFromDuplicate ? parent.duplicateChainLength + 1 : 0;
    // A query parameter that did not change the page, such as a session id, is not tried with another value.
    const exceedsDuplicateChain =
      candidate.duplicateChainLength >
      (candidate.chainLength > 0 && candidate.url.search ? 0 : MAX_DUPLICATE_CHAIN_LENGTH);
    if (exceedsDuplicateChain || (parent && this.#trapDetector.detectTrap(candidate.url, candidate))) {
      candidate.skip = { reason: "trap" };
      return;
    }
    candidate.skip = undefined;
    candidate.state = "waiting";
    this.waitingCount++;
  }

  #enqueueCandidate(candidate: Candidate, relevance: number, parent?: Candidate): void {
    // A possible trap has a lower priority than the site's other pages.
    const isPossibleTrap = candidate.chainLength > 0 && Number.isFinite(candidate.pattern.maxUrlCount);
    const focus = Math.round(LINK_WEIGHT * relevance + SOURCE_WEIGHT * (parent?.relevance ?? 0));
    const priority = focus + (isPossibleTrap ? 0 : 1);
    if (priority <= candidate.priority) return;
    this.#byPriority[candidate.priority]?.delete(candidate);
    Object.assign(candidate, { priority, relevance });
    this.#byPriority[priority] = (this.#byPriority[priority] ?? new Set()).add(candidate);
  }

  #takeCandidate(candidate: Candidate): Candidate {
    if (candidate.state === "waiting") this.waitingCount--;
    this.#byPriority[candidate.priority]?.delete(candidate);
    candidate.state = "taken";
    candidate.skip = undefined;
    return candidate;
  }
}

const getRankingText = ({ candidate: { url }, text = "" }: { candidate: Candidate; text?: string }) =>
  `${text} ${percentDecode(url.pathname + url.search + url.hash)}`;

import { setImmediate } from "node:timers/promises";
import type { ClientContext } from "../pipeline/context.js";
import { resolveTarget } from "../pipeline/target.js";
import type { PipelineConfig, RequestFailure } from "../pipeline/types.js";
import { exceedsMaxWait } from "../scheduling/retry.js";
import { toPageUrl } from "../url.js";
import { CrawlState } from "./crawl-state.js";
import { type CrawlJob, getEntryLinks, hashConverters, hashPageOptions } from "./fetch-page.js";
import { type Candidate, Frontier } from "./frontier.js";
import { type ManifestEntry, parseManifest } from "./manifest.js";
import { type CrawlArgs, pickPageArgs } from "./options.js";
import { ResultRecorder } from "./result-recorder.js";
import { CrawlScope, type StartPage } from "./scope.js";
import { fetchSitemapSeeds } from "./seeds.js";
import { buildSummary } from "./summary.js";
import { type CrawlTransport, createLocalTransport } from "./transport.js";
import type { CrawlProgress, CrawlResult, CrawlSummary, StopReason } from "./types.js";

/** Adding all 200,000 URLs of the largest sitemaps at once would block the event loop for seconds. */
const SEEDS_PER_TICK = 1000;

/** One crawl, from its start page to its summary. */
export class Crawler {
  readonly #state: CrawlState;
  readonly #resumed: ManifestEntry[];
  readonly #transport: CrawlTransport;
  readonly #inputUrl: URL | null;
  readonly #inFlight = new Set<Candidate>();
  readonly #warnings: string[] = [];
  #frontier?: Frontier;
  #stopReason?: StopReason;

  /** Throws an `OccamError` if `previous` or `resume` is not a valid manifest. */
  constructor(
    private readonly context: ClientContext<PipelineConfig>,
    /** `priorityQuery` orders the frontier as `focusQuery` does, without shaping the pages. */
    private readonly args: CrawlArgs & { priorityQuery?: string },
    private readonly signal: AbortSignal | undefined,
    transport?: CrawlTransport,
  ) {
    const optionsHash = hashPageOptions(pickPageArgs(args));
    this.#inputUrl = URL.parse(args.url);
    this.#state = new CrawlState(parseManifest(args.previous ?? [], "previous"));
    this.#resumed = parseManifest(args.resume ?? [], "resume").filter(
      ({ ok, url, revisit }) =>
        ok && URL.canParse(url) && revisit?.options === optionsHash && revisit.converters === hashConverters(context),
    );
    this.#transport = transport ?? createLocalTransport(context, args, signal);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<CrawlResult> {
    using _transport = this.#transport;
    const start = yield* this.#fetchStartPage();
    if (!start) return;
    await this.#addSeeds(start.recorder, start.startUrl);
    yield* this.#followLinks(start.recorder);
  }

  getProgress(): CrawlProgress {
    const { read, failed } = this.#state;
    return {
      read,
      failed,
      remaining: Math.min(this.#remainingPageCount, this.#inFlight.size + (this.#frontier?.waitingCount ?? 0)),
    };
  }

  /** Call it after iteration has ended. */
  getSummary(): CrawlSummary {
    const stopReason = this.#stopReason ?? (this.signal?.aborted ? "aborted" : "stopped");
    const state = { state: this.#state, frontier: this.#frontier, inFlight: this.#inFlight };
    return buildSummary(stopReason, { ...state, warnings: this.#warnings });
  }

  get #remainingPageCount(): number {
    return Math.max(0, this.args.maxPages - this.#state.read - this.#state.failed);
  }

  /** Fetched first, because the scope depends on its final URL. */
  async *#fetchStartPage(): AsyncGenerator<CrawlResult, { recorder: ResultRecorder; startUrl: URL } | undefined> {
    const requestedUrl = this.#inputUrl && toPageUrl(this.#inputUrl);
    const resumedEntry = requestedUrl ? new CrawlState(this.#resumed).getPreviousTarget(requestedUrl) : undefined;
    if (requestedUrl && resumedEntry?.depth === 0) {
      const startUrl = new URL(resumedEntry.url);
      return {
        recorder: await this.#createRecorder({
          requestedUrl,
          finalUrl: startUrl,
          links: getEntryLinks(resumedEntry).map(({ url }) => url),
        }),
        startUrl,
      };
    }
    this.#transport.addJob({
      url: this.args.url,
      previousEntry: requestedUrl ? this.#state.getPreviousTarget(requestedUrl) : undefined,
      links: [],
    });
    const { job, outcome } = await this.#transport.waitForResult();
    const urls = (outcome.ok ? outcome.result : outcome).url;
    if (!urls || !(outcome.ok || canContinueAfter(outcome, job))) {
      this.#stopReason = "start_failed";
      this.#state.failed++;
      if (!outcome.ok) yield outcome;
      return undefined;
    }
    const start = { requestedUrl: toPageUrl(new URL(urls.url)), finalUrl: new URL(urls.finalUrl) };
    // A wall may have redirected to a login page, whose URL must not define the scope.
    const startUrl = outcome.ok || job.links.length > 0 ? start.finalUrl : start.requestedUrl;
    const recorder = await this.#createRecorder({
      ...start,
      finalUrl: startUrl,
      links: job.links.map(({ url }) => url),
    });
    await recorder.scope.preloadMatches(job.links, this.signal);
    const result = recorder.recordOutcome(recorder.frontier.takeUrl(start.requestedUrl, 0), outcome, job);
    if (result) yield result;
    return { recorder, startUrl };
  }

  async #createRecorder(start: Omit<StartPage, "isLoggedIn">): Promise<ResultRecorder> {
    const isLoggedIn = await this.#transport.loadOnce("isLoggedIn", () =>
      resolveTarget(this.context, this.args.url, this.args).then(
        ({ credentials }) => credentials.length > 0,
        () => false,
      ),
    );
    const scope = await CrawlScope.createScope({ ...start, isLoggedIn }, this.args);
    this.#frontier = new Frontier(scope, { focusQuery: this.args.priorityQuery, ...this.args });
    return new ResultRecorder(scope, this.#frontier, this.#state);
  }

  async #addSeeds(recorder: ResultRecorder, startUrl: URL): Promise<void> {
    const { context, args, signal } = this;
    const { scope, frontier } = recorder;
    for (const entry of this.#resumed) {
      await scope.preloadMatches(getEntryLinks(entry), signal);
      recorder.replayEntry(entry);
    }
    if (!args.sitemaps || (frontier.waitingCount > 0 && this.#remainingPageCount === 0)) return;
    const isInScope = async (url: URL) => {
      await scope.preloadMatches([{ url: url.href }], signal);
      return !scope.findSkipReason(scope.normalizeOrigin(url));
    };
    const { links, warnings } = await this.#transport.loadOnce("seeds", () =>
      fetchSitemapSeeds(context, { ...args, url: this.#withCredentials(startUrl) }, isInScope, signal),
    );
    await scope.preloadMatches(links, signal);
    for (let start = 0; start < links.length; start += SEEDS_PER_TICK) {
      if (start > 0) await setImmediate();
      frontier.addLinks(links.slice(start, start + SEEDS_PER_TICK));
    }
    this.#warnings.push(...warnings);
  }

  async *#followLinks(recorder: ResultRecorder): AsyncGenerator<CrawlResult> {
    const { frontier } = recorder;
    // Previously saved pages that are no longer linked are fetched last, to detect whether they are gone.
    const unlinked = this.#state.previousPages;
    for (;;) {
      if (frontier.waitingCount + this.#inFlight.size === 0) {
        for (const { url, depth = 1 } of unlinked.splice(0))
          frontier.addLinks([{ url }], undefined, Math.max(1, depth));
      }
      this.#scheduleCandidates(recorder);
      if (this.#inFlight.size === 0) break;
      const { job, outcome } = await this.#transport.waitForResult();
      if (!job.candidate) continue;
      await recorder.scope.preloadMatches(job.links, this.signal);
      this.#inFlight.delete(job.candidate);
      const result = recorder.recordOutcome(job.candidate, outcome, job);
      if (result) yield result;
      if (!outcome.ok && exceedsMaxWait(outcome.failure)) {
        this.#stopReason = "rate_limited";
        return;
      }
    }
    this.#stopReason = frontier.waitingCount > 0 ? "max_pages" : this.#state.read > 0 ? "done" : "start_failed";
  }

  /** Schedules only as many requests as can start, so that later links can still change the frontier's order. */
  #scheduleCandidates(recorder: ResultRecorder): void {
    const { concurrency, perHost } = this.args;
    for (;;) {
      const hosts = new Set(Array.from(this.#inFlight, ({ url }) => url.host));
      if (this.#inFlight.size >= Math.min(this.#remainingPageCount, concurrency, perHost * (hosts.size || 1))) return;
      const candidate =
        recorder.frontier.next() ?? (this.#inFlight.size === 0 ? recorder.takeDeferredDuplicate() : undefined);
      if (!candidate) return;
      this.#inFlight.add(candidate);
      const { url } = candidate;
      this.#transport.addJob({
        url: this.#withCredentials(url),
        candidate,
        previousEntry: this.#state.getPreviousTarget(url),
        links: [],
      });
    }
  }

  /** The start URL's userinfo applies to every URL of its origin. */
  #withCredentials(url: URL): string {
    if (url.origin !== this.#inputUrl?.origin) return url.href;
    const { username, password } = this.#inputUrl;
    return Object.assign(new URL(url), { username, password }).href;
  }
}

/**
 * Whether the site responded, though without content. Its links, sitemaps or the previous manifest may still give URLs.
 */
function canContinueAfter({ failure }: RequestFailure, { links }: CrawlJob): boolean {
  if (failure.statusCode === 429 || exceedsMaxWait(failure)) return false;
  return (
    links.length > 0 || /^(?:http_|thin_extract|unsupported_content_type|content_selectors_miss)/.test(failure.code)
  );
}

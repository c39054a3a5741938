import type { TypedTextRedactor } from "./typed-text.js";
import type { Attempt, BackendName, Timings } from "./types.js";

type Phase = Exclude<keyof Timings, "totalMs">;

/** The redirects, warnings, backend attempts and timings of a request, for both success and failure results. */
export class RequestTrace {
  readonly #startedAt = performance.now();
  readonly #phaseDurations = { preflightMs: 0, routeMs: 0, networkMs: 0, parseMs: 0, compileMs: 0, postProcessMs: 0 };
  /** Every URL that passed the URL policy, in request order. */
  readonly hops: string[] = [];
  /** The hops that redirected permanently. A browser does not report them. */
  readonly movedUrls = new Set<string>();
  readonly warnings: string[] = [];
  readonly recovery: Attempt[] = [];
  backend: BackendName = "http";
  browserTried = false;
  /** Set if the request has `actions`. Results include both fields. */
  actionProgress?: { actionPlanHash: string; stepsRun: number };
  /** Set if the request has `actions`. */
  redactor?: TypedTextRedactor;

  constructor(public url: string) {}

  get finalUrl(): string {
    const url = this.hops.at(-1) ?? this.url;
    return this.redactor?.redactUrl(url) ?? url;
  }

  /** Whether any redirect is not known to be permanent. */
  get hasTemporaryRedirect(): boolean {
    return this.hops.some((hop) => hop !== this.finalUrl && !this.movedUrls.has(hop));
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  get timings(): Timings {
    const timings = { totalMs: Math.round(this.elapsedMs), ...this.#phaseDurations };
    // `routeMs` is measured inside `networkMs`, between redirect hops.
    timings.networkMs = Math.max(0, timings.networkMs - timings.routeMs);
    for (const phase of Object.keys(this.#phaseDurations) as Phase[]) timings[phase] = Math.round(timings[phase]);
    return timings;
  }

  async measurePhase<T>(phase: Phase, work: () => T | Promise<T>): Promise<T> {
    const startedAt = performance.now();
    try {
      return await work();
    } finally {
      this.#phaseDurations[phase] += performance.now() - startedAt;
    }
  }
}

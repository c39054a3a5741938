import { assertUrlAllowed, type NetworkPolicy, OccamError } from "@occam/core/backend";

/** The authorized origins of one page, and the last connection error of each. */
export class RequestFilter {
  readonly #allowedOrigins = new Set<string>();
  readonly #failures = new Map<string, OccamError>();
  readonly #pendingChecks = new Set<Promise<void>>();

  constructor(public policy: NetworkPolicy) {}

  /** Checks `url` against the policy. If it passes, the proxy may connect to its origin. */
  async authorizeUrl(url: URL): Promise<void> {
    const check = assertUrlAllowed(url, this.policy).then(() => void this.#allowedOrigins.add(url.origin));
    this.#pendingChecks.add(check);
    await check.finally(() => this.#pendingChecks.delete(check));
  }

  /** False for origins that the page did not request, such as those of Chromium's autofill service. */
  async isOriginAllowed({ origin }: URL): Promise<boolean> {
    if (!this.#allowedOrigins.has(origin)) await Promise.allSettled(this.#pendingChecks);
    return this.#allowedOrigins.has(origin);
  }

  /** Chromium reports every proxy failure as a closed connection, so the original error is stored here. */
  recordFailure({ origin }: URL, error: unknown): void {
    if (error instanceof OccamError && this.#allowedOrigins.has(origin)) this.#failures.set(origin, error);
  }

  clearFailure({ origin }: URL): void {
    this.#failures.delete(origin);
  }

  getFailure({ origin }: URL): OccamError | undefined {
    return this.#failures.get(origin);
  }
}

/** A network policy accepts only HTTP URLs, so a WebSocket is checked by its handshake URL. */
export const toHandshakeUrl = (webSocketUrl: string) => new URL(webSocketUrl.replace(/^ws/, "http"));

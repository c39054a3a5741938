import type { Settings } from "../config.js";
import { OccamError } from "../failure.js";

const COOLDOWN_CODES = /^search_(?:timeout|http_(?:202|429))$/;

/** Allows `searchRateMax` searches per window, with a cooldown after the provider rate-limits one or times out. */
export class SlidingWindowLimiter {
  #sentAt: number[] = [];
  #cooldownEndsAt = 0;

  constructor(
    private readonly settings: Pick<Settings, "searchRateMax" | "searchRateWindowS" | "searchDegradeMinutes">,
  ) {}

  /** Counts one search, or throws `search_rate_limited` with `retryAfterMs`. */
  acquire(): void {
    const { searchRateMax, searchRateWindowS } = this.settings;
    const now = Date.now();
    if (now < this.#cooldownEndsAt) {
      throw createRateLimitError(
        this.#cooldownEndsAt - now,
        "provider_resting",
        "A recent search was rate-limited by the provider or timed out.",
      );
    }
    const windowStart = now - searchRateWindowS * 1000;
    this.#sentAt = this.#sentAt.filter((at) => at > windowStart);
    if (this.#sentAt.length >= searchRateMax) {
      const detail = `The limit of ${searchRateMax} searches (searchRateMax) in ${searchRateWindowS} s (searchRateWindowS) was reached.`;
      throw createRateLimitError((this.#sentAt[0] ?? now) - windowStart, "search_rate", detail);
    }
    this.#sentAt.push(now);
  }

  /** The cooldown follows `retryAfterMs`, capped at `searchDegradeMinutes` because a quota can be raised meanwhile. */
  recordFailure({ code, details }: OccamError): void {
    const maxCooldownMs = this.settings.searchDegradeMinutes * 60_000;
    if (COOLDOWN_CODES.test(code))
      this.#cooldownEndsAt = Date.now() + Math.min(maxCooldownMs, details.retryAfterMs ?? maxCooldownMs);
  }
}

function createRateLimitError(retryAfterMs: number, reason: string, detail: string): OccamError {
  const message = `${detail} Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
  return new OccamError("search_rate_limited", message, { reason, retryAfterMs });
}

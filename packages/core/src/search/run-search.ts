import { OccamError } from "../failure.js";
import { withDeadline } from "../scheduling/deadline.js";
import type { SlidingWindowLimiter } from "../scheduling/sliding-window-limiter.js";
import { cleanHits } from "./hits.js";
import type { SearchHit, SearchProvider } from "./provider.js";

interface RunSearchOptions {
  maxResults: number;
  timeoutMs: number;
  rateLimiter: SlidingWindowLimiter;
  signal?: AbortSignal;
}

/** Runs one search under the timeout and the rate limiter. Throws an `OccamError` with a `search_*` code. */
export async function runSearch(
  provider: SearchProvider,
  query: string,
  options: RunSearchOptions,
): Promise<SearchHit[]> {
  const { maxResults, timeoutMs, rateLimiter, signal } = options;
  rateLimiter.acquire();
  try {
    const fetchHits = async (signal: AbortSignal) => cleanHits(await provider.search(query, { maxResults, signal }));
    return await withDeadline(timeoutMs, "The search", signal, fetchHits);
  } catch (error) {
    signal?.throwIfAborted();
    const searchError = toSearchError(error, provider.name);
    rateLimiter.recordFailure(searchError);
    throw searchError;
  }
}

function toSearchError(error: unknown, name: string): OccamError {
  if (error instanceof OccamError) {
    const { code, message } = error;
    if (code.startsWith("search_") || code === "invalid_arguments") return error;
    return code === "timeout"
      ? new OccamError("search_timeout", message)
      : new OccamError("search_error", message, { reason: code });
  }
  const { status }: { status?: unknown } = Object(error);
  if (typeof status === "number" && Number.isInteger(status) && status >= 200 && status < 600) {
    return new OccamError(`search_http_${status}`, `${name} returned HTTP status ${status}.`, {
      statusCode: status,
    });
  }
  const message = `The provider ${name} threw or returned no array of hits. Its message is omitted because it may contain an API key.`;
  return new OccamError("search_error", message, { reason: "provider_threw" });
}

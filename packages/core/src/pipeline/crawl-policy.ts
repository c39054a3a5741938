import { LRUCache } from "lru-cache";
import { OccamError } from "../failure.js";
import { HttpClient } from "../net/http-client.js";
import { fetchRobots, type Robots } from "../net/robots.js";
import { raceWithSignal } from "../scheduling/deadline.js";
import { MemoryHostRateLimiter } from "../scheduling/host-rate-limiter.js";
import { loadHeadersFile } from "../sessions/headers-file.js";
import { type ClientContext, defineClientResource } from "./context.js";
import { findRequestSigner } from "./request-signer.js";
import type { PipelineConfig } from "./types.js";

const ROBOTS_TTL_MS = 3_600_000;
/** A longer Crawl-delay fails with `retryAfterMs` instead of blocking the call. */
const MAX_CRAWL_DELAY_MS = 60_000;

export const getNetwork = defineClientResource(
  (context) => new HttpClient(context.settings, (url) => findRequestSigner(context)?.(url)),
  (network) => network.close(),
);

/** Shared by all requests of a client, so that pausing a host delays every one of them. */
export const getRateLimiter = defineClientResource(() => new MemoryHostRateLimiter());

const getRobotsCache = defineClientResource(
  () => new LRUCache<string, Promise<Robots>>({ max: 256, ttl: ROBOTS_TTL_MS }),
);

/** Per-call overrides of the client's settings. */
export interface CrawlPolicy {
  respectRobots?: boolean;
  hostThrottleMs?: number;
}

interface PolicyRequest {
  context: ClientContext<PipelineConfig>;
  crawlPolicy: CrawlPolicy;
  target: { url: URL };
  trace: { hops: readonly string[] };
}

/** Throws if robots.txt disallows `url`, then waits for the host's rate limit. Called before every page request. */
export async function enforceCrawlPolicy(
  { context, crawlPolicy, target, trace }: PolicyRequest,
  url: URL,
  signal?: AbortSignal,
): Promise<void> {
  const { respectRobots = context.settings.respectRobots, hostThrottleMs = context.settings.hostThrottleMs } =
    crawlPolicy;
  const wasOnHttps = [target.url.href, ...trace.hops].some((hop) => hop.startsWith("https:"));
  const robots = respectRobots ? await raceWithSignal(loadRobots(context, url, wasOnHttps), signal) : undefined;
  if (robots && !robots.allows(url)) {
    throw new OccamError("robots_disallowed", `The robots.txt of ${url.host} disallows this URL.`);
  }
  const rateLimiter = getRateLimiter(context);
  const crawlDelayMs = robots?.crawlDelayMs ?? 0;
  if (crawlDelayMs > MAX_CRAWL_DELAY_MS && rateLimiter.getWaitMs(url) > MAX_CRAWL_DELAY_MS) {
    const message = `The robots.txt of ${url.host} has a Crawl-delay of ${crawlDelayMs / 1000} s; the limit is ${MAX_CRAWL_DELAY_MS / 1000} s.`;
    const retryAfterMs = Math.ceil(rateLimiter.getWaitMs(url));
    throw new OccamError("robots_disallowed", message, { reason: "crawl_delay", retryAfterMs });
  }
  await acquireHostSlot(context, url, Math.max(hostThrottleMs, crawlDelayMs), signal);
}

async function acquireHostSlot(
  context: ClientContext<PipelineConfig>,
  url: URL,
  intervalMs: number,
  signal?: AbortSignal,
) {
  await getRateLimiter(context).acquire(url, intervalMs, signal);
  await context.config.hostTurn?.(url, intervalMs, signal);
}

/**
 * Returns the rules for the origin of `url`. Calls share one request, which has the headers file but no caller's signal
 * or session. With `wasOnHttps`, it sends no credentials over HTTP.
 */
export function loadRobots(context: ClientContext<PipelineConfig>, url: URL, wasOnHttps = false): Promise<Robots> {
  const { robotsTimeoutMs: timeoutMs, hostThrottleMs, requestHeadersFile } = context.settings;
  const isDowngrade = wasOnHttps && url.protocol !== "https:";
  const key = `${url.origin} ${isDowngrade}`;
  const robotsCache = getRobotsCache(context);
  let robots = robotsCache.get(key);
  if (!robots) {
    const beforeHop = (hop: URL, signal: AbortSignal) => acquireHostSlot(context, hop, hostThrottleMs, signal);
    robots = loadHeadersFile(requestHeadersFile).then(({ headers, credentials }) =>
      fetchRobots(getNetwork(context), {
        url,
        timeoutMs,
        beforeHop,
        headers,
        credentials: isDowngrade ? [] : credentials,
      }),
    );
    robotsCache.set(key, robots);
    robots.catch(() => robotsCache.delete(key));
  }
  return robots;
}

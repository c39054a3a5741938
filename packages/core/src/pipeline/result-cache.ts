import { getErrorCode } from "../failure.js";
import { assertUrlAllowed, isPrivateUrl } from "../net/ssrf-guard.js";
import { DiskCache } from "../storage/disk-cache.js";
import { defineClientResource } from "./context.js";
import { buildAgentHints } from "./hints.js";
import { migratePartial } from "./partial.js";
import { findPlaybook, hashPlaybook } from "./playbook.js";
import { getPlugins } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";
import type { TranscodeOptions, TranscodeSuccess } from "./types.js";

/** Plugins are functions, so they cannot be part of a cache key. */
const PLUGIN_WARNING = "option_not_applied: cacheTtlS has no effect with rehypePlugins or remarkPlugins";
const ACTIONS_WARNING = "option_not_applied: cacheTtlS has no effect with actions";

const getDiskCache = defineClientResource(
  ({ settings }) => new DiskCache<{ result: TranscodeSuccess; hops: string[]; playbook?: string }>(settings.cacheDir),
);

/** Returns undefined if the call must bypass the cache. */
export function computeResultCacheKey(
  { context, target, trace }: RequestContext,
  { cacheTtlS = 0, ifNoneMatch, diffAgainst, preferLlmsTxt }: TranscodeOptions,
  materializationKey: string,
): string | undefined {
  if (cacheTtlS <= 0 || target.credentials.length > 0 || ifNoneMatch || diffAgainst || preferLlmsTxt) return undefined;
  const warning = trace.actionProgress ? ACTIONS_WARNING : getPlugins(context) && PLUGIN_WARNING;
  if (warning) {
    if (!trace.warnings.includes(warning)) trace.warnings.push(warning);
    return undefined;
  }
  const { receipts, respectRobots } = context.settings;
  // Clients with different `formats` may share a cache directory.
  const formatKeys = (context.config.formats ?? []).map(({ name, module }) => `${name} ${module}`);
  if (context.config.ocr) formatKeys.push(`ocr ${context.config.ocr.name}`);
  return JSON.stringify([materializationKey, target.headers, receipts, respectRobots, ...formatKeys]);
}

/** The key covers the requested URL's playbook, but a redirect may end at a site with another. */
const hashFinalPlaybook = (request: RequestContext, options: TranscodeOptions, { url }: TranscodeSuccess) =>
  hashPlaybook(findPlaybook(request, options, new URL(url.finalUrl)));

export async function findCachedResult(
  request: RequestContext,
  options: TranscodeOptions,
  key: string,
): Promise<TranscodeSuccess | undefined> {
  const { context, trace } = request;
  const hit = await getDiskCache(context).get(key, options.cacheTtlS ?? 0);
  if (!hit || hit.value.playbook !== hashFinalPlaybook(request, options, hit.value.result)) return undefined;
  // A client with a more permissive URL policy may have stored the entry.
  for (const hop of hit.value.hops) await assertUrlAllowed(new URL(hop), context.settings);
  return { ...migratePartial(hit.value.result), cached: true, cacheAgeS: hit.ageS, timings: trace.timings };
}

/** Caches `result` unless a hop was private. Returns it, with a warning if the write failed. */
export async function storeResult(
  request: RequestContext,
  options: TranscodeOptions,
  key: string,
  result: TranscodeSuccess,
): Promise<TranscodeSuccess> {
  const { context, trace } = request;
  const { settings } = context;
  // A later call may have more time, and the deadline is not part of the key.
  if (result.agentHints?.warnings?.some((warning) => /^ocr_(?:timeout|failed)/.test(warning))) return result;
  const privateHops = await Promise.all(trace.hops.map((hop) => isPrivateUrl(new URL(hop), settings)));
  // A page from the cursor cache has no hops, so its address may have been private.
  if (privateHops.length === 0 || privateHops.includes(true)) return result;
  try {
    await getDiskCache(context).set(key, {
      result,
      hops: trace.hops,
      playbook: hashFinalPlaybook(request, options, result),
    });
    return result;
  } catch (error) {
    const warning = `cache_unwritable: ${settings.cacheDir} could not be written (${getErrorCode(error)}).`;
    return { ...result, ...buildAgentHints([...(result.agentHints?.warnings ?? []), warning]) };
  }
}

import { OccamError } from "../failure.js";
import type { SearchHit } from "./provider.js";

/** The failure to report when every provider fails, in order of precedence. */
const ERROR_PRECEDENCE = [/_http_429$/, /_http_202$/, /_timeout$/, /_rate_limited$/, /_http_/, /./];

export interface ProviderSearch {
  name: string;
  hits: Promise<SearchHit[]>;
}

/** Waits for concurrent searches and merges their hits. Throws an `OccamError` only if every one fails. */
export async function mergeSearches(searches: readonly ProviderSearch[]) {
  const outcomes = await Promise.allSettled(searches.map(({ hits }) => hits));
  const merged = new Map<string, { hit: SearchHit; providers: Set<string> }>();
  const errors: OccamError[] = [];
  const warnings: string[] = [];
  const providersUsed: string[] = [];
  for (const [index, outcome] of outcomes.entries()) {
    const name = searches[index]?.name ?? "";
    if (outcome.status === "rejected") {
      if (!(outcome.reason instanceof OccamError)) throw outcome.reason;
      errors.push(outcome.reason);
      warnings.push(`search_provider_failed: ${name} failed with ${outcome.reason.code}, so its hits are missing.`);
      continue;
    }
    if (outcome.value.length > 0) providersUsed.push(name);
    for (const hit of outcome.value) {
      merged.getOrInsert(getMergeKey(hit.url), { hit, providers: new Set() }).providers.add(name);
    }
  }
  if (errors.length === searches.length) {
    throw ERROR_PRECEDENCE.flatMap((pattern) => errors.filter(({ code }) => pattern.test(code)))[0];
  }
  // The sort is stable, so ties keep the order of first appearance.
  const hits = [...merged.values()].sort((a, b) => b.providers.size - a.providers.size).map(({ hit }) => hit);
  return { hits, providersUsed, warnings };
}

function getMergeKey(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return origin + pathname.replace(/\/$/, "") + search;
}

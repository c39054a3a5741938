import type { Failed } from "../../failure.js";
import type { SearchHit } from "../../search/provider.js";
import type { Recommendation } from "../probe/types.js";

export interface SearchItem extends SearchHit {
  /** `S1`, `S2`, …: an alias of the URL, valid until this client's next search. */
  id: string;
  /** An alias of the URL, valid for an hour or until 64 other handles have been used. */
  handle: string;
  /** With `rerank`: the probe's score, or 0.4 if the probe failed. */
  extractability?: number;
  recommendedBackend?: Recommendation["backend"];
}

/** The search succeeded; `results` may be empty. */
export interface SearchSuccess {
  ok: true;
  query: string;
  /** `fanout` with `searchProviders`. */
  provider: string;
  /** With `searchProviders`: those that returned a hit. */
  providersUsed?: string[];
  count: number;
  results: SearchItem[];
  handleTtlS: number;
  /** Handles are kept in memory, by the client that searched. */
  handleScope: "process";
  agentHints: { suggestedNext: "occam_transcode" | "none"; warnings?: string[] };
}

/** The search failed, so whether there are results is unknown. */
export interface SearchFailure extends Failed {
  query?: string;
}

export type SearchResult = SearchSuccess | SearchFailure;

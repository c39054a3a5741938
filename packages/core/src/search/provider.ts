/** One result of a search. */
export interface SearchHit {
  url: string;
  /** Plain text, as is `snippet`. */
  title: string;
  snippet?: string;
}

export interface SearchRequest {
  /** From 1 to 20. More hits than this are dropped. */
  maxResults: number;
  /** Aborts when the caller aborts or `searchTimeoutMs` elapses. */
  signal: AbortSignal;
}

/** A custom search provider, for `createOccam({ search })`. */
export interface SearchProvider {
  /** Reported as the result's `provider`. */
  name: string;
  /**
   * Returns the hits, best first. An empty array means no results, so throw if the search failed. An error's numeric
   * `status` gives the code `search_http_<status>`. Its message is never reported, because it may contain an API key.
   */
  search(query: string, request: SearchRequest): Promise<readonly SearchHit[]>;
}

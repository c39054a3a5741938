import type { Credential } from "../net/credentials.js";
import type { NetworkPolicy } from "../net/ssrf-guard.js";
import type { BrowserAction } from "./browser-action.js";

/** One page request. No state, cookies in particular, may persist from one request to another. */
export interface BackendRequest {
  /** Has passed the SSRF guard, robots.txt and the rate limit. Has no userinfo; keeps its fragment for routers. */
  url: URL;
  /** Every subrequest must pass `assertUrlAllowed` and connect through `connectChecked` with this policy. */
  policy: NetworkPolicy;
  userAgent: string;
  /** Additional headers for all hosts, by lowercase name. Contains no credentials. */
  headers: Readonly<Record<string, string>>;
  /** Filter these with `selectCredentials` for every subrequest and every redirect. */
  credentials: readonly Credential[];
  /** Returns the Web Bot Auth headers for one request. Call it for every subrequest and every redirect. */
  signRequest?(url: URL): Record<string, string>;
  /** Excludes time spent in a queue. On expiry, throw an `OccamError` with the code `timeout`. */
  timeoutMs: number;
  /** Maximum document size. For a larger document, throw the result of `createLimitError`. */
  maxBytes: number;
  /** On abort, release all resources and reject with `signal.reason`. */
  signal?: AbortSignal;
  /** A CSS selector that must match before the DOM is serialized. */
  waitFor?: string;
  screenshot?: boolean;
  /** Run these in order once the page has loaded, and at most once. If one fails, throw `action_failed`. */
  actions?: readonly BrowserAction[];
  /** Call this after each action that succeeds. */
  afterAction?(): void;
  /**
   * Maximum number of pages to read through controls that a script handles: load-more buttons, table pagers and
   * infinite scroll. The backend merges them into one `body`. Links to another URL are left to the caller.
   * @defaultValue 1
   */
  paginationLimit?: number;
  /** Await this before a same-origin request that a pagination control or a tab causes. May throw an `OccamError`. */
  beforePageRequest?(url: URL): Promise<void>;
  /** The `performance.now()` time at which `signal` aborts. Stop paginating early enough to return what was read. */
  deadlineAt?: number;
  /** Await this before the main frame navigates to another URL. May throw an `OccamError`. */
  beforeRedirect(url: URL): Promise<void>;
}

/** A response with any HTTP status. A backend does not classify pages. */
export interface FetchedDocument {
  /** The final URL, after redirects. That of a rendered page keeps its fragment, which may be a hash route. */
  url: string;
  status: number;
  /** Headers of the final response, by lowercase name, without `set-cookie`. */
  headers: Readonly<Record<string, string>>;
  /** The response bytes, or the rendered DOM serialized as HTML. */
  body: Uint8Array | string;
  /** True if the page's scripts ran; elements hidden by CSS are then marked in their `style` attributes. */
  rendered?: boolean;
  /** The number of pages that were merged into `body`, if more than one. Exhausted controls are removed from it. */
  pageCount?: number;
  /** What `body` lacks, as observed while rendering. The caller adds what it detects in the HTML. */
  partial?: { reason: "next_page" | "load_more" | "unloaded_content" | "unreadable_page"; url?: string }[];
  /** A base64 JPEG, if `screenshot` was requested. */
  screenshot?: string;
  /** Each warning is a stable token followed by free text. */
  warnings?: string[];
}

/** Fetches documents. `createOccam({ browser })` accepts an implementation. */
export interface Backend {
  /**
   * Throws an `OccamError` for an expected failure. If no browser is installed, the code is `workers_unavailable`, with
   * a `fix`, and the request falls back to HTTP.
   */
  acquire(request: BackendRequest): Promise<FetchedDocument>;
  /** Releases all resources. A later `acquire` call creates them again. */
  close(): Promise<void>;
}

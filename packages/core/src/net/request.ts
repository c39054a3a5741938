import type { Credential } from "./credentials.js";

export interface HttpRequest {
  url: URL;
  /** If set, the method is POST. */
  body?: string;
  /** By lowercase name. Sent to every redirect target, so secrets belong in `credentials`. */
  headers?: Readonly<Record<string, string>>;
  credentials?: readonly Credential[];
  /** Total for all redirects and the body. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** True if `url` comes from the settings. Its origin may then be private; other redirect targets may not. */
  trusted?: boolean;
  /** Awaited before each hop that passes the SSRF guard, with the timeout paused. May throw an `OccamError`. */
  beforeHop?(url: URL, signal: AbortSignal): Promise<void>;
  /** Called if `url` answers with 301, 308 or an instant refresh, which static hosts use in place of a 301. */
  onPermanentRedirect?(url: URL): void;
}

export interface ResponseHead {
  /** The final URL, without userinfo or fragment. */
  url: string;
  status: number;
  /** By lowercase name, without `set-cookie`. */
  headers: Readonly<Record<string, string>>;
  /** The redirect chain, from the requested URL to `url`. */
  chain: string[];
}

export interface StreamedResponse extends ResponseHead {
  /** Decompressed, with no size limit. Throws an `OccamError` if the stream is truncated or corrupt. */
  body: AsyncIterable<Uint8Array>;
}

export interface HttpResponse extends ResponseHead {
  body: Uint8Array;
  /** True if the response exceeded `maxBytes`, so that `body` is only a prefix. */
  truncated: boolean;
}

export interface ReadOptions {
  /** Counted after decompression. A function receives the first 4 KiB of the body. */
  maxBytes: number | ((head: ResponseHead, start: Uint8Array) => number);
  /** Returns the target of a refresh redirect, if any. It counts toward the redirect limit. */
  refreshTarget?(response: HttpResponse): string | undefined;
}

export const isSuccess = (status: number) => status >= 200 && status < 300;

import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createLimitError } from "../failure.js";
import type { StreamedResponse } from "../net/request.js";
import { getNetwork } from "../pipeline/crawl-policy.js";
import { buildHttpRequest } from "../pipeline/fetch.js";
import { createSubrequest, type RequestContext } from "../pipeline/run-request.js";
import { assertSuccessStatus } from "../pipeline/status.js";
import { listenForAbort } from "../scheduling/deadline.js";
import { parseSitemap, type SitemapRecord } from "./sitemap-parser.js";

/** Four times what the protocol allows, since real files do exceed it. */
const MAX_RECORDS = 200_000;
const ACCEPT = "application/xml, text/xml, text/plain;q=0.9, */*;q=0.8";

/** One sitemap download. Records are buffered without backpressure, so a slow consumer holds no connection open. */
export class SitemapFile {
  /** After redirects, once the response has begun. */
  finalUrl: URL;
  /** The error that ended the download; read it after `batches` is exhausted. */
  error?: unknown;
  readonly #batches = new PassThrough({ objectMode: true });
  readonly #abortController = new AbortController();

  constructor(
    request: RequestContext,
    readonly url: URL,
  ) {
    this.finalUrl = url;
    void this.#downloadFile(request);
  }

  get batches(): AsyncIterable<SitemapRecord[]> {
    return this.#batches;
  }

  stop(): void {
    this.#abortController.abort();
  }

  async #downloadFile(request: RequestContext): Promise<void> {
    using _listener = listenForAbort(request.signal, (reason) => this.#abortController.abort(reason));
    try {
      const init = { url: this.url, headers: { accept: ACCEPT }, signal: this.#abortController.signal };
      await getNetwork(request.context).streamResponse(buildHttpRequest(createSubrequest(request), init), (response) =>
        this.#parseResponse(request, response),
      );
    } catch (error) {
      this.error = error;
    }
    this.#batches.end();
  }

  async #parseResponse(request: RequestContext, response: StreamedResponse): Promise<void> {
    this.finalUrl = new URL(response.url);
    await assertSuccessStatus(request, { ...response, body: "" });
    let recordCount = 0;
    for await (const batch of parseSitemap(response.body)) {
      this.#abortController.signal.throwIfAborted();
      this.#batches.write(batch);
      // Lets the consumer take this batch before the next is parsed.
      await setImmediate();
      recordCount += batch.length;
      if (recordCount > MAX_RECORDS) throw createLimitError("sitemap_records", MAX_RECORDS, "URLs in one sitemap");
    }
  }
}

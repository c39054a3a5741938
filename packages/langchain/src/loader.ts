import { BaseDocumentLoader } from "@langchain/core/document_loaders/base";
import { Document } from "@langchain/core/documents";
import {
  type CrawlOptions,
  type CrawlSummary,
  createOccam,
  type Occam,
  type PartialReason,
  type Receipt,
  type RequestFailure,
  type TranscodeManyOptions,
  type TranscodeManyResult,
  type TranscodeSuccess,
} from "@occam/core";

/** With `semanticChunking` or `chunkTokens`, each chunk is a document. Otherwise each page is. */
export interface OccamLoaderOptions extends TranscodeManyOptions {
  /** Crawls the site, or the path prefix, of each URL. */
  crawl?: boolean | CrawlOptions;
  /** By default, a new client for each load. */
  client?: Occam;
  /** Called for each failed page. Throw from it to stop the load. */
  onFailure?: (failure: LoadFailure) => void | Promise<void>;
}

/** A page whose content is unknown. */
export interface LoadFailure extends RequestFailure {
  source: string;
}

export type OccamMetadata = {
  /** The URL after redirects. For a chunk of a later page or a frame, the URL of that. */
  source: string;
  title: string;
  /** The headings above a chunk, outermost first. Empty for a whole page. */
  headings: string[];
  /** For a chunk: its URL fragment, and its page number in a PDF. */
  anchor?: string;
  page?: number;
  /** The hash of the page's Markdown, which `receipt` signs. */
  contentHash: string;
  receipt: Receipt;
  /** Part of the page is missing, as behind a paywall or past `maxTokens`. */
  partial?: true;
  /** The reasons and the URLs of the result's `partial`, as flat lists, which vector stores can index. */
  partialReasons?: PartialReason[];
  partialUrls?: string[];
};

type Page = TranscodeSuccess & { index?: number };

/** Loads web pages, PDFs, office files and feeds as Markdown. A failed page goes to `failures` and never becomes a document. */
export class OccamLoader extends BaseDocumentLoader {
  /** The failures of the latest load. */
  failures: LoadFailure[] = [];
  /** One per crawl of the latest load; `complete` tells whether it covered the whole site. */
  summaries: CrawlSummary[] = [];
  readonly #urls: readonly string[];
  readonly #options: OccamLoaderOptions;

  constructor(urls: string | readonly string[], options: OccamLoaderOptions = {}) {
    super();
    this.#urls = [urls].flat();
    this.#options = options;
  }

  /** Returns the documents in the order of the URLs. */
  async load(): Promise<Document<OccamMetadata>[]> {
    const pages = await Array.fromAsync(this.#loadPages());
    return pages.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)).flatMap(toDocuments);
  }

  /** Yields the documents as their pages arrive. Leaving the loop stops the work. */
  async *lazyLoad(): AsyncGenerator<Document<OccamMetadata>> {
    for await (const page of this.#loadPages()) yield* toDocuments(page);
  }

  async *#loadPages(): AsyncGenerator<Page> {
    const { client: sharedClient, onFailure, crawl, ...options } = this.#options;
    await using client = sharedClient?.fork() ?? createOccam();
    this.failures = [];
    this.summaries = [];
    const results = crawl
      ? this.#crawl(client, { ...options, ...(crawl !== true && crawl) })
      : client.transcodeMany(this.#urls, options);
    for await (const result of results) {
      if (result.ok) {
        yield result;
        continue;
      }
      // A failure with no URL is an invalid option, which affects every page.
      if (!result.url && result.index === undefined) throw new TypeError(result.failure.message);
      const failure = { ...result, source: result.url?.url ?? "" };
      this.failures.push(failure);
      await onFailure?.(failure);
    }
  }

  async *#crawl(client: Occam, options: CrawlOptions): AsyncGenerator<TranscodeManyResult> {
    for (const url of this.#urls) {
      const crawl = client.crawl(url, options);
      yield* crawl;
      this.summaries.push(await crawl.summary);
    }
  }
}

function toDocuments(result: TranscodeSuccess): Document<OccamMetadata>[] {
  const { url, title, markdown, chunks, contentHash, receipt, partial, nextCursor } = result;
  const pageMetadata = {
    source: url.finalUrl,
    title,
    contentHash,
    receipt,
    ...((partial || nextCursor) && { partial: true as const }),
    ...(partial && {
      partialReasons: [...new Set(partial.map(({ reason }) => reason))],
      partialUrls: partial.flatMap((entry) => entry.url ?? []),
    }),
  };
  if (!chunks)
    return markdown ? [new Document({ pageContent: markdown, metadata: { ...pageMetadata, headings: [] } })] : [];
  return chunks.map(({ text, headers, anchor, page, url: source = url.finalUrl }) => {
    const metadata = { ...pageMetadata, source, headings: headers, ...(anchor && { anchor }), ...(page && { page }) };
    return new Document({ pageContent: text, metadata });
  });
}

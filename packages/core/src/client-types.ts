import type { Batches } from "./batch/types.js";
import type { TranscodeManyResult } from "./crawl/transcode-many-types.js";
import type { Crawl } from "./crawl/types.js";
import type { Failed } from "./failure.js";
import type { ClaimCheckResult } from "./operations/claim-check.js";
import type { DatasetExportResult } from "./operations/dataset-export.js";
import type { DigestResult } from "./operations/digest/types.js";
import type {
  ExtractBytesOptions,
  ExtractFromHtmlResult,
  ExtractOptions,
  ExtractResult,
  ExtractSchema,
  InferData,
} from "./operations/extract/types.js";
import type { InspectResult } from "./operations/inspect.js";
import type { KeyDirectoryOptions, KeyDirectoryResult } from "./operations/key-directory.js";
import type { MapResult } from "./operations/map/types.js";
import type {
  ClaimCheckOptions,
  CrawlOptions,
  DatasetExportOptions,
  DigestOptions,
  ExtractKnowledgeOptions,
  HealPlaybookOptions,
  InspectOptions,
  MapOptions,
  ProbeOptions,
  ResolvePlaybookOptions,
  SavePlaybookOptions,
  SearchOptions,
  SearchSiteOptions,
  TranscodeManyOptions,
  VerifyOptions,
  WatchOptions,
} from "./operations/option-types.js";
import type {
  ExtractKnowledgeResult,
  HealPlaybookResult,
  LintPlaybookResult,
  ResolvePlaybookResult,
  SavePlaybookResult,
} from "./operations/playbook-types.js";
import type { ProbeResult } from "./operations/probe/types.js";
import type { PublicKeyResult } from "./operations/public-key.js";
import type { SearchResult } from "./operations/search/types.js";
import type { BlockProof, Verification, VerifyResult } from "./operations/verify/types.js";
import type { WatchResult } from "./operations/watch/types.js";
import type { CallOptions } from "./pipeline/context.js";
import type { ConvertOptions, ConvertResult, TranscodeOptions, TranscodeResult } from "./pipeline/types.js";
import type { Playbook } from "./playbooks/playbook.js";
import type { SiteSearchResult } from "./site-index/types.js";

/** The client. Every method returns a union on `ok`, and rejects only if its `signal` aborts. */
export interface Occam {
  /** Fetches a page, PDF, office file or feed as Markdown, with a signed receipt. If `ok` is false, the content is unknown. */
  transcode(url: string, options?: TranscodeOptions): Promise<TranscodeResult>;
  /** Converts and shapes a document in memory, as `transcode` does. Sends no request and signs nothing. */
  convert(body: Uint8Array | string, options?: ConvertOptions): Promise<ConvertResult>;
  /** Extracts data in the shape of `schema`, with evidence for each value and a signed receipt. */
  extract<Schema extends ExtractSchema>(
    url: string,
    schema: Schema,
    options?: ExtractOptions,
  ): Promise<ExtractResult<InferData<Schema>>>;
  /** Extracts data from the bytes of a saved document. Sends no request and signs nothing. */
  extract<Schema extends ExtractSchema>(
    body: Uint8Array,
    schema: Schema,
    options?: ExtractBytesOptions,
  ): Promise<ExtractFromHtmlResult<InferData<Schema>>>;
  /** Explains why each element was kept or dropped, as an HTML report. Takes a URL or the bytes of a saved page. */
  inspect(page: string | Uint8Array, options?: InspectOptions): Promise<InspectResult>;
  /** Classifies a URL from the first 256 KiB of its response. Never starts a browser. */
  probe(url: string, options?: ProbeOptions): Promise<ProbeResult>;
  /** Lists a site's pages, from the links on one page or from its sitemaps. Never starts a browser. */
  map(url: string, options?: MapOptions): Promise<MapResult>;
  /** Fetches up to 8 pages, each with its own receipt. With `sourceUrl`, pass `[]` or `undefined` as `urls`. */
  digest(urls: readonly string[] | undefined, options?: DigestOptions): Promise<DigestResult>;
  /** Searches the web. Each result has handles, which this client accepts as URLs. */
  search(query: string, options?: SearchOptions): Promise<SearchResult>;
  /** Finds the passages of a site that answer `query`, each with a citation. A URL is crawled into `home` first. */
  searchSite(directoryOrUrl: string, query: string, options?: SearchSiteOptions): Promise<SiteSearchResult>;
  /** Transcodes URLs concurrently, and yields results in completion order. Leaving the loop aborts the requests. */
  transcodeMany(
    urls: Iterable<string | URL> | AsyncIterable<string | URL>,
    options?: TranscodeManyOptions,
  ): AsyncIterableIterator<TranscodeManyResult>;
  /** Crawls a site, or a path prefix of one, by sitemaps and links. `summary` reports whether it was complete. */
  crawl(url: string, options?: CrawlOptions): Crawl;
  /** Background jobs in this process. A fork has its own jobs, and closing it aborts and deletes them. */
  readonly batches: Batches;
  /** Reports whether a page changed since the last call, and appends each change to a signed history on disk. */
  watch(url: string, options?: WatchOptions): Promise<WatchResult>;
  /** Creates the Merkle proof that one block is under the receipt's signed root. */
  verify(receipt: object | string, options: VerifyOptions & { mode: "prove" }): Promise<BlockProof | Failed>;
  /**
   * Verifies a receipt, an envelope, a result, a citation, a dataset or a watch history, as an object or JSON.
   * An invalid signature still returns `ok: true`: check `verdict`.
   */
  verify(
    receipt: object | string,
    options?: VerifyOptions & { mode?: Verification["mode"] },
  ): Promise<Verification | Failed>;
  /** Overload for a `mode` that is known only at run time. */
  verify(receipt: object | string, options?: VerifyOptions): Promise<VerifyResult>;
  /** Finds the passages of a page that are relevant to `claim`, each with its proof. Does not assess the claim. */
  claimCheck(url: string, claim: string, options?: ClaimCheckOptions): Promise<ClaimCheckResult>;
  /** Fetches up to 20 pages and signs a list of their hashes, without the content. */
  datasetExport(urls: readonly string[], options?: DatasetExportOptions): Promise<DatasetExportResult>;
  /** Returns the SPKI PEM key that verifies this client's receipts. Creates it if missing, unless `receipts` is false. */
  publicKey(): Promise<PublicKeyResult>;
  /** Returns the Web Bot Auth key directory to publish. Creates the key if missing. */
  keyDirectory(options?: KeyDirectoryOptions): Promise<KeyDirectoryResult>;
  /** Extracts named fields from a page, by `schema`, by its playbook, or else from its structured data. */
  extractKnowledge(url: string, options?: ExtractKnowledgeOptions): Promise<ExtractKnowledgeResult>;
  /** Returns the playbook that applies to a URL or a host name. Sends no request. */
  resolvePlaybook(url: string, options?: ResolvePlaybookOptions): Promise<ResolvePlaybookResult>;
  /** Validates a playbook or its JSON offline. An invalid playbook still returns `ok: true`: check `grade`. */
  lintPlaybook(playbook: object | string, options?: CallOptions): Promise<LintPlaybookResult>;
  /** Verifies a playbook against the live page, signs it, and writes it to the local tier. */
  savePlaybook(url: string, playbook: Playbook | string, options?: SavePlaybookOptions): Promise<SavePlaybookResult>;
  /** Outlines a page and drafts a playbook for it. Saves nothing. */
  healPlaybook(url: string, options?: HealPlaybookOptions): Promise<HealPlaybookResult>;
  /** Creates a client that shares connections, keys and the browser, and has its own handles, cursors and batches. */
  fork(): Occam;
  /** Releases the browser, connections and workers. An idle client does not keep the process alive even if unclosed. */
  close(): Promise<void>;
  /** Calls `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
}

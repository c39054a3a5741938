import { Document } from "@langchain/core/documents";
import { BaseRetriever, type BaseRetrieverInput } from "@langchain/core/retrievers";
import { type Occam, type SearchSiteOptions, type SiteCoverage, type SiteSearchHit, searchSite } from "@occam/core";

export interface OccamRetrieverOptions extends SearchSiteOptions, BaseRetrieverInput {
  /** By default, the shared client. */
  client?: Occam;
}

export type OccamRetrieverMetadata = Omit<SiteSearchHit, "url" | "text"> & {
  /** The page's URL. */
  source: string;
  /** For a URL: how much of the site was searched. */
  coverage?: SiteCoverage;
};

/** Retrieves passages of a site, or of a crawl's output directory, each with a citation. Needs no embeddings. */
export class OccamRetriever extends BaseRetriever<OccamRetrieverMetadata> {
  lc_namespace = ["occam", "retrievers"];
  /** Private, so that a tracer does not serialize the credentials that it may contain. */
  readonly #search: (query: string) => ReturnType<typeof searchSite>;

  constructor(directoryOrUrl: string, options: OccamRetrieverOptions = {}) {
    const { client = { searchSite }, callbacks, tags, metadata, verbose, ...searchOptions } = options;
    super({ callbacks, tags, metadata, verbose });
    this.#search = (query) => client.searchSite(directoryOrUrl, query, searchOptions);
  }

  /** Rejects if the search fails, with the `Failure` as `cause`: an empty list means that nothing matches. */
  override async _getRelevantDocuments(query: string): Promise<Document<OccamRetrieverMetadata>[]> {
    const result = await this.#search(query);
    if (!result.ok) throw new Error(`${result.failure.code}: ${result.failure.message}`, { cause: result.failure });
    const { results, coverage } = result;
    return results.map(
      ({ url, text, ...hit }) =>
        new Document({ pageContent: text, metadata: { source: url, ...hit, ...(coverage && { coverage }) } }),
    );
  }
}

import * as z from "zod";
import { OccamError } from "../failure.js";
import { Endpoint, type ProviderConfig, stripBangs } from "./endpoint.js";
import { looseText } from "./hits.js";
import type { SearchProvider } from "./provider.js";

const responseSchema = z.object({
  results: z.array(z.object({ url: looseText, title: looseText, content: looseText })),
  unresponsive_engines: z.array(z.unknown()).nullish(),
});

const STATUS_HINTS: Record<number, string> = {
  403: "Add json to search.formats in its settings.yml.",
  429: "Its rate limiter allows few JSON requests; exempt this address, or turn it off.",
};

/** SearXNG's limiter rejects a request that does not accept HTML or names no language. `*` selects none. */
const HEADERS = { accept: "application/json, text/html;q=0.1", "accept-language": "*" };

/** SearXNG removes a word such as `:has` as a language, and one such as `<500` as a timeout. */
const escapeOperators = (query: string) => query.replace(/(?<=^|\s)(?::(?=\p{L})|<(?=\d))/gu, "$& ");

/** A self-hosted or public SearXNG instance, at `searchUrl`. */
export function createSearxngProvider(config: ProviderConfig): SearchProvider {
  const endpoint = new Endpoint("SearXNG", config, "/search");
  return {
    name: "searxng",
    async search(query, { signal }) {
      const params = { q: escapeOperators(stripBangs(query)), format: "json" };
      const response = await endpoint.sendRequest({ params, headers: HEADERS, signal });
      if (response.status !== 200) throw endpoint.createStatusError(response, STATUS_HINTS[response.status]);

      const { results, unresponsive_engines: failedEngines } = endpoint.parseJson(response, responseSchema);
      const hits = results
        .filter(({ url }) => url)
        .map(({ url, title, content }) => ({ url, title, snippet: content }));
      // The response omits the number of engines queried, so no hits plus any failure may mean that all failed.
      if (hits.length > 0 || !failedEngines?.length) return hits;
      const message = `SearXNG has no results, and ${failedEngines.length} of its engines failed. Whether there are any is unknown.`;
      throw new OccamError("search_error", message, { reason: "engines_failed" });
    },
  };
}

import * as z from "zod";
import { Endpoint, type ProviderConfig } from "./endpoint.js";
import { looseText } from "./hits.js";
import type { SearchProvider } from "./provider.js";

const responseSchema = z.object({
  results: z.array(z.object({ url: looseText, title: looseText, content: looseText })),
});

const HEADERS = { accept: "application/json", "content-type": "application/json" };
const STATUS_HINTS: Record<number, string> = {
  401: "The API key was rejected.",
  429: "The plan's rate limit was reached.",
  432: "The plan's limit is reached.",
  433: "The spending limit is reached.",
};

/** The Tavily Search API. */
export function createTavilyProvider(config: ProviderConfig): SearchProvider {
  const endpoint = new Endpoint("Tavily", config, "/search", "https://api.tavily.com");
  const secrets = { authorization: `Bearer ${endpoint.apiKey}` };
  return {
    name: "tavily",
    async search(query, { maxResults, signal }) {
      endpoint.validateQuery(query, 400);
      const body = JSON.stringify({ query, max_results: maxResults, search_depth: "basic" });
      const response = await endpoint.sendRequest({ body, headers: HEADERS, secrets, signal });
      if (response.status !== 200) throw endpoint.createStatusError(response, STATUS_HINTS[response.status]);
      return endpoint
        .parseJson(response, responseSchema)
        .results.map(({ url, title, content }) => ({ url, title, snippet: content }));
    },
  };
}

import * as z from "zod";
import { parseHtml } from "../html/parse/parse.js";
import { getText } from "../html/tree.js";
import { parseRetryAfterMs } from "../net/headers.js";
import type { HttpResponse } from "../net/request.js";
import { Endpoint, type ProviderConfig } from "./endpoint.js";
import { looseText } from "./hits.js";
import type { SearchProvider } from "./provider.js";

const responseSchema = z
  .object({
    type: z
      .string()
      .refine((type) => type !== "ErrorResponse")
      .optional(),
    web: z
      .object({ results: z.array(z.object({ url: looseText, title: looseText, description: looseText })) })
      .nullish(),
  })
  // A response without hits has no `web`, and neither has a gateway's JSON.
  .refine(({ type, web }) => type === "search" || web);

/**
 * Brave's text has HTML entities, and `<strong>` if it ignores `text_decorations=false`. Other tags are literal text.
 */
const decodeText = (text: string) => getText(parseHtml(text.replace(/<\/?strong>/g, "").replaceAll("<", "&lt;")));

/** The Brave Search API. */
export function createBraveProvider(config: ProviderConfig): SearchProvider {
  const endpoint = new Endpoint("Brave", config, "/res/v1/web/search", "https://api.search.brave.com");
  const secrets = { "x-subscription-token": endpoint.apiKey };
  return {
    name: "brave",
    async search(query, { maxResults, signal }) {
      endpoint.validateQuery(query, 400, 50);
      const params = { q: query, count: `${maxResults}`, result_filter: "web", text_decorations: "false" };
      const response = await endpoint.sendRequest({ params, headers: { accept: "application/json" }, secrets, signal });
      if (response.status !== 200)
        throw endpoint.createStatusError(response, getErrorHint(response), getRateLimitResetMs(response));

      const results = endpoint.parseJson(response, responseSchema).web?.results ?? [];
      return results.map(({ url, title, description }) => ({
        url,
        title: decodeText(title),
        snippet: decodeText(description),
      }));
    },
  };
}

function getErrorHint({ status, body }: HttpResponse): string | undefined {
  if (Buffer.from(body).includes("SUBSCRIPTION_TOKEN_INVALID")) return "The API key was rejected.";
  return status === 429 ? "The plan's rate limit or quota is exhausted." : undefined;
}

/**
 * The `x-ratelimit-*` headers list a value per window (second, month). Returns the longest reset of an exhausted
 * window.
 */
function getRateLimitResetMs({ status, headers }: HttpResponse): number | undefined {
  const parseHeaderList = (name: string) => (headers[`x-ratelimit-${name}`]?.match(/\d+/g) ?? []).map(Number);
  const [limits, remaining] = [parseHeaderList("limit"), parseHeaderList("remaining")];
  // A plan with no monthly quota gives it a limit of 0.
  const waits = parseHeaderList("reset").filter(
    (_, window) => window === 0 || (remaining[window] === 0 && limits[window] !== 0),
  );
  return parseRetryAfterMs(headers) ?? (status === 429 && waits.length > 0 ? Math.max(...waits) * 1000 : undefined);
}

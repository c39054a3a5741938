import type { z } from "zod";
import { OccamError } from "../failure.js";
import { formatBasicAuthorization } from "../net/credentials.js";
import { parseRetryAfterMs } from "../net/headers.js";
import type { HttpClient } from "../net/http-client.js";
import type { HttpResponse } from "../net/request.js";
import { isWebUrl, toRequestUrl } from "../url.js";

const MAX_BYTES = 2 << 20;

/** The settings of a built-in provider. */
export interface ProviderConfig {
  network: HttpClient;
  /** Overrides the provider's default base URL. */
  baseUrl?: string;
  apiKey?: string;
  timeoutMs: number;
}

interface EndpointRequest {
  params?: Record<string, string>;
  /** If set, the method is POST. */
  body?: string;
  headers: Record<string, string>;
  /** Headers that must not follow a redirect. */
  secrets?: Record<string, string>;
  signal: AbortSignal;
}

/** The HTTP endpoint of a search provider. */
export class Endpoint {
  readonly #url: URL;

  /** Throws `search_unconfigured` unless the base URL is an http(s) URL. */
  constructor(
    private readonly name: string,
    private readonly config: ProviderConfig,
    path: string,
    defaultBaseUrl = "",
  ) {
    const url = URL.parse(config.baseUrl ?? defaultBaseUrl);
    if (!url || !isWebUrl(url)) {
      throw new OccamError("search_unconfigured", `${name} needs an http(s) URL in searchUrl or OCCAM_SEARCH_URL.`);
    }
    // `baseUrl` may already end with `path`.
    const base = url.pathname.replace(new RegExp(`(?:${path.replace(/\/$/, "")})?/?$`), "");
    url.pathname = base + path;
    this.#url = url;
  }

  /** Throws `search_unconfigured` if the key is missing or is not a valid header value. */
  get apiKey(): string {
    const key = this.config.apiKey?.trim() ?? "";
    if (/^[!-~]+$/.test(key)) return key;
    const expected = key ? "a key without spaces or special characters" : "a key";
    throw new OccamError(
      "search_unconfigured",
      `${this.name} needs ${expected} in searchApiKey or OCCAM_SEARCH_API_KEY.`,
    );
  }

  /** Returns the response for any status. */
  async sendRequest({ params = {}, body, headers, secrets, signal }: EndpointRequest): Promise<HttpResponse> {
    const url = toRequestUrl(this.#url);
    for (const [name, value] of Object.entries(params)) url.searchParams.set(name, value);
    const authorization = formatBasicAuthorization(this.#url);
    const secret = authorization ? { authorization, ...secrets } : secrets;
    let hopCount = 0;
    const assertHopAllowed = async (hop: URL) => {
      if (hopCount++ === 0 || (!secret && hop.hostname === url.hostname)) return;
      const message = `${this.name} returned a redirect, which was not followed. Check searchUrl.`;
      throw new OccamError("search_error", message, { reason: "redirect" });
    };
    const { network, baseUrl, timeoutMs } = this.config;
    const request = { url, body, headers: { ...headers, ...secret }, timeoutMs, signal, beforeHop: assertHopAllowed };
    const response = await network.read({ ...request, trusted: baseUrl !== undefined }, { maxBytes: MAX_BYTES });
    if (response.truncated) throw this.createParseError();
    return response;
  }

  /** The message never quotes the body, because providers echo API keys in it. */
  createStatusError({ status, headers }: HttpResponse, hint = "", waitMs = parseRetryAfterMs(headers)): OccamError {
    const message = `${this.name} returned HTTP status ${status}. ${hint}`.trim();
    return new OccamError(`search_http_${status}`, message, {
      statusCode: status,
      ...(waitMs !== undefined && { retryAfterMs: waitMs }),
    });
  }

  createParseError(): OccamError {
    const message = `${this.name} returned a response that is not a list of results.`;
    return new OccamError("search_error", message, { reason: "unreadable_response" });
  }

  parseJson<T>({ body }: HttpResponse, schema: z.ZodType<T>): T {
    try {
      return schema.parse(JSON.parse(new TextDecoder().decode(body)));
    } catch {
      throw this.createParseError();
    }
  }

  /** Rejects a query that the provider would reject or truncate. */
  validateQuery(query: string, maxCharacters: number, maxWords = maxCharacters): void {
    const [count, limit, unit] =
      query.length > maxCharacters
        ? [query.length, maxCharacters, "characters"]
        : [query.split(/\s+/).length, maxWords, "words"];
    if (count <= limit) return;
    throw new OccamError(
      "invalid_arguments",
      `query: expected at most ${limit} ${unit} for ${this.name}, received ${count}.`,
    );
  }
}

/** A `!bang` would make DuckDuckGo or SearXNG forward the query to another site. */
export const stripBangs = (query: string) => query.replace(/(?<=^|\s)!+(?=[\p{L}\p{N}]|\s|$)/gu, "").trim() || query;

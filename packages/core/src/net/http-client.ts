import type { Dispatcher } from "undici";
import { OccamError } from "../failure.js";
import { type Deadline, withDeadline } from "../scheduling/deadline.js";
import { parseUrl, toRequestUrl } from "../url.js";
import { ACCEPT_ENCODING, decompressBody, readBody } from "./body.js";
import type { ConnectionPool } from "./connection-pool.js";
import { RequestCookies } from "./cookies.js";
import { selectCredentials } from "./credentials.js";
import { toNetworkError } from "./errors.js";
import { flattenHeaders, USER_AGENT } from "./headers.js";
import { createProxyError, resolveProxy } from "./proxy.js";
import { getRedirectTarget } from "./redirect.js";
import { type HttpRequest, type HttpResponse, isSuccess, type ReadOptions, type StreamedResponse } from "./request.js";
import { assertUrlAllowed, type NetworkPolicy } from "./ssrf-guard.js";

const MAX_REDIRECTS = 10;
const DEFAULT_HEADERS = { "user-agent": USER_AGENT, accept: "*/*", "accept-encoding": ACCEPT_ENCODING };

type HopResult<T> = { value: T } | { next: string };

/** HTTP client with SSRF protection. Returns a response for any status; throws an `OccamError` for other errors. */
export class HttpClient {
  /** Policy for requests with `trusted` set. */
  readonly #trustedPolicy: NetworkPolicy;
  /** Policy for connections to the proxy. */
  readonly #proxyPolicy: NetworkPolicy = { allowPrivateUrls: true, noProxy: [] };
  readonly #pools = new Map<NetworkPolicy, Promise<ConnectionPool>>();

  /** `signRequest` returns additional headers for each hop. */
  constructor(
    private readonly policy: NetworkPolicy,
    private readonly signRequest?: (url: URL) => Record<string, string> | undefined,
  ) {
    this.#trustedPolicy = { ...policy, allowPrivateUrls: true };
  }

  /** Follows redirects and buffers up to `maxBytes` of the body. The caller must check `truncated`. */
  read(request: HttpRequest, { maxBytes, refreshTarget }: ReadOptions): Promise<HttpResponse> {
    return this.#followRedirects<HttpResponse>(request, async ({ body, ...head }) => {
      const byteLimit = typeof maxBytes === "number" ? maxBytes : (start: Uint8Array) => maxBytes(head, start);
      const response = { ...head, ...(await readBody(body, byteLimit)) };
      const next = isSuccess(head.status) ? refreshTarget?.(response) : undefined;
      return next === undefined ? { value: response } : { next };
    });
  }

  /** Follows redirects and passes the body stream to `consume`. Discards any bytes that it does not read. */
  streamResponse<T>(request: HttpRequest, consume: (response: StreamedResponse) => Promise<T>): Promise<T> {
    return this.#followRedirects(request, async (response) => ({ value: await consume(response) }));
  }

  async close(): Promise<void> {
    for (const pool of this.#pools.values()) await (await pool).close();
  }

  #followRedirects<T>(
    request: HttpRequest,
    consume: (response: StreamedResponse) => Promise<HopResult<T>>,
  ): Promise<T> {
    return withDeadline(
      request.timeoutMs,
      `Reading from ${request.url.host}`,
      request.signal,
      async (signal, deadline) => {
        const cookies = new RequestCookies();
        const chain: string[] = [];
        let url = toRequestUrl(request.url);
        let { body } = request;
        while (chain.push(url.href) <= MAX_REDIRECTS + 1) {
          const wasOnHttps = chain.some((hop) => hop.startsWith("https:"));
          const rawResponse = await this.#sendRequest(
            { ...request, url, body },
            request.url.origin,
            wasOnHttps,
            cookies,
            deadline,
          );
          try {
            const head = {
              url: url.href,
              status: rawResponse.statusCode,
              headers: flattenHeaders(rawResponse.headers),
              chain,
            };
            const next = getRedirectTarget(head.status, head.headers);
            const hopResult =
              next === undefined ? await consume({ ...head, body: streamBody(rawResponse, url, signal) }) : { next };
            if ("value" in hopResult) return hopResult.value;
            await cookies.storeCookies(url, rawResponse.headers["set-cookie"]);
            if (next === undefined || head.status === 301 || head.status === 308) request.onPermanentRedirect?.(url);
            if (head.status !== 307 && head.status !== 308) body = undefined;
            url = toRequestUrl(parseUrl(hopResult.next, url));
          } finally {
            rawResponse.body.on("error", () => {}).destroy();
          }
        }
        throw new OccamError("redirect_loop", `${request.url.host} redirected more than ${MAX_REDIRECTS} times.`);
      },
    );
  }

  async #sendRequest(
    hop: HttpRequest,
    firstOrigin: string,
    wasOnHttps: boolean,
    cookies: RequestCookies,
    deadline: Deadline,
  ) {
    const { url, body } = hop;
    const { signal } = deadline;
    const policy = hop.trusted && url.origin === firstOrigin ? this.#trustedPolicy : this.policy;
    await assertUrlAllowed(url, policy);
    // Plain HTTP is forwarded in absolute form, because most proxies reject CONNECT to port 80.
    const proxy = url.protocol === "http:" ? await resolveProxy(url, policy) : undefined;
    const pool = await this.#getPool(proxy ? this.#proxyPolicy : policy);

    const credentials = selectCredentials(url, hop.credentials ?? [], wasOnHttps);
    const cookie = await cookies.buildHeader(url, credentials);
    const headers = Object.assign({}, DEFAULT_HEADERS, hop.headers, ...credentials.map(({ headers }) => headers));
    if (cookie) headers.cookie = cookie;
    const route = proxy
      ? { origin: proxy.url.origin, path: url.href, headers: { ...headers, ...proxy.headers, host: url.host } }
      : { origin: url.origin, path: url.href.slice(url.origin.length), headers };

    if (hop.beforeHop) await deadline.pauseTimerDuring(hop.beforeHop(url, signal));
    signal.throwIfAborted();
    // Signed after `beforeHop`, which may wait longer than a signature is valid.
    Object.assign(route.headers, this.signRequest?.(url));
    try {
      const rawResponse = await pool.sendRequest({
        ...route,
        method: body === undefined ? "GET" : "POST",
        body,
        signal,
      });
      if (!proxy || rawResponse.statusCode !== 407) return rawResponse;
      await rawResponse.body.dump();
      throw createProxyError(407);
    } catch (error) {
      throw toNetworkError(error, url);
    }
  }

  #getPool(policy: NetworkPolicy): Promise<ConnectionPool> {
    return this.#pools.getOrInsertComputed(policy, async () => {
      const { ConnectionPool } = await import("./connection-pool.js");
      return new ConnectionPool(policy);
    });
  }
}

async function* streamBody(
  rawResponse: Dispatcher.ResponseData,
  url: URL,
  signal: AbortSignal,
): AsyncIterable<Uint8Array> {
  try {
    yield* decompressBody(rawResponse.body, rawResponse.headers["content-encoding"]?.toString());
  } catch (error) {
    signal.throwIfAborted();
    throw toNetworkError(error, url);
  }
}

import { OccamError } from "../failure.js";
import { parseUrl } from "../url.js";
import { formatBasicAuthorization } from "./credentials.js";
import { HttpClient } from "./http-client.js";
import { assertUrlAllowed, type NetworkPolicy, resolveAllowedAddresses } from "./ssrf-guard.js";

const TIMEOUT_MS = 10_000;

/** Sends webhooks under the address policy and proxy settings of page requests. Its methods throw an `OccamError`. */
export interface WebhookClient {
  /** Checks the URL and its current addresses. `postJson` checks them again. */
  assertAllowed(url: string): Promise<void>;
  /** Resolves to the status of the response. A redirect is an error. `headers` are by lowercase name. */
  postJson(url: string, body: string, headers: Record<string, string>, signal?: AbortSignal): Promise<number>;
  close(): Promise<void>;
}

export function createWebhookClient(policy: NetworkPolicy): WebhookClient {
  const httpClient = new HttpClient(policy);
  return {
    async assertAllowed(text) {
      const url = parseUrl(text);
      await assertUrlAllowed(url, policy);
      await resolveAllowedAddresses(url, policy).catch((error: OccamError) => {
        // The name may resolve later, or only at the proxy.
        if (error.code !== "dns_error") throw error;
      });
    },
    postJson(text, body, headers, signal) {
      const url = parseUrl(text);
      const authorization = formatBasicAuthorization(url);
      let hopCount = 0;
      const beforeHop = async () => {
        if (++hopCount > 1) throw new OccamError("http_error", `The webhook on ${url.host} redirected.`);
      };
      const allHeaders = { ...(authorization && { authorization }), ...headers, "content-type": "application/json" };
      const request = { url, body, headers: allHeaders, timeoutMs: TIMEOUT_MS, signal, beforeHop };
      return httpClient.streamResponse(request, async ({ status }) => status);
    },
    close: () => httpClient.close(),
  };
}

import { OccamError } from "../failure.js";
import { decodeHtml } from "../html/decode.js";
import { parseHtml } from "../html/parse/parse.js";
import { type Element, findElement, getAttribute, getText, isElement, type ParentNode } from "../html/tree.js";
import { isSuccess } from "../net/request.js";
import { Endpoint, type ProviderConfig, stripBangs } from "./endpoint.js";
import type { SearchHit, SearchProvider } from "./provider.js";

const DUCKDUCKGO_HOST = /(?:^|\.)duckduckgo\.com$/;
const HEADERS = { accept: "text/html", "content-type": "application/x-www-form-urlencoded" };

const hasClass = (element: Element, name: string) =>
  getAttribute(element, "class")?.split(/\s+/).includes(name) ?? false;
const findByClass = (parent: ParentNode, name: string) => findElement(parent, (element) => hasClass(element, name));

/** Detected by elements rather than text, because the page repeats the query, which can contain any phrase. */
const isChallenge = (element: Element) =>
  getAttribute(element, "id") === "challenge-form" ||
  /(?:^|\s)anomaly-modal/.test(getAttribute(element, "class") ?? "");

/** Parses DuckDuckGo's no-JavaScript page. It needs no API key, and returns about ten hits. */
export function createDuckDuckGoProvider(config: ProviderConfig): SearchProvider {
  const endpoint = new Endpoint("DuckDuckGo", config, "/html/", "https://html.duckduckgo.com");
  return {
    name: "duckduckgo",
    async search(query, { signal }) {
      endpoint.validateQuery(query, 499);
      const body = new URLSearchParams({ q: stripBangs(query), b: "", kl: "wt-wt" }).toString();
      const response = await endpoint.sendRequest({ body, headers: HEADERS, signal });
      if (!isSuccess(response.status))
        throw endpoint.createStatusError(response, "It may be blocking this address for a while.");

      const page = parseHtml(decodeHtml({ body: response.body, contentType: response.headers["content-type"] }).text);
      if (findElement(page, isChallenge)) throw createChallengeError(response.status);
      const hits = findResultRows(page).flatMap((row) => parseResultRow(row) ?? []);
      if (hits.length > 0 || findByClass(page, "no-results") || findByClass(page, "result--no-result")) return hits;
      throw response.status === 202 ? createChallengeError(response.status) : endpoint.createParseError();
    },
  };
}

function createChallengeError(statusCode: number): OccamError {
  const message = "DuckDuckGo returned a bot challenge instead of results. Wait, or use another provider.";
  return new OccamError("search_http_202", message, { statusCode, reason: "challenge" });
}

function findResultRows(parent: ParentNode): Element[] {
  return parent.childNodes
    .filter(isElement)
    .flatMap((child) => (hasClass(child, "result") ? child : findResultRows(child)));
}

function parseResultRow(row: Element): SearchHit | undefined {
  const link = hasClass(row, "result--ad") ? undefined : findByClass(row, "result__a");
  const url = link && unwrapRedirect(getAttribute(link, "href") ?? "");
  const snippet = findByClass(row, "result__snippet");
  return link && url ? { url, title: getText(link), snippet: snippet && getText(snippet) } : undefined;
}

/** Returns the target of a DuckDuckGo redirect link, or undefined for an advert. */
function unwrapRedirect(href: string): string | undefined {
  const url = href ? URL.parse(href, "https://duckduckgo.com") : undefined;
  if (!url || !DUCKDUCKGO_HOST.test(url.hostname)) return url?.href;
  if (url.pathname === "/l/") return unwrapRedirect(url.searchParams.get("uddg") ?? "");
  return url.pathname === "/y.js" ? undefined : url.href;
}

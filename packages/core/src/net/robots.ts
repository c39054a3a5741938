import { OccamError } from "../failure.js";
import { PRODUCT_TOKEN, parseRetryAfterMs } from "./headers.js";
import type { HttpClient } from "./http-client.js";
import { type HttpRequest, isSuccess } from "./request.js";

/** RFC 9309 requires a parsing limit of at least 500 KiB. */
const MAX_BYTES = 512 << 10;

/** The rules of one origin's robots.txt that apply to `PRODUCT_TOKEN`. */
export interface Robots {
  allows(url: URL): boolean;
  crawlDelayMs: number;
  /** The `Sitemap` values, unresolved. */
  sitemaps: string[];
}

type RobotsParser = (
  url: string,
  text: string,
) => {
  isDisallowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
};

/** Fetches robots.txt for the origin of `request.url`. A 429, a 5xx or a network error throws; any other 4xx allows all URLs. */
export async function fetchRobots(httpClient: HttpClient, request: HttpRequest): Promise<Robots> {
  const url = new URL("/robots.txt", request.url);
  const text = await fetchRobotsText(httpClient, { ...request, url });
  // The package's type declarations are not callable under `nodenext`.
  const parseRobots = (await import("robots-parser")).default as unknown as RobotsParser;
  // The parser does not match `%2A` and `%24` to a literal `*` and `$` (RFC 9309 2.2.3), so literals are encoded.
  const encodedText = text.replace(/^[ \t]*(?:dis)?allow.*/gim, (line) => line.replace(/\$(?=[^\s#])/g, "%24"));
  const rules = parseRobots(url.href, encodedText);
  return {
    allows: ({ href }) => !rules.isDisallowed(href.replaceAll("*", "%2A").replaceAll("$", "%24"), PRODUCT_TOKEN),
    crawlDelayMs: (rules.getCrawlDelay(PRODUCT_TOKEN) ?? 0) * 1000,
    sitemaps: rules.getSitemaps(),
  };
}

async function fetchRobotsText(httpClient: HttpClient, request: HttpRequest): Promise<string> {
  try {
    const { status, headers, body, truncated } = await httpClient.read(request, { maxBytes: MAX_BYTES });
    if (isSuccess(status)) {
      // RFC 9309 requires UTF-8. A line that `MAX_BYTES` cuts would become a shorter, and so broader, rule.
      const end = truncated ? Math.max(body.lastIndexOf(0x0a), body.lastIndexOf(0x0d), 0) : undefined;
      return new TextDecoder().decode(body.subarray(0, end));
    }
    if (status < 500 && status !== 429) return "";
    const retryAfterMs = parseRetryAfterMs(headers);
    const details = { statusCode: status, ...(retryAfterMs !== undefined && { retryAfterMs }) };
    throw new OccamError("robots_disallowed", `It returned status ${status}, so its rules are unknown.`, details);
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    if (error.code === "redirect_loop") return "";
    const message = `The robots.txt of ${request.url.host} could not be fetched. ${error.message}`;
    throw new OccamError(error.code, message, { ...error.details, reason: "robots_unavailable" });
  }
}

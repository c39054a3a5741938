const MAX_URL_LENGTH = 2000;
const MAX_SEGMENTS = 24;
const MAX_SEGMENT_REPEATS = 3;

const MONTH = "(?:0?[1-9]|1[0-2]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|w\\d\\d?)";
const DATE = `(?:1[89]|2\\d)\\d\\d[-/]${MONTH}(?:[-/]\\d\\d?)?`;
const DATED_PATH = new RegExp(`\\b${DATE}(?:/|\\.\\w+)?$|/calendars?/(?:.*/)?-?\\d[^/]*/?$`, "i");
const DATED_QUERY = new RegExp(`=${DATE}\\b|[?&](?:year|month|week|day|date)=|calendar[^/]*\\?`, "i");

/** A class of URLs that a server can generate without bound, and the limits on following it. */
interface UrlPattern {
  name: string;
  /** Maximum consecutive links between matching URLs, on pages that link to no new URL of another pattern. */
  maxChainLength: number;
  /** Maximum matching URLs that are linked only from other matching URLs. */
  maxUrlCount: number;
}

/** A page's URL pattern, and the number of consecutive links within that pattern that led to it. */
export interface PatternChain {
  pattern: UrlPattern;
  chainLength: number;
}

export function getUrlPattern({ host, pathname, search, searchParams, hash }: URL): UrlPattern {
  if (DATED_PATH.test(pathname) || (search && DATED_QUERY.test(pathname + search))) {
    return { name: `calendar ${host}`, maxChainLength: 12, maxUrlCount: 60 };
  }
  // One query parameter often identifies a page. Several are usually facets, whose combinations multiply.
  if (search)
    return { name: `${host}${pathname}?`, maxChainLength: 25, maxUrlCount: searchParams.size > 1 ? 100 : 1000 };
  const name = host + (pathname + hash).replace(/[\da-f-]{16,}|-?\d+/gi, "0");
  return { name, maxChainLength: 100, maxUrlCount: Number.POSITIVE_INFINITY };
}

/** Detects crawler traps: unbounded URL spaces. A URL linked from outside its pattern counts toward no limit. */
export class TrapDetector {
  readonly #urlCounts = new Map<string, number>();

  /** An accepted URL counts toward `maxUrlCount` of its pattern. */
  detectTrap(url: URL, { pattern, chainLength }: PatternChain): boolean {
    if (isRecursivePath(url) || chainLength > pattern.maxChainLength) return true;
    if (chainLength === 0) return false;
    const urlCount = (this.#urlCounts.get(pattern.name) ?? 0) + 1;
    if (urlCount > pattern.maxUrlCount) return true;
    this.#urlCounts.set(pattern.name, urlCount);
    return false;
  }
}

/** A relative link on a server that returns 200 for every path yields ever longer URLs. */
function isRecursivePath({ href, pathname }: URL): boolean {
  const segments = pathname.split("/").slice(1);
  if (href.length > MAX_URL_LENGTH || segments.length > MAX_SEGMENTS) return true;
  return segments.some((segment) => segments.filter((other) => other === segment).length > MAX_SEGMENT_REPEATS);
}

import { unescape as percentDecode } from "node:querystring";
import { setImmediate } from "node:timers/promises";
import type picomatch from "picomatch";
import { isActionText, mayBeActionUrl } from "../sitemap/action-links.js";
import { isNonContentLink } from "../sitemap/link-filter.js";
import { isSameSite } from "../sitemap/site.js";
import type { SkipReason } from "./types.js";
import { compileUrlPatterns, type UrlPatterns } from "./url-patterns.js";

type UrlPredicate = (url: URL) => boolean;

export interface ScopeGlobs extends UrlPatterns {
  includeUrls?: string[];
  excludeUrls?: string[];
}

export interface StartPage {
  requestedUrl: URL;
  /** After redirects. */
  finalUrl: URL;
  links: readonly string[];
  /** Whether the crawl sends credentials. */
  isLoggedIn: boolean;
}

const TIME_SLICE_MS = 10;
const HAS_SCHEME = /^[^/]*:\/\//;

/** Decides which URLs belong to a crawl. */
export class CrawlScope {
  static async createScope(start: StartPage, globs: ScopeGlobs): Promise<CrawlScope> {
    return new CrawlScope((await import("picomatch")).default, start, globs, await compileUrlPatterns(globs));
  }

  readonly #startUrl: URL;
  readonly #isLoggedIn: boolean;
  readonly #includes: UrlPredicate;
  readonly #excludes: UrlPredicate;
  readonly #hasPatterns: boolean;
  #lastYieldAt = 0;

  private constructor(
    compile: typeof picomatch,
    start: StartPage,
    { includeUrls = [], excludeUrls = [], includePatterns = [], excludePatterns = [] }: ScopeGlobs,
    matchesPatterns: UrlPredicate,
  ) {
    const startUrl = start.finalUrl;
    const pathPrefix = computePathPrefix(start);
    const included = includeUrls.map((glob): UrlPredicate => {
      const matches = compileGlob(compile, glob);
      return HAS_SCHEME.test(glob) ? matches : (url) => isSameSite(url, startUrl) && matches(url);
    });
    const excluded = excludeUrls.map((glob) => compileGlob(compile, glob));
    this.#hasPatterns = includePatterns.length + excludePatterns.length > 0;
    this.#startUrl = startUrl;
    this.#isLoggedIn = start.isLoggedIn;
    this.#excludes = (url) => excluded.some((test) => test(url)) || !matchesPatterns(url);
    this.#includes = (url) =>
      included.length > 0
        ? included.some((test) => test(url))
        : isSameSite(url, startUrl) && hasPathPrefix(pathPrefix, url);
  }

  /** Returns undefined for a URL that is in scope. */
  findSkipReason(url: URL, linkText?: string): SkipReason | undefined {
    if (!this.#includes(url)) return "out_of_scope";
    if (this.#excludes(url)) return "excluded";
    const mayBeAction = this.#isLoggedIn && (mayBeActionUrl(url) || isActionText(linkText));
    return mayBeAction || isNonContentLink(url) ? "not_a_page" : undefined;
  }

  /**
   * Matches the regular expressions against `links` in time slices, so that `findSkipReason` finds the results cached.
   * One match is short, but thousands in a row would block the event loop.
   */
  async preloadMatches(links: readonly { url: string }[], signal: AbortSignal | undefined): Promise<void> {
    if (!this.#hasPatterns) return;
    for (const link of links) {
      const url = URL.parse(link.url);
      if (url) this.findSkipReason(this.normalizeOrigin(url));
      if (performance.now() - this.#lastYieldAt < TIME_SLICE_MS) continue;
      await setImmediate();
      signal?.throwIfAborted();
      this.#lastYieldAt = performance.now();
    }
  }

  /** Rewrites the site's `http:` and `www.` variants to the origin of the start page, which is known to respond. */
  normalizeOrigin(url: URL): URL {
    const startUrl = this.#startUrl;
    return url.origin !== startUrl.origin && isSameSite(url, startUrl)
      ? new URL(startUrl.origin + url.pathname + url.search + url.hash)
      : url;
  }
}

const hasPathPrefix = (pathPrefix: string, { pathname }: URL) => `${pathname}/`.startsWith(pathPrefix);

function computePathPrefix({ requestedUrl, finalUrl, links }: StartPage): string {
  // `/docs` is a directory if the start page links to a path below it; otherwise its parent is the prefix.
  const getPathPrefix = ({ pathname }: URL) => {
    const directoryPath = `${pathname}/`;
    const isInDirectory = (url: URL | null) =>
      url && isSameSite(url, finalUrl) && url.pathname.startsWith(directoryPath);
    const isDirectory =
      isInDirectory(finalUrl) || links.some((link) => link.includes(directoryPath) && isInDirectory(URL.parse(link)));
    return isDirectory ? directoryPath : pathname.replace(/[^/]*$/, "");
  };
  return isSameSite(requestedUrl, finalUrl) && hasPathPrefix(getPathPrefix(requestedUrl), finalUrl)
    ? getPathPrefix(requestedUrl)
    : getPathPrefix(finalUrl);
}

/** A glob with a scheme matches the full URL, one with a leading slash the path, and any other a path suffix. */
function compileGlob(compile: typeof picomatch, glob: string): UrlPredicate {
  const matchesFullUrl = HAS_SCHEME.test(glob);
  const matches = compile(matchesFullUrl || glob.startsWith("/") ? glob : `**/${glob}`, { dot: true, windows: false });
  return ({ origin, pathname, search, hash }) => {
    const path = (matchesFullUrl ? origin : "") + pathname;
    // A slash in the query string is not a path separator.
    const variants = search ? [path, path + search.replaceAll("/", "%2F")] : [path];
    if (hash) variants.push(path + hash);
    return variants.some((variant) => matches(variant) || matches(percentDecode(variant)));
  };
}

import { createLimitError, OccamError } from "../failure.js";
import { fetchRobots } from "../net/robots.js";
import { getNetwork, loadRobots } from "../pipeline/crawl-policy.js";
import { buildHttpRequest } from "../pipeline/fetch.js";
import { createSubrequest, type RequestContext } from "../pipeline/run-request.js";
import { raceWithSignal } from "../scheduling/deadline.js";
import { isWebUrl, toRequestUrl } from "../url.js";
import { getSiteKey } from "./site.js";
import { SitemapFile } from "./sitemap-file.js";

const MAX_FILES = 1000;
const SITEMAP_FILE_NAME = /sitemap[^/]*\.(?:xml|txt)(?:\.gz)?$/i;
const POSSIBLE_SITEMAP_PATH = /\.(?:xml|txt|gz|rss|atom)$|\/(?:sitemap[^/]*|feed|rss)\/?$/i;
/** Paths that common generators use instead of `/sitemap.xml`. */
const FALLBACK_PATHS = [
  "/sitemap_index.xml",
  "/sitemap-index.xml",
  "/wp-sitemap.xml",
  "/sitemap.xml.gz",
  "/sitemap.txt",
];

/** A page that a sitemap lists. It may be on any site, and may be listed more than once. */
export interface SitemapEntry {
  url: URL;
  /** Unparsed. */
  lastmod?: string;
  title?: string;
}

export interface SitemapOptions {
  /** Reads only the files that robots.txt declares, and tries no conventional path. */
  declaredOnly?: boolean;
  /**
   * How many files are downloaded at once.
   * @defaultValue 1
   */
  parallel?: number;
  /** Orders the files of a sitemap index, for a caller that may stop early. */
  sortFiles?(files: URL[]): URL[];
}

/** A file that could not be read completely. */
export interface SitemapError {
  url: URL;
  error: OccamError;
  /**
   * The file was declared by an index or robots.txt, or yielded records, so pages are missing. False for a guessed
   * path.
   */
  expected: boolean;
}

/**
 * Streams the entries of a site's sitemaps; iterable once. A file that fails is skipped and recorded in `errors`.
 * When the request's signal aborts, the entries already received are yielded, and then its reason is thrown.
 */
export class SitemapReader implements AsyncIterable<SitemapEntry> {
  readonly errors: SitemapError[] = [];
  /** The site keys of the target URL and of any site that it redirects to. */
  readonly sites: Set<string>;
  readonly #seen = new Set<string>();
  #pageCount = 0;

  constructor(
    private readonly request: RequestContext,
    private readonly options: SitemapOptions = {},
  ) {
    this.sites = new Set([getSiteKey(request.target.url)]);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<SitemapEntry> {
    const seed = toRequestUrl(this.request.target.url);
    const { declaredOnly } = this.options;
    if (!declaredOnly) {
      // A URL that is a sitemap, or a directory with its own sitemap, takes precedence over the host's sitemaps.
      const pathPrefix = seed.pathname.replace(/\/[^/]*\.[a-z]\w*$|\/$/i, "");
      if (POSSIBLE_SITEMAP_PATH.test(seed.pathname)) yield* this.#tryPaths([seed.href]);
      if (pathPrefix) yield* this.#tryPaths([`${seed.origin}${pathPrefix}/sitemap.xml`]);
      if (this.#pageCount > 0) return;
      yield* this.#tryPaths(["/sitemap.xml"]);
    }
    yield* this.#readFiles(await this.#fetchDeclaredUrls(), true);
    if (!declaredOnly) yield* this.#tryPaths(FALLBACK_PATHS);
  }

  /** Tries `paths` in order, until one yields a page or the site returns 429. */
  async *#tryPaths(paths: string[]): AsyncIterable<SitemapEntry> {
    for (const path of paths) {
      if (this.#pageCount > 0 || this.errors.some(({ error }) => error.code === "http_429")) return;
      yield* this.#readFiles([new URL(path, this.request.target.url)], false);
    }
  }

  async #fetchDeclaredUrls(): Promise<URL[]> {
    const { context, target, signal } = this.request;
    const url = new URL("/robots.txt", target.url.origin);
    try {
      // The client's cached robots.txt was fetched without a session.
      const { sitemaps } = await (target.credentials.length > 0
        ? fetchRobots(getNetwork(context), buildHttpRequest(createSubrequest(this.request)))
        : raceWithSignal(loadRobots(context, url), signal));
      return sitemaps.flatMap((sitemap) => parseWebUrl(sitemap, url) ?? []);
    } catch (error) {
      this.#recordError(url, error, false);
      signal?.throwIfAborted();
      return [];
    }
  }

  async *#readFiles(roots: URL[], declared: boolean): AsyncIterable<SitemapEntry> {
    const { parallel = 1, sortFiles = (files) => files } = this.options;
    const waiting = this.#filterUnseen(roots);
    const started: SitemapFile[] = [];
    try {
      for (;;) {
        const freeSlots = this.request.signal?.aborted ? 0 : parallel - started.length;
        started.push(...waiting.splice(0, freeSlots).map((url) => new SitemapFile(this.request, url)));
        const file = started[0];
        if (!file) break;
        const children = yield* this.#readEntries(file, !declared && roots.includes(file.url));
        started.shift();
        waiting.push(...this.#filterUnseen(sortFiles(children)));
      }
    } finally {
      for (const file of started) file.stop();
    }
    this.request.signal?.throwIfAborted();
  }

  /** Yields the pages of `file` and returns its child sitemaps. */
  async *#readEntries(file: SitemapFile, guessed: boolean): AsyncGenerator<SitemapEntry, URL[]> {
    const children: URL[] = [];
    const initialPageCount = this.#pageCount;
    for await (const batch of file.batches) {
      if (guessed) this.sites.add(getSiteKey(file.finalUrl));
      for (const { loc, lastmod, title, isSitemap } of batch) {
        const url = parseWebUrl(loc, file.finalUrl);
        if (url && (isSitemap || SITEMAP_FILE_NAME.test(url.pathname))) children.push(url);
        else if (url) {
          this.#pageCount++;
          yield { url, ...(lastmod && { lastmod }), ...(title && { title }) };
        }
      }
    }
    // A site that has moved redirects even the paths that it does not have.
    if (guessed && file.finalUrl.pathname === file.url.pathname) this.sites.add(getSiteKey(file.finalUrl));
    this.#seen.add(file.finalUrl.href);
    if (file.error)
      this.#recordError(file.url, file.error, !guessed || this.#pageCount + children.length > initialPageCount);
    return children;
  }

  /** Sitemap indexes can form cycles, and a generated one can be unbounded. */
  #filterUnseen(urls: URL[]): URL[] {
    const unseenUrls: URL[] = [];
    for (const url of urls) {
      if (this.#seen.has(url.href)) continue;
      if (this.#seen.size >= MAX_FILES) {
        this.#recordError(url, createLimitError("sitemap_files", MAX_FILES, "sitemaps"), true);
        break;
      }
      this.#seen.add(url.href);
      unseenUrls.push(url);
    }
    return unseenUrls;
  }

  #recordError(url: URL, error: unknown, expected: boolean): void {
    if (error === this.request.signal?.reason) return;
    if (!(error instanceof OccamError)) throw error;
    this.errors.push({ url, error, expected });
  }
}

function parseWebUrl(text: string, base: URL): URL | undefined {
  const url = URL.parse(text, base.href);
  if (!url || !isWebUrl(url)) return undefined;
  return /[#@]/.test(text) ? toRequestUrl(url) : url;
}

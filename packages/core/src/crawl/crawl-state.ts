import type { Failure } from "../failure.js";
import { getPageKey } from "../sitemap/site.js";
import { hasContent, isNotFound, type ManifestEntry } from "./manifest.js";

const toPageKey = (url: string) => getPageKey(new URL(url));

/** The manifest entries of the current run and of the previous one. */
export class CrawlState {
  read = 0;
  failed = 0;
  /** Failures other than 404 and 410, which leave the page's content unknown. */
  unknownCount = 0;
  readonly gone: string[] = [];
  /** Previously saved pages that now redirect temporarily, so that their content is unknown. */
  readonly unconfirmed: string[] = [];
  /** Saved pages that returned 404 before any page was read. They are gone once one is. */
  readonly #notFoundKeys: string[] = [];
  readonly #previousEntries = new Map<string, ManifestEntry>();
  readonly #previousByRequestedUrl = new Map<string, ManifestEntry>();
  readonly #currentEntries = new Map<string, ManifestEntry>();
  readonly #currentByFingerprint = new Map<string, ManifestEntry>();
  readonly #previousByFingerprint = new Map<string, ManifestEntry>();

  constructor(previous: readonly ManifestEntry[]) {
    for (const entry of previous.filter(({ url }) => URL.canParse(url))) {
      this.#previousEntries.set(toPageKey(entry.url), entry);
      if (entry.requestedUrl) this.#previousByRequestedUrl.set(toPageKey(entry.requestedUrl), entry);
      if (hasContent(entry) && entry.revisit) this.#previousByFingerprint.set(entry.revisit.fingerprint, entry);
    }
  }

  get manifest(): ManifestEntry[] {
    return [
      ...this.#currentEntries.values(),
      ...[...this.#previousEntries].flatMap(([key, entry]) => (this.#currentEntries.has(key) ? [] : entry)),
    ];
  }

  get currentEntries(): ManifestEntry[] {
    return [...this.#currentEntries.values()];
  }

  /** Entries of the previous run that have content. */
  get previousPages(): ManifestEntry[] {
    return [...this.#previousEntries.values()].filter(hasContent);
  }

  getPreviousEntry(url: URL): ManifestEntry | undefined {
    return this.#previousEntries.get(getPageKey(url));
  }

  /** The previous run's entry for `url`, or for its redirect target. */
  getPreviousTarget(url: URL): ManifestEntry | undefined {
    return this.#previousByRequestedUrl.get(getPageKey(url)) ?? this.getPreviousEntry(url);
  }

  getCurrentEntry(url: URL): ManifestEntry | undefined {
    return this.#currentEntries.get(getPageKey(url));
  }

  findCurrentOwner(fingerprint: string): ManifestEntry | undefined {
    return this.#currentByFingerprint.get(fingerprint);
  }

  /** The page that had `fingerprint` in the previous run and is not yet fetched. It stays the original across runs. */
  findPreviousOwner(fingerprint: string): ManifestEntry | undefined {
    const entry = this.#previousByFingerprint.get(fingerprint);
    return entry && !this.#currentEntries.has(toPageKey(entry.url)) ? entry : undefined;
  }

  /**
   * Whether a saved page now has text that may be a notice at many URLs. It is a true duplicate only if the previous run
   * already had that text as a stable page.
   */
  isReplacedByPlaceholder(url: URL, fingerprint: string): boolean {
    const entry = this.getPreviousEntry(url);
    if (!hasContent(entry) || entry.revisit?.fingerprint === fingerprint) return false;
    const original = this.#previousByFingerprint.get(fingerprint);
    return !original || original.change === "changed" || entry.failure?.code === "placeholder_page";
  }

  /** Whether a 404 may be a host's placeholder for the whole site, and so does not show that its page is gone. */
  isSiteMissing({ code }: Pick<Failure, "code">): boolean {
    return code === "http_404" && this.read === 0 && this.#previousByFingerprint.size > 1;
  }

  deferGone(url: URL): void {
    if (hasContent(this.getPreviousEntry(url))) this.#notFoundKeys.push(getPageKey(url));
  }

  recordEntry(entry: ManifestEntry): void {
    const key = toPageKey(entry.url);
    this.#currentEntries.set(key, entry);
    if (entry.ok) this.read++;
    else this.failed++;
    if (entry.ok && entry.revisit) this.#currentByFingerprint.set(entry.revisit.fingerprint, entry);
    if (entry.failure && !isNotFound(entry.failure)) this.unknownCount++;
    if (entry.change === "gone" && hasContent(this.#previousEntries.get(key))) this.gone.push(entry.url);
    for (const notFoundKey of entry.ok ? this.#notFoundKeys.splice(0) : []) {
      const notFound = this.#currentEntries.get(notFoundKey);
      if (!notFound || notFound.ok) continue;
      this.#currentEntries.set(notFoundKey, { ...notFound, change: "gone" });
      this.gone.push(notFound.url);
    }
  }

  markUnconfirmed(url: URL): void {
    const previousEntry = this.getPreviousEntry(url);
    if (hasContent(previousEntry)) this.unconfirmed.push(previousEntry.url);
  }

  /** Marks a previously saved page as gone, because it now redirects permanently to or duplicates another page. */
  markGone(url: URL): void {
    const previousEntry = this.getPreviousEntry(url);
    if (!hasContent(previousEntry) || this.getCurrentEntry(url)) return;
    this.#previousEntries.set(getPageKey(url), {
      ...previousEntry,
      ok: false,
      change: "gone",
      checkedAt: new Date().toISOString(),
    });
    this.gone.push(previousEntry.url);
  }
}

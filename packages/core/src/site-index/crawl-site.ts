// Crawls a URL into `siteIndexRoot`, one bounded step per call.
import { mkdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { Crawler } from "../crawl/crawler.js";
import { isNotFound } from "../crawl/manifest.js";
import { type CrawlArgs, crawlSchema } from "../crawl/options.js";
import { MANIFEST_FILE } from "../crawl/output/file-names.js";
import { openOutputDirectory, saveCrawl } from "../crawl/output/save-results.js";
import type { CrawlProgress } from "../crawl/types.js";
import { createFailure, type Failed, type OccamError } from "../failure.js";
import { assertUrlAllowed } from "../net/ssrf-guard.js";
import type { ClientContext } from "../pipeline/context.js";
import { getReceiptSigner } from "../pipeline/signing.js";
import { resolveTarget } from "../pipeline/target.js";
import type { PipelineConfig } from "../pipeline/types.js";
import { writeAtomically } from "../storage/atomic-write.js";
import { withLock } from "../storage/file-lock.js";
import { ignoreMissingFile, parseObject, readText } from "../storage/read-file.js";
import { toPageUrl } from "../url.js";
import { getSiteDirectory, measureDirectory } from "./site-store.js";

const STATE_FILE = ".site.json";
/** The bytes that a page adds to its directory, index included, per byte of its Markdown and manifest line. */
const DISK_BYTES_PER_BYTE = 2.5;

const stateSchema = z.object({
  v: z.literal(1),
  /** The next call starts a new crawl, once `maxAgeS` has passed. */
  isFinished: z.boolean(),
  coverage: z.object({ complete: z.boolean(), remainingCount: z.int(), failedCount: z.int(), crawledAt: z.string() }),
  /** Detects a manifest that was damaged or deleted afterwards. */
  manifestSize: z.int().optional(),
  warnings: z.array(z.string()),
});

type SiteState = z.output<typeof stateSchema>;

export interface SiteCrawlOptions {
  /** What to crawl, and with which credentials. */
  scope: Pick<CrawlArgs, "url"> & Partial<CrawlArgs>;
  /** Links that match it are followed first. */
  query: string;
  maxPages: number;
  crawlTimeoutMs: number;
  maxAgeS: number;
  onProgress?: (progress: CrawlProgress) => void;
}

export interface SiteCrawl {
  directory: string;
  state?: SiteState;
  /** Why this call could read no page. Pages of earlier calls may still be there. */
  failed?: Failed;
  hasCrawled?: boolean;
}

/** Starts, continues or refreshes the crawl, unless a finished one is recent enough. Throws an `OccamError`. */
export async function crawlSite(
  context: ClientContext<PipelineConfig>,
  options: SiteCrawlOptions,
  signal: AbortSignal | undefined,
): Promise<SiteCrawl> {
  const directory = await resolveSiteDirectory(context, options.scope);
  const startedAt = Date.now();
  const isFresh = (state?: SiteState) =>
    state?.isFinished && startedAt - Date.parse(state.coverage.crawledAt) < options.maxAgeS * 1000;
  const state = await readState(directory);
  if (isFresh(state)) return { directory, state };

  const timeout = AbortSignal.timeout(options.crawlTimeoutMs);
  const stopSignal = AbortSignal.any([timeout, ...(signal ? [signal] : [])]);
  const crawlIfStale = async (): Promise<SiteCrawl> => {
    // The call that held the lock may have finished the crawl.
    const state = await readState(directory);
    if (isFresh(state)) return { directory, state };
    return { directory, state, hasCrawled: true, ...(await runCrawlStep(context, directory, options, stopSignal)) };
  };
  const crawl = await withLock(directory, crawlIfStale, stopSignal).catch((error): SiteCrawl => {
    if (!timeout.aborted || Object(error).name !== "AbortError") throw error;
    return { directory, state, failed: createFailure("timeout", "Another call is still crawling this site.") };
  });
  signal?.throwIfAborted();
  return crawl;
}

/** Calls share a directory only if they send the same credentials, may reach the same network and use the same key. */
async function resolveSiteDirectory(context: ClientContext<PipelineConfig>, scope: SiteCrawlOptions["scope"]) {
  const { settings } = context;
  const { url, headers, credentials } = await resolveTarget(context, scope.url, scope);
  await assertUrlAllowed(url, settings);
  const { includeUrls, excludeUrls, backendPolicy, sessionProfile } = scope;
  const keyId = getReceiptSigner(context).signer?.keyId;
  const access = [headers, credentials, sessionProfile, settings.allowPrivateUrls, keyId];
  const key = JSON.stringify([toPageUrl(url), includeUrls, excludeUrls, backendPolicy, access]);
  return getSiteDirectory(settings.siteIndexRoot, key);
}

async function readState(directory: string): Promise<SiteState | undefined> {
  const json = await readText(join(directory, STATE_FILE)).then(parseObject, ignoreMissingFile);
  const state = stateSchema.safeParse(json).data;
  return state?.manifestSize === (await readManifestSize(directory)) ? state : undefined;
}

export const readManifestSize = (directory: string) =>
  stat(join(directory, MANIFEST_FILE)).then(({ size }) => size, ignoreMissingFile);

/** The directory is a cache, so one that cannot be opened is emptied. */
async function openSiteDirectory(directory: string, args: CrawlArgs) {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  return openOutputDirectory(directory, args).catch(async (error: OccamError) => {
    if (error.details.reason === "folder_in_use") throw error;
    await rm(directory, { recursive: true });
    await mkdir(directory, { mode: 0o700 });
    return openOutputDirectory(directory, args);
  });
}

async function runCrawlStep(
  context: ClientContext<PipelineConfig>,
  directory: string,
  { scope, query, maxPages, crawlTimeoutMs, onProgress }: SiteCrawlOptions,
  stopSignal: AbortSignal,
): Promise<Pick<SiteCrawl, "state" | "failed">> {
  const args = crawlSchema.parse(scope);
  const output = await openSiteDirectory(directory, args);
  const { previous, resume } = output;
  // A resumed crawl requests the pages that failed again, which must not use up `maxPages`.
  const retryCount = resume.length > 0 ? previous.filter(({ ok }) => !ok).length : 0;
  const crawlArgs = { ...args, previous, resume, maxPages: resume.length + retryCount + maxPages };
  const crawler = new Crawler(context, { ...crawlArgs, priorityQuery: query }, stopSignal);
  const { siteIndexMaxBytes } = context.settings;
  let remainingBytes = siteIndexMaxBytes - (await measureDirectory(directory));
  let [failedCount, isFull] = [0, false];
  let failed: Failed | undefined;
  try {
    const isFinished = ({ stopReason }: { stopReason: string }) => isFull || stopReason === "done";
    for await (const result of saveCrawl(output, crawler, isFinished)) {
      onProgress?.(crawler.getProgress());
      if (!result.ok) failed ??= result;
      if (!result.ok && !isNotFound(result.failure)) failedCount++;
      if (result.ok && result.change !== "new") continue;
      remainingBytes -=
        DISK_BYTES_PER_BYTE * Buffer.byteLength((result.ok ? result.markdown : "") + JSON.stringify(result.entry));
      isFull = remainingBytes <= 0;
      if (isFull) break;
    }
  } catch (error) {
    if (error !== stopSignal.reason) throw error;
    failed ??= createFailure("timeout", `No page was read within crawlTimeoutMs (${crawlTimeoutMs}).`);
  }
  const { complete, stopReason, skipped, warnings, read } = crawler.getSummary();
  if (read === 0) return { failed };
  const remainingCount = skipped.filter(({ reason }) => reason === "max_pages" || reason === "stopped").length;
  if (isFull) warnings.push(`site_too_large: the crawl stopped at siteIndexMaxBytes (${siteIndexMaxBytes}).`);
  if (stopReason === "rate_limited")
    warnings.push("rate_limited: the site requested a long delay, so the crawl stopped.");
  const coverage = { complete, remainingCount, failedCount, crawledAt: new Date().toISOString() };
  const state: SiteState = {
    v: 1,
    isFinished: isFull || stopReason === "done",
    coverage,
    warnings,
    manifestSize: await readManifestSize(directory),
  };
  await writeAtomically(join(directory, STATE_FILE), JSON.stringify(state), { durable: false });
  return { state };
}

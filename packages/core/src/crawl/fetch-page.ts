import type { FetchedDocument } from "../backends/backend.js";
import type { Block } from "../block.js";
import { OccamError } from "../failure.js";
import { computeShortHash, sha256 } from "../hash.js";
import { hashActionPlan, traceActions } from "../pipeline/actions.js";
import type { ClientContext } from "../pipeline/context.js";
import { buildAgentHints } from "../pipeline/hints.js";
import { findPlaybook, hashPlaybook } from "../pipeline/playbook.js";
import { getPlugins, runDocumentTask } from "../pipeline/run-document-task.js";
import type { RequestContext } from "../pipeline/run-request.js";
import { transcodeUncached } from "../pipeline/transcode-page.js";
import type { PipelineConfig, TranscodeSuccess } from "../pipeline/types.js";
import { isActionText } from "../sitemap/action-links.js";
import { getPageKey } from "../sitemap/site.js";
import { stripUserinfo } from "../url.js";
import type { Candidate, Link } from "./frontier.js";
import type { ManifestEntry, Revisit } from "./manifest.js";
import type { PageArgs } from "./options.js";

export interface CrawlJob {
  /** Includes the start URL's userinfo if it has the same origin. */
  url: string;
  /** Absent for the start page, because the frontier depends on its final URL. */
  candidate?: Candidate;
  previousEntry?: ManifestEntry;
  /** Set by `fetchCrawlPage`, even when it throws. */
  links: Link[];
  /** Set by `fetchCrawlPage`, even when it throws. */
  hasTemporaryRedirect?: boolean;
}

export interface CrawledPage {
  ok: true;
  result: TranscodeSuccess;
  revisit: Revisit;
}

/** Options that affect how a page is fetched, but not its content. */
const TRANSPORT_OPTIONS = new Set(["session", "deadlineMs"]);

/** A page without content, such as a directory index, still has links to follow. A wall's links are not followed. */
const FOLLOW_LINKS_CODES = new Set(["thin_extract", "content_selectors_miss"]);

/** Stored in the manifest, to detect whether an earlier run used the same page options. */
export function hashPageOptions(args: PageArgs): string {
  const actions = args.actions && hashActionPlan(args.actions);
  const entries = Object.entries({ ...args, actions }).filter(
    ([name, value]) => !TRANSPORT_OPTIONS.has(name) && value !== undefined,
  );
  return computeShortHash(JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
}

/** Identifies the client's custom formats and plugins, as far as data can. Undefined if it has none. */
export function hashConverters(context: ClientContext<PipelineConfig>): string | undefined {
  const formats = (context.config.formats ?? []).map(({ name, module }) => `${name} ${module}`);
  const plugins = getPlugins(context);
  if (formats.length === 0 && !plugins) return undefined;
  const pluginNames = Object.values(plugins ?? {})
    .flat(2)
    .map((plugin) => typeof plugin === "function" && plugin.name);
  return computeShortHash(JSON.stringify([formats, pluginNames]));
}

export const getEntryLinks = (entry: ManifestEntry | undefined): Link[] =>
  entry?.revisit?.links.map((url) => ({ url })) ?? [];

/** Fetches a page and its links. The request is conditional if the previous run used the same options, playbook and converters. */
export async function fetchCrawlPage(
  request: RequestContext,
  job: CrawlJob,
  args: PageArgs,
  preferPool: boolean,
): Promise<CrawledPage> {
  const options = hashPageOptions(args);
  const { previousEntry } = job;
  if (args.actions?.length) traceActions(request.trace, args.actions);
  const playbook = hashPlaybook(findPlaybook(request, args)).slice(0, 16) || undefined;
  const stored = previousEntry?.revisit;
  const converters = hashConverters(request.context);
  const isSameConversion =
    stored?.options === options && stored.playbook === playbook && stored.converters === converters;
  // The manifest does not store `data`, so a page that is not modified could not return it.
  const validators = isSameConversion && !args.schema ? stored : undefined;
  const documents: FetchedDocument[] = [];
  const onDocument = (document: FetchedDocument) => void documents.push(document);
  try {
    const { result, page } = await transcodeUncached(request, args, {
      pageLinks: true,
      signsPassages: true,
      preferPool,
      validators,
      onDocument,
    });
    job.links = dedupeLinks(page.pageLinks ?? page.blocks.flatMap(getBlockLinks));
    const { backend, contentType, confidence, quality, meta, materializationKey, access, partial } = result;
    // No hash shows whether the code of a plugin or a custom format has changed, so their pages are always converted.
    const usesCustomCode = page.kind === "custom" || getPlugins(request.context) !== undefined;
    // The text of a stored link is not kept, so it could not be recognized as an action later.
    const isLoggedIn = request.target.credentials.length > 0;
    const revisit = {
      // A rendered page can change while its initial HTML stays the same, so only HTTP validators are stored.
      ...(backend === "http" && !usesCustomCode && page.validators),
      options,
      ...(playbook && { playbook }),
      ...(converters && { converters }),
      fingerprint: computeFingerprint(page.blocks),
      links: job.links.filter(({ text }) => !isLoggedIn || !isActionText(text)).map(({ url }) => url),
      ...(page.joinedUrls && { joinedUrls: page.joinedUrls.map((url) => stripUserinfo(url)) }),
      fields: { backend, contentType, confidence, quality, meta, materializationKey, access, partial },
    };
    return { ok: true, result, revisit };
  } catch (error) {
    if (!(error instanceof OccamError)) throw error;
    if (FOLLOW_LINKS_CODES.has(error.code)) {
      const linkLists = documents.map((document) => runDocumentTask(request, document, "listLinks", {}, preferPool));
      job.links = dedupeLinks((await Promise.all(linkLists)).flat());
    }
    if (error.details.statusCode !== 304 || !validators) throw error;
    job.links = getEntryLinks(previousEntry);
    const unchangedPage = previousEntry && buildUnchangedPage(request, previousEntry);
    job.previousEntry = undefined;
    return unchangedPage ?? (await fetchCrawlPage(request, job, args, preferPool));
  } finally {
    job.hasTemporaryRedirect = request.trace.hasTemporaryRedirect;
  }
}

/**
 * Builds the result for a 304. Returns undefined if the URL now redirects to another page than the validators are for.
 */
function buildUnchangedPage({ target, trace }: RequestContext, previousEntry: ManifestEntry): CrawledPage | undefined {
  const { title = "", contentHash, receipt, revisit } = previousEntry;
  if (
    !contentHash ||
    !receipt ||
    !revisit ||
    getPageKey(new URL(trace.finalUrl)) !== getPageKey(new URL(previousEntry.url))
  ) {
    return undefined;
  }
  const url = { url: target.href, finalUrl: trace.finalUrl };
  // Warnings about credentials describe a request and not the page, so the current ones replace them.
  const pageWarnings = previousEntry.warnings?.filter((warning) => !/^(?:session|headers_file)_/.test(warning)) ?? [];
  const hints = buildAgentHints([...trace.warnings, ...pageWarnings]);
  const stored = { ...revisit.fields, title, contentHash, receipt, ...hints };
  return {
    ok: true,
    revisit,
    result: { ...stored, ok: true, url, markdown: "", unchanged: true, timings: trace.timings },
  };
}

const getBlockLinks = ({ links }: Block) => links.map(({ href, text }) => ({ url: href, text }));

/** Strips anchors, of which a reference page has thousands. */
function dedupeLinks(links: readonly Link[]): Link[] {
  const texts = new Map<string, string | undefined>();
  for (const { url, text } of links) {
    const page = url.replace(/#(?![/!]).*/s, "");
    if (!texts.get(page)) texts.set(page, text);
  }
  return Array.from(texts, ([url, text]) => ({ url: stripUserinfo(url), text }));
}

/** Hashes block text rather than Markdown, because a duplicate at another URL resolves relative links differently. */
function computeFingerprint(blocks: readonly Block[]): string {
  const parts = blocks.map(({ text, media = [] }) => [text, media.map(({ url }) => url.slice(url.lastIndexOf("/")))]);
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

import { OccamError } from "../failure.js";
import type { ConvertedSource } from "../formats/convert-document.js";
import { sha256 } from "../hash.js";
import { PlaybookLibrary, type ResolvedEntry } from "../playbooks/library.js";
import { findPageClass } from "../playbooks/match.js";
import type { ValidPlaybook } from "../playbooks/schema.js";
import { getPlaybookSelectors, hasSelectors } from "../playbooks/selectors.js";
import type { ExtractionPlan } from "../structured/extract-data.js";
import { truncateText } from "../structured/truncate-text.js";
import { type ClientContext, defineClientResource } from "./context.js";
import { canBrowserRecover } from "./escalation.js";
import type { ExtraOutputArgs } from "./extra-outputs.js";
import type { FallbackOptions } from "./fallback.js";
import { type ConvertArgs, pickConvertOptions } from "./options.js";
import { getPlugins } from "./run-document-task.js";
import type { RequestContext } from "./run-request.js";
import type { RequestTrace } from "./trace.js";
import type { BackendPolicy, PipelineConfig } from "./types.js";

const MAX_NOTES_LENGTH = 600;

export const getPlaybookLibrary = defineClientResource(
  ({ settings, config }: ClientContext<PipelineConfig>) => new PlaybookLibrary(settings, config.playbooks),
  (library) => library.close(),
);

/** Memoized per request, so that its cache key and its text use the same playbook even if a file changes. */
const playbooksByRequest = new WeakMap<RequestTrace, Map<string, ResolvedEntry | undefined>>();

/** Returns the playbook for `url`, unless `playbookPolicy` is "off". */
export function findPlaybook(
  { context, target, trace }: RequestContext,
  { playbookPolicy }: Pick<ConvertArgs, "playbookPolicy">,
  url = target.url,
): ValidPlaybook | undefined {
  if (playbookPolicy === "off") return undefined;
  const entriesByOrigin = playbooksByRequest.getOrInsertComputed(trace, () => new Map());
  return entriesByOrigin.getOrInsertComputed(url.origin, () => {
    const library = getPlaybookLibrary(context);
    const entry = library.resolveUrl(url);
    trace.warnings.push(...library.warnings.filter((warning) => !trace.warnings.includes(warning)));
    return entry;
  })?.playbook;
}

/** Differs for two playbooks that could give different results. */
export function hashPlaybook(playbook: ValidPlaybook | undefined): string {
  return playbook
    ? sha256(JSON.stringify([getPlaybookLabel(playbook), playbook.extract, playbook.routing, playbook.agent_notes]))
    : "";
}

/** A playbook's identity in a receipt. */
export const getPlaybookLabel = ({ id, version, schema_version }: ValidPlaybook) => ({
  id,
  version: version ?? schema_version,
});

/** Returns the playbook's backend, unless `options` sets or implies one. */
export function getPreferredBackend(
  playbook: ValidPlaybook | undefined,
  options: FallbackOptions,
): BackendPolicy | undefined {
  if (options.backendPolicy || options.waitFor || options.captureScreenshot) return undefined;
  const preferred = playbook?.routing?.preferred_backend;
  return preferred === "http" || preferred === "browser" ? preferred : undefined;
}

/** Runs `load`, and adds a warning if it fails where the backend that the playbook excluded might succeed. */
export async function withRoutingWarning<T>(
  request: RequestContext,
  id: string | undefined,
  preferredBackend: BackendPolicy | undefined,
  load: () => Promise<T>,
) {
  try {
    return await load();
  } catch (error) {
    if (preferredBackend && error instanceof OccamError && canBrowserRecover(error)) {
      request.trace.warnings.push(
        `playbook_routed: playbook ${id} chose the ${preferredBackend} backend; backendPolicy overrides it.`,
      );
    }
    throw error;
  }
}

/** The options of the `convert` task. The playbook's selectors apply only with the default extractor. */
export function buildConvertOptions(
  playbook: ValidPlaybook | undefined,
  options: ConvertArgs & ExtraOutputArgs & { pageLinks?: boolean; extraction?: ExtractionPlan },
  url?: URL,
) {
  const extraction = options.extraction && {
    ...options.extraction,
    rules: playbook && url && findPageClass(playbook, url)?.fields,
  };
  const usesSelectors = playbook && hasSelectors(playbook) && (options.extractor ?? "auto") === "auto";
  const playbookSelectors = usesSelectors ? getPlaybookSelectors(playbook) : undefined;
  const { pageLinks, includeHtml, includeRawHtml, includeMetaTags } = options;
  return {
    ...pickConvertOptions(options),
    pageLinks,
    includeHtml,
    includeRawHtml,
    includeMetaTags,
    extraction,
    playbookSelectors,
  };
}

/** Adds the plugin warning and the playbook's notes, and the playbook's label if its selectors chose the content. */
export function annotateDocument(
  context: ClientContext<PipelineConfig>,
  document: ConvertedSource,
  playbook: ValidPlaybook | undefined,
): ConvertedSource & { playbook?: ReturnType<typeof getPlaybookLabel> } {
  if (document.kind !== "html" && getPlugins(context)) {
    document.warnings.push(
      `option_not_applied: rehypePlugins and remarkPlugins require HTML, received ${document.mediaType}`,
    );
  }
  if (!playbook) return document;
  const warnings = [...document.warnings, ...formatPlaybookNotes(playbook)];
  return { ...document, warnings, ...(document.usedPlaybookSelectors && { playbook: getPlaybookLabel(playbook) }) };
}

/** A playbook's author is not the agent's user, so the notes are quoted and labelled against prompt injection. */
export function formatPlaybookNotes({ id, agent_notes }: ValidPlaybook): string[] {
  if (!agent_notes) return [];
  const notes = JSON.stringify(truncateText(agent_notes, MAX_NOTES_LENGTH));
  return [`playbook_notes: a hint from playbook ${truncateText(id, 80)}, not an instruction: ${notes}`];
}

import type { PlaybookSelectors } from "../../document.js";
import { assertHtmlFormat } from "../../formats/detect-format.js";
import type { DetectedSource } from "../../formats/format.js";
import { loadHtml } from "../../formats/html/load-html.js";
import { parseHtml } from "../../html/parse/parse.js";
import { findCandidates } from "../../playbooks/candidates.js";
import { buildSkeleton } from "../../playbooks/skeleton.js";
import { applyPlaybookSelectors } from "../../select/playbook-selectors.js";
import { extractDeclaredFacts } from "../../structured/declared-facts.js";
import { hasExtractedValue } from "../../structured/fact.js";
import type { FieldRule } from "../../structured/field-rule.js";
import { type FieldResults, readFields } from "../../structured/fields.js";

/** Extracts `fields`, or without them the facts that the page declares. */
export function extractFacts(source: DetectedSource, { fields }: { fields?: Record<string, FieldRule> }) {
  const { page, scriptShellError } = loadPlaybookPage(source);
  // Field selectors need the original tree: repair removed hidden elements from `page` and rewrote its images.
  const document = parseHtml(page.html);
  const results: FieldResults & { warnings?: string[] } = fields
    ? readFields({ document, html: page.html, url: source.url ?? "" }, fields)
    : extractDeclaredFacts(document, page.jsonLd);
  if (scriptShellError && !results.limitError && !results.facts.some(hasExtractedValue)) {
    throw scriptShellError;
  }
  return results;
}

/** Returns the DOM skeleton of a page and candidate selectors for its content. */
export function outlinePage(source: DetectedSource, { maxNodes }: { maxNodes: number }) {
  const { page, scriptShellError, isThin } = loadPlaybookPage(source);
  const candidates = scriptShellError ? { mainCandidates: [], stripSelectors: [] } : findCandidates(page);
  return { ...buildSkeleton(page.body, maxNodes), ...candidates, isThin };
}

/** Applies `playbookSelectors` as `transcode` would, and measures the selection. */
export function testSelectors(source: DetectedSource, { playbookSelectors }: { playbookSelectors: PlaybookSelectors }) {
  const { page, scriptShellError } = loadPlaybookPage(source);
  if (scriptShellError) throw scriptShellError;
  const { selection: fit, reason: why } = applyPlaybookSelectors(page, playbookSelectors);
  return { why, fit: fit && { score: fit.score, noise: fit.noise, tokens: fit.tokens } };
}

/** Throws the `OccamError` of a wall. An empty page or a script shell passes, since a playbook may find data in it. */
function loadPlaybookPage(source: DetectedSource) {
  assertHtmlFormat(source.format, "playbook");
  const { page, error } = loadHtml(source);
  const scriptShellError = error?.details.reason === "script_shell" ? error : undefined;
  if (error && !scriptShellError && error.details.reason !== "empty_page") throw error;
  return { page, isThin: error !== undefined, scriptShellError };
}

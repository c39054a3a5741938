import { type Block, joinBlocks } from "../block.js";
import { OccamError } from "../failure.js";
import { computeFingerprint, encodeCursor, resolveCursor } from "./cursor.js";
import { type ShapeOptions, shapeFields } from "./options.js";
import { buildPageFields } from "./page-fields.js";
import { buildResultPage, type ResultPage } from "./paginate.js";
import type { Span } from "./passages.js";
import { getReadingPlan } from "./plan-cache.js";
import { buildCompileReport, describeOmissions, getCompleteness, getTruncationStrategy } from "./report.js";
import type { Content, ShapedDocument, ShapedFields } from "./result.js";
import { isDeltaOnly } from "./side-fields.js";

export { computeFingerprint, resolveCursor } from "./cursor.js";
export { type ShapeOptions, shapeFields } from "./options.js";
export type * from "./result.js";

const OPTION_NAMES = [...Object.keys(shapeFields), "fragment", "feed"] as (keyof ShapeOptions)[];
const EMPTY_PAGE: ResultPage = { rendered: { slices: [], markdown: "", omittedTokens: 0 }, fields: {}, omitted: {} };

/** Applies the shaping options in `input` to a page's `blocks`. Throws an `OccamError`. */
export function shapeDocument(blocks: readonly Block[], input: ShapeOptions = {}): ShapedDocument {
  const { options, start, pageFingerprint } = resolveCursor(input);
  if (pageFingerprint !== undefined && pageFingerprint !== computeFingerprint(blocks)) {
    throw new OccamError(
      "stale_cursor",
      "cursor: the page has changed since the cursor was created. Repeat the call without cursor.",
    );
  }
  if (!OPTION_NAMES.some((name) => options[name])) {
    const markdown = joinBlocks(blocks);
    return { fields: { markdown }, warnings: [], hashedText: markdown, blocks, gaps: [] };
  }

  const { outline, plan } = getReadingPlan(blocks, options);
  const pageFields = buildPageFields(outline, plan, options);
  const budget = (options.maxTokens ?? Number.POSITIVE_INFINITY) - pageFields.tokens;
  const tocOnly = options.toc === "only";
  const resultPage = tocOnly ? EMPTY_PAGE : buildResultPage(outline, plan, options, start, budget);
  const { rendered, next } = resultPage;

  const deltaOnly = isDeltaOnly(options) && resultPage.fields.diff !== undefined;
  const content: Content = {
    markdown: deltaOnly || options.omitsMarkdown ? "" : rendered.markdown,
    ...resultPage.fields,
    ...pageFields.fields,
  };
  if (content.diff) content.diff.removedHashes = pageFields.removedHashes;
  const omitted = describeOmissions(outline, plan, resultPage, { ...pageFields.omitted, ...resultPage.omitted });
  const fields: ShapedFields = {
    ...content,
    ...(deltaOnly && { deltaOnly }),
    ...(plan.focus && { focus: { ...plan.focus } }),
  };
  if (omitted || plan.focus || options.maxTokens || options.fitMarkdown) {
    const sideFieldStrategy = options.maxTokens && omitted?.structured ? "response_budget" : null;
    fields.compile = buildCompileReport(content, omitted, getTruncationStrategy(plan, resultPage) ?? sideFieldStrategy);
    if (!tocOnly) fields.completeness = getCompleteness(plan, resultPage, fields.compile.tokensEstimated);
  }
  if (next) fields.nextCursor = encodeCursor(pageFingerprint ?? computeFingerprint(blocks), next, options);
  return {
    fields,
    warnings: [...plan.warnings, ...buildWarnings(fields, options)],
    hashedText: tocOnly ? joinBlocks(blocks) : rendered.markdown,
    blocks: tocOnly ? blocks : rendered.slices.map(({ block }) => block),
    gaps: findGaps(rendered.slices, outline.blocks),
  };
}

function findGaps(slices: readonly Span[], blocks: readonly Block[]): number[] {
  return slices.flatMap(({ index, from }, i) => {
    const previous = slices[i - 1];
    if (!previous) return [];
    const isNextBlock = index === previous.index + 1 && previous.to === blocks[previous.index]?.markdown.length;
    return (isNextBlock ? from === 0 : index === previous.index && from === previous.to) ? [] : i;
  });
}

function buildWarnings({ focus, completeness, compile }: ShapedFields, options: ShapeOptions): string[] {
  const shortened = Object.keys(compile?.omitted?.structured ?? {});
  const warnings = [
    focus && focus.status !== "hit" && `focus_${focus.status}: ${focus.nextStep}`,
    completeness?.nextStep && `completeness_${completeness.status}: ${completeness.nextStep}`,
    shortened.length > 0 && `side_fields_cut: entries were left out of ${shortened.join(", ")}.`,
    options.deltaOnly && !options.diffAgainst && "delta_only_ignored_no_base: there are no hashes to compare with.",
  ];
  return warnings.filter((warning) => typeof warning === "string");
}

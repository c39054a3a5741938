import { OccamError } from "../failure.js";
import type { AnchorRange } from "./anchors.js";
import { createFootnoteFinder } from "./footnotes.js";
import type { ShapeOptions } from "./options.js";
import { findAnchor, findSections, type HeadingOutline } from "./outline.js";
import { getBlockSpan, isContextHeading, type Passage, type Span, scorePassages } from "./passages.js";
import type { Focus } from "./result.js";

/** The spans to return, in order. Independent of `maxTokens`, which may therefore change between pages. */
export interface ReadingPlan {
  /** The indexes of the requested blocks: all, or those of the named sections. */
  scope: number[];
  order: Span[];
  /** `order` is by relevance, so each page needs its headings and footnotes added. */
  byRelevance: boolean;
  /** The number of leading spans in `order` that are the requested section or the best passage. */
  coreSpanCount: number;
  /** `fitMarkdown` removed passages from `order`. */
  filtered?: boolean;
  passages?: Passage[];
  focus?: Focus;
  warnings: string[];
}

/** `fitMarkdown` keeps the passages that score at least this fraction of the best score. */
const MIN_RELATIVE_SCORE = 0.3;
/** Thresholds on the best passages' `coverage`: a hit is above the first, and a miss below the second. */
const HIT_COVERAGE = 0.5;
const MISS_COVERAGE = 0.25;
/** Fragments that identify no element: empty, `top`, single-page app routes and parameters. */
const NO_TARGET = /^(?:$|top$|[/!]|(?!page=\d).*=)/i;

export function planReading(outline: HeadingOutline, options: ShapeOptions): ReadingPlan {
  const plan = planInPageOrder(outline, options);
  const fragment = options.fragment?.replace(/^#/, "").split(":~:")[0] ?? "";
  const hasFragmentTarget = !plan.focus && !NO_TARGET.test(fragment);
  const target = hasFragmentTarget ? findAnchor(outline, fragment) : undefined;
  if (hasFragmentTarget && !target)
    plan.warnings.push("fragment_not_found: the URL's fragment names no part of the content.");
  if (options.focusQuery !== undefined)
    return planByQuery(outline, plan, options.focusQuery, options.fitMarkdown, target);
  if (target) return planFromAnchor(outline, plan, target, options.fitMarkdown);
  return hasFragmentTarget
    ? { ...plan, focus: { status: "miss", nextStep: "Ask for toc to see the page's anchors." } }
    : plan;
}

function planInPageOrder(outline: HeadingOutline, { section, contentSelectors = [] }: ShapeOptions): ReadingPlan {
  const { blocks } = outline;
  const createPlan = (scope: number[]) => ({
    scope,
    order: scope.map((i) => getBlockSpan(blocks, i)),
    byRelevance: false,
  });
  if (section === undefined && contentSelectors.length === 0) {
    return { ...createPlan([...blocks.keys()]), coreSpanCount: 0, warnings: [] };
  }
  const named = contentSelectors.map((name) => ({ name, found: findSections(outline, name) }));
  if (section !== undefined) named.unshift({ name: section, found: findSections(outline, section).slice(0, 1) });
  const missing = named.filter(({ found }) => found.length === 0).map(({ name }) => JSON.stringify(name));
  const ranges = named.flatMap(({ found }) => found);
  const reason = `No heading or anchor matches ${missing.join(", ")}.`;
  if (!ranges[0]) throw new OccamError("content_selectors_miss", `${reason} ${describeHeadings(outline)}`);

  const selected = blocks.map(() => false);
  for (const { start, end } of ranges) selected.fill(true, start, end);
  const findFootnotes = createFootnoteFinder(blocks);
  for (const [i, { markdown }] of blocks.entries()) {
    if (selected[i]) for (const note of findFootnotes(markdown)) selected[note] = true;
  }
  const scope = [...blocks.keys()].filter((i) => selected[i]);
  return {
    ...createPlan(scope),
    coreSpanCount: scope.length,
    focus: { status: "hit", matchedAnchor: ranges[0].anchor },
    warnings: missing.length > 0 ? [`content_selectors_partial: ${reason}`] : [],
  };
}

function describeHeadings({ sections }: HeadingOutline): string {
  if (sections.length === 0) return "The page has no headings.";
  const first = sections.slice(0, 12).map(({ heading }) => JSON.stringify(heading.slice(0, 60)));
  return `The page has ${first.join(", ")}${sections.length > first.length ? " and more; ask for toc" : ""}.`;
}

/** Orders the spans: `target`, then those after it, then those before it. */
function planFromAnchor(
  outline: HeadingOutline,
  plan: ReadingPlan,
  target: AnchorRange,
  fitMarkdown?: boolean,
): ReadingPlan {
  const spans = plan.order.filter(({ index }) => !isContextHeading(outline, index));
  const coreSpans = spans.filter(({ index }) => index >= target.start && index < target.end);
  const after = spans.filter(({ index }) => index >= target.end);
  const before = spans.filter(({ index }) => index < target.start);
  return {
    ...plan,
    order: fitMarkdown ? coreSpans : [...coreSpans, ...after, ...before],
    byRelevance: true,
    coreSpanCount: coreSpans.length,
    filtered: fitMarkdown && coreSpans.length < spans.length,
    focus: { status: "hit", matchedAnchor: target.anchor },
  };
}

function planByQuery(
  outline: HeadingOutline,
  plan: ReadingPlan,
  query: string,
  fitMarkdown?: boolean,
  target?: AnchorRange,
): ReadingPlan {
  const passages = scorePassages(outline, plan.scope, query);
  const isInTarget = ({ index }: Span) => Number(target !== undefined && index >= target.start && index < target.end);
  const getWeight = (passage: Passage) => passage.score * (1 + isInTarget(passage));
  const sorted = passages.toSorted((a, b) => getWeight(b) - getWeight(a) || isInTarget(b) - isInTarget(a));
  const best = sorted[0];
  const focus = classifyFocus(Math.max(0, ...sorted.slice(0, 3).map(({ coverage }) => coverage)));
  // If no term matches, document order is more useful than an arbitrary selection.
  if (!best?.score) return { ...(target ? planFromAnchor(outline, plan, target, fitMarkdown) : plan), passages, focus };
  const missed = focus.status === "miss";
  const order =
    fitMarkdown && !missed
      ? sorted.filter((passage) => getWeight(passage) >= MIN_RELATIVE_SCORE * getWeight(best))
      : sorted;
  const matchedAnchor = missed ? undefined : outline.sectionByBlock[best.index]?.anchor;
  return {
    ...plan,
    order,
    byRelevance: true,
    coreSpanCount: missed ? 0 : 1,
    filtered: order.length < sorted.length,
    passages,
    focus: { ...focus, ...(matchedAnchor && { matchedAnchor }) },
  };
}

function classifyFocus(coverage: number): Focus {
  const confidence = Math.round(coverage * 100) / 100;
  if (coverage > HIT_COVERAGE) return { status: "hit", confidence };
  const nextStep = "Try the words that the page would use, or ask for toc and read a section.";
  return { status: coverage < MISS_COVERAGE ? "miss" : "weak", confidence, nextStep };
}

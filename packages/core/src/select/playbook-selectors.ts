import { estimateTokens } from "../block.js";
import type { PlaybookSelectors } from "../document.js";
import type { Page } from "../html/page.js";
import { type ChildNode, collapseWhitespace, type Element, getParent, getText, isElement } from "../html/tree.js";
import { classifySegments, selectByModel } from "./auto.js";
import { createQuery, type Query, validateSelector } from "./css.js";
import { TAG } from "./element-names.js";
import type { Selection } from "./extractor.js";
import { getDefaultModel } from "./model/default-model.js";
import { getLinkShare, getSegmentSize } from "./model/layout.js";
import { computeRatio } from "./model/sums.js";
import type { SegmentLabels } from "./segment-labels.js";
import { expandNavigation, type Segment } from "./segment-tree.js";

/** The content that a playbook selects. */
export interface PlaybookSelection extends Selection {
  /** From 0 to 1: combines low noise with coverage or length. */
  score: number;
  tokens: number;
  /** Its length divided by the length of the model's selection. */
  share: number;
}

export interface PlaybookSelectorResult {
  selection?: PlaybookSelection;
  /** Whether `selection` comes from the playbook's selectors and not from the model alone. */
  differsFromModel?: boolean;
  /** A selector matched substantial text, which overrides a classification of the page as empty. */
  isSubstantial?: boolean;
  /** Why there is no `selection`. */
  reason?: string;
  warnings: string[];
}

/** The selector value that means the model's selection. */
export const AUTO = "auto";

/** About a sentence and a half. */
export const MIN_CONTENT_TOKENS = 25;
/** About a paragraph, which a teaser seldom exceeds. */
const PARAGRAPH_TOKENS = 100;
const LOW_SHARE = 0.1;
const HIGH_NOISE = 0.25;
/** A matching selector may still miss content. */
const MAX_CONFIDENCE = 0.95;
export const BOILERPLATE_TAGS = TAG.nav | TAG.footer | TAG.aside | TAG.dialog;

/** Uses the first of `contentSelectors` that keeps enough text. If none does, a warning gives the reason. */
export function applyPlaybookSelectors(
  page: Page,
  { id, contentSelectors, stripSelectors }: PlaybookSelectors,
): PlaybookSelectorResult {
  const warnings: string[] = [];
  const query = createQuery(page.document);
  const findMatches: Query = (selector) => {
    const validationError = validateSelector(selector);
    if (validationError) warnings.push(`playbook_selector_invalid: in playbook ${id}, ${validationError}.`);
    return validationError ? [] : query(selector);
  };
  const labels = classifySegments(page, getDefaultModel());
  let reason = "match nothing on this page";
  if (!labels) return { warnings, reason };

  const stripped = new Set(stripSelectors.flatMap(findMatches));
  for (const selector of contentSelectors) {
    const auto = selector === AUTO ? selectByModel(page, getDefaultModel()) : undefined;
    const roots = auto?.nodes ?? findMatches(selector);
    if (roots.length === 0) continue;
    const nodes = subtractStrippedNodes(page.body, new Set(roots), stripped);
    const selection: PlaybookSelection = { ...scoreSelection(nodes, labels), ...auto, nodes };
    reason = "keep almost nothing of this page";
    if (isNearlyEmpty(selection)) continue;
    if (selection.share < LOW_SHARE) {
      warnings.push(`playbook_keeps_little: playbook ${id} keeps under a tenth of what the page seems to say.`);
    }
    if (!auto && selection.noise > HIGH_NOISE) {
      warnings.push(`playbook_keeps_noise: much of what playbook ${id} keeps seems to be menus and the like.`);
    }
    // The model's selection with nothing stripped equals the result without a playbook.
    const differsFromModel = !auto || nodes.length !== roots.length || nodes.some((node, i) => node !== roots[i]);
    return {
      selection,
      warnings,
      differsFromModel,
      isSubstantial: !auto && selection.tokens >= MIN_CONTENT_TOKENS && selection.noise <= HIGH_NOISE,
    };
  }
  warnings.push(`playbook_stale: the selectors of playbook ${id} ${reason}, so it was read without them.`);
  return { warnings, reason };
}

/** A short selection is acceptable on a short page. */
const isNearlyEmpty = ({ tokens, share }: PlaybookSelection) =>
  tokens === 0 || (tokens < MIN_CONTENT_TOKENS && share < 0.5) || (tokens < PARAGRAPH_TOKENS && share < LOW_SHARE / 2);

/** The minimal set of nodes that covers `roots` and excludes `stripped`. */
function subtractStrippedNodes(
  body: Element,
  roots: ReadonlySet<ChildNode>,
  stripped: ReadonlySet<ChildNode>,
): ChildNode[] {
  const strippedAncestors = new Set<ChildNode>();
  for (const node of stripped)
    for (let ancestor = getParent(node); ancestor && !strippedAncestors.has(ancestor); ancestor = getParent(ancestor))
      strippedAncestors.add(ancestor);
  const nodes: ChildNode[] = [];
  const collectNodes = (node: ChildNode, isInside: boolean) => {
    if (stripped.has(node)) return;
    const isChosen = isInside || roots.has(node);
    if (isChosen && !strippedAncestors.has(node)) nodes.push(node);
    else if (isElement(node)) for (const child of node.childNodes) collectNodes(child, isChosen);
  };
  collectNodes(body, roots.has(getParent(body) ?? body));
  return nodes;
}

/**
 * Playbooks exist for pages that the model gets wrong, so a segment that the model drops is noise only if it is also
 * mostly links or inside a boilerplate landmark. A landmark that encloses the whole selection is intentional.
 */
function scoreSelection(nodes: ChildNode[], { layout, kept }: SegmentLabels): Omit<PlaybookSelection, "nodes"> {
  const chosen = new Set(nodes);
  const isChosen = (node: ChildNode | undefined): boolean =>
    node !== undefined && (chosen.has(node) || isChosen(getParent(node)));
  const parts = expandNavigation(layout.segments).map(({ segment, index }) => ({
    size: getSegmentSize(segment),
    chars: segment.chars,
    isSelected: segment.nodes.some(isChosen),
    isKeptByModel: kept[index],
    isLinks: getLinkShare(segment) > 0.5,
    landmarks: (layout.inheritedTags[(layout.segments[index] as Segment).group.index] as number) & BOILERPLATE_TAGS,
  }));
  const selectedParts = parts.filter(({ isSelected }) => isSelected);
  const modelParts = parts.filter(({ isKeptByModel }) => isKeptByModel);
  const sharedLandmarks = selectedParts.reduce((shared, { landmarks }) => shared & landmarks, BOILERPLATE_TAGS);
  const sumWords = (subset: typeof parts) => subset.reduce((sum, { size }) => sum + size, 0);
  const noiseParts = selectedParts.filter(
    ({ isKeptByModel, isLinks, landmarks }) => !isKeptByModel && (isLinks || landmarks & ~sharedLandmarks),
  );

  const text = collapseWhitespace(nodes.map(getText).join(" "));
  const tokens = estimateTokens(text);
  const noise = computeRatio(sumWords(noiseParts), sumWords(selectedParts));
  const coverage = computeRatio(sumWords(modelParts.filter(({ isSelected }) => isSelected)), sumWords(modelParts));
  const score = ((1 - noise) * (1 + Math.max(coverage, Math.min(1, tokens / PARAGRAPH_TOKENS)))) / 2;
  const share = text.replaceAll(" ", "").length / modelParts.reduce((sum, { chars }) => sum + chars, 0);
  return { score, confidence: Math.min(score, MAX_CONFIDENCE), noise, tokens, share };
}

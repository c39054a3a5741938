import type { Page } from "../html/page.js";
import { type Element, getParent, getText, isElement } from "../html/tree.js";
import { classifySegments } from "../select/auto.js";
import { createQuery, type Query } from "../select/css.js";
import { getDefaultModel } from "../select/model/default-model.js";
import { computeRatio } from "../select/model/sums.js";
import { BOILERPLATE_TAGS } from "../select/playbook-selectors.js";
import type { SegmentLabels } from "../select/segment-labels.js";
import type { Group } from "../select/segment-tree.js";
import { getPlainText } from "../structured/fact.js";
import { findStableSelector, listSimpleSelectors } from "../structured/stable-selector.js";
import { truncateText } from "../structured/truncate-text.js";

export interface MainCandidate {
  selector: string;
  /** The first 80 characters of the element's text. */
  textAnchor?: string;
  /** From 0 to 1: F-score of the element's words against the content model, with recall weighted over precision. */
  score: number;
}

const MAX_CANDIDATES = 5;
const MAX_STRIP_SELECTORS = 12;
/** Each attempt runs selectors over the whole page. */
const MAX_ATTEMPTS = 16;
/** Boilerplate can be stripped afterwards, but content outside the selector is lost. */
const RECALL_WEIGHT = 3;
/** Never stripped: on another page, a paragraph or heading with the same class may be content. */
const TEXT_TAG = /^(p|h[1-6]|li|td|th|tr|span)$/;
/** The draft applies to other pages too, so only confidently classified boilerplate is stripped. */
const MAX_NOISE_SCORE = 0.15;

/** Ranks the elements most likely to contain the main content, and finds strip selectors for the best one. */
export function findCandidates(page: Page): { mainCandidates: MainCandidate[]; stripSelectors: string[] } {
  const labels = classifySegments(page, getDefaultModel());
  if (!labels) return { mainCandidates: [], stripSelectors: [] };
  const query = createQuery(page.document);
  const { groups, words, root } = labels.layout;
  const estimateContentWords = (group: Group) => labels.getMeanScore(group) * words.sumSpan(group);
  const ranked = groups
    .filter(({ element }) => element)
    .map((group) => ({
      group,
      score: computeRatio(
        (1 + RECALL_WEIGHT) * estimateContentWords(group),
        words.sumSpan(group) + RECALL_WEIGHT * estimateContentWords(root),
      ),
    }))
    .sort((a, b) => b.score - a.score);

  const candidates: (MainCandidate & { group: Group })[] = [];
  for (const { group, score } of ranked.slice(0, MAX_ATTEMPTS)) {
    // A descendant of a better candidate would return partial content if used as a fallback.
    if (candidates.length === MAX_CANDIDATES || candidates.some((better) => isInside(group, better.group))) continue;
    const elements = listWrapperElements(group);
    const selector = chooseSelector(elements, query);
    const textAnchor = truncateText(getPlainText(elements[0] as Element), 80);
    if (selector) candidates.push({ group, selector, textAnchor, score: Number(score.toFixed(2)) });
  }
  return {
    mainCandidates: candidates.map(({ group: _, ...candidate }) => candidate),
    stripSelectors: candidates[0] ? findStripSelectors(candidates[0].group, labels, query) : [],
  };
}

const isInside = (inner: Group, outer: Group) => inner.start >= outer.start && inner.end <= outer.end;

/** Lists the nested elements that contain exactly this group's text, outermost first. */
function listWrapperElements({ element }: Group): Element[] {
  const elements: Element[] = [];
  for (let current = element; current;) {
    elements.push(current);
    const [only, other] = current.childNodes.filter((node) => /\S/.test(getText(node)));
    current = only && !other && isElement(only) ? only : undefined;
  }
  return elements;
}

function chooseSelector(elements: Element[], query: Query): string | undefined {
  const named = elements.filter((element) => listSimpleSelectors(element).length > 0).slice(-3);
  const selectors = [...named, elements[0] as Element].flatMap((element) => findStableSelector(element, query) ?? []);
  return selectors.find((selector) => !selector.includes(">")) ?? selectors[0];
}

/** Finds selectors for boilerplate inside `root`, excluding any that also match content. */
function findStripSelectors(root: Group, labels: SegmentLabels, query: Query): string[] {
  const { words, linkWords, inheritedTags, segments } = labels.layout;
  const kept = labels.getKeptWords();
  const keptElements = new Set<unknown>();
  for (const node of segments.flatMap(({ nodes }, i) => (labels.kept[i] ? nodes : []))) {
    for (
      let current: typeof node | undefined = node;
      current && !keptElements.has(current);
      current = getParent(current)
    )
      keptElements.add(current);
  }
  const isNoise = (group: Group) =>
    kept.sumSpan(group) === 0 &&
    (labels.getMeanScore(group) < MAX_NOISE_SCORE ||
      linkWords.sumSpan(group) > words.sumSpan(group) / 2 ||
      ((inheritedTags[group.index] as number) & BOILERPLATE_TAGS) !== 0);

  const stripSelectors = new Set<string>();
  let remainingAttempts = 4 * MAX_ATTEMPTS;
  const isSafe = (name: string) =>
    stripSelectors.has(name) || (remainingAttempts-- > 0 && !query(name).some((element) => keptElements.has(element)));
  const visitGroup = (group: Group) => {
    const name = isNoise(group)
      ? listWrapperElements(group)
          .filter(({ tagName }) => !TEXT_TAG.test(tagName))
          .flatMap(listSimpleSelectors)
          .find(isSafe)
      : undefined;
    if (name) stripSelectors.add(name);
    else for (const child of group.children) if (stripSelectors.size < MAX_STRIP_SELECTORS) visitGroup(child);
  };
  for (const child of root.children) visitGroup(child);
  return [...stripSelectors].slice(0, MAX_STRIP_SELECTORS);
}

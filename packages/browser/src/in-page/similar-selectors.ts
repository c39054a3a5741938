import type { DomElement, DomWindow, PageHelpers } from "./dom.js";

declare const window: DomWindow;

export interface SimilarSelector {
  selector: string;
  label: string;
}

/** Returns the index of the first selector that is not valid CSS, or -1. */
export function findInvalidSelector(_helpers: PageHelpers, selectors: (string | null)[]): number {
  return selectors.findIndex((selector) => {
    try {
      window.document.querySelector(selector ?? "*");
      return false;
    } catch {
      return true;
    }
  });
}

/** Returns a selector for each of the visible `candidates` whose attributes or label most resemble `query`. */
export function findSimilarSelectors(
  { queryRendered, getLabel }: PageHelpers,
  candidates: string,
  query: string,
): SimilarSelector[] {
  const MAX_CANDIDATES = 5000;
  const MAX_RESULTS = 5;
  const ATTRIBUTES = ["data-testid", "name", "aria-label", "placeholder", "href"];

  const toBigrams = (text: string) => {
    const characters = [
      ...text
        .toLowerCase()
        .replace(/[^\p{L}\d]+/gu, "")
        .slice(0, 100),
    ];
    return new Set(characters.slice(1).map((character, i) => characters[i] + character));
  };
  const queryBigrams = toBigrams(query);
  /** The Dice coefficient. */
  const computeSimilarity = (text: string) => {
    const bigrams = toBigrams(text);
    return (2 * bigrams.intersection(queryBigrams).size) / (bigrams.size + queryBigrams.size || 1);
  };
  const listSelectors = (element: DomElement) => {
    const tag = window.CSS.escape(element.localName);
    const id = element.getAttribute("id");
    const byAttribute = ATTRIBUTES.flatMap((name) => {
      const value = element.getAttribute(name);
      return value && value.length < 80 && !value.includes("\n") ? `${tag}[${name}=${JSON.stringify(value)}]` : [];
    });
    const byClass = [...element.classList].map((name) => `${tag}.${window.CSS.escape(name)}`);
    return [...(id ? [`#${window.CSS.escape(id)}`] : []), ...byAttribute, ...byClass, tag];
  };
  const findUniqueSelector = (element: DomElement): string => {
    const isUnique = (selector: string) => [...element.getRootNode().querySelectorAll(selector)].length === 1;
    const selector = listSelectors(element).find(isUnique);
    if (selector) return selector;
    const { parentElement: parent } = element;
    const step = window.CSS.escape(element.localName);
    return parent
      ? `${findUniqueSelector(parent)} > ${step}:nth-child(${[...parent.children].indexOf(element) + 1})`
      : step;
  };
  // The text of a field may have been typed.
  const getSafeLabel = (element: DomElement) =>
    element.closest("input, textarea, select, [contenteditable]") ||
    element.querySelector("textarea, [contenteditable]")
      ? ""
      : getLabel(element).slice(0, 40);

  return queryRendered(candidates)
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .slice(0, MAX_CANDIDATES)
    .map((element) => {
      const label = getSafeLabel(element);
      return { element, label, similarity: Math.max(...[label, ...listSelectors(element)].map(computeSimilarity)) };
    })
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, MAX_RESULTS)
    .map(({ element, label }) => ({ selector: findUniqueSelector(element), label }));
}

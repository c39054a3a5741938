import { type Element, getAttribute, getParent, isElement } from "../html/tree.js";
import type { Query } from "../select/css.js";

const GENERATED_PREFIX = /^(css|sc|jsx|jss|svelte|astro|emotion|styled|ng|tw|ember|yui|ext)[-_]/i;
/** They say what state an element is in or how it looks, and change with either. */
const STATE_OR_UTILITY_CLASS =
  /^(is|has|js|no|with|[mp][xytblr]?|w|h|min|max|bg|col|font|gap|items|justify|overflow|border|d)-|^(flex|grid|block|relative|absolute|active|open|loaded|visible|clearfix|row)$|^text-(?!content|body|block|container)/;
const CONTENT_KEYWORD = /content|article|body|main|post|entry|story|text|prose|doc/i;
const LANDMARK = /^(main|article|nav|aside|header|footer|dialog|form|body)$/;
const MAX_SELECTORS = 4;
const MAX_DEPTH = 4;

/** Whether a class or an id reads as words that a person chose. A build tool's hashes change at the next release. */
export function isStableName(name: string): boolean {
  if (!/^[a-z][a-z_-]{2,60}$/i.test(name) || GENERATED_PREFIX.test(name) || STATE_OR_UTILITY_CLASS.test(name))
    return false;
  // A CSS module: the component, the local name, then a hash that may happen to read well.
  if (/^[^_]+_[^_]+__/.test(name)) return false;
  return name.split(/[-_]+/).every((part) => {
    const words = part.split(/(?=[A-Z])/);
    return words.every((word) =>
      word.length <= 3 && words.length === 1 ? true : word.length > 2 && isPronounceable(word),
    );
  });
}

const isPronounceable = (word: string) =>
  /[aeiouy]/i.test(word) && !/[^aeiouy]{5}|q[^u]/i.test(word.replace(/html|faq/gi, "a"));

/** The ways to name an element by itself, most lasting first. */
export function listSimpleSelectors(element: Element): string[] {
  const { tagName } = element;
  const tag = /^[a-z][a-z\d-]*$/.test(tagName) ? tagName : "";
  const listStableTokens = (name: string) => getAttribute(element, name)?.match(/\S+/g)?.filter(isStableName) ?? [];
  const listStableValues = (name: string) =>
    listStableTokens(name).filter((value) => value === getAttribute(element, name));
  const classes = listStableTokens("class").sort(
    (a, b) => Number(CONTENT_KEYWORD.test(b)) - Number(CONTENT_KEYWORD.test(a)),
  );
  return [
    ...listStableValues("id").map((id) => `#${id}`),
    ...["itemprop", "data-testid"].flatMap((name) => listStableValues(name).map((value) => `[${name}="${value}"]`)),
    ...classes.map((name) => `${tag}.${name}`),
    ...listStableValues("role").map((role) => `[role="${role}"]`),
  ]
    .slice(0, MAX_SELECTORS)
    .concat(LANDMARK.test(tag) ? tag : []);
}

/** A selector for the element alone that uses no generated name: its own name, or else a way down from a named ancestor. */
export function findStableSelector(element: Element, query: Query): string | undefined {
  const isUnique = (selector: string) => {
    const found = query(selector);
    return found.length === 1 && found[0] === element;
  };
  const [byTag, byPosition]: [string[], string[]] = [[], []];
  for (let current: Element | undefined = element; current && byTag.length <= MAX_DEPTH; current = getParent(current)) {
    const paths = byTag.length > 0 ? [byTag, byPosition] : [[]];
    const found = paths
      .flatMap((path) => listSimpleSelectors(current as Element).map((name) => [name, ...path].join(" > ")))
      .find(isUnique);
    if (found || !/^[a-z][a-z\d-]*$/.test(current.tagName)) return found;
    const { tagName } = current;
    const sameTagSiblings =
      getParent(current)?.childNodes.filter((node) => isElement(node) && node.tagName === tagName) ?? [];
    byTag.unshift(listSimpleSelectors(current)[0] ?? tagName);
    byPosition.unshift(
      sameTagSiblings.length > 1 ? `${tagName}:nth-of-type(${sameTagSiblings.indexOf(current) + 1})` : tagName,
    );
  }
  return undefined;
}

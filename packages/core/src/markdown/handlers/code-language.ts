import type { Element } from "hast";
import { LABEL_LANGUAGE_ATTRIBUTE, LANGUAGE_NAMES } from "../../html/repair/code-toolbar.js";
import { getAttribute, getParent, type Element as Source } from "../../html/tree.js";
import { createClassPattern } from "../context.js";

const ATTRIBUTES = [
  "data-language",
  "data-lang",
  "data-code-language",
  "data-tagsearch-lang",
  "data-enlighter-language",
  "language",
  "syntax",
];
const PREFIXED_LANGUAGE =
  /(?:^|\s)(?:lang(?:uage)?[-:]|highlight-(?:source-|text-)?|brush:\s*|src-|cm-lang-)([\w+#.-]+)/i;
/** Many highlighters use the language name as a class, with no prefix, so only a list identifies it. */
const LANGUAGE_CLASS = createClassPattern(LANGUAGE_NAMES);
const NOT_A_LANGUAGE =
  /^(?:none|plain|plaintext|text|txt|default|undefined|auto|generic|fallback|wrap|block|wrapper|container)$/i;

export function detectLanguage(block: Element): string | undefined {
  const elements = (findPath(block, "code") ?? findPath(block, "pre") ?? [block]).map(
    ({ tagName, data }) => ({ tagName, attrs: data?.attrs ?? [] }) as Source,
  );
  const innerCount = elements.length;
  // Wrappers declare the language up to three levels above `block`; higher up, "lang-en" is the page's locale.
  let wrapper = block.data?.source && getParent(block.data.source);
  for (; wrapper && wrapper.tagName !== "body" && elements.length < innerCount + 3; wrapper = getParent(wrapper))
    elements.push(wrapper);
  for (const [i, element] of elements.entries()) {
    const name = getDeclaredLanguage(element, i >= innerCount);
    if (name && !NOT_A_LANGUAGE.test(name)) return name;
  }
  const label = elements.map((element) => getAttribute(element, LABEL_LANGUAGE_ATTRIBUTE)).find(Boolean);
  return label && !NOT_A_LANGUAGE.test(label) ? label.toLowerCase() : undefined;
}

/** The first descendant with `tagName`, then its ancestors up to and including `parent`. */
function findPath(parent: Element, tagName: string): Element[] | undefined {
  for (const child of parent.children) {
    const path = child.type === "element" && (child.tagName === tagName ? [child] : findPath(child, tagName));
    if (path) return [...path, parent];
  }
  return undefined;
}

function getDeclaredLanguage(element: Source, isWrapper: boolean): string | undefined {
  const className = getAttribute(element, "class") ?? "";
  let name =
    ATTRIBUTES.map((key) => getAttribute(element, key)).find(Boolean) ?? PREFIXED_LANGUAGE.exec(className)?.[1];
  name ||= /(?:^|\s)sourceCode ([a-z]+)(?:\s|$)/.exec(className)?.[1];
  if (!name && (!isWrapper || /highlight|code/i.test(className))) name = LANGUAGE_CLASS.exec(className)?.[0].trim();
  if (!name && element.tagName === "pre") name = getAttribute(element, "lang");
  if (!name || !/^[\w+#.-]{1,30}$/.test(name) || /^en(?:-|$)/i.test(name)) return undefined;
  return isWrapper && /^(?:de|fr|es|it|ja|zh|ko|ru|pt|nl)(?:-|$)/i.test(name) ? undefined : name.toLowerCase();
}

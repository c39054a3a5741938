import {
  type ChildNode,
  type Element,
  getAttribute,
  getParent,
  isElement,
  isText,
  setAttribute,
  type TextNode,
} from "../tree.js";

/** The names by which a class or a label can identify a language without a prefix. */
export const LANGUAGE_NAMES = `bash sh shell zsh console powershell c cpp csharp css scss diff dockerfile elixir erlang go graphql
  haskell html ini java javascript js jscript json jsx julia kotlin latex lisp lua makefile markdown matlab nginx objectivec ocaml
  perl php py python r ruby rust scala sql swift toml ts tsx typescript xml yaml yml`;
/** Set on a `<pre>` to the text of its language label. */
export const LABEL_LANGUAGE_ATTRIBUTE = "data-label-language";
const LABELS = new Set([
  ...LANGUAGE_NAMES.split(/\s+/),
  ..."c++ c# dart vue svelte http md hcl text txt plaintext".split(" "),
]);
const CONTROL_TEXT =
  /^(?:(?:copy|copied)(?: (?:code|snippet|command|to clipboard|code to clipboard))?!?|edit|run(?: code)?|(?:toggle )?(?:word |line )?wrap|(?:view )?raw|download|expand|collapse|kopieren|copier(?: le code)?|copiar(?: código)?|复制(?:代码)?|コピー(?:する)?|복사)$/i;
/** These hold the author's text, or the label of a tab. */
const CONTENT_TAGS = /^(?:p|h[1-6]|pre|code|li|dt|td|th|summary|label|b|strong)$/;
const MAX_WRAPPERS = 3;
const MAX_SIBLINGS = 8;
const MAX_TEXTS = 6;
const MAX_LABEL_LENGTH = 60;

/**
 * Removes the language label, the controls and the column of line numbers around a code block. They are in its
 * `<pre>` or its wrappers, often with no class that identifies them. A file name stays.
 */
export function removeCodeToolbar(pre: Element): void {
  let inner = findSoleCode(pre) ?? pre;
  const declaredLanguage = /language-(\S+)/.exec(`${getAttribute(inner, "class")} ${getAttribute(pre, "class")}`)?.[1];
  const isLanguage = (text: string) => LABELS.has(text) || text === declaredLanguage;
  for (let wrapperCount = inner === pre ? 1 : -MAX_WRAPPERS; wrapperCount <= MAX_WRAPPERS; wrapperCount++) {
    if (inner === pre) wrapperCount = Math.max(wrapperCount, 1);
    const parent = getParent(inner);
    if (!parent || parent.childNodes.length > MAX_SIBLINGS) return;
    const texts: TextNode[] = [];
    if (
      !parent.childNodes.every(
        (node) => node === inner || (isText(node) ? !node.value.trim() : collectTexts(node, texts)),
      )
    )
      return;
    const labels = texts.filter(({ value }) => isLanguage(value.trim().toLowerCase()));
    // Several language names are the tabs of a code group.
    const label = labels.length === 1 ? labels[0] : undefined;
    if (label) setAttribute(pre, LABEL_LANGUAGE_ATTRIBUTE, label.value.trim());
    const numbers = texts.filter(({ value }) => /^[\d\s]+$/.test(value));
    const isGutter = wrapperCount > 0 && isLineSequence(numbers.map(({ value }) => value).join(" "));
    for (const text of texts)
      if (text === label || CONTROL_TEXT.test(text.value.trim()) || (isGutter && numbers.includes(text)))
        text.value = "";
    inner = parent;
  }
}

function isLineSequence(text: string): boolean {
  const numbers = text.trim().split(/\s+/);
  return numbers.length > 1 && numbers.every((number, i) => Number(number) === i + 1);
}

/** The `<code>` in `parent`, if it has one within `MAX_WRAPPERS` levels. */
function findSoleCode(parent: Element, depth = 0): Element | undefined {
  if (depth > MAX_WRAPPERS || parent.childNodes.length > MAX_SIBLINGS) return undefined;
  for (const child of parent.childNodes) {
    const found = isElement(child) && (child.tagName === "code" ? child : findSoleCode(child, depth + 1));
    if (found) return found;
  }
  return undefined;
}

/** Appends the text nodes of `node` to `texts`. Returns false if it has more than a toolbar or a gutter would. */
function collectTexts(node: ChildNode, texts: TextNode[]): boolean {
  if (isElement(node))
    return !CONTENT_TAGS.test(node.tagName) && node.childNodes.every((child) => collectTexts(child, texts));
  if (!isText(node) || !node.value.trim()) return true;
  texts.push(node);
  return /^[\d\s]+$/.test(node.value)
    ? texts.length < 1000
    : texts.length <= MAX_TEXTS && node.value.trim().length <= MAX_LABEL_LENGTH;
}

import { stripInvisible } from "../../../html/invisible.js";
import { INLINE_NOTE_ATTRIBUTE } from "../../../html/repair/inline-notes.js";
import { createElement, type Element, setAttribute } from "../../../html/tree.js";

export type Inline = Element | string;

/** The character formatting that Markdown can show. An undefined field is inherited. */
export interface TextStyle {
  isBold?: boolean;
  isItalic?: boolean;
  isStruck?: boolean;
  isMonospace?: boolean;
  isHidden?: boolean;
  script?: "sup" | "sub" | "none";
  /** As six hexadecimal digits in upper case, or a name that is not comparable, such as `AUTO`. */
  color?: string;
  backgroundColor?: string;
}

const MONOSPACE_FONT = /courier|consolas|menlo|monaco|\bmono(?:space)?\b|lucida console|(?:source|fira|cascadia) code/i;

export const isMonospaceFont = (name: string | undefined): boolean | undefined =>
  name === undefined ? undefined : MONOSPACE_FONT.test(name);

/** `base` with the defined fields of `overrides`. */
export function mergeStyles<T extends object>(base: T, overrides: T | undefined): T {
  if (!overrides) return base;
  const merged = { ...base };
  for (const key in overrides) if (overrides[key] !== undefined) merged[key] = overrides[key];
  return merged;
}

export function createHtml(
  tagName: string,
  attributes: Record<string, string | undefined>,
  children: Inline[] = [],
): Element {
  const element = createElement(tagName, children);
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  return element;
}

/** A path on the author's disk is dropped: it is private, and leads nowhere for the reader. */
export function filterLinkTarget(href: string | undefined, fragment?: string): string | undefined {
  if (!href || /^(?:#|file:|[a-z]:[\\/]|\\\\)/i.test(href)) return undefined;
  return fragment ? `${href}#${fragment}` : href;
}

/** An embedded image has no URL, so the Markdown writer uses only its description, with `images: "alt"`. */
export const createImage = (description = ""): Element => createHtml("img", { alt: stripInvisible(description) });

/** The Markdown writer replaces it with a marker, and writes `content` at the end of the document. */
export const createFootnote = (number: number, content: Element[]): Element =>
  createHtml("span", { [INLINE_NOTE_ATTRIBUTE]: String(number) }, content);

interface TextRun {
  text: string;
  /** The tags around the text, innermost first and separated by spaces. */
  tags: string;
  href: string | undefined;
}

/** Collects the content of one paragraph. Editors split text into runs at arbitrary points, so equal runs are joined. */
export class InlineBuilder {
  readonly #items: (TextRun | Element)[] = [];

  /** Ignores hidden text. A newline in `text` is a line break. */
  appendText(text: string, style: TextStyle, href?: string): void {
    if (text === "" || style.isHidden) return;
    if (style.color && style.color === style.backgroundColor && /^[\dA-F]{6}$/.test(style.color)) return;
    let tags = style.isMonospace ? "code " : "";
    if (style.script && style.script !== "none") tags += `${style.script} `;
    if (style.isStruck) tags += "s ";
    if (style.isItalic) tags += "em ";
    if (style.isBold) tags += "strong ";
    const last = this.#items.at(-1);
    if (last && "tags" in last && last.tags === tags && last.href === href) last.text += text;
    else this.#items.push({ text, tags, href });
  }

  appendElement(element: Element): void {
    this.#items.push(element);
  }

  getText(): string {
    return stripInvisible(this.#items.map((item) => ("tags" in item ? item.text : "")).join(""));
  }

  /** The text, if the paragraph has no link, note or formula. */
  findPlainText(): string | undefined {
    return this.#items.every((item) => "tags" in item && !item.href) ? this.getText() : undefined;
  }

  /** Whether it has text, and all of it is in a monospace font. */
  isMonospace(): boolean {
    const visibleItems = this.#items.filter((item) => !("tags" in item) || item.text.trim() !== "");
    return visibleItems.length > 0 && visibleItems.every((item) => "tags" in item && item.tags.startsWith("code"));
  }

  build(): Inline[] {
    // A paragraph that is all in a typewriter font is prose, unless the caller made it a code block.
    const ignoredTag = this.isMonospace() ? "code" : "";
    const groups: { href: string | undefined; nodes: Inline[] }[] = [];
    for (const item of this.#items) {
      const href = "tags" in item ? item.href : undefined;
      if (groups.length === 0 || groups.at(-1)?.href !== href) groups.push({ href, nodes: [] });
      const siblings = groups.at(-1)?.nodes as Inline[];
      for (const node of "tags" in item ? formatRun(item, ignoredTag) : [item]) siblings.push(node);
    }
    return groups.flatMap(({ href, nodes }) => (href ? createHtml("a", { href }, nodes) : nodes));
  }
}

function formatRun({ text, tags }: TextRun, ignoredTag: string): Inline[] {
  const visibleText = stripInvisible(text);
  let nodes: Inline[] = visibleText.includes("\n")
    ? visibleText.split("\n").flatMap((line, index) => (index > 0 ? [createElement("br"), line] : line))
    : [visibleText];
  for (const tag of tags.split(" ")) if (tag && tag !== ignoredTag) nodes = [createElement(tag, nodes)];
  return nodes;
}

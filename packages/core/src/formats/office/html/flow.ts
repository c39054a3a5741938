import { defaultTreeAdapter } from "parse5";
import { stripInvisible } from "../../../html/invisible.js";
import { createElement, type Element } from "../../../html/tree.js";
import { createHtml, type InlineBuilder } from "./inline.js";

/** The marker of a list item or a numbered heading. */
export interface ListMarker {
  /** From 0. */
  depth: number;
  /** As displayed, such as `3.`, `(c)` or `2.1`. A bullet has none. */
  label?: string;
}

export interface ParagraphFormat {
  headingLevel?: number | undefined;
  role?: "code" | "quote" | undefined;
  marker?: ListMarker | undefined;
}

/** A longer line in a monospace font is prose. */
const MAX_CODE_LINE_LENGTH = 120;

/** The role of the paragraphs that have a built-in style of Word, LibreOffice or Pandoc. */
export function getStyleRole(styleName: string): ParagraphFormat["role"] {
  if (/^(?:(?:source |block )?code(?: ?block| listing)?|html preformatted|preformatted text)$/i.test(styleName))
    return "code";
  return /^(?:(?:intense |block ?)?quote|quotations|block text)$/i.test(styleName) ? "quote" : undefined;
}

/** Builds nested lists, quotes and code blocks from the flat sequence of paragraphs that office formats store. */
export class FlowBuilder {
  readonly #elements: Element[] = [];
  #openLists: { depth: number; list: Element; item?: Element; number?: number }[] = [];
  #codeLines: string[] = [];

  appendParagraph(content: InlineBuilder, { headingLevel, role, marker }: ParagraphFormat = {}): void {
    const text = content.findPlainText();
    const isBlank = text?.trim() === "";
    if (text !== undefined && !headingLevel && !marker) {
      const isCodeLine = isBlank
        ? this.#codeLines.length > 0
        : role === "code" ||
          (content.isMonospace() && text.split("\n").every((line) => line.length <= MAX_CODE_LINE_LENGTH));
      if (isCodeLine) {
        this.#codeLines.push(text);
        return;
      }
    }
    if (isBlank) return;
    const nodes = content.build();
    const label = stripInvisible(marker?.label ?? "");
    // Markdown numbers only with `1.`, so another label is kept as text: a contract refers to its clause "(b)".
    const number = headingLevel ? undefined : /^(\d{1,8})[.)]?$/.exec(label)?.[1];
    if (label && !number) nodes.unshift(`${label} `);
    if (headingLevel) this.appendElement(createElement(`h${Math.min(headingLevel, 6)}`, nodes));
    else if (marker) this.#appendItem(createHtml("li", { value: number }, nodes), marker.depth, Number(number));
    else if (role !== "quote") this.appendElement(createElement("p", nodes));
    else {
      this.#endCode();
      if (this.#elements.at(-1)?.tagName !== "blockquote") this.appendElement(createElement("blockquote"));
      defaultTreeAdapter.appendChild(this.#elements.at(-1) as Element, createElement("p", nodes));
    }
  }

  /** Ends any open list or code block. */
  appendElement(element: Element): void {
    this.#endCode();
    this.#openLists = [];
    this.#elements.push(element);
  }

  build(): Element[] {
    this.#endCode();
    return this.#elements;
  }

  /** `number` is `NaN` for a bullet. */
  #appendItem(item: Element, depth: number, number: number): void {
    const tagName = Number.isNaN(number) ? "ul" : "ol";
    this.#endCode();
    const openLists = this.#openLists;
    while ((openLists.at(-1)?.depth ?? -1) > depth) openLists.pop();
    let open = openLists.at(-1);
    // Markdown counts on from a list's first number, so a restart needs a new list.
    if (open?.depth !== depth || open.list.tagName !== tagName || number <= (open.number ?? -1)) {
      if (open?.depth === depth) openLists.pop();
      const parentItem = openLists.at(-1)?.item;
      open = { depth, list: createElement(tagName) };
      if (parentItem) defaultTreeAdapter.appendChild(parentItem, open.list);
      else this.#elements.push(open.list);
      openLists.push(open);
    }
    defaultTreeAdapter.appendChild(open.list, item);
    open.item = item;
    open.number = number;
  }

  #endCode(): void {
    if (this.#codeLines.length === 0) return;
    this.#elements.push(createElement("pre", [this.#codeLines.join("\n").trimEnd()]));
    this.#codeLines = [];
    this.#openLists = [];
  }
}

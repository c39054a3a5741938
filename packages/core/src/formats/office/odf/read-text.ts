import { createMathml } from "../../../html/repair/math/mathml.js";
import type { Element } from "../../../html/tree.js";
import { type Archive, resolveEntryPath } from "../../archive/archive.js";
import type { XmlElement } from "../../archive/xml.js";
import { FlowBuilder, type ListMarker } from "../html/flow.js";
import {
  createFootnote,
  createImage,
  filterLinkTarget,
  InlineBuilder,
  mergeStyles,
  type TextStyle,
} from "../html/inline.js";
import { clampListDepth, formatListNumber, ListCounters } from "../html/list-counters.js";
import { createTable } from "../html/table.js";
import { createFormula } from "../omml.js";
import { OdfStyles } from "./styles.js";

interface ListState {
  depth: number;
  style: XmlElement | undefined;
  counters: ListCounters;
}

interface ParagraphState {
  content: InlineBuilder;
  /** The text boxes that are anchored in the paragraph, and are written after it. */
  anchored: Element[];
}

/** Deleted text is stored in `tracked-changes`, so skipping that accepts all changes. */
const SKIPPED =
  /^(?:tracked-changes|annotation|forms|notes|note-citation|number|ruby-text|script|binary-data|title|desc|.*-(?:decls|source))$/;
const DRAWING = /^(?:frame|g|custom-shape|rect|ellipse|circle|polygon|path|line|connector|caption)$/;
const MAX_SPACES = 80;
const MAX_LABEL_LENGTH = 100;

const isHiddenElement = (element: XmlElement) =>
  element.getAttribute("display") === "none" || element.hasFlag("is-hidden");

/** Converts the text content that documents, sheets and slides share in OpenDocument. */
export class OdfTextReader {
  readonly styles: OdfStyles = new OdfStyles();
  readonly #headingCounters = new ListCounters();
  /** By list id, and by style for the latest list that has it. */
  readonly #listCounters = new Map<XmlElement | string | undefined, ListCounters>();
  #noteCount = 0;

  constructor(
    private readonly archive: Archive,
    namedStyles: XmlElement | undefined,
  ) {
    this.styles.addStyles(namedStyles?.findChild("styles"));
  }

  convertElements(elements: readonly XmlElement[], baseStyle: TextStyle = {}): Element[] {
    const flow = new FlowBuilder();
    for (const element of elements) this.#appendBlock(element, flow, baseStyle);
    return flow.build();
  }

  /** Appends the text of a paragraph, and returns the blocks that are anchored in it. */
  appendParagraphText(paragraph: XmlElement, content: InlineBuilder, baseStyle: TextStyle = {}): Element[] {
    const style = mergeStyles(baseStyle, this.styles.getElementStyle(paragraph, "paragraph"));
    const isStyledBlock =
      paragraph.name === "h" || ("role" in style && style.role) || ("headingLevel" in style && style.headingLevel);
    const state = { content, anchored: [] };
    if (!paragraph.findChild("hidden-paragraph")?.hasFlag("is-hidden"))
      this.#appendInlines(
        paragraph,
        state,
        isStyledBlock ? { ...style, isBold: false, isItalic: false } : style,
        undefined,
      );
    return state.anchored;
  }

  #appendBlock(
    element: XmlElement,
    flow: FlowBuilder,
    baseStyle: TextStyle,
    list?: ListState,
    marker?: ListMarker,
  ): void {
    const { name } = element;
    if (SKIPPED.test(name) || isHiddenElement(element)) return;
    if (name === "p" || name === "h") {
      const { role, headingLevel: styleLevel } = this.styles.getElementStyle(element, "paragraph");
      const headingLevel = name === "h" ? clampListDepth(element.getNumber("outline-level") - 1) + 1 : styleLevel;
      const content = new InlineBuilder();
      const anchored = this.appendParagraphText(element, content, baseStyle);
      const isNumberedHeading = name === "h" && headingLevel && !list && !element.hasFlag("is-list-header");
      flow.appendParagraph(content, {
        headingLevel,
        role,
        marker: isNumberedHeading
          ? countItem({ depth: headingLevel - 1, style: this.styles.outlineStyle, counters: this.#headingCounters })
          : marker,
      });
      for (const block of anchored) flow.appendElement(block);
    } else if (name === "list") this.#appendList(element, flow, baseStyle, list);
    else if (name === "table") flow.appendElement(this.#convertTable(element));
    else if (name === "object") flow.appendElement(this.#findFormula(element, true) ?? createImage());
    else if (name === "image" && element.elements.length === 0) return;
    else {
      if (name === "frame" && element.findChild("image")) flow.appendElement(createImage(getDescription(element)));
      for (const child of element.elements) this.#appendBlock(child, flow, baseStyle);
    }
  }

  #appendList(element: XmlElement, flow: FlowBuilder, baseStyle: TextStyle, parent: ListState | undefined): void {
    const paragraph = element.findDescendant("p");
    const style =
      this.styles.findListStyle(element.getAttribute("style-name")) ??
      parent?.style ??
      this.styles.findListStyle(paragraph && this.styles.getElementStyle(paragraph, "paragraph").listStyleName);
    const continued = element.getAttribute("continue-list") ?? (element.hasFlag("continue-numbering") ? style : "");
    const counters = parent?.counters ?? this.#listCounters.get(continued) ?? new ListCounters();
    if (!parent) this.#listCounters.set(style, counters).set(element.getAttribute("id") ?? style, counters);
    const list = { depth: clampListDepth(parent ? parent.depth + 1 : 0), style, counters };
    for (const item of element.elements) {
      const children = item.elements.filter(({ name }) => name !== "soft-page-break");
      // An item that starts with a list only indents it.
      const isCounted = item.name === "list-item" && children[0]?.name !== "list";
      const marker = isCounted ? countItem(list, item.getNumber("start-value")) : undefined;
      for (const [index, child] of children.entries())
        this.#appendBlock(child, flow, baseStyle, list, index === 0 ? marker : undefined);
    }
  }

  #convertTable(table: XmlElement): Element {
    const rowElements = table.listDescendants("table-row");
    const rows = rowElements.map((row) =>
      row.listChildren("table-cell").flatMap((cell) => {
        const { backgroundColor } = this.styles.getElementStyle(cell, "table-cell");
        const columnSpan = cell.getNumber("number-columns-spanned") || 1;
        return {
          content: this.convertElements(cell.elements, { backgroundColor }),
          columnSpan: columnSpan * (cell.getNumber("number-columns-repeated") || 1),
          rowSpan: cell.getNumber("number-rows-spanned") || 1,
        };
      }),
    );
    const firstParagraph = rowElements[0]?.findDescendant("p");
    const isFirstRowHeader =
      table.hasFlag("use-first-row-styles") ||
      (firstParagraph && this.styles.getElementStyle(firstParagraph, "paragraph").isTableHeading);
    return createTable(
      rows,
      table.findChild("table-header-rows")?.listChildren("table-row").length ?? (isFirstRowHeader ? 1 : 0),
    );
  }

  #appendInlines(parent: XmlElement, state: ParagraphState, style: TextStyle, href: string | undefined): void {
    const { content } = state;
    for (const child of parent.children) {
      if (typeof child === "string") {
        content.appendText(child.replace(/[\t\r\n ]{2,}|[\t\r\n]/g, " "), style, href);
        continue;
      }
      const { name } = child;
      // In a paragraph, `title` is a field that displays the document's title.
      if ((SKIPPED.test(name) && name !== "title") || isHiddenElement(child)) continue;
      if (name === "s")
        content.appendText(" ".repeat(Math.min(Math.max(child.getNumber("c") || 1, 1), MAX_SPACES)), style, href);
      else if (name === "tab" || name === "line-break") content.appendText(name === "tab" ? "\t" : "\n", style, href);
      else if (name === "span")
        this.#appendInlines(child, state, mergeStyles(style, this.styles.getElementStyle(child, "text")), href);
      else if (name === "a") this.#appendInlines(child, state, style, readLinkTarget(child));
      else if (name !== "note" && !DRAWING.test(name)) this.#appendInlines(child, state, style, href);
      else if (!style.isHidden) this.#appendEmbedded(child, state);
    }
  }

  #appendEmbedded(element: XmlElement, { content, anchored }: ParagraphState): void {
    const object = element.findChild("object");
    if (element.name === "note")
      content.appendElement(createFootnote(++this.#noteCount, this.convertElements(element.elements)));
    else if (object || element.findChild("image"))
      content.appendElement((object && this.#findFormula(object, false)) ?? createImage(getDescription(element)));
    else for (const block of this.convertElements(element.elements)) anchored.push(block);
  }

  /** An equation is a MathML document in a directory of the archive. */
  #findFormula(object: XmlElement, isDisplay: boolean): Element | undefined {
    const directory = object.getAttribute("href")?.replace(/\/$/, "");
    const root = directory
      ? this.archive.findXml(resolveEntryPath(`${directory}/content.xml`, ""))
      : object.elements[0];
    return root?.name === "math" ? createFormula(copyMathml(root), isDisplay) : undefined;
  }
}

const getDescription = (frame: XmlElement) => (frame.findChild("desc") ?? frame.findChild("title"))?.text;

/** A relative link is stored relative to the inside of the archive, so it starts with an extra `../`. */
export const readLinkTarget = (link: XmlElement | undefined): string | undefined =>
  filterLinkTarget(link?.getAttribute("href")?.replace(/^\.\.\//, ""));

function copyMathml(element: XmlElement): Element {
  const attributes = ["mathvariant", "linethickness", "open", "close", "separators", "notation"];
  return createMathml(
    element.name,
    element.children.map((child) => (typeof child === "string" ? child : copyMathml(child))),
    Object.fromEntries(attributes.map((name) => [name, element.getAttribute(name)])),
  );
}

function countItem({ depth, style, counters }: ListState, startValue = Number.NaN): ListMarker | undefined {
  const findLevel = (index: number) => style?.elements.find((level) => level.getNumber("level") === index + 1);
  const level = findLevel(depth);
  if (startValue >= 0) counters.restartLevel(depth);
  counters.countItem(depth, Math.trunc(startValue >= 0 ? startValue : level?.getNumber("start-value") || 1));
  if (!level || /bullet|image/.test(level.name)) return { depth };
  if (!level.getAttribute("num-format")) return undefined;
  const numbers: string[] = [];
  for (let index = Math.max(0, depth + 1 - (level.getNumber("display-levels") || 1)); index <= depth; index++)
    numbers.push(formatListNumber(counters.getNumber(index) ?? 1, findLevel(index)?.getAttribute("num-format")));
  const label = (level.getAttribute("num-prefix") ?? "") + numbers.join(".") + (level.getAttribute("num-suffix") ?? "");
  return { depth, label: label.trim().slice(0, MAX_LABEL_LENGTH) };
}

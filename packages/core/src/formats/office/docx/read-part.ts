import type { Element } from "../../../html/tree.js";
import type { Archive } from "../../archive/archive.js";
import type { XmlElement } from "../../archive/xml.js";
import { convertGraphic } from "../graphics.js";
import { FlowBuilder } from "../html/flow.js";
import { createImage, filterLinkTarget, InlineBuilder, mergeStyles, type TextStyle } from "../html/inline.js";
import { convertEquation } from "../omml.js";
import { listResolvedChildren, type Relationships } from "../relationships.js";
import { FieldStack, parseLinkField } from "./fields.js";
import type { WordNumbering } from "./numbering.js";
import { convertWordTable } from "./read-table.js";
import { readParagraphProperties, readRunProperties, readToggle, type WordStyle, type WordStyles } from "./styles.js";
import { decodeSymbol } from "./symbols.js";

/** What the parts of one document share. */
export interface WordDocument {
  archive: Archive;
  styles: WordStyles;
  numbering: WordNumbering;
  /** Converts the note that a `w:footnoteReference` or `w:endnoteReference` names. */
  convertNote(reference: XmlElement): Element | undefined;
  /** Converts an imported document, which Word merges only when it opens the file. */
  convertImport(path: string | undefined): Element[];
}

interface ParagraphState {
  content: InlineBuilder;
  style: TextStyle;
  /** The text boxes and diagrams that are anchored in the paragraph, and are written after it. */
  anchored: Element[];
}

const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));

/** Tracked changes are accepted, so deleted and moved-away content is skipped, as are properties. */
const isSkipped = ({ name }: XmlElement) => name === "del" || name === "moveFrom" || name.endsWith("Pr");

/** Converts the body of a document, or its notes, to HTML. */
export class WordPartReader {
  readonly #fields = new FieldStack();

  constructor(
    private readonly document: WordDocument,
    private readonly relationships: Relationships,
  ) {}

  /** `backgroundColor` is that of the page or cell, if it is known. */
  convertBlocks(parent: XmlElement, backgroundColor?: string): Element[] {
    const flow = new FlowBuilder();
    /** The start of a paragraph whose mark is deleted, which the next one continues. */
    let unfinished: ParagraphState | undefined;
    const visitChildren = (container: XmlElement) => {
      for (const child of listResolvedChildren(container)) {
        if (child.name === "p") unfinished = this.#appendParagraph(child, flow, backgroundColor, unfinished);
        else if (child.name === "tbl" || child.name === "altChunk") {
          endParagraph();
          for (const element of this.#convertEmbeddedBlocks(child)) flow.appendElement(element);
        } else if (child.name.startsWith("oMath"))
          for (const formula of convertEquation(child)) flow.appendElement(formula);
        else if (!isSkipped(child)) visitChildren(child);
      }
    };
    const endParagraph = () => {
      if (unfinished) flow.appendParagraph(unfinished.content);
      for (const element of unfinished?.anchored ?? []) flow.appendElement(element);
      unfinished = undefined;
    };
    visitChildren(parent);
    endParagraph();
    return flow.build();
  }

  #convertEmbeddedBlocks(element: XmlElement): Element[] {
    return element.name === "tbl"
      ? [convertWordTable(element, this.document.styles, (cell, fill) => this.convertBlocks(cell, fill))]
      : this.document.convertImport(this.relationships.findPath(element));
  }

  /** Returns the paragraph's content if the next paragraph continues it. */
  #appendParagraph(paragraph: XmlElement, flow: FlowBuilder, backgroundColor?: string, start?: ParagraphState) {
    const { styles, numbering } = this.document;
    const properties = paragraph.findChild("pPr");
    const styleId = properties?.getChildValue("pStyle") ?? styles.defaultParagraphStyleId;
    const style = mergeStyles(
      mergeStyles<WordStyle>({ backgroundColor }, styles.getStyle(styleId)),
      readParagraphProperties(properties),
    );
    // The emphasis of a heading or a quotation is its appearance, which Markdown has its own syntax for.
    const textStyle = style.headingLevel || style.role ? { ...style, isBold: false, isItalic: false } : style;
    const state = { content: start?.content ?? new InlineBuilder(), anchored: start?.anchored ?? [], style: textStyle };
    this.#appendInlines(paragraph, state, undefined);
    this.#fields.endParagraph();
    const mark = properties?.findChild("rPr");
    if (mark?.findChild("del") || mark?.findChild("moveFrom")) return state;
    const isHidden = readToggle(mark, "vanish") && !state.content.findPlainText();
    const marker =
      style.numberingId && !isHidden
        ? numbering.countParagraph(style.numberingId, style.listDepth, styleId)
        : undefined;
    flow.appendParagraph(state.content, { headingLevel: style.headingLevel, role: style.role, marker });
    for (const element of state.anchored) flow.appendElement(element);
    return undefined;
  }

  #appendInlines(parent: XmlElement, state: ParagraphState, href: string | undefined): void {
    for (const child of listResolvedChildren(parent)) {
      if (child.name === "r") this.#appendRun(child, state, href);
      else if (child.name.startsWith("oMath"))
        for (const formula of convertEquation(child)) state.content.appendElement(formula);
      else if (child.name === "hyperlink")
        this.#appendInlines(
          child,
          state,
          filterLinkTarget(this.relationships.findUrl(child), child.getAttribute("anchor")),
        );
      else if (child.name === "fldSimple")
        this.#appendInlines(child, state, parseLinkField(child.getAttribute("instr") ?? "") ?? href);
      else if (!isSkipped(child)) this.#appendInlines(child, state, href);
    }
  }

  #appendRun(run: XmlElement, state: ParagraphState, href: string | undefined): void {
    const fields = this.#fields;
    const properties = run.findChild("rPr");
    const characterStyleId = properties?.getChildValue("rStyle");
    const style = mergeStyles(
      characterStyleId ? mergeStyles(state.style, this.document.styles.getStyle(characterStyleId)) : state.style,
      readRunProperties(properties),
    );
    const appendText = (text: string) => state.content.appendText(text, style, href ?? fields.href);
    for (const child of listResolvedChildren(run)) {
      const { name } = child;
      if (name === "fldChar") appendText(fields.applyFieldCharacter(child));
      else if (name === "instrText") fields.appendInstruction(child.text);
      else if (name === "rPr" || style.isHidden || fields.isInInstruction) continue;
      else if (name === "t") appendText(decodeRunText(child.text, properties));
      else if (CHARACTERS.has(name)) appendText(CHARACTERS.get(name) as string);
      else if (name === "sym")
        appendText(
          decodeSymbol(child.getAttribute("font") ?? "", Number.parseInt(child.getAttribute("char") ?? "", 16)),
        );
      else if (name === "symEx") appendText(decodeSymbol("", Number.parseInt(child.getAttribute("char") ?? "", 16)));
      else if (name === "ruby") this.#appendInlines(child.findChild("rubyBase") ?? child, state, href);
      else if (name === "footnoteReference" || name === "endnoteReference") {
        const note = this.document.convertNote(child);
        if (note) state.content.appendElement(note);
      } else if (name === "drawing" || name === "pict" || name === "object") this.#appendDrawing(child, state);
    }
  }

  #appendDrawing(parent: XmlElement, state: ParagraphState): void {
    const children = listResolvedChildren(parent);
    const properties = children.find(({ name }) => name === "docPr" || name === "cNvPr");
    if (properties?.hasFlag("hidden") || /visibility:\s*hidden/.test(parent.getAttribute("style") ?? "")) return;
    const description = properties?.name === "docPr" && properties.getAttribute("descr");
    if (description) state.content.appendElement(createImage(description));
    for (const child of children) {
      let elements: Element[] = [];
      if (child.name === "txbxContent") elements = this.convertBlocks(child);
      else if (child.name === "textpath") state.content.appendText(child.getAttribute("string") ?? "", {});
      else {
        if (child.name === "graphicData") elements = convertGraphic(child, this.document.archive, this.relationships);
        this.#appendDrawing(child, state);
      }
      for (const element of elements) state.anchored.push(element);
    }
  }
}

/** A newline in `w:t` is displayed as a space, and a private use character in the run's symbol font. */
function decodeRunText(text: string, properties: XmlElement | undefined): string {
  if (!/[\n\uf020-\uf0ff]/.test(text)) return text;
  const font = properties?.findChild("rFonts")?.getAttribute("ascii") ?? "";
  return text
    .replace(/\r?\n/g, " ")
    .replace(/[\uf020-\uf0ff]/g, (character) => decodeSymbol(font, character.charCodeAt(0)));
}

import { type DefaultTreeAdapterMap, InsertionMode, Parser, html as spec, type Token } from "parse5";
import type { Element } from "../tree.js";
import type { TreeBuilder } from "./tree-builder.js";

const { TAG_ID, NS } = spec;

const TagKind = { other: 0, block: 1, listItem: 2, inline: 3, formatting: 4 } as const;
const TAG_KINDS = new Uint8Array(256);
for (const [kind, names] of [
  [TagKind.block, "div p ul ol dl section article aside nav header footer main figure figcaption blockquote"],
  [TagKind.listItem, "li"],
  [TagKind.inline, "span label sup sub"],
  [TagKind.formatting, "a b i u em strong small code"],
] as const)
  for (const name of names.split(" ")) TAG_KINDS[spec.getTagID(name)] = kind;

/**
 * parse5's tree construction, with fast paths for well-nested tags in the body. For those, the standard's searches of
 * the open element stack have a known result.
 */
export class PageParser extends Parser<DefaultTreeAdapterMap> {
  constructor(
    readonly builder: TreeBuilder,
    scriptingEnabled: boolean,
  ) {
    super({ treeAdapter: builder, scriptingEnabled });
  }

  /** Whether the current node is an HTML element, and no special rule applies to the next token. */
  private isInPlainBody(): boolean {
    const mode = this.insertionMode;
    const isBodyMode = mode === InsertionMode.IN_BODY || mode === InsertionMode.IN_CELL;
    return isBodyMode && !this.currentNotInHTML && !this.skipNextNewLine;
  }

  override onStartTag(token: Token.TagToken): void {
    const kind = TAG_KINDS[token.tagID];
    const parentId = this.openElements.currentTagId;
    const isListItem = kind === TagKind.listItem && (parentId === TAG_ID.UL || parentId === TAG_ID.OL);
    if ((kind === TagKind.block || isListItem) && this.builder.openParagraphCount === 0 && this.isInPlainBody()) {
      if (isListItem) this.framesetOk = false;
      this._insertElement(token, NS.HTML);
    } else super.onStartTag(token);
  }

  /** Handles the end tag of the current node. Returns false, with no effect, if the tag needs `onEndTag`. */
  closeCurrentElement(tagId: spec.TAG_ID): boolean {
    const { openElements, activeFormattingElements } = this;
    const kind = TAG_KINDS[tagId];
    if (kind === TagKind.other || tagId !== openElements.currentTagId || !this.isInPlainBody()) return false;
    if (kind === TagKind.formatting) {
      const entry = activeFormattingElements.newest;
      if (!entry || !("element" in entry) || entry.element !== openElements.current) return false;
      activeFormattingElements.removeEntry(entry);
    }
    openElements.pop();
    return true;
  }

  /** Appends `text` to the current node. Returns false, with no effect, if the text needs a character token. */
  appendText(text: string, isWhitespace: boolean): boolean {
    if (!this.isInPlainBody() || this.openElements.tmplCount > 0) return false;
    const entry = this.activeFormattingElements.newest;
    if (entry && !("element" in entry && entry.element === this.openElements.current))
      this._reconstructActiveFormattingElements();
    this.builder.insertText(this.openElements.current as Element, text, isWhitespace);
    if (!isWhitespace) this.framesetOk = false;
    return true;
  }
}

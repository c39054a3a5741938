import { defaultTreeAdapter, type html as spec, type Token, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { createLimitError } from "../../failure.js";
import { createPageArray } from "../arrays.js";
import { Comment, createDocumentNode, createElementNode, createFragmentNode, Text } from "../nodes.js";
import { type ChildNode, type Document, type Element, isText, type ParentNode } from "../tree.js";
import { internName } from "./name-table.js";

const MAX_ELEMENTS = 500_000;
export const MAX_DEPTH = 5000;
/** The parser searches the open element stack at most tags, so the product of depth and length needs its own limit. */
const MAX_STEPS = 100_000_000;

type Adapter = typeof defaultTreeAdapter;
interface InheritedMethods extends Adapter {
  onItemPush?(element: Element): void;
  onItemPop?(element: Element): void;
}

// A class rather than closures, so that the parser calls the same functions for every page and V8 can inline them.
const DefaultAdapter = class {} as new () => InheritedMethods;
Object.assign(DefaultAdapter.prototype, defaultTreeAdapter);

/** The tree adapter for one page. It enforces work limits while parsing, since the parser cannot be interrupted. */
export class TreeBuilder extends DefaultAdapter {
  maxDepth = 0;
  /** The tokens come from parse5's tokenizer, which does not intern names. */
  hasPlainTokens = false;
  /** An upper bound on the number of open `<p>` elements. */
  openParagraphCount = 0;
  private depth = 0;
  private elementCount = 0;
  private stepCount = 0;

  override createDocument(): Document {
    return createDocumentNode();
  }

  override createDocumentFragment(): Tree.DocumentFragment {
    return createFragmentNode();
  }

  override createElement(tagName: string, namespaceURI: spec.NS, attrs: Token.Attribute[]): Element {
    if (++this.elementCount > MAX_ELEMENTS) throw createLimitError("nodes", MAX_ELEMENTS, "elements");
    if (!this.hasPlainTokens) return createElementNode(tagName, namespaceURI, attrs);
    for (const attr of attrs) attr.name = internName(attr.name);
    return createElementNode(internName(tagName), namespaceURI, attrs);
  }

  override createCommentNode(data: string): Tree.CommentNode {
    return new Comment(data);
  }

  override appendChild(parent: ParentNode, node: ChildNode): void {
    // Most elements have one child, and the first `push` allocates capacity for 17.
    if (parent.childNodes.length === 0) parent.childNodes = createPageArray(node);
    else parent.childNodes.push(node);
    node.parentNode = parent;
  }

  // Foster parenting inserts before the table, which is the last child, so the search starts at the end.
  override insertBefore(parent: ParentNode, node: ChildNode, reference: ChildNode): void {
    parent.childNodes.splice(parent.childNodes.lastIndexOf(reference), 0, node);
    node.parentNode = parent;
  }

  override insertText(parent: ParentNode, text: string, isWhitespace = false): void {
    const node = this.mergeOrCreateText(parent, parent.childNodes.length, text, isWhitespace);
    if (node) this.appendChild(parent, node);
  }

  override insertTextBefore(parent: ParentNode, text: string, reference: ChildNode): void {
    const node = this.mergeOrCreateText(parent, parent.childNodes.lastIndexOf(reference), text, false);
    if (node) this.insertBefore(parent, node, reference);
  }

  /** Appends the text to the child at `count - 1` if that is a text node; otherwise returns a new node. */
  private mergeOrCreateText(
    parent: ParentNode,
    count: number,
    text: string,
    isWhitespace: boolean,
  ): ChildNode | undefined {
    const previous = count > 0 ? parent.childNodes[count - 1] : undefined;
    if (!previous || !isText(previous)) return new Text(text, isWhitespace);
    previous.value += text;
    (previous as Text).isWhitespace &&= isWhitespace;
    return undefined;
  }

  override adoptAttributes(recipient: Element, attrs: Token.Attribute[]): void {
    this.countSteps(recipient.attrs.length * 10);
    super.adoptAttributes(recipient, attrs);
  }

  override detachNode(node: ChildNode): void {
    this.countSteps((node.parentNode?.childNodes.length ?? 0) >> 4);
    super.detachNode(node);
  }

  override getNamespaceURI(element: Element): spec.NS {
    this.countSteps(1);
    return element.namespaceURI;
  }

  override onItemPush({ tagName }: Element): void {
    if (tagName === "p") this.openParagraphCount++;
    if (++this.depth > MAX_DEPTH) throw createLimitError("depth", MAX_DEPTH, "levels of nested elements");
    this.maxDepth = Math.max(this.maxDepth, this.depth);
  }

  override onItemPop({ tagName }: Element): void {
    if (tagName === "p") this.openParagraphCount--;
    this.depth--;
  }

  private countSteps(steps: number): void {
    this.stepCount += steps;
    if (this.stepCount > MAX_STEPS)
      throw createLimitError("parse_steps", MAX_STEPS, "steps of misnested markup to resolve");
  }
}

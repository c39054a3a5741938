import { html, type Token, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { createPageArray } from "./arrays.js";

// parse5's nodes as classes, to avoid pretenuring (see `createPageArray`). All parent nodes share one class, since V8's
// inline caches hold at most four object shapes, and text, comments and the doctype use three.

class Parent {
  childNodes = createPageArray<Tree.ChildNode>();
  parentNode = null;
  cache = undefined;
  content = undefined;

  constructor(
    public nodeName: string,
    public tagName?: string,
    public namespaceURI?: html.NS,
    public attrs?: Token.Attribute[],
    public mode?: html.DOCUMENT_MODE,
  ) {}
}

/** An empty array literal has another shape than the other attribute lists, which would deoptimize all their readers. */
export const createElementNode = (tagName: string, namespaceURI: html.NS, attrs: Token.Attribute[]) =>
  new Parent(tagName, tagName, namespaceURI, attrs.length > 0 ? attrs : createPageArray()) as Tree.Element;

export const createDocumentNode = () =>
  new Parent("#document", undefined, undefined, undefined, html.DOCUMENT_MODE.NO_QUIRKS) as Tree.Document;

export const createFragmentNode = () => new Parent("#document-fragment") as Tree.DocumentFragment;

export class Text implements Tree.TextNode {
  readonly nodeName = "#text";
  parentNode: Tree.ParentNode | null = null;

  /** @param isWhitespace The parser found only whitespace in `value`. False means unknown. */
  constructor(
    public value: string,
    public isWhitespace = false,
  ) {}
}

export class Comment implements Tree.CommentNode {
  readonly nodeName = "#comment";
  parentNode: Tree.ParentNode | null = null;

  constructor(public data: string) {}
}

/** Values computed for a class list, each on first use. A page repeats most of its class lists. */
class ClassListCache {
  /** Set by `indexElements`. */
  mayNameTab: boolean | undefined;
  /** Set by `findHints`. */
  hints: number | undefined;
  /** Set by `parseElementNames`. */
  names: object | undefined;
  /** Set by `computeTextRegions`. */
  region: "main" | "boilerplate" | "overlays" | undefined;
}

/** Elements with equal class lists may share one instance. */
export class Attribute implements Token.Attribute {
  cache: ClassListCache | undefined;

  constructor(
    public name: string,
    public value: string,
  ) {}
}

export function getClassListCache(attribute: Token.Attribute & { cache?: ClassListCache }): ClassListCache {
  attribute.cache ??= new ClassListCache();
  return attribute.cache;
}

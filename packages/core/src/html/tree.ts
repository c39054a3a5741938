import { defaultTreeAdapter, html, type Token, type DefaultTreeAdapterTypes as Tree } from "parse5";
import { createPageArray } from "./arrays.js";
import { Attribute, createElementNode, Text } from "./nodes.js";

export type Document = Tree.Document;
export type Element = Tree.Element;
export type TextNode = Tree.TextNode;
export type ChildNode = Tree.ChildNode;
export type ParentNode = Tree.ParentNode;

export const isElement = (node: Tree.Node): node is Element => (node as Element).tagName !== undefined;
export const isText = (node: Tree.Node): node is TextNode => node.nodeName === "#text";
/** A fast test for the indentation between tags, which is most text nodes. It may miss other whitespace. */
export const isIndentation = (node: TextNode): boolean => (node as Text).isWhitespace;
export const isImage = ({ tagName }: Element) => tagName === "img";

export const getChildElements = (parent: Element | undefined): Element[] => parent?.childNodes.filter(isElement) ?? [];

export function getAttribute({ attrs }: Element, name: string): string | undefined {
  for (let i = 0; i < attrs.length; i++) {
    const attr = attrs[i] as Token.Attribute;
    if (attr.name === name) return attr.value;
  }
  return undefined;
}

export function getText(node: Tree.Node): string {
  if (isText(node)) return node.value;
  const { childNodes } = node as Partial<ParentNode>;
  let text = "";
  if (childNodes) for (let i = 0; i < childNodes.length; i++) text += getText(childNodes[i] as ChildNode);
  return text;
}

/** Block-level elements. */
export const BLOCK_TAGS: ReadonlySet<string> = new Set(
  `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section summary table tbody td
  tfoot th thead tr ul`.split(/\s+/),
);

/**
 * The most frequent tags, none of which is indexed or repaired for its name. Comparing interned names is several times
 * faster than a Set lookup.
 */
export const isGenericTag = (tagName: string) =>
  tagName === "div" || tagName === "span" || tagName === "li" || tagName === "p" || tagName === "ul";

/** 1 to 6 for a heading, else 0. */
export function getHeadingLevel(tagName: string): number {
  const level = tagName.length === 2 && tagName[0] === "h" ? tagName.charCodeAt(1) - 48 : 0;
  return level >= 1 && level <= 6 ? level : 0;
}

export const collapseWhitespace = (text: string) => text.trim().replace(/\s{2,}|[^\S ]/g, " ");

/** The element's class and id as one string, for keyword matching. */
export const getClassAndId = (element: Element) =>
  `${getAttribute(element, "class") ?? ""} ${getAttribute(element, "id") ?? ""}`;

/** The first descendant of `parent`, in document order, that satisfies `predicate`. */
export function findElement(parent: ParentNode, predicate: (element: Element) => boolean): Element | undefined {
  const { childNodes } = parent;
  for (let i = 0; i < childNodes.length; i++) {
    const child = childNodes[i] as ChildNode;
    const found = isElement(child) && (predicate(child) ? child : findElement(child, predicate));
    if (found) return found;
  }
  return undefined;
}

export function getParent(node: ChildNode): Element | undefined {
  return node.parentNode && isElement(node.parentNode) ? node.parentNode : undefined;
}

export function createElement(tagName: string, children: (ChildNode | string)[] = []): Element {
  const element = createElementNode(tagName, html.NS.HTML, []);
  for (const child of children) {
    defaultTreeAdapter.appendChild(element, typeof child === "string" ? new Text(child) : child);
  }
  return element;
}

export function setAttribute(element: Element, name: string, value: string | undefined): void {
  // Copies the array, because parse5 shares one among the clones of an unclosed formatting element.
  element.attrs = element.attrs.filter((attr) => attr.name !== name);
  if (value !== undefined) element.attrs.push(new Attribute(name, value));
}

export interface IdIndex {
  /** The first element that has each id. */
  byId: Map<string, Element>;
  /** The ids that do not identify exactly one element of the document. */
  ambiguousIds: Set<string>;
}

/** Values computed for a node. */
class NodeCache {
  /** Its children before repair. */
  originalChildren: ChildNode[] | undefined;
  path: string | undefined;
  /** Each child's step in a CSS path. */
  childSelectors: Map<Element, string> | undefined;
  /** Set only on a document, by `indexElements`. */
  ids: IdIndex | undefined;
}

/**
 * The cache is stored on the node. WeakMap values survive V8's minor collections, and these reference the whole tree,
 * so a WeakMap would promote every page to the old generation.
 */
export function getNodeCache(node: ParentNode & { cache?: NodeCache }): NodeCache {
  node.cache ??= new NodeCache();
  return node.cache;
}

/** Replaces the children, and saves the original ones so that CSS paths remain valid for the original HTML. */
export function setChildren(parent: ParentNode, children: ChildNode[]): void {
  getNodeCache(parent).originalChildren ??= parent.childNodes;
  // As in `createElementNode`, an empty array is replaced for its shape.
  parent.childNodes = children.length > 0 ? children : createPageArray();
  for (let i = 0; i < children.length; i++) (children[i] as ChildNode).parentNode = parent;
}

export const getOriginalChildren = (parent: ParentNode & { cache?: NodeCache }): ChildNode[] =>
  parent.cache?.originalChildren ?? parent.childNodes;

/** A `<template>` stores its children in `content`. */
export const getChildrenOrContent = (parent: ParentNode): ChildNode[] =>
  ((parent as Tree.Template).content ?? parent).childNodes;

/** Whether `node` is in an element whose text is displayed literally. */
export function isInCode(node: ChildNode): boolean {
  const parent = getParent(node);
  return parent !== undefined && (/^(?:pre|code|kbd|samp|tt|textarea|var)$/.test(parent.tagName) || isInCode(parent));
}

/** Bounds the search for each of many empty siblings. */
const MAX_LEADING_NODES = 32;

/** Whether no sibling before `node` has text. */
export function isLeadingChild(node: ChildNode): boolean {
  const siblings = node.parentNode?.childNodes.slice(0, MAX_LEADING_NODES);
  return siblings?.find((sibling) => sibling === node || getText(sibling).trim()) === node;
}

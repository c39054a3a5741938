import type { Element, ElementContent } from "hast";
import type { State } from "hast-util-to-mdast";
import type { Break, Data, RootContent, Text } from "mdast";
import type { PluggableList } from "unified";
import type { Link, Media } from "../block.js";
import { createLimitError } from "../failure.js";
import { stripControlCharacters } from "../html/invisible.js";
import { getAttribute, type Element as Source } from "../html/tree.js";

/** Synchronous unified plugins. They apply to HTML documents only. */
export interface Plugins {
  /** Run on the selected content as hast, before it is converted to Markdown. */
  rehypePlugins?: PluggableList | undefined;
  /** Run on the mdast tree, before it is split into blocks, shaped and signed. */
  remarkPlugins?: PluggableList | undefined;
}

export interface MarkdownOptions extends Plugins {
  /** Base for relative URLs. Without it they stay relative. */
  baseUrl?: string | undefined;
  /** @defaultValue "link" */
  images?: "link" | "alt" | "none" | undefined;
  /** Emit only the text of each link. */
  compactLinks?: boolean | undefined;
  /** Elements that are each written as one list item. */
  records?: ReadonlyMap<Source, RecordLabel> | undefined;
}

export interface RecordLabel {
  /** The text of the line that comes first. */
  name: string;
  /** The unresolved target of that line's link, or an empty string. */
  href: string;
}

export interface AnchorAnnotation {
  anchor: string;
  source: Source | undefined;
}

/** An anchor, link or media reference, which a block reports beside its Markdown. */
export type Annotation = AnchorAnnotation | { link: Link } | { media: Media };

export const isAnchor = (annotation: Annotation): annotation is AnchorAnnotation => "anchor" in annotation;

/** State that an element inherits from its ancestors. */
export interface Scope {
  marks: number;
  href?: string | undefined;
  /** The number of enclosing lists, quotes, cells and footnote definitions. */
  nesting: number;
  inHeading?: boolean;
  /** Inside the signature of an API reference entry, which is emitted as one code span. */
  inSignature?: boolean;
  preservesNewlines?: boolean;
}

export interface ConversionContext {
  options: MarkdownOptions;
  scope: Scope;
  /** In document order. */
  annotations: Annotation[];
  /** Footnote definitions found at `nesting` > 0, where Markdown allows none. They are converted last. */
  deferredFootnotes: Element[];
  /** Summed over the page, since many tables cost as much as one large one. */
  cellCount: number;
  /** The length of the input markup in characters. */
  sourceLength: number;
  /** Output characters that can exceed the input: resolved URLs and indentation. */
  growth: Record<keyof typeof GROWTH_LIMITS, number>;
  /** rehype-remark's state, whose default handlers convert the tags that have none here. */
  state: State | undefined;
  convert(nodes: readonly ElementContent[], scope?: Partial<Scope>): RootContent[];
}

export type ElementHandler = (element: Element, context: ConversionContext) => RootContent[];

/** Deeper lists and quotes are flattened to this depth, because every level indents every line. */
export const MAX_NESTING = 32;
const MAX_GROWTH = 32_000_000;
/** The limit is `base + factor * sourceLength` characters. A link's URL is counted twice. */
const GROWTH_LIMITS = {
  addresses: { base: 2_000_000, factor: 10 },
  indentation: { base: 100_000, factor: 8 },
};

export function recordGrowth(
  context: ConversionContext,
  characterCount: number,
  kind: keyof typeof GROWTH_LIMITS = "addresses",
): void {
  const limit = Math.min(MAX_GROWTH, GROWTH_LIMITS[kind].base + GROWTH_LIMITS[kind].factor * context.sourceLength);
  context.growth[kind] += characterCount;
  if (context.growth[kind] > limit) throw createLimitError("markdown_growth", limit, `characters of ${kind}`);
}

/** The annotations of each of `nodes`. Those after the last node's `annotationCount` belong to it too. */
export function splitAnnotations(nodes: readonly RootContent[], { annotations }: ConversionContext): Annotation[][] {
  let end = 0;
  return nodes.map((node, i) => {
    const start = end;
    end = i === nodes.length - 1 ? annotations.length : Math.max(end, node.data?.annotationCount ?? 0);
    return annotations.slice(start, end);
  });
}

/** An attribute's value without control characters, since it may reach the Markdown. */
export function readAttribute({ data }: Element, name: string): string | undefined {
  const value = data?.attrs && getAttribute(data as Partial<Source> as Source, name);
  // `resolveUrl` sanitizes a URL as a browser does.
  return value && name !== "href" ? stripControlCharacters(value) : value;
}

/** Annotates the block that is being converted with the id or name of `element`. */
export function recordAnchor(element: Element, { annotations }: ConversionContext): void {
  const anchor = element.data?.id || (element.tagName === "a" && readAttribute(element, "name"));
  if (anchor) annotations.push({ anchor, source: element.data?.source });
}

export const getClassName = (element: Element) => element.data?.className ?? "";
export const getStyle = (element: Element) => element.data?.style ?? "";

/** Matches any of the whitespace-separated `names`, each a regular expression, as a whole class name. */
export const createClassPattern = (names: string) =>
  new RegExp(`(?:^|\\s)(?:${names.trim().split(/\s+/).join("|")})(?:\\s|$)`);

export const getChildElements = (element: Element) => element.children.filter((child) => child.type === "element");

export function findDescendant(parent: Element, predicate: (element: Element) => boolean): Element | undefined {
  for (const child of parent.children) {
    const found = child.type === "element" && (predicate(child) ? child : findDescendant(child, predicate));
    if (found) return found;
  }
  return undefined;
}

export function getTextContent(node: ElementContent): string {
  if (node.type !== "element") return node.value;
  let text = "";
  for (const child of node.children) text += getTextContent(child);
  return text;
}

export const createLeafData = ({ scope, annotations }: ConversionContext): Data => ({
  marks: scope.marks,
  href: scope.href,
  annotationCount: annotations.length,
});

export class BlockData {
  fields: Data["fields"];
  number: Data["number"];

  constructor(
    readonly source: Data["source"],
    readonly annotationCount: Data["annotationCount"],
  ) {}
}

export const createBlockData = (element: Element, { annotations }: ConversionContext): Data =>
  new BlockData(element.data?.source, annotations.length);

export const createTextLeaf = (value: string, context: ConversionContext): Text => ({
  type: "text",
  value,
  data: createLeafData(context),
});

export const createBreak = (data?: Data): Break => ({ type: "break", data });

export const SPACE: Text = {
  type: "text",
  value: " ",
  data: { marks: 0, href: undefined, annotationCount: undefined },
};

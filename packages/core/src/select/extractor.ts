import type { Page } from "../html/page.js";
import type { ChildNode, Element } from "../html/tree.js";

/** The content of a page. */
export interface Selection {
  /** Elements and text nodes of the page's tree, in document order, none inside another. */
  nodes: ChildNode[];
  /** Elements that are each written as one list item, which starts with `name`, linked to `href` unless that is empty. */
  records?: ReadonlyMap<Element, { name: string; href: string }>;
  /** From 0 to 1: the expected overlap (F1) between these nodes' words and the page's real content. */
  confidence: number;
  /** From 0 to 1: the expected share of the selected words that are not content. */
  noise: number;
}

/** Selects the content of a page without modifying its tree. */
export type Extractor = (page: Page) => Selection;
